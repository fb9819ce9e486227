//! Summaries of a sample.

use ndarray::ArrayViewMut1;

/// The interquartile range of a standard normal distribution.
const NORMAL_QUARTILES: f32 = 1.349;

/// The mean; zero for no values.
pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0usize), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f32
}

/// The value that this share of the values lie below, interpolated; zero for no values.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    let place = share * values.len().saturating_sub(1) as f32;
    let at = |place: f32| values.get(place as usize).copied().unwrap_or(0.0);
    at(place.floor()) + place.fract() * (at(place.ceil()) - at(place.floor()))
}

/// The [`quantile`] at a half.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

/// The place of the first of the greatest values.
pub fn argmax(values: impl IntoIterator<Item = f32>) -> usize {
    let higher = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f32::NEG_INFINITY), higher).0
}

/// Turns log odds into probabilities.
pub fn softmax(mut odds: ArrayViewMut1<f32>) {
    let highest = odds.fold(f32::NEG_INFINITY, |highest, &value| highest.max(value));
    // The floor keeps subnormal numbers away, which are very slow.
    odds.mapv_inplace(|value| (value - highest).max(-30.0).exp());
    odds /= odds.sum();
}

/// A sample, as a normal distribution.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spread {
    /// Its mean.
    pub mean: f32,
    /// Its standard deviation.
    pub deviation: f32,
}

impl Spread {
    /// The mean and sample standard deviation of the finite values, if there are any.
    pub fn of(values: impl IntoIterator<Item = f32>) -> Option<Self> {
        Self::shrunk(values, 0.0, 0.0)
    }

    /// The same with shrinkage, since few values understate their spread: the `usual` deviation is blended in as if
    /// `weight` more values had it.
    pub fn shrunk(values: impl IntoIterator<Item = f32>, usual: f32, weight: f32) -> Option<Self> {
        let values: Vec<f32> = values.into_iter().filter(|value| value.is_finite()).collect();
        let mean = mean(values.iter().copied());
        let squares: f32 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let variance = (squares + weight * usual * usual) / (values.len() as f32 - 1.0 + weight).max(1.0);
        (!values.is_empty()).then(|| Self { mean, deviation: variance.sqrt() })
    }

    /// From the quartiles, which a few wild values do not move.
    pub fn robust(values: &[f32]) -> Self {
        let [low, mean, high] = [0.25, 0.5, 0.75].map(|share| quantile(values.iter().copied(), share));
        Self { mean, deviation: (high - low) / NORMAL_QUARTILES }
    }

    /// The value so many standard deviations above the mean.
    pub fn at(self, deviations: f32) -> f32 {
        self.mean + deviations * self.deviation
    }

    /// The equal-error point: as many of these fall short of it as of the `negatives` reach it.
    pub fn equal_error(self, negatives: Self) -> f32 {
        let deviations = (self.mean - negatives.mean) / (self.deviation + negatives.deviation).max(f32::MIN_POSITIVE);
        negatives.at(deviations)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_is_the_sample_deviation_and_leans_on_the_usual_one_when_values_are_few() {
        assert_eq!(Spread::of([1.0, 3.0, f32::NAN, 5.0]), Some(Spread { mean: 3.0, deviation: 2.0 }));
        assert_eq!(Spread::shrunk([4.0], 9.0, 3.0), Some(Spread { mean: 4.0, deviation: 9.0 }));
        assert_eq!(Spread::of([f32::NEG_INFINITY]), None);
    }

    #[test]
    fn the_equal_error_point_lies_equally_many_deviations_from_both() {
        let objects = Spread { mean: 0.9, deviation: 0.1 };
        assert!((objects.equal_error(Spread { mean: 0.3, deviation: 0.05 }) - 0.5).abs() < 1e-6);
    }

    #[test]
    fn quantiles_are_interpolated_and_shrug_off_a_wild_value() {
        assert_eq!([0.0, 0.25, 0.5, 1.0].map(|share| quantile([8.0, 0.0, 4.0], share)), [0.0, 2.0, 4.0, 8.0]);
        assert_eq!(Spread::robust(&[1.0, 2.0, 3.0, 4.0, 1e9]), Spread { mean: 3.0, deviation: 2.0 / NORMAL_QUARTILES });
    }
}
