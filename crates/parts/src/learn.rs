//! Training: from boxes to aligned windows of terminals, parts, aspects and thresholds.

mod aspects;
mod calibrate;
mod class;
mod clutter;
mod consensus;
mod dictionary;
mod objects;
mod orient;
mod perturb;
mod pieces;
mod rehearsal;
mod report;
mod shading;
mod slots;
mod specimen;
mod style;
mod turnable;
mod weak;

use std::collections::HashSet;

use aog_vision::terminals::{Filters, TerminalKind, Terminals};
use aog_vision::{Example, Image, Progress};
use rayon::prelude::*;

use dictionary::Dictionary;
pub use report::{ClassReport, TrainReport};

use crate::error::require;
use crate::matching::Weights;
use crate::{Error, PartsModel};

/// How to train. Start from [`default`](Self::default) and change fields.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainSettings {
    /// Decides every random choice.
    pub seed: u64,
    /// Keeps only this many objects of each class, drawn by the seed.
    pub examples: Option<usize>,
    /// What to read from images. By default that of the borrowed model, or else what suits the data.
    pub terminals: Option<TerminalKind>,
    /// A model whose parts are used wherever they fit, in place of new ones.
    pub borrow: Option<PartsModel>,
    /// Whether a borrowed part comes with all its alternatives, even those that no example shows.
    pub borrow_alternatives: bool,
}

impl Default for TrainSettings {
    fn default() -> Self {
        Self { seed: 0, examples: None, terminals: None, borrow: None, borrow_alternatives: true }
    }
}

/// Learns a model of each class that the examples have boxes of.
///
/// A box labelled `dog/ear` is a part of the `dog` that it lies in, to any depth; whatever no part box covers is cut
/// into pieces. Thresholds are set against clutter that training makes itself. `backgrounds`, and examples without
/// objects, are taken to hold no object, and can only raise them.
/// The work runs on the current rayon pool, and the same seed gives the same model at any number of threads.
///
/// # Errors
///
/// If no object has a usable box, `settings.examples` is zero, or the borrowed model reads other terminals.
pub fn train(
    examples: &[Example],
    backgrounds: &[Image],
    settings: &TrainSettings,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<(PartsModel, TrainReport), Error> {
    require(settings.examples != Some(0), "`examples`", "at least 1")?;
    let mut warnings = Vec::new();
    let by_class = objects::by_class(examples, settings, &mut warnings);
    let kind = choose_terminals(by_class.values().flatten(), settings, &mut warnings)?;
    let filters = settings.borrow.as_ref().map_or_else(Filters::default, |lender| lender.filters);
    let used: HashSet<usize> = by_class.values().flatten().map(|object| object.sheet).collect();
    let sheets: Vec<_> = (0..examples.len())
        .into_par_iter()
        .map(|at| used.contains(&at).then(|| Terminals::with_filters(&examples[at].image, kind, filters)))
        .collect();

    let mut dictionary = Dictionary::new(kind, settings);
    let mut learned = Vec::new();
    let total = by_class.len() + 1;
    for (done, ((&label, objects), cell)) in by_class.iter().zip(objects::cells(&by_class, kind, settings)).enumerate()
    {
        observer(Progress::new(Some(label), "learning parts", done, total));
        match class::learn(label, objects, &sheets, cell, &mut dictionary)? {
            Some(class) => learned.push(class),
            None => warnings.push(format!("left out `{label}`: its boxes hold nothing, or nothing in common")),
        }
    }
    let classes = learned.iter().map(|class| class.class.clone()).collect();
    let mut model = PartsModel { terminals: kind, filters, weights: Weights::of(kind), classes };
    if model.classes.is_empty() {
        return Err(Error::NoObjects);
    }
    // Handwriting is loose enough as it is.
    if kind != TerminalKind::Gabor && style::is_printed(&learned) && style::is_stretched(&learned) {
        model.weights = model.weights.with_reshaping();
    }
    observer(Progress::new(None, "setting thresholds", total - 1, total));
    let unlabelled = examples.iter().filter(|example| example.is_background()).map(|example| &example.image);
    let backgrounds: Vec<_> = backgrounds.iter().chain(unlabelled).collect();
    let rehearsals = rehearsal::rehearse(&model, &learned, &backgrounds, settings.seed)?;
    calibrate::calibrate(&mut model, &rehearsals);
    warnings.extend(weak::review(&mut model, &mut learned));
    turnable::decide(&mut model, &learned);
    let report = TrainReport::new(&model, &learned, settings, warnings);
    Ok((model, report))
}

fn choose_terminals<'a>(
    objects: impl Iterator<Item = &'a objects::Object<'a>>,
    settings: &TrainSettings,
    warnings: &mut Vec<String>,
) -> Result<TerminalKind, Error> {
    let suited = TerminalKind::choose(objects.map(|object| (&object.example.image, object.bounds)));
    let Some(borrowed) = settings.borrow.as_ref().map(PartsModel::terminals) else {
        return Ok(settings.terminals.unwrap_or(suited));
    };
    require(settings.terminals.is_none_or(|kind| kind == borrowed), "the terminals", "those of the borrowed model")?;
    if settings.terminals.is_none() && suited != borrowed {
        warnings
            .push(format!("the borrowed model reads {borrowed} terminals, though {suited} would suit these images"));
    }
    Ok(borrowed)
}
