//! The arguments of `aog discover`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use aog::discover::{self, DiscoverSettings};
use clap::{Args, ValueEnum};

use super::features::Features;
use super::values::count;

#[derive(Args)]
pub(crate) struct Discover {
    /// Image files, or folders of them
    #[arg(required = true)]
    pub(crate) images: Vec<PathBuf>,
    /// Model file to write
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) features: Features,
    /// How structure is found
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// Keep N images, drawn by --seed
    #[arg(long, value_name = "N", value_parser = count)]
    examples: Option<NonZeroUsize>,
    /// Images known to hold no object (repeat for several folders)
    #[arg(long = "background", value_name = "DIR")]
    pub(crate) backgrounds: Vec<PathBuf>,
    /// For the hierarchy: how often its masks teach an object model; with 0 the hierarchy itself parses [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=10))]
    rounds: Option<u8>,
    /// For the grammar: which models its interest points teach [default: full]
    #[arg(long, value_enum)]
    propagation: Option<Propagation>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Method {
    /// Edgelets, composed into ever larger shapes: one class, from a dozen images
    #[default]
    Hierarchy,
    /// Triplets of interest points, grown into aspects: several classes or views, at any turn
    Grammar,
}

#[derive(Clone, Copy, ValueEnum)]
enum Propagation {
    /// None: the model gives boxes only
    None,
    /// A mask model
    Mask,
    /// A mask model and an edgelet model
    Full,
}

impl Discover {
    pub(crate) fn settings(&self, seed: u64) -> DiscoverSettings {
        let mut settings = DiscoverSettings::default();
        settings.seed = seed;
        settings.examples = self.examples.map(usize::from);
        settings.rounds = self.rounds.map_or(settings.rounds, usize::from);
        settings.method = match self.method {
            Method::Hierarchy => discover::Method::Hierarchy,
            Method::Grammar => discover::Method::Grammar,
        };
        settings.propagation = match self.propagation {
            Some(Propagation::None) => discover::Propagation::None,
            Some(Propagation::Mask) => discover::Propagation::Mask,
            Some(Propagation::Full) | None => discover::Propagation::Full,
        };
        settings
    }

    /// What to say of an option that belongs to the other method.
    pub(crate) fn idle_option(&self) -> Option<&'static str> {
        let is_chosen = self.method != Method::Hierarchy || self.rounds.is_some() || self.propagation.is_some();
        match self.method {
            _ if self.features.are_pretrained() => {
                is_chosen.then_some("--method, --rounds and --propagation change nothing with --features dinov2")
            }
            Method::Hierarchy => self.propagation.map(|_| "--propagation changes nothing without --method grammar"),
            Method::Grammar => self.rounds.map(|_| "--rounds changes nothing with --method grammar"),
        }
    }
}
