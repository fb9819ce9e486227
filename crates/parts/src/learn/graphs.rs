//! The graphs of all classes, from their objects to their thresholds.

use std::collections::HashSet;

use aog_numeric::par_map;
use aog_vision::terminals::{Filters, TerminalKind, Terminals};
use aog_vision::{Example, Image, Progress};

use super::class::LearnedClass;
use super::dictionary::Dictionary;
use super::objects::ByClass;
use super::{calibrate, class, crops, objects, style, tracings, turnable, validation, weak};
use crate::error::{Error, require};
use crate::model::PartsModel;
use crate::model::graphs::Graphs;
use crate::model::tracing::Tolerances;
use crate::model::weights::Weights;
use crate::settings::TrainSettings;

/// Each class comes with the examples that it was learned from.
pub(super) fn learn<'a>(
    examples: &'a [Example],
    by_class: &'a ByClass<'a>,
    backgrounds: &[Image],
    settings: &TrainSettings,
    observer: &(dyn Fn(Progress) + Sync),
    warnings: &mut Vec<String>,
) -> Result<(Graphs, Vec<LearnedClass<'a>>), Error> {
    let kind = choose_terminals(by_class.values().flatten(), settings, warnings)?;
    let filters = settings.borrow.as_ref().map_or_else(Filters::default, |lender| lender.lent().filters);
    let used: HashSet<usize> = by_class.values().flatten().map(|object| object.sheet).collect();
    let crops = par_map(examples.iter().enumerate(), |(at, example)| {
        let is_drawn_crop = used.contains(&at) && kind != TerminalKind::Gabor && crops::is_crop(example);
        is_drawn_crop.then(|| crops::cleaned(example, filters))
    });
    let sheets = par_map(examples.iter().zip(&crops).enumerate(), |(at, (example, crop))| match crop {
        Some(crop) => Some(Terminals::of_crop(crop, kind, filters)),
        None => used.contains(&at).then(|| Terminals::with_filters(&example.image, kind, filters)),
    });

    let mut dictionary = Dictionary::new(kind, settings);
    let mut learned = Vec::new();
    let total = by_class.len() + 1;
    for (done, ((&label, objects), cell)) in by_class.iter().zip(objects::cells(by_class, kind, settings)).enumerate() {
        observer(Progress::new(Some(label), "learning parts", done, total));
        match class::learn(label, objects, &sheets, cell, &mut dictionary)? {
            Some(class) => learned.push(class),
            None => warnings.push(format!("left out `{label}`: its boxes hold nothing, or nothing in common")),
        }
    }
    let classes = learned.iter().map(|class| class.class.clone()).collect();
    let mut model =
        Graphs { terminals: kind, filters, weights: Weights::of(kind), tolerances: Tolerances::USUAL, classes };
    if model.classes.is_empty() {
        return Err(if by_class.is_empty() { Error::NoObjects } else { Error::NoStructure });
    }
    // Handwriting is loose enough as it is.
    if kind != TerminalKind::Gabor && style::is_printed(&learned) && style::is_stretched(&learned) {
        model.weights = model.weights.with_reshaping();
    }
    observer(Progress::new(None, "setting thresholds", total - 1, total));
    let unlabelled = examples.iter().filter(|example| example.is_background()).map(|example| &example.image);
    let backgrounds: Vec<_> = backgrounds.iter().chain(unlabelled).collect();
    let is_printed = kind == TerminalKind::Sketch && style::is_printed(&learned);
    let validate =
        |model: &Graphs, learned: &[LearnedClass]| validation::validate(model, learned, &backgrounds, settings.seed);
    let scores =
        if is_printed { learned.iter().map(validation::held_out).collect() } else { validate(&model, &learned)? };
    calibrate::calibrate(&mut model, &scores);
    warnings.extend(weak::review(&mut model, &mut learned));
    if is_printed {
        let joined = settings.add_to.as_ref().map(PartsModel::lent).filter(|known| known.reads_like(&model));
        tracings::add(&mut model, &mut learned, &sheets, joined.map_or(&[], |known| &known.classes));
    }
    // Still by the graphs' own thresholds.
    turnable::decide(&mut model, &learned);
    if is_printed {
        let scores = validate(&model, &learned)?;
        calibrate::calibrate(&mut model, &scores);
    }
    Ok((model, learned))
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
