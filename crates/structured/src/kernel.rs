//! The RBF kernel as explicit features, by the Nyström method (Williams and Seeger).
//!
//! It maps what one node sees, since a kernel on a whole parse would defeat dynamic programming.

use std::convert::Infallible;

use crate::Error;
use crate::checks::require;

/// A landmark is passed over if those before it leave less than this of its feature's square length unexplained:
/// dividing by the rest would only magnify rounding.
const LEAST_NOVELTY: f64 = 1e-8;

/// The radial basis function kernel `k(x, y) = exp(−|x − y|² / 2·width²)` as explicit features, by Nyström's method.
///
/// The dot product of two inputs' features is their kernel: exactly if either is a landmark, and nearly between
/// landmarks that lie about a width apart. Give each node its own block of weights, and [`map`](Self::map) what the
/// node sees into it.
///
/// ```
/// let kernel = aog_structured::Rbf::new(&[[0.0], [1.0], [2.0]], 1.0)?;
/// let product: f64 = kernel.map(&[0.5]).iter().zip(kernel.map(&[2.0])).map(|(a, b)| a * b).sum();
/// assert!((product - f64::exp(-1.5 * 1.5 / 2.0)).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Rbf {
    width: f64,
    /// Each landmark, with its row of the Cholesky factor of the landmarks' kernel matrix.
    landmarks: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Rbf {
    /// Landmarks are typical inputs, such as a sample or the centres of clusters. Those that repeat others are dropped.
    ///
    /// # Errors
    ///
    /// If the width is not positive, or the landmarks are none, not finite or of several lengths.
    pub fn new(landmarks: &[impl AsRef<[f64]>], width: f64) -> Result<Self, Error<Infallible>> {
        require(width.is_finite() && width > 0.0, "width", "finite and positive")?;
        require(!landmarks.is_empty(), "landmarks", "at least one")?;
        let mut kernel = Self { width, landmarks: Vec::new() };
        for landmark in landmarks.iter().map(AsRef::as_ref) {
            let is_valid = landmark.len() == landmarks[0].as_ref().len() && landmark.iter().all(|at| at.is_finite());
            require(is_valid, "landmarks", "finite and of one length")?;
            let mut row = kernel.map(landmark);
            let novelty = 1.0 - row.iter().map(|entry| entry * entry).sum::<f64>();
            if novelty >= LEAST_NOVELTY {
                row.push(novelty.sqrt());
                kernel.landmarks.push((landmark.to_vec(), row));
            }
        }
        Ok(kernel)
    }

    /// The number of features.
    pub fn dimension(&self) -> usize {
        self.landmarks.len()
    }

    /// The features of an input. Coordinates that it or the landmarks lack are ignored.
    pub fn map(&self, input: &[f64]) -> Vec<f64> {
        let mut features = Vec::with_capacity(self.dimension());
        for (landmark, row) in &self.landmarks {
            let distance: f64 = landmark.iter().zip(input).map(|(at, value)| ((at - value) / self.width).powi(2)).sum();
            let explained: f64 = row.iter().zip(&features).map(|(entry, feature)| entry * feature).sum();
            features.push(((-0.5 * distance).exp() - explained) / row[features.len()]);
        }
        features
    }
}
