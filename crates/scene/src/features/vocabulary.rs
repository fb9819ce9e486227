//! Descriptors as visual words, each with how it differs from the usual one of its word.

use aog_numeric::{argmax, product};
use ndarray::{Array1, Array2, ArrayView2, Axis};

pub(crate) const WORDS: usize = 64;
/// The principal axes that are kept of a descriptor.
pub(crate) const AXES: usize = 48;
/// A residual is held in a byte, with this many steps to a standard deviation.
pub(crate) const STEPS: f32 = 32.0;

#[derive(Clone)]
pub(crate) struct Vocabulary {
    /// (descriptor, axis).
    pub(crate) axes: Array2<f32>,
    /// (word, axis).
    pub(crate) centres: Array2<f32>,
    pub(crate) spreads: Array2<f32>,
    /// How often each word occurs.
    pub(crate) shares: Array1<f32>,
}

pub(crate) struct Token {
    pub(crate) word: u8,
    pub(crate) residual: [i8; AXES],
}

impl Vocabulary {
    pub(crate) fn tokens(&self, descriptors: ArrayView2<f32>) -> Vec<Token> {
        let points = product(descriptors, self.axes.view());
        let halves = self.centres.map_axis(Axis(1), |centre| 0.5 * centre.dot(&centre));
        let nearness = product(points.view(), self.centres.t()) - halves;
        let factors = STEPS / &self.spreads;
        let token = |(point, nearness): (ndarray::ArrayView1<f32>, ndarray::ArrayView1<f32>)| {
            let word = argmax(nearness.iter().copied());
            let centre = self.centres.row(word);
            let factors = factors.row(word);
            let residual = std::array::from_fn(|axis| ((point[axis] - centre[axis]) * factors[axis]) as i8);
            Token { word: word as u8, residual }
        };
        points.outer_iter().zip(nearness.outer_iter()).map(token).collect()
    }
}
