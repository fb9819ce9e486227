//! Pixels in a file's own channels and depth, and the levels that are measured on them.

use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer};

use crate::turn::{Size, Turn};

pub(super) struct Raster {
    pub(super) image: DynamicImage,
    /// The file's level of each pixel, where `image` holds others.
    pub(super) own: Option<Vec<f32>>,
}

impl Raster {
    pub(super) fn plain(image: DynamicImage) -> Self {
        Self { image, own: None }
    }

    /// The mean of each pixel's colours in the file, unless they have 8 bits.
    pub(super) fn take_levels(&mut self) -> Option<Vec<f32>> {
        let image = &self.image;
        let deep = || Some(means(image, image.as_flat_samples_u16()?.samples));
        self.own.take().or_else(deep).or_else(|| Some(means(image, image.as_flat_samples_f32()?.samples)))
    }

    pub(super) fn upright(mut self, orientation: Orientation) -> (Self, Turn) {
        let turn = Turn::of(orientation);
        let stride = self.image.width() as usize;
        self.image.apply_orientation(orientation);
        let [width, height] = [self.image.width(), self.image.height()].map(|side| side as usize);
        let stored = |at: usize| {
            let along = |at: usize, is_reversed: bool, side: usize| if is_reversed { side - 1 - at } else { at };
            let (x, y) =
                turn.pair((along(at % width, turn.reverses_x, width), along(at / width, turn.reverses_y, height)));
            y * stride + x
        };
        if let Some(own) = self.own.as_mut().filter(|_| turn != Turn::NONE) {
            *own = (0..own.len()).map(|at| own[stored(at)]).collect();
        }
        (self, turn)
    }
}

pub(super) fn shallow(size: Size, samples: Vec<u8>) -> Option<DynamicImage> {
    let [width, height] = [size.0, size.1].map(|side| side as u32);
    match samples.len() / (size.0 * size.1) {
        1 => ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageRgb8),
        _ => ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageRgba8),
    }
}

pub(super) fn deep(size: Size, samples: Vec<u16>) -> Option<DynamicImage> {
    let [width, height] = [size.0, size.1].map(|side| side as u32);
    match samples.len() / (size.0 * size.1) {
        1 => ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageLuma16),
        2 => ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageLumaA16),
        3 => ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageRgb16),
        _ => ImageBuffer::from_vec(width, height, samples).map(DynamicImage::ImageRgba16),
    }
}

fn means<Sample: Copy + Into<f32>>(image: &DynamicImage, samples: &[Sample]) -> Vec<f32> {
    let colours = if image.color().has_color() { 3 } else { 1 };
    let mean = |pixel: &[Sample]| pixel[..colours].iter().map(|&it| it.into()).sum::<f32>() / colours as f32;
    samples.chunks_exact(image.color().channel_count().into()).map(mean).collect()
}
