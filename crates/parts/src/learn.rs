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
//! 8. Printed symbols get [`tracings`], which their thresholds then hold for. [`crops`] of them are cleaned before all this.
//! 9. [`rigid`] parts get edge templates to be found by, and printed symbols to take their exact pose from.
//! 10. [`handwriting`] gets trained terminals.

mod aspects;
mod augment;
mod branches;
mod calibrate;
mod class;
mod clutter;
mod congealing;
mod crops;
mod dictionary;
mod graphs;
mod handwriting;
mod objects;
mod orient;
mod pieces;
pub(crate) mod report;
mod rigid;
mod sample;
mod shading;
mod slots;
mod statistics;
mod style;
mod tracings;
mod turnable;
mod validation;
mod weak;

use aog_vision::{Example, Image, Progress};

use self::report::TrainReport;
use crate::error::{Error, require};
use crate::model::PartsModel;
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
    let mut by_class = objects::by_class(examples, settings, &mut warnings);
    let rigid = rigid::classes(&mut by_class, settings);
    let of_boxes = warnings.len();
    let (graphs, learned) = graphs::learn(examples, &by_class, backgrounds, settings, observer, &mut warnings)?;
    let mut report = TrainReport::new(&graphs, &learned, settings, warnings);
    let is_drawn = rigid.is_none();
    let handwriting = is_drawn
        .then(|| handwriting::learn(examples, backgrounds, &learned, settings, observer, &mut report))
        .flatten();
    if handwriting.is_some() {
        // The rest say that examples are unlike each other, which is no fault of handwriting.
        report.warnings.extract_if(of_boxes.., |warning| !warning.starts_with("left out")).for_each(drop);
    }
    let templates = match rigid {
        Some(classes) => {
            for class in &mut report.classes {
                class.objects =
                    classes.iter().find(|it| it.label == class.label).map_or(class.objects, |it| it.objects);
            }
            let unlabelled = examples.iter().filter(|example| example.is_background()).map(|example| &example.image);
            rigid::templates(classes, &learned, &backgrounds.iter().chain(unlabelled).collect::<Vec<_>>())
        }
        None => rigid::of_symbols(&learned),
    };
    Ok((PartsModel { graphs, templates, handwriting }, report))
}
