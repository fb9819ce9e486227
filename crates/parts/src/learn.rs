//! Training: from boxes to aligned windows of terminals, parts, aspects and thresholds.
//!
//! [`layers`](crate::layers) assumes examples of one size and independent noise. Scans and photos have neither, so:
//!
//! 1. [`orient`] reads each example at the size, right angle and facing that fit the most typical one best.
//! 2. [`branches`] learns labelled parts first, looks for borrowed ones, and erases both from the examples.
//! 3. [`aspects`] groups the examples by size, and then by likeness or as a Bernoulli mixture, whichever fits held-out
//!    examples better.
//! 4. [`congealing`] aligns the examples of an aspect, which then vote on each terminal.
//! 5. The [`dictionary`] supplies known pieces where they fit, and the rest is cut into new [`pieces`].
//! 6. [`validation`] scores positives and negatives, and [`calibrate`] sets a threshold between them.
//! 7. [`weak`] reviews the examples, and [`turnable`] decides which classes are searched at other right angles.

mod aspects;
mod augment;
mod branches;
mod calibrate;
mod class;
mod clutter;
mod congealing;
mod dictionary;
mod objects;
mod orient;
mod pieces;
pub(crate) mod report;
mod sample;
mod shading;
mod slots;
mod statistics;
mod style;
mod turnable;
mod validation;
mod weak;

use std::collections::HashSet;

use aog_numeric::par_map;
use aog_vision::terminals::{Filters, TerminalKind, Terminals};
use aog_vision::{Example, Image, Progress};

use self::dictionary::Dictionary;
use self::report::TrainReport;
use crate::error::{Error, require};
use crate::model::PartsModel;
use crate::model::weights::Weights;
use crate::settings::TrainSettings;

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
    let sheets = par_map(examples.iter().enumerate(), |(at, example)| {
        used.contains(&at).then(|| Terminals::with_filters(&example.image, kind, filters))
    });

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
    let all_scores = validation::validate(&model, &learned, &backgrounds, settings.seed)?;
    calibrate::calibrate(&mut model, &all_scores);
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
