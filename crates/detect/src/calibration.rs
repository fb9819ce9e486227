//! From a class's raw evidence to a score that means the same for every class of every model.

/// The score of a usual object that training has not seen. The threshold has 0.
pub const USUAL_SCORE: f32 = 2.0;
/// A score from which a fit is good.
pub(crate) const GOOD_FIT: f32 = 0.5 * USUAL_SCORE;

/// The two values of a class's evidence that fix its scores.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Calibration {
    /// The least evidence of an accepted object.
    pub threshold: f32,
    /// The evidence of a usual object. It is above the threshold.
    pub usual: f32,
}

impl Calibration {
    /// Makes scores equal to evidence, for a class that is yet to be calibrated.
    pub const RAW: Self = Self { threshold: 0.0, usual: USUAL_SCORE };

    /// The score of a candidate with this evidence.
    pub fn score(&self, evidence: f32) -> f32 {
        (evidence - self.threshold) / self.unit()
    }

    /// The evidence that gives this score.
    pub fn evidence(&self, score: f32) -> f32 {
        self.threshold + score * self.unit()
    }

    /// Evidence for each point of score.
    pub fn unit(&self) -> f32 {
        (self.usual - self.threshold) / USUAL_SCORE
    }
}

/// Some values, as a normal distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    /// Their mean.
    pub mean: f32,
    /// Their standard deviation.
    pub deviation: f32,
}

impl Spread {
    /// Of the finite values, if there are any. Few values understate their spread, so the `usual` deviation is blended
    /// in as if `weight` more values had it.
    pub fn of(values: impl IntoIterator<Item = f32>, usual: f32, weight: f32) -> Option<Self> {
        let values: Vec<f32> = values.into_iter().filter(|value| value.is_finite()).collect();
        let count = values.len() as f32;
        let mean = values.iter().sum::<f32>() / count;
        let squares: f32 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let variance = (squares + weight * usual * usual) / (count - 1.0 + weight).max(1.0);
        (!values.is_empty()).then(|| Self { mean, deviation: variance.sqrt() })
    }

    /// The value so many standard deviations above the mean.
    pub fn at(self, deviations: f32) -> f32 {
        self.mean + deviations * self.deviation
    }

    /// The equal-error point: as many of these fall short of it as of the `negatives` reach it.
    pub fn balance(self, negatives: Self) -> f32 {
        let deviations = (self.mean - negatives.mean) / (self.deviation + negatives.deviation).max(f32::MIN_POSITIVE);
        negatives.at(deviations)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_and_a_usual_object_score_alike_in_any_units() {
        for calibration in [Calibration { threshold: 0.7, usual: 0.9 }, Calibration { threshold: -30.0, usual: 14.0 }] {
            assert_eq!(calibration.score(calibration.threshold), 0.0);
            assert!((calibration.score(calibration.usual) - USUAL_SCORE).abs() < 1e-5);
            assert!((calibration.score(calibration.evidence(-0.8)) + 0.8).abs() < 1e-5);
        }
    }

    #[test]
    fn a_spread_is_the_sample_deviation_and_leans_on_the_usual_one_when_values_are_few() {
        assert_eq!(Spread::of([1.0, 3.0, f32::NAN, 5.0], 9.0, 0.0), Some(Spread { mean: 3.0, deviation: 2.0 }));
        assert_eq!(Spread::of([4.0], 9.0, 3.0), Some(Spread { mean: 4.0, deviation: 9.0 }));
        assert_eq!(Spread::of([f32::NEG_INFINITY], 9.0, 3.0), None);
    }

    #[test]
    fn the_balance_lies_equally_many_deviations_from_both() {
        let objects = Spread { mean: 0.9, deviation: 0.1 };
        assert!((objects.balance(Spread { mean: 0.3, deviation: 0.05 }) - 0.5).abs() < 1e-6);
    }
}
