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
}
