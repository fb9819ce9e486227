//! Thresholds that balance misses and false alarms, and the quality of a usual object.

use aog_detect::{Calibration, USUAL_SCORE};
use aog_numeric::{Spread, mean, median, sort_by_number};
use aog_vision::terminals::TerminalKind;

use super::validation::ValidationScores;
use crate::model::class::Class;
use crate::model::graphs::Graphs;
use crate::model::tracing::Tracing;

/// What held-out fits of drawings are like, for a model that has seen too few to say. It counts as so many fits.
const USUAL_DRAWING: Spread = Spread { mean: 0.8, deviation: 0.04 };
const PRIOR_WEIGHT: f32 = 2.0;
/// The least quality between a threshold and a usual object.
const LEAST_LEAD: f32 = 0.06;

pub(super) fn calibrate(model: &mut Graphs, all_scores: &[ValidationScores]) {
    let held_out: Vec<f32> = all_scores.iter().flat_map(|scores| scores.held_out.clone()).collect();
    let pooled = with_prior(&held_out, USUAL_DRAWING, PRIOR_WEIGHT);
    let is_photo = model.terminals == TerminalKind::Gabor;
    let traced: Vec<f32> = all_scores.iter().flat_map(|scores| scores.traced.clone()).collect();
    for (class, scores) in model.classes.iter_mut().zip(all_scores) {
        let (threshold, usual) = if is_photo {
            for_photos(scores)
        } else if class.is_traced() {
            for_tracings(class, scores, &traced)
        } else {
            for_drawings(scores, pooled, &held_out)
        };
        let threshold = threshold.clamp(if is_photo { -1.0 } else { 0.1 }, 1.0);
        class.calibration = Calibration { threshold, usual: usual.max(threshold + LEAST_LEAD) };
        class.clutter = scores.clutter.iter().copied().fold(threshold, f32::max);
        if class.is_traced() {
            // At some scale or other, letters do better still.
            class.clutter =
                (by_letters(class) + USUAL_DEVIATION).min(class.calibration.evidence(0.5 * USUAL_SCORE)).max(threshold);
        }
    }
}

/// Of these values together with `weight` values of the prior.
fn with_prior(values: &[f32], prior: Spread, weight: f32) -> Spread {
    let count = values.len() as f32 + weight;
    let mean = (values.iter().sum::<f32>() + weight * prior.mean) / count;
    let squares = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>();
    Spread { mean, deviation: ((squares + weight * prior.deviation.powi(2)) / count).sqrt() }
}

/// The deviation of best fits that is believed until more is known.
const USUAL_DEVIATION: f32 = 0.03;

fn spread(values: &[f32]) -> Option<Spread> {
    Spread::shrunk(values.iter().copied(), USUAL_DEVIATION, PRIOR_WEIGHT)
}

/// A threshold lies so many deviations above the best fits to a page of clutter, which is much smaller than a sheet.
const CLUTTER_DEVIATIONS: f32 = 2.0;

/// Some kinds of clutter are nothing like a class. Only the worse half tells what it must fear.
fn worst(clutter: &[f32]) -> Option<Spread> {
    let mut fits = clutter.to_vec();
    sort_by_number(&mut fits, |fit| -fit);
    spread(&fits[..fits.len().div_ceil(2)])
}

/// For a drawing's usual quality, the model's mean counts as so many fits. Chance in a few would tilt the competition
/// between classes that are nearly alike.
const POOLED_WEIGHT: f32 = 6.0;
/// A symbol of no class that shares strokes with one fits about twice this much worse than the class's own. No
/// threshold of a drawing is nearer to its usual fit, whatever the clutter.
const UNKNOWN_SYMBOL_GAP: f32 = 0.09;
/// However clean the examples are, the next sheet may be less so.
const STRICTEST: f32 = 0.78;
/// Unless clutter lifts it, a drawing's threshold lies at least so many deviations below its usual fit.
const DRAWING_DEVIATIONS: f32 = 2.0;

/// The threshold and the usual quality.
fn for_drawings(scores: &ValidationScores, pooled: Spread, all_held_out: &[f32]) -> (f32, f32) {
    let mut own = with_prior(&scores.held_out, pooled, PRIOR_WEIGHT);
    let mut usual = with_prior(&scores.held_out, spread(all_held_out).unwrap_or(pooled), POOLED_WEIGHT).mean;
    if let Some(augmented) = spread(&scores.augmented) {
        own.mean = own.mean.min(augmented.mean);
        usual = own.mean.midpoint(augmented.mean);
    }
    let against_unknown_symbols =
        (own.mean - UNKNOWN_SYMBOL_GAP.max(DRAWING_DEVIATIONS * own.deviation)).min(STRICTEST);
    let against_clutter = worst(&scores.clutter)
        .map(|clutter| clutter.at(CLUTTER_DEVIATIONS).min(own.mean - UNKNOWN_SYMBOL_GAP).min(STRICTEST));
    let against_backgrounds = spread(&scores.backgrounds).map(|backgrounds| own.equal_error(backgrounds));
    ([against_clutter, against_backgrounds].into_iter().flatten().fold(against_unknown_symbols, f32::max), usual)
}

/// The threshold and the usual quality of a class with tracings. Clutter hardly fits those, but other symbols do.
fn for_tracings(class: &Class, scores: &ValidationScores, all_held_out: &[f32]) -> (f32, f32) {
    /// Nothing tells how far copies differ from a lone example, so its threshold is lenient.
    const LONE_USUAL: f32 = 0.92;
    const LONE_THRESHOLD: f32 = 0.68;
    /// A symbol of no class that differs from one by a stroke or two loses more than this.
    const GAP: f32 = 0.17;
    /// The threshold lies this far below the class's weakest example  too, down to a limit.
    const BELOW_WEAKEST: f32 = 0.09;
    const MOST_LENIENT: f32 = 0.62;

    let usual = if all_held_out.is_empty() { LONE_USUAL } else { median(all_held_out.iter().copied()) };
    let weakest = scores.traced.iter().copied().fold(1.0, f32::min);
    let against_symbols = match all_held_out {
        [] => LONE_THRESHOLD,
        _ => (usual - GAP).min(STRICTEST).min(weakest - BELOW_WEAKEST).max(MOST_LENIENT),
    };
    let own = with_prior(&scores.traced, Spread { mean: usual, deviation: USUAL_DEVIATION }, PRIOR_WEIGHT);
    let against_backgrounds = spread(&scores.backgrounds).map(|backgrounds| own.equal_error(backgrounds));
    let against_letters = by_letters(class).min(STRICTEST_TRACED).min(usual - 0.5 * LEAST_LEAD);
    (against_backgrounds.into_iter().fold(against_symbols.max(against_letters), f32::max), usual)
}

/// However plain a symbol is, a copy may lack this much of it.
const STRICTEST_TRACED: f32 = 0.89;

/// The quality that letters reach under a class's tracings. Two bars come close to many pairs of them.
fn by_letters(class: &Class) -> f32 {
    /// What letters lack for each edge that runs across the symbol's main direction.
    const LACK: f32 = 0.004;

    1.0 - LACK * mean(class.tracings.iter().flatten().map(Tracing::variety))
}

/// New photos of an object differ from the first by far more than augmented copies do.
const LONE_PHOTO_DEVIATION: f32 = 0.12;

fn for_photos(scores: &ValidationScores) -> (f32, f32) {
    let augmented = spread(&scores.augmented).map(|copies| Spread { deviation: LONE_PHOTO_DEVIATION, ..copies });
    let own = spread(&scores.held_out).or(augmented).unwrap_or(USUAL_DRAWING);
    // Held-out fits of a few photos run low, since the vote without one of them is much poorer.
    let against = |others: Spread| own.equal_error(others).max(others.at(CLUTTER_DEVIATIONS));
    let thresholds = [worst(&scores.clutter), spread(&scores.backgrounds)].into_iter().flatten().map(against);
    (thresholds.reduce(f32::max).unwrap_or(own.at(-CLUTTER_DEVIATIONS)), own.mean)
}
