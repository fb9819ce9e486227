//! What an experiment is, and what it returns.

use anyhow::Result;

use crate::plot::Drawing;
use crate::{Context, Table};

/// One figure or claim of a paper, or a measurement beyond the papers.
#[derive(Debug, Clone, Copy)]
pub struct Experiment {
    /// What `--only` takes, and the name of its folder.
    pub name: &'static str,
    /// Its heading in the index.
    pub title: &'static str,
    /// What the paper says, in our words.
    pub claim: &'static str,
    /// Measures it.
    pub run: fn(&Context) -> Result<Outcome>,
}

/// What an experiment found. Every number in its sentences comes from the run.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// At least one.
    pub figures: Vec<Figure>,
    /// The numbers behind the figures; at least one. The index shows the short ones.
    pub tables: Vec<Table>,
    /// What was measured, in paragraphs.
    pub measured: Vec<String>,
    /// Where the method or the result differs from the paper's, in paragraphs.
    pub differences: Vec<String>,
    /// Says which generated data stood in for real data, if any did.
    pub stand_in: Option<String>,
}

/// A drawing, written as SVG and PNG.
#[derive(Debug, Clone)]
pub struct Figure {
    /// The stem of its files.
    pub name: String,
    /// How to read it.
    pub caption: String,
    /// The picture.
    pub drawing: Drawing,
}

impl Figure {
    /// A figure from its three pieces.
    pub fn new(name: impl Into<String>, caption: impl Into<String>, drawing: Drawing) -> Self {
        Self { name: name.into(), caption: caption.into(), drawing }
    }
}
