//! Descriptors as visual words, each with how it differs from the usual one of its word.

use aog_numeric::{argmax, product};
use ndarray::{Array1, Array2, ArrayView2, Axis};

pub(crate) const WORDS: usize = 64;
/// The principal axes that are kept of a descriptor.
pub(crate) const AXES: usize = 48;
/// A residual is held in half a byte, in steps of this many standard deviations. Tokens are most of training's memory.
const STEP: f32 = 0.45;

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
    /// The first half of the axes in the low bits, and the second in the high ones.
    residual: [u8; AXES / 2],
}

impl Token {
    fn new(word: usize, residual: [f32; AXES]) -> Self {
        // Adding 2²³ leaves the nearest whole number in the low bits; unlike a cast, this vectorises.
        let steps = residual.map(|value| ((value / STEP + 7.5).clamp(0.0, 15.0) + 8_388_608.0).to_bits() as u8);
        Self { word: word as u8, residual: std::array::from_fn(|axis| steps[axis] | steps[AXES / 2 + axis] << 4) }
    }

    /// In standard deviations of its word.
    #[inline(always)]
    pub(crate) fn residual(&self) -> [f32; AXES] {
        let mut values = [0.0; AXES];
        for (axis, steps) in self.residual.into_iter().enumerate() {
            values[axis] = (f32::from(steps & 15) - 7.5) * STEP;
            values[AXES / 2 + axis] = (f32::from(steps >> 4) - 7.5) * STEP;
        }
        values
    }
}

impl Vocabulary {
    pub(crate) fn tokens(&self, descriptors: ArrayView2<f32>) -> Vec<Token> {
        let points = product(descriptors, self.axes.view());
        let halves = self.centres.map_axis(Axis(1), |centre| 0.5 * centre.dot(&centre));
        let nearness = product(points.view(), self.centres.t()) - halves;
        let factors = self.spreads.mapv(f32::recip);
        let token = |(point, nearness): (&[f32; AXES], &[f32; WORDS])| {
            let word = argmax(nearness.iter().copied());
            let (centre, factors) = (&rows::<AXES>(&self.centres)[word], &rows::<AXES>(&factors)[word]);
            Token::new(word, std::array::from_fn(|axis| (point[axis] - centre[axis]) * factors[axis]))
        };
        rows(&points).iter().zip(rows(&nearness)).map(token).collect()
    }
}

fn rows<const COLUMNS: usize>(matrix: &Array2<f32>) -> &[[f32; COLUMNS]] {
    matrix.as_slice().unwrap_or_default().as_chunks().0
}
