//! The arguments of `aog bounds`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::examples;
use super::values::count;

const EPSILON: f64 = 0.1;
const DELTA: f64 = 0.05;

#[derive(Subcommand)]
pub(crate) enum Bounds {
    /// The capacity of graphs of a model's size, and how many examples suffice to learn one
    #[command(after_help = examples::BOUNDS_MODEL)]
    Model(SavedModel),
    /// The capacity of graphs of a given size, and how many examples suffice to learn one
    #[command(after_help = examples::BOUNDS_CAPACITY)]
    Capacity(Capacity),
    /// When two rounds of EM are sure to learn a mixture of binary templates
    #[command(after_help = examples::BOUNDS_EM)]
    Em(Em),
    /// How often a noisy part is missed, and how often it is seen where it is not
    #[command(after_help = examples::BOUNDS_PART)]
    Part(Part),
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct SavedModel {
    /// Model file
    pub(crate) model: PathBuf,
    #[command(flatten)]
    pub(crate) guarantee: Guarantee,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Capacity {
    /// Levels, each an OR over ANDs
    #[arg(long, value_name = "D")]
    pub(crate) depth: usize,
    /// The most children of an AND
    #[arg(long = "and", value_name = "BA", value_parser = count)]
    pub(crate) and_branching: NonZeroUsize,
    /// The most children of an OR
    #[arg(long = "or", value_name = "BO", value_parser = count)]
    pub(crate) or_branching: NonZeroUsize,
    /// Bits in an input
    #[arg(long, value_name = "N", value_parser = count)]
    pub(crate) terminals: NonZeroUsize,
    /// The terminals of a lowest AND lie among this many neighbours of its first
    #[arg(long, value_name = "L", value_parser = count)]
    pub(crate) locality: Option<NonZeroUsize>,
    /// Leaves may also ask for a bit to be OFF
    #[arg(long)]
    pub(crate) negation: bool,
    #[command(flatten)]
    pub(crate) guarantee: Guarantee,
}

#[derive(Args)]
#[command(next_help_heading = "Guarantee")]
pub(crate) struct Guarantee {
    /// The error to stay below
    #[arg(long, value_name = "E", default_value_t = EPSILON, value_parser = fraction)]
    pub(crate) epsilon: f64,
    /// The probability that the guarantee fails
    #[arg(long, value_name = "D", default_value_t = DELTA, value_parser = fraction)]
    pub(crate) delta: f64,
    /// Also give the error that this many examples guarantee
    #[arg(long, value_name = "M", value_parser = count)]
    pub(crate) examples: Option<NonZeroUsize>,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Em {
    /// Templates in the mixture
    #[arg(short = 'k', long = "clusters", value_name = "K", value_parser = count)]
    pub(crate) templates: NonZeroUsize,
    /// The probability that a bit is flipped
    #[arg(long, value_name = "Q", value_parser = some_noise)]
    pub(crate) noise: f64,
    /// The share of bits in which the two closest templates differ
    #[arg(long, value_name = "C", value_parser = share)]
    pub(crate) separation: f64,
    /// The share of examples that the rarest template has [default: 1/K]
    #[arg(long, value_name = "W", value_parser = share)]
    pub(crate) least_weight: Option<f64>,
    /// Check each condition for examples of this many bits
    #[arg(long = "bits", value_name = "D", value_parser = count, requires = "examples")]
    pub(crate) dimension: Option<NonZeroUsize>,
    /// Check each condition for this many examples
    #[arg(long, value_name = "M", value_parser = count, requires = "dimension")]
    pub(crate) examples: Option<NonZeroUsize>,
    /// A learned template may be E × Q bits farther from the truth than the mean of its own examples
    #[arg(long, value_name = "E", default_value_t = EPSILON, value_parser = fraction)]
    pub(crate) epsilon: f64,
    /// The probability that the guarantee fails
    #[arg(long, value_name = "D", default_value_t = DELTA, value_parser = fraction)]
    pub(crate) delta: f64,
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Part {
    /// Bits that are compared
    #[arg(long, value_name = "D", value_parser = count)]
    pub(crate) bits: NonZeroUsize,
    /// The probability that a bit is flipped
    #[arg(long, value_name = "Q", value_parser = noise)]
    pub(crate) noise: f64,
    /// Bits in which the other content differs from the part; for an empty background, its ON bits [default: all]
    #[arg(long, value_name = "H", value_parser = count)]
    pub(crate) differing: Option<NonZeroUsize>,
    /// The greatest Hamming distance that is a detection [default: the best]
    #[arg(long, value_name = "T")]
    pub(crate) threshold: Option<usize>,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&value| value > 0.0 && value < 1.0).ok_or("expected a number above 0 and below 1")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&value| value > 0.0 && value <= 1.0).ok_or("expected a number above 0 and at most 1")
}

fn noise(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value| (0.0..0.5).contains(value)).ok_or("expected a number from 0 to below 0.5")
}

fn some_noise(text: &str) -> Result<f64, &'static str> {
    noise(text).ok().filter(|&value| value > 0.0).ok_or("expected a number above 0 and below 0.5")
}
