//! Thresholds that balance misses and false alarms.

use aog_vision::terminals::TerminalKind;
use aog_vision::{Image, ParseSettings};
use rayon::prelude::*;

use super::class::{Learned, Trial};
use crate::matching::Turn;
use crate::search::SCORE_UNIT;
use crate::{Error, PartsModel};

/// What held-out fits of drawings are like, for a model that has seen too few to say. It counts as so many fits.
const USUAL_DRAWING: Spread = Spread { mean: 0.8, deviation: 0.04 };
const PRIOR_WEIGHT: f32 = 2.0;
/// A symbol of no class that shares strokes with one fits about this much worse than the class's own.
const STRANGER_GAP: f32 = 0.18;
/// However clean the examples are, the next sheet may be less so.
const STRICTEST: f32 = 0.78;
/// A drawing's threshold lies at least so many deviations below its usual fit.
const DRAWING_DEVIATIONS: f32 = 2.0;
/// The least deviation that is believed of photos.
const PHOTO_DEVIATION: f32 = 0.03;
/// A photo's threshold lies at least so many deviations above impostors. Held-out fits of a few photos run low, since
/// the vote without one of them is much poorer.
const CLUTTER_DEVIATIONS: f32 = 2.0;
const MOST_BACKGROUNDS: usize = 500;

/// The qualities of some fits, as a normal distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Spread {
    mean: f32,
    deviation: f32,
}

impl Spread {
    /// Of these values together with [`PRIOR_WEIGHT`] values of the prior.
    fn of(values: &[f32], prior: Self) -> Self {
        let weight = values.len() as f32 + PRIOR_WEIGHT;
        let mean = (values.iter().sum::<f32>() + PRIOR_WEIGHT * prior.mean) / weight;
        let squares = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>();
        Self { mean, deviation: ((squares + PRIOR_WEIGHT * prior.deviation.powi(2)) / weight).sqrt() }
    }

    fn of_photos(values: &[f32]) -> Option<Self> {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        (!values.is_empty()).then(|| Self::of(values, Self { mean, deviation: PHOTO_DEVIATION }))
    }

    /// The quality that as many of these fall short of as of the others reach.
    fn balance(self, others: Self) -> f32 {
        (self.mean * others.deviation + others.mean * self.deviation) / (self.deviation + others.deviation)
    }
}

fn held_out(learned: &Learned) -> Vec<f32> {
    learned.trials.iter().filter_map(|trial| trial.held_out).collect()
}

/// Expects thresholds of 0, so that scores tell qualities.
pub(super) fn set_thresholds(model: &mut PartsModel, learned: &[Learned], backgrounds: &[&Image]) -> Result<(), Error> {
    let on_backgrounds = best_fits(model, backgrounds)?;
    let usual = Spread::of(&learned.iter().flat_map(held_out).collect::<Vec<_>>(), USUAL_DRAWING);
    for ((class, learned), clutter) in model.classes.iter_mut().zip(learned).zip(on_backgrounds) {
        let clutter = Spread::of_photos(&clutter);
        let threshold = if model.terminals == TerminalKind::Gabor {
            for_photos(learned, clutter)
        } else {
            for_drawings(learned, usual, clutter)
        };
        class.threshold = threshold.clamp(0.1, 1.0);
    }
    Ok(())
}

fn for_drawings(learned: &Learned, usual: Spread, clutter: Option<Spread>) -> f32 {
    let own = Spread::of(&held_out(learned), usual);
    let against_strangers = (own.mean - (0.5 * STRANGER_GAP).max(DRAWING_DEVIATIONS * own.deviation)).min(STRICTEST);
    clutter.map_or(against_strangers, |clutter| own.balance(clutter).max(against_strangers))
}

/// The examples upside down stand in for clutter, so that photos need no backgrounds.
fn for_photos(learned: &Learned, clutter: Option<Spread>) -> f32 {
    let turns = [false, true].map(|mirrored| Turn { mirrored, quarters: 2 });
    let upside_down = |trial: &Trial| trial.specimen.class_quality(&learned.class, &turns);
    let impostors = Spread::of_photos(&learned.trials.par_iter().map(upside_down).collect::<Vec<_>>());
    let own = Spread::of_photos(&held_out(learned));

    let against = |others: Spread| {
        let clear = others.mean + CLUTTER_DEVIATIONS * others.deviation;
        own.map_or(clear, |own| own.balance(others).max(clear))
    };
    [impostors, clutter].into_iter().flatten().map(against).fold(0.0, f32::max)
}

/// For each class, its best quality in each background where it has any.
fn best_fits(model: &PartsModel, backgrounds: &[&Image]) -> Result<Vec<Vec<f32>>, Error> {
    let some: Vec<_> = backgrounds.iter().step_by(backgrounds.len().div_ceil(MOST_BACKGROUNDS).max(1)).collect();
    let mut settings = ParseSettings::default();
    // Nothing reaches it, so only the best few places are fitted.
    settings.threshold = f32::INFINITY;
    let of_class = |class: &crate::model::Class| {
        let alone = PartsModel { terminals: model.terminals, classes: vec![class.clone()] };
        let best = |image: &&&Image| {
            Ok(alone.parse(image, &settings)?.near_misses.first().map(|best| best.score * SCORE_UNIT))
        };
        Ok(some.par_iter().map(best).collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect())
    };
    model.classes.iter().map(of_class).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_balance_lies_equally_many_deviations_from_both() {
        let (objects, clutter) = (Spread { mean: 0.9, deviation: 0.1 }, Spread { mean: 0.3, deviation: 0.05 });
        assert!((objects.balance(clutter) - 0.5).abs() < 1e-6);
    }
}
