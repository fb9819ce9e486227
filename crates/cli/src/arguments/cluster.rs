//! The arguments of `aog cluster`.

use std::path::PathBuf;

use aog::mixture::{self, Components, Em};
use clap::{Args, ValueEnum};

#[derive(Args)]
pub(crate) struct Cluster {
    /// A .npy, CSV, TSV or IDX file (gzipped or not), or a folder of images of one size
    pub(crate) data: PathBuf,
    /// Number of clusters, or `auto` to choose it by BIC
    #[arg(short = 'k', long = "clusters", value_name = "K|auto", value_parser = components, required_unless_present = "model")]
    components: Option<Components>,
    /// Assign the rows to the clusters of this model instead of learning any
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["components", "method", "noise"])]
    pub(crate) model: Option<PathBuf>,
    /// Folder for assignments.csv, rows.csv, templates.npy and model.aog
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: PathBuf,
    /// How to search
    #[arg(long, value_enum, default_value_t = Method::Best)]
    method: Method,
    /// How the rows of a cluster vary
    #[arg(long, value_enum, default_value_t = Noise::Shared)]
    noise: Noise,
    /// A value of at least this is ON [default: the model's, or else chosen from the data]
    #[arg(long, value_name = "VALUE", value_parser = finite, allow_negative_numbers = true)]
    pub(crate) threshold: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// EM to convergence, with split-merge
    Best,
    /// Two rounds of EM, as in the paper
    TwoRound,
}

#[derive(Clone, Copy, ValueEnum)]
enum Noise {
    /// Binary templates, whose bits all flip with one probability
    Shared,
    /// A probability for each bit of each cluster; better for handwriting and most real data
    PerBit,
}

impl Cluster {
    pub(crate) fn learner(&self, seed: u64) -> Em {
        let mut learner = Em::auto();
        learner.components = self.components.unwrap_or(learner.components);
        learner.seed = seed;
        learner.method = match self.method {
            Method::Best => mixture::Method::Best,
            Method::TwoRound => mixture::Method::TwoRound,
        };
        learner.noise = match self.noise {
            Noise::Shared => mixture::Noise::Shared,
            Noise::PerBit => mixture::Noise::PerBit,
        };
        learner
    }
}

fn components(text: &str) -> Result<Components, &'static str> {
    match text.parse() {
        Ok(count @ 1..) => Ok(Components::Exactly(count)),
        _ if text == "auto" => Ok(Em::auto().components),
        _ => Err("expected a whole number of at least 1, or `auto`"),
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or("expected a number")
}
