//! Small summaries of samples.

pub(crate) use aog_numeric::mean;
use faer::{Accum, Mat, MatRef, Par, Side};
use ndarray::Array2;

use crate::Error;

/// The value that this share of the values lie below; zero for no values.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    let place = share * values.len().saturating_sub(1) as f32;
    let at = |place: f32| values.get(place as usize).copied().unwrap_or(0.0);
    at(place.floor()) + place.fract() * (at(place.ceil()) - at(place.floor()))
}

pub(crate) fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

/// The mean and standard deviation of the finite values.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Spread {
    pub(crate) mean: f32,
    pub(crate) deviation: f32,
}

impl Spread {
    /// The same from the quartiles, which a few wild values do not move.
    pub(crate) fn robust(values: &[f32]) -> Self {
        let [low, mean, high] = [0.25, 0.5, 0.75].map(|share| quantile(values.iter().copied(), share));
        Self { mean, deviation: (high - low) / 1.349 }
    }

    pub(crate) fn of(values: impl IntoIterator<Item = f32>) -> Self {
        let values: Vec<f32> = values.into_iter().filter(|value| value.is_finite()).collect();
        let mean = mean(values.iter().copied());
        let squares: f32 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self { mean, deviation: (squares / values.len().saturating_sub(1).max(1) as f32).sqrt() }
    }
}

/// The principal axes of centred samples, which lie one after another: each axis's variance, largest first, and the
/// axes as rows.
pub(crate) fn principal_axes(samples: &[f32], length: usize) -> Result<(Vec<f32>, Array2<f32>), Error> {
    let count = samples.len() / length;
    let rows = MatRef::from_row_major_slice(&samples[..count * length], count, length);
    let mut covariance = Mat::zeros(length, length);
    let share = 1.0 / count.max(1) as f32;
    faer::linalg::matmul::matmul(&mut covariance, Accum::Replace, rows.transpose(), rows, share, Par::Seq);
    let eigen = covariance
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| Error::Learning("a covariance has no principal axes".into()))?;
    let variances = (0..length).rev().map(|axis| eigen.S()[axis].max(0.0)).collect();
    Ok((variances, Array2::from_shape_fn((length, length), |(axis, at)| eigen.U()[(at, length - 1 - axis)])))
}

/// The mean without the highest sixth and the lowest quarter of the values. A few near copies of one image cannot
/// raise it, and a few images without the object cannot sink it.
pub(crate) fn typical(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    let count = values.len();
    mean(values.into_iter().take(count - (count + 2) / 6).skip(count / 4))
}
