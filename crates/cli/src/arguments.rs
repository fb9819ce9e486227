//! The command line. The doc comments are its help.

pub(crate) mod bounds;
mod cluster;
mod discover;
mod examples;
mod export;
mod features;
mod measure;
mod train;
mod values;

use std::path::PathBuf;

use aog::export::Format;
use aog::io::{ReadSettings, Scale};
use aog::{ParseSettings, Region, Rotation};
use clap::builder::{NonEmptyStringValueParser, PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

pub(crate) use self::cluster::Cluster;
pub(crate) use self::discover::Discover;
pub(crate) use self::export::Export;
pub(crate) use self::measure::{Limb, Measure};
pub(crate) use self::train::{Method, ObjectTraining, PartsTraining, SceneTraining, Train, Training};
use self::values::{drawing, model_export, number, rotation, size};

/// Far more than any machine has cores, and few enough to start.
const MAX_THREADS: i64 = 1024;

/// Learn an object's parts from a few labelled images, then find, parse and segment it in new ones.
#[derive(Parser)]
#[command(name = "aog", bin_name = "aog", version, after_help = examples::AOG)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Common {
    /// Threads to use; results are the same for any number [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub(crate) threads: Option<u16>,
    /// Seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Print only errors, warnings and skipped inputs
    #[arg(long, global = true)]
    pub(crate) quiet: bool,
    /// Overwrite existing output files
    #[arg(long, global = true)]
    pub(crate) force: bool,
    /// Refuse images of more pixels than this
    #[arg(long, global = true, value_name = "N", default_value_t = ReadSettings::default().max_pixels)]
    pub(crate) max_pixels: u64,
    /// Folder with the pretrained network's model.safetensors [default: $AOG_WEIGHTS, or the Hugging Face hub and its cache]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) weights: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Generate labelled images, train on some, parse the others and write a report
    #[command(after_help = examples::DEMO)]
    Demo(Demo),
    /// Learn a model from labelled images
    #[command(subcommand, subcommand_value_name = "object|parts|scene")]
    Train(Train),
    /// Learn a model of what repeats in unlabelled images
    #[command(after_help = examples::DISCOVER)]
    Discover(Discover),
    /// Find, parse and segment objects in images, or label their pixels
    #[command(after_help = examples::PARSE)]
    Parse(Parse),
    /// Write final tables, marked-up images and labels, from a parse with its corrections or from labelled data
    #[command(after_help = examples::EXPORT)]
    Export(Export),
    /// Measure a model on labelled images
    #[command(after_help = examples::EVAL)]
    Eval(Eval),
    /// Describe or draw what a model has learned
    #[command(after_help = examples::SHOW)]
    Show(Show),
    /// Say what labelled data holds, and list every problem in it
    #[command(after_help = examples::CHECK)]
    Check(Check),
    /// Cluster rows of bits, or small images, with a mixture of Bernoulli templates
    #[command(after_help = examples::CLUSTER)]
    Cluster(Cluster),
    /// Work out how many examples suffice, and what noise can be borne
    #[command(subcommand)]
    Bounds(bounds::Bounds),
    /// Print a script that makes a shell complete aog's commands and options
    #[command(after_help = examples::COMPLETIONS)]
    Completions(Completions),
}

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell
    pub(crate) shell: clap_complete::Shell,
}

#[derive(Args)]
pub(crate) struct Demo {
    /// Folder to write to [default: aog-demo, or aog-demo-2 and so on if that is taken]
    #[arg(short, long, value_name = "DIR")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Parse {
    /// Model file, from `aog train` or `aog discover`
    pub(crate) model: PathBuf,
    /// Image files, folders of them, or COCO or TPS files that list them
    #[arg(required = true)]
    pub(crate) images: Vec<PathBuf>,
    /// Folder for parses.jsonl, objects.csv, counts.csv, and masks/ and instances/ or keypoints.csv; a scene model writes labels/
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: PathBuf,
    /// Class to report (repeat for several) [default: all]
    #[arg(long = "class", value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) classes: Vec<String>,
    /// Also write OUT/report.html, a page with the counts, what to check, and every image
    #[arg(long)]
    pub(crate) report: bool,
    /// Also write OUT/coco.json, results for pycocotools, with the ids of FILE [default: the images' annotation file]
    #[arg(long, value_name = "FILE", require_equals = true)]
    pub(crate) coco: Option<Option<PathBuf>>,
    /// Also write OUT/labelme/, a file for each image to correct in LabelMe and train on
    #[arg(long)]
    pub(crate) labelme: bool,
    /// Also write OUT/imagej/, a set of ROIs for each image
    #[arg(long)]
    pub(crate) imagej: bool,
    /// Also write OUT/landmarks.tps, for tpsDig and geomorph
    #[arg(long)]
    pub(crate) tps: bool,
    /// Also write OUT/deeplabcut.csv, keypoints with likelihoods
    #[arg(long)]
    pub(crate) deeplabcut: bool,
    /// Length of a pixel, such as 0.65um, for real units in the tables [default: as a TPS file or TIFF says]
    #[arg(long, value_name = "LENGTH")]
    pub(crate) scale: Option<Scale>,
    /// Go on with an interrupted run, and keep the lines that it finished
    #[arg(long)]
    pub(crate) resume: bool,
    #[command(flatten)]
    pub(crate) search: Search,
}

#[derive(Args)]
pub(crate) struct Eval {
    /// Model file, from `aog train` or `aog discover`
    pub(crate) model: PathBuf,
    /// Labelled data, laid out as for `aog train`
    #[arg(required = true)]
    pub(crate) data: Vec<PathBuf>,
    /// Class to measure (repeat for several) [default: all]
    #[arg(long = "class", value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) classes: Vec<String>,
    /// Also write a page that shows each miss, false find and confusion, worst first [default: eval-report.html]
    #[arg(long, value_name = "FILE", require_equals = true, num_args = 0..=1, default_missing_value = "eval-report.html")]
    pub(crate) report: Option<PathBuf>,
    /// For a scene model, also draw the confusion of its classes (.svg, .png)
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(drawing))]
    pub(crate) output: Option<(PathBuf, Format)>,
    #[command(flatten)]
    pub(crate) search: Search,
    #[command(flatten)]
    pub(crate) measure: Measure,
}

#[derive(Args)]
pub(crate) struct Check {
    /// Labelled data, laid out as for `aog train`; or images without labels
    #[arg(required = true)]
    pub(crate) data: Vec<PathBuf>,
    /// Class to read (repeat for several), or the name of the only one [default: all]
    #[arg(long = "class", value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) classes: Vec<String>,
    /// Also draw the labels on each image into this folder, and list them in its labels.jsonl
    #[arg(short, long, value_name = "DIR")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct Search {
    /// Search turns of up to DEGREES either way (180 is every turn), or the four right angles [default: as in training, and other turns of symbols and keypoints]
    #[arg(long, value_name = "DEGREES|quarters", value_parser = rotation, allow_negative_numbers = true)]
    rotate: Option<Rotation>,
    /// Bounds on the object's longer side, in pixels [default: a third to three times as large as in training]
    #[arg(long, value_name = "MIN:MAX", value_parser = size)]
    size: Option<(f32, f32)>,
    /// Report only objects whose middle lies in this box, in pixels or percent (repeat for several)
    #[arg(long = "region", value_name = "X,Y,W,H")]
    regions: Vec<Region>,
    /// Leave out objects whose middle lies in this box, such as a title block (repeat for several)
    #[arg(long = "exclude", value_name = "X,Y,W,H")]
    excluded: Vec<Region>,
    /// Do not search mirror images
    #[arg(long)]
    no_mirror: bool,
    /// Accept objects from this score up; lower finds more
    #[arg(long, value_name = "SCORE", default_value_t = 0.0, value_parser = number, allow_negative_numbers = true)]
    threshold: f32,
    /// Turn pruning off, which is slower
    #[arg(long)]
    exact: bool,
}

impl Search {
    pub(crate) fn settings(&self) -> ParseSettings {
        let mut settings = ParseSettings::default();
        settings.rotation = self.rotate.unwrap_or_default();
        settings.size = self.size;
        settings.regions = self.regions.clone();
        settings.excluded = self.excluded.clone();
        settings.mirror = !self.no_mirror;
        settings.threshold = self.threshold;
        settings.exact = self.exact;
        settings
    }
}

#[derive(Args)]
pub(crate) struct Show {
    /// Model file, from `aog train` or `aog discover`
    pub(crate) model: PathBuf,
    /// Class to show (repeat for several); the parts are drawn for up to three [default: all]
    #[arg(long = "class", value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) classes: Vec<String>,
    /// File to write: a drawing (.svg, .png) or the whole graph (.dot, .json) [default: print a summary]
    #[arg(short, long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(model_export))]
    pub(crate) output: Option<(PathBuf, Format)>,
}
