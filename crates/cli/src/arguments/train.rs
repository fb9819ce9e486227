//! The arguments of `aog train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use aog::vision::terminals::TerminalKind;
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Subcommand, ValueEnum};

use super::count;

#[derive(Subcommand)]
pub(crate) enum Train {
    /// Learn deformable objects from photos and their masks
    Object(Training),
    /// Learn symbols on drawings, or rigid objects in photos, from their boxes
    Parts(PartsTraining),
}

#[derive(Args)]
pub(crate) struct Training {
    /// For parts, a COCO file or its folder; for either, a folder with images/ and masks/, or one such for each class
    pub(crate) data: PathBuf,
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
}

#[derive(Args)]
pub(crate) struct PartsTraining {
    #[command(flatten)]
    pub(crate) training: Training,
    /// Parts model whose parts are used wherever they fit, so that fewer examples are needed
    #[arg(long, value_name = "MODEL")]
    pub(crate) borrow: Option<PathBuf>,
    /// Borrow only the alternatives of a part that the examples show, not its whole OR
    #[arg(long, requires = "borrow")]
    pub(crate) no_borrowed_ors: bool,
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
