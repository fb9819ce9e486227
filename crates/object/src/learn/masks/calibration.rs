//! Calibration: a threshold above what the hard negatives reach, but below most held-out objects.

use aog_detect::Calibration;
use aog_numeric::{Spread, mean};

use super::negatives::Source;

/// The threshold lies this much evidence above the usual generated negative, or this many standard deviations if that
/// is more. About one photo without the object in twenty then reaches it.
const ABOVE_GENERATED: (f32, f32) = (4.0, 1.55);
/// From fewer objects than this, the templates know little of how the class varies, and new objects fall far short of
/// held-out ones. That lead then shrinks with the root of their number.
const ENOUGH_OBJECTS: f32 = 16.0;
/// Generated negatives are only a guess at the user's other photos, which is no ground for missing their objects. So
/// the threshold is at least this many standard deviations below the usual held-out object...
const MISS_MARGIN: f32 = 1.2;
/// ...as long as it stays this much evidence above the usual negative.
const LEAST_LEAD: f32 = 0.5;
/// Negatives from plain photos are plain too. So where even augmented objects lie this many standard deviations above
/// the threshold, it goes half of the way there.
const SAFE_MARGIN: f32 = 3.5;

/// From the evidence of held-out objects, plain and augmented, and the best of each search for negatives: the calibration, and the share of
/// those searches that it lets through.
pub(super) fn calibrate(objects: &[f32], augmented: &[f32], negatives: &[(Source, f32)]) -> (Calibration, f32) {
    /// Against backgrounds or other classes it lies at the equal-error point, but at most so many of their standard
    /// deviations above their mean: where no object could be held out, and where some were.
    const ABOVE_GIVEN: (f32, f32) = (1.0, 2.5);
    /// A few values understate their spread, so this one is blended in with the weight of so many values.
    const USUAL_DEVIATION: f32 = 2.5;
    const USUAL_WEIGHT: f32 = 3.0;
    /// A usual object is taken to lie at least this far above the threshold, and just so far where none could be held
    /// out.
    const LEAST_HEADROOM: f32 = 6.0;

    let spread = |source: Source| Spread::shrunk(from(negatives, source), USUAL_DEVIATION, USUAL_WEIGHT);
    let trust = (objects.len().max(1) as f32 / ENOUGH_OBJECTS).sqrt().min(1.0);
    let [objects, augmented] =
        [objects, augmented].map(|all| Spread::shrunk(all.iter().copied(), USUAL_DEVIATION, USUAL_WEIGHT));
    let generated = spread(Source::Generated).map(|wrong| {
        let strict = wrong.mean + trust * ABOVE_GENERATED.0.max(ABOVE_GENERATED.1 * wrong.deviation);
        let strict = augmented.map_or(strict, |it| strict.max(strict.midpoint(it.at(-SAFE_MARGIN))));
        objects.map_or(strict, |objects| objects.at(-MISS_MARGIN).clamp(wrong.mean + LEAST_LEAD, strict))
    });
    // What the user gives only ever raises it.
    let given = [Source::Background, Source::OtherObject].into_iter().filter_map(spread).map(|wrong| {
        let (least, greatest) = (wrong.at(ABOVE_GIVEN.0), wrong.at(ABOVE_GIVEN.1));
        objects.map_or(least, |objects| objects.equal_error(wrong).min(greatest))
    });
    // A model that has no parse of any negative has nothing to reject.
    let threshold = given.chain(generated).reduce(f32::max).unwrap_or(0.0);
    let usual = objects.map_or(threshold, |objects| objects.mean).max(threshold + LEAST_HEADROOM);
    let passes = negatives.iter().filter(|it| it.0 != Source::Grey).map(|it| f32::from(it.1 >= threshold));
    (Calibration { threshold, usual }, mean(passes))
}

/// The evidence that negatives lose with their colours. Made up for, it leaves grey images as many false finds as others.
pub(super) fn grey_allowance(negatives: &[(Source, f32)]) -> f32 {
    let losses =
        from(negatives, Source::Generated).zip(from(negatives, Source::Grey)).map(|(colour, grey)| colour - grey);
    Spread::of(losses).map_or(0.0, |loss| loss.mean.max(0.0))
}

fn from(negatives: &[(Source, f32)], source: Source) -> impl Iterator<Item = f32> {
    negatives.iter().filter(move |it| it.0 == source).map(|it| it.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn threshold(objects: &[f32], given: &[f32]) -> f32 {
        let generated = [9.0, 10.0, 11.0].repeat(10).into_iter().map(|evidence| (Source::Generated, evidence));
        let negatives: Vec<_> = generated.chain(given.iter().map(|&it| (Source::Background, it))).collect();
        calibrate(&objects.repeat(8), objects, &negatives).0.threshold
    }

    #[test]
    fn weak_objects_lower_the_threshold_but_never_to_the_usual_negative() {
        assert_eq!(threshold(&[19.0, 21.0], &[]), 14.0);
        assert!((12.5..13.9).contains(&threshold(&[14.0, 16.0], &[])));
        assert_eq!(threshold(&[8.0, 9.0], &[]), 10.5);
    }

    #[test]
    fn strong_objects_raise_the_threshold_less_than_half_of_the_way() {
        assert!((20.0..27.0).contains(&threshold(&[39.0, 41.0], &[])));
    }

    #[test]
    fn one_object_gets_a_quarter_of_the_lead() {
        assert_eq!(calibrate(&[], &[], &[(Source::Generated, 10.0)]).0.threshold, 11.0);
    }

    #[test]
    fn backgrounds_only_raise_the_threshold() {
        assert_eq!(threshold(&[19.0, 21.0], &[1.0, 2.0, 3.0]), 14.0);
        assert!((17.0..19.5).contains(&threshold(&[19.0, 21.0], &[15.0, 16.0, 17.0])));
    }
}
