//! Bitwise logic and dilation. They take the image and give it back, so that chains of them allocate little.

use crate::words::trim;
use crate::{BitImage, Error};

impl BitImage {
    /// The bits that are ON in both images.
    pub fn and(self, other: &Self) -> Result<Self, Error> {
        self.same_shape(other).map(|()| self.combined(other, |a, b| a & b))
    }

    /// The bits that are ON in either image.
    pub fn or(self, other: &Self) -> Result<Self, Error> {
        self.same_shape(other).map(|()| self.combined(other, |a, b| a | b))
    }

    /// The bits in which the images differ.
    pub fn xor(self, other: &Self) -> Result<Self, Error> {
        self.same_shape(other).map(|()| self.combined(other, |a, b| a ^ b))
    }

    /// The image with ON and OFF exchanged.
    #[must_use]
    pub fn inverted(mut self) -> Self {
        let width = self.width();
        self.matrix.words_mut().iter_mut().for_each(|word| *word = !*word);
        trim(self.matrix.words_mut(), width);
        self
    }

    /// Each ON bit grown by `radius` pixels on all sides into a square, within its channel.
    #[must_use]
    pub fn dilated(mut self, radius: usize) -> Self {
        // One direction at a time, so that no bit is lost over the border before it has spread back.
        for (down, right) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let radius = radius.min(if down == 0 { self.width() } else { self.height() }) as isize;
            let mut reach = 0;
            while reach < radius {
                // A run of bits can double without leaving a gap.
                let step = (reach + 1).min(radius - reach);
                let moved = self.shifted(down * step, right * step);
                self = self.combined(&moved, |a, b| a | b);
                reach += step;
            }
        }
        self
    }

    fn combined(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for (word, &other) in self.matrix.words_mut().iter_mut().zip(other.view().words()) {
            *word = combine(*word, other);
        }
        self
    }
}
