//! Thresholds that balance misses and false alarms, and the quality of a usual object.

use aog_detect::Calibration;
use aog_numeric::Spread;
use aog_vision::terminals::TerminalKind;

use super::rehearsal::Rehearsal;
use crate::PartsModel;

/// What held-out fits of drawings are like, for a model that has seen too few to say. It counts as so many fits.
const USUAL_DRAWING: Spread = Spread { mean: 0.8, deviation: 0.04 };
const PRIOR_WEIGHT: f32 = 2.0;
/// For a drawing's usual quality, the model's mean counts as so many fits. Chance in a few would tilt the competition
/// between classes that are nearly alike.
const POOLED_WEIGHT: f32 = 6.0;
/// A symbol of no class that shares strokes with one fits about twice this much worse than the class's own. No
/// threshold of a drawing is nearer to its usual fit, whatever the clutter.
const STRANGER_GAP: f32 = 0.09;
/// However clean the examples are, the next sheet may be less so.
const STRICTEST: f32 = 0.78;
/// Unless clutter lifts it, a drawing's threshold lies at least so many deviations below its usual fit.
const DRAWING_DEVIATIONS: f32 = 2.0;
/// The deviation of best fits that is believed until more is known.
const USUAL_DEVIATION: f32 = 0.03;
/// New photos of an object differ from the first by far more than perturbed copies do.
const LONE_PHOTO_DEVIATION: f32 = 0.12;
/// A threshold lies so many deviations above the best fits to a page of clutter, which is much smaller than a sheet.
const CLUTTER_DEVIATIONS: f32 = 2.0;
/// The least quality between a threshold and a usual object.
const LEAST_LEAD: f32 = 0.06;

pub(super) fn calibrate(model: &mut PartsModel, rehearsals: &[Rehearsal]) {
    let held_out: Vec<f32> = rehearsals.iter().flat_map(|rehearsal| rehearsal.held_out.clone()).collect();
    let pooled = leaning(&held_out, USUAL_DRAWING, PRIOR_WEIGHT);
    let is_photo = model.terminals == TerminalKind::Gabor;
    for (class, rehearsal) in model.classes.iter_mut().zip(rehearsals) {
        let (threshold, usual) =
            if is_photo { for_photos(rehearsal) } else { for_drawings(rehearsal, pooled, &held_out) };
        let threshold = threshold.clamp(if is_photo { -1.0 } else { 0.1 }, 1.0);
        class.calibration = Calibration { threshold, usual: usual.max(threshold + LEAST_LEAD) };
        class.clutter = rehearsal.clutter.iter().copied().fold(threshold, f32::max);
    }
}

/// Of these values together with `weight` values of the prior.
fn leaning(values: &[f32], prior: Spread, weight: f32) -> Spread {
    let count = values.len() as f32 + weight;
    let mean = (values.iter().sum::<f32>() + weight * prior.mean) / count;
    let squares = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>();
    Spread { mean, deviation: ((squares + weight * prior.deviation.powi(2)) / count).sqrt() }
}

fn spread(values: &[f32]) -> Option<Spread> {
    Spread::shrunk(values.iter().copied(), USUAL_DEVIATION, PRIOR_WEIGHT)
}

/// Some kinds of clutter are nothing like a class. Only the worse half tells what it must fear.
fn worst(clutter: &[f32]) -> Option<Spread> {
    let mut fits = clutter.to_vec();
    fits.sort_by(|a, b| b.total_cmp(a));
    spread(&fits[..fits.len().div_ceil(2)])
}

/// The threshold and the usual quality.
fn for_drawings(rehearsal: &Rehearsal, pooled: Spread, all_held_out: &[f32]) -> (f32, f32) {
    let mut own = leaning(&rehearsal.held_out, pooled, PRIOR_WEIGHT);
    let mut usual = leaning(&rehearsal.held_out, spread(all_held_out).unwrap_or(pooled), POOLED_WEIGHT).mean;
    if let Some(perturbed) = spread(&rehearsal.perturbed) {
        own.mean = own.mean.min(perturbed.mean);
        usual = own.mean.midpoint(perturbed.mean);
    }
    let against_strangers = (own.mean - STRANGER_GAP.max(DRAWING_DEVIATIONS * own.deviation)).min(STRICTEST);
    let against_clutter = worst(&rehearsal.clutter)
        .map(|clutter| clutter.at(CLUTTER_DEVIATIONS).min(own.mean - STRANGER_GAP).min(STRICTEST));
    let against_backgrounds = spread(&rehearsal.backgrounds).map(|backgrounds| own.equal_error(backgrounds));
    ([against_clutter, against_backgrounds].into_iter().flatten().fold(against_strangers, f32::max), usual)
}

fn for_photos(rehearsal: &Rehearsal) -> (f32, f32) {
    let perturbed = spread(&rehearsal.perturbed).map(|copies| Spread { deviation: LONE_PHOTO_DEVIATION, ..copies });
    let own = spread(&rehearsal.held_out).or(perturbed).unwrap_or(USUAL_DRAWING);
    // Held-out fits of a few photos run low, since the vote without one of them is much poorer.
    let against = |others: Spread| own.equal_error(others).max(others.at(CLUTTER_DEVIATIONS));
    let thresholds = [worst(&rehearsal.clutter), spread(&rehearsal.backgrounds)].into_iter().flatten().map(against);
    (thresholds.reduce(f32::max).unwrap_or(own.at(-CLUTTER_DEVIATIONS)), own.mean)
}
