//! Labelled digits: MNIST's, and generated ones.

pub(crate) mod glyphs;
pub(crate) mod idx;

use std::ops::Range;

use anyhow::Result;
use aog::vision::{Annotation, Rect};
use aog::{Example, Image};

pub(crate) const SIDE: usize = 28;
pub(crate) const PIXELS: usize = SIDE * SIDE;
pub(crate) const CLASSES: Range<u8> = 0..10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Digit {
    pub(crate) class: u8,
    /// Row by row, with bright ink on black.
    pub(crate) grey: [u8; PIXELS],
}

impl Digit {
    pub(crate) fn image(&self) -> Image {
        Image::from_fn(SIDE, SIDE, |x, y| [self.grey[y * SIDE + x]; 3])
    }

    /// Its image, with one box over the whole frame.
    pub(crate) fn example(&self) -> Result<Example> {
        let frame = Annotation::from_box(self.class.to_string(), Rect::new(0.0, 0.0, SIDE as f32, SIDE as f32))?;
        Ok(Example::new("digit", self.image(), vec![frame]))
    }

    /// The one of the others whose grey values are nearest, by Euclidean distance.
    pub(crate) fn nearest<'a>(&self, others: &[&'a Self]) -> Option<&'a Self> {
        let square = |(&own, &other): (&u8, &u8)| u32::from(own.abs_diff(other)).pow(2);
        others.iter().copied().min_by_key(|other| self.grey.iter().zip(&other.grey).map(square).sum::<u32>())
    }
}
