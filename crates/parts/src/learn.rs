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
//! 11. Images that a person has gone over are parsed. What is missed there gets tracings too, and what is falsely found
//!     becomes a [counter-example](CounterExamples).
//! 12. In [`joining`], the classes are added to those of an earlier model.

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
mod tracings;
mod turnable;
mod validation;
mod weak;

use aog_detect::{CounterExamples, Mistakes};
use aog_vision::{Example, Findings, Image, ParseSettings, Progress, Rect};

use self::group::LearnedGroup;
use self::report::TrainReport;
use crate::error::{Error, require};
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

    let attempt = |hard: &[(usize, Rect)]| {
        Attempt::new(group::learn(examples, backgrounds, hard, settings, observer)?, examples, settings, observer)
    };
    let mut best = attempt(&[])?;
    let hard = best.missed();
    if !hard.is_empty() {
        let second = attempt(&hard)?;
        best = if second.missed().len() < hard.len() { second } else { best };
    }
    let Attempt { mut model, mut report, reviewed, .. } = best;
    let labels: Vec<_> = report.classes.iter().map(|class| class.label.as_str()).collect();
    let reviewed: Vec<_> = reviewed.into_iter().map(|(sheet, findings)| (&examples[sheet], findings)).collect();
    let counter_examples = CounterExamples::learn(&labels, examples, &reviewed);
    report.counter_examples = counter_examples.len();
    model.counter_examples.extend(&counter_examples);
    Ok((model, report))
}

/// A model, and what it finds in the examples that a person has gone over.
struct Attempt<'a> {
    model: PartsModel,
    report: TrainReport,
    examples: &'a [Example],
    /// Each with its place among the examples.
    reviewed: Vec<(usize, Findings)>,
    /// The classes that can gain from a further example's tracing.
    traced: Vec<String>,
}

impl<'a> Attempt<'a> {
    fn new(
        LearnedGroup { group, report, holds }: LearnedGroup,
        examples: &'a [Example],
        settings: &TrainSettings,
        observer: &(dyn Fn(Progress) + Sync),
    ) -> Result<Self, Error> {
        let traced = group.graphs.classes.iter().filter(|class| class.is_traced());
        let traced = traced.map(|class| class.label().to_owned()).collect();
        let model = joining::joined(settings.add_to.as_ref(), group, &holds);
        let sheets: Vec<_> = (0..examples.len()).filter(|&sheet| Mistakes::can_show(&examples[sheet])).collect();
        let parse = |(done, &sheet): (usize, &usize)| {
            observer(Progress::new(None, "looking for mistakes", done, sheets.len()));
            Ok((sheet, model.parse(&examples[sheet].image, &ParseSettings::default())?))
        };
        let reviewed = sheets.iter().enumerate().map(parse).collect::<Result<_, Error>>()?;
        Ok(Self { model, report, examples, reviewed, traced })
    }

    /// The example and box of each printed symbol that it misses.
    fn missed(&self) -> Vec<(usize, Rect)> {
        let of_sheet = |(sheet, findings): &(usize, Findings)| -> Vec<_> {
            let missed = Mistakes::new(&self.examples[*sheet], findings).missed.into_iter();
            missed.filter(|object| self.traced.contains(&object.label)).map(|object| (*sheet, object.bounds)).collect()
        };
        self.reviewed.iter().flat_map(of_sheet).collect()
    }
}
