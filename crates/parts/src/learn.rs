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
//! 11. In [`joining`], the classes are added to those of an earlier model.
//! 12. [`bootstrapping`] parses the images that a person has gone over, and learns again with what was missed there. What
//!     is falsely found becomes a [counter-example](CounterExamples).

mod aspects;
mod augment;
mod bootstrapping;
mod branches;
mod calibrate;
mod class;
mod clutter;
mod congealing;
mod crops;
mod dictionary;
mod graphs;
mod group;
mod handwriting;
mod joining;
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
mod syllabus;
mod tracings;
mod turnable;
mod validation;
mod weak;

use aog_detect::CounterExamples;
use aog_vision::{Example, Image, Progress};

use self::bootstrapping::Trainer;
use self::report::TrainReport;
use crate::error::{Error, require};
use crate::features::channel::{Channel, contrast};
use crate::model::PartsModel;
use crate::settings::TrainSettings;

/// Learns a model of each class that the examples have boxes of.
///
/// A box labelled `dog/ear` is a part of the `dog` that it lies in, to any depth; whatever no part box covers is cut
/// into pieces. Thresholds are set against clutter that training makes itself. `backgrounds`, and examples without
/// objects, are taken to hold no object, and can only raise them. What the model still finds on counter-examples, or
/// beside the labels of complete examples, it learns to reject.
/// The work runs on the current rayon pool, and the same seed gives the same model at any number of threads.
///
/// # Errors
///
/// If no object has a usable box, `settings.examples` is zero, the borrowed model reads other terminals, or
/// `settings.add_to` has one of the classes.
pub fn train(
    examples: &[Example],
    backgrounds: &[Image],
    settings: &TrainSettings,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<(PartsModel, TrainReport), Error> {
    require(settings.examples != Some(0), "`examples`", "at least 1")?;
    let known: Vec<_> = settings.add_to.iter().flat_map(PartsModel::labels).collect();
    let mut labels = examples.iter().flat_map(|example| &example.objects).map(|object| object.label.as_str());
    require(!labels.any(|label| known.contains(&label)), "`add_to`", "a model of other classes")?;

    let channel = clearest_channel(examples, settings);
    let mut best = if channel == Channel::Luma {
        Trainer { examples, backgrounds, channel, settings, observer }.best_attempt()?
    } else {
        let (mut examples, mut backgrounds) = (examples.to_vec(), backgrounds.to_vec());
        for image in examples.iter_mut().map(|example| &mut example.image).chain(&mut backgrounds) {
            *image = channel.of(image).into_owned();
        }
        Trainer { examples: &examples, backgrounds: &backgrounds, channel, settings, observer }.best_attempt()?
    };
    let labels: Vec<_> = best.report.classes.iter().map(|class| class.label.as_str()).collect();
    let reviewed: Vec<_> = best.reviewed.into_iter().map(|(sheet, findings)| (&examples[sheet], findings)).collect();
    let counter_examples = CounterExamples::learn(&labels, examples, &reviewed);
    best.report.counter_examples = counter_examples.len();
    best.model.counter_examples.extend(&counter_examples);
    Ok((best.model, best.report))
}

/// One in which every class shows; if it can be, that of the model which they join.
fn clearest_channel(examples: &[Example], settings: &TrainSettings) -> Channel {
    let by_class = objects::by_class(examples, settings, &mut Vec::new());
    let of_class = |objects: &Vec<objects::Object>| contrast(objects.iter().map(|it| (&it.example.image, it.bounds)));
    let usual = settings.add_to.as_ref().map_or(Channel::Luma, |known| known.groups[0].channel);
    usual.or_clearer(&by_class.values().map(of_class).collect::<Vec<_>>())
}
