//! The arguments of `aog train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use aog::object;
use aog::vision::terminals::TerminalKind;
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Subcommand, ValueEnum};

use super::examples;
use super::features::Features;
use super::values::{count, share};

#[derive(Subcommand)]
pub(crate) enum Train {
    /// Learn deformable objects from photos and their masks, keypoints or boxes
    #[command(after_help = examples::TRAIN_OBJECT)]
    Object(ObjectTraining),
    /// Learn symbols on drawings, or rigid objects in photos, from their boxes
    #[command(after_help = examples::TRAIN_PARTS)]
    Parts(PartsTraining),
    /// Learn a class for every pixel, from photos and their label images
    #[command(after_help = examples::TRAIN_SCENE)]
    Scene(SceneTraining),
}

#[derive(Args, Default)]
pub(crate) struct Training {
    /// A COCO, Pascal VOC, LabelMe, YOLO, dlib, CSV, TPS or ImageJ file, or its folder; or a folder with images/ and masks/ or labels/. Of several, a later label of a photo replaces an earlier one
    #[arg(required = true)]
    pub(crate) data: Vec<PathBuf>,
    /// Model file to write
    #[arg(short, long, value_name = "MODEL")]
    pub(crate) output: PathBuf,
    /// Class to learn (repeat for several), or the name of the only one [default: all, or "object"]
    #[arg(long = "class", value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) classes: Vec<String>,
    /// Keep N objects of each class, drawn by --seed
    #[arg(long, value_name = "N", value_parser = count)]
    pub(crate) examples: Option<NonZeroUsize>,
    /// Images known to hold no object (repeat for several folders)
    #[arg(long = "background", value_name = "DIR")]
    pub(crate) backgrounds: Vec<PathBuf>,
    /// Also report the accuracy on unseen photos, by cross-validation in K folds
    #[arg(long, value_name = "K", value_parser = folds)]
    pub(crate) folds: Option<usize>,
}

#[derive(Args)]
pub(crate) struct ObjectTraining {
    #[command(flatten)]
    pub(crate) training: Training,
    #[command(flatten)]
    pub(crate) method: Method,
}

#[derive(Args, Default)]
pub(crate) struct Method {
    #[command(flatten)]
    pub(crate) features: Features,
    /// What trains the weights [default: the one that measures best on the kind of labels]
    #[arg(long, value_enum)]
    pub(crate) learner: Option<Learner>,
    /// How a part's score depends on the response of its template
    #[arg(long, value_enum, default_value_t)]
    pub(crate) kernel: Kernel,
    /// AND and OR nodes over the keypoints, in place of those that training would choose
    #[arg(long, value_name = "FILE.toml")]
    pub(crate) graph: Option<PathBuf>,
    /// Object model that the new classes join; its own stay as they are
    #[arg(long, value_name = "MODEL", conflicts_with = "folds")]
    pub(crate) add_to: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Learner {
    /// The averaged structured perceptron
    Perceptron,
    /// Structured max-margin
    MaxMargin,
    /// None: the weights stay at their start
    ClosedForm,
}

impl From<Learner> for object::Learner {
    fn from(learner: Learner) -> Self {
        match learner {
            Learner::Perceptron => Self::Perceptron,
            Learner::MaxMargin => Self::MaxMargin,
            Learner::ClosedForm => Self::ClosedForm,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Kernel {
    /// In proportion
    #[default]
    Linear,
    /// By a smooth curve, learned for each part
    Rbf,
}

impl From<Kernel> for object::Kernel {
    fn from(kernel: Kernel) -> Self {
        match kernel {
            Kernel::Linear => Self::Linear,
            Kernel::Rbf => Self::Rbf,
        }
    }
}

#[derive(Args)]
pub(crate) struct PartsTraining {
    #[command(flatten)]
    pub(crate) training: Training,
    /// Parts model that the new classes join; its own stay as they are
    #[arg(long, value_name = "MODEL", conflicts_with = "folds")]
    pub(crate) add_to: Option<PathBuf>,
    /// Parts model whose parts are used wherever they fit, so that fewer examples are needed; its classes are not kept
    #[arg(long, value_name = "MODEL")]
    pub(crate) borrow: Option<PathBuf>,
    /// Borrow only the alternatives of a part that the examples show, not its whole OR
    #[arg(long, requires = "borrow")]
    pub(crate) no_borrowed_alternatives: bool,
    /// The bits that are read from images
    #[arg(long, value_enum, value_name = "KIND", default_value = "auto")]
    pub(crate) terminals: Terminals,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Terminals {
    /// Those of the borrowed model, or else what suits the data
    Auto,
    /// Ink or paper, for very small symbols
    Ink,
    /// Edges of strokes in eight directions, for drawings
    Sketch,
    /// Thresholded Gabor responses, for photos
    Gabor,
}

impl Terminals {
    pub(crate) fn kind(self) -> Option<TerminalKind> {
        match self {
            Self::Auto => None,
            Self::Ink => Some(TerminalKind::Ink),
            Self::Sketch => Some(TerminalKind::Sketch),
            Self::Gabor => Some(TerminalKind::Gabor),
        }
    }
}

#[derive(Args)]
pub(crate) struct SceneTraining {
    #[command(flatten)]
    pub(crate) training: Training,
    #[command(flatten)]
    pub(crate) features: Features,
    /// What trains the weights of the tree [default: max-margin]
    #[arg(long, value_enum)]
    pub(crate) learner: Option<Learner>,
    /// Levels of the quadtree [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=7))]
    pub(crate) depth: Option<u8>,
    /// Use only the first N segmentation templates [default: 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=30))]
    pub(crate) templates: Option<u8>,
    /// From 0, where every pixel counts the same, to 1, where every class does [default: 0.5]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub(crate) balance: Option<f32>,
}

fn folds(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count >= 2).ok_or("expected a whole number of at least 2")
}
