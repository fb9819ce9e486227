//! An image pyramid, sampled at any pose.

mod level;
mod sampler;

use std::sync::OnceLock;

use ndarray::Array3;

use self::level::{Level, to_byte};
pub(crate) use self::sampler::{Sampler, split};
use crate::simd::vectorised;
use crate::{Image, Point, Pose};

/// An image at every half octave, from which a view at any pose is sampled without aliasing.
///
/// Levels are made when first needed.
pub struct Pyramid<'a> {
    image: &'a Image,
    levels: Vec<OnceLock<Level>>,
    is_grey: OnceLock<bool>,
}

impl<'a> Pyramid<'a> {
    /// Prepares to sample `image`.
    pub fn new(image: &'a Image) -> Self {
        let octaves = image.width().min(image.height()).ilog2() as usize;
        Self { image, levels: (0..=2 * octaves).map(|_| OnceLock::new()).collect(), is_grey: OnceLock::new() }
    }

    /// The image at full size.
    pub fn image(&self) -> &'a Image {
        self.image
    }

    /// Whether the image has no colour, but for a mark such as a time stamp.
    pub fn is_grey(&self) -> bool {
        // Lossy formats leave a grey photo's channels a level or two apart.
        let is_grey = |&[red, green, blue]: &[u8; 3]| red.abs_diff(green).max(blue.abs_diff(green)) <= 2;
        let has_few_colours = || {
            let pixels = self.image.rgb().as_chunks().0;
            pixels.iter().filter(|pixel| !is_grey(pixel)).nth(pixels.len() / 1000).is_none()
        };
        self.image.is_stored_grey() || *self.is_grey.get_or_init(has_few_colours)
    }

    /// The red, green and blue planes, from 0 to 1, of the `width` × `height` model pixels that start at the pose's
    /// origin. Beyond the image, its border is repeated.
    pub fn view(&self, pose: &Pose, width: usize, height: usize) -> Array3<f32> {
        let mut planes = Array3::zeros((3, height, width));
        if let Some(values) = planes.as_slice_mut().filter(|values| !values.is_empty()) {
            let mut sampler = self.sampler(pose, (width, height));
            for y in 0..height {
                for (plane, line) in values.chunks_exact_mut(width * height).zip(sampler.row(y)) {
                    plane[y * width..][..width].copy_from_slice(line);
                }
            }
        }
        planes
    }

    /// The rows of a view of this width and height.
    pub(crate) fn sampler(&self, pose: &Pose, size: (usize, usize)) -> Sampler<'_> {
        aog_numeric::checkpoint();
        let index = ((2.0 * pose.scale.log2() + 0.01).max(0.0) as usize).min(self.levels.len() - 1);
        let shrink = |point: Point| point * level_factor(index).recip();
        let first = shrink(pose.to_image(Point::new(0.5, 0.5)));
        let channels = if self.image.is_stored_grey() { 1 } else { 3 };
        Sampler::new(self.level(index), first, pose.axes().map(shrink), size, channels)
    }

    /// The same view as an image.
    pub fn picture(&self, pose: &Pose, width: usize, height: usize) -> Image {
        let planes = self.view(pose, width.max(1), height.max(1));
        Image::from_fn(width, height, |x, y| [0, 1, 2].map(|channel| to_byte(planes[[channel, y, x]]) as u8))
    }

    fn level(&self, index: usize) -> &Level {
        self.levels[index].get_or_init(|| match index {
            0 => Level::of_image(self.image),
            // Straight from the image, so that a large photo of a large object is never copied at full size.
            2 => Level::of_halved_image(self.image),
            _ if index % 2 == 1 => shrunk(self.level(index - 1), level_factor(1)),
            _ => self.level(index - 2).halved(),
        })
    }
}

fn shrunk(level: &Level, factor: f32) -> Level {
    let [width, height] = [level.width, level.height].map(|side| (side as f32 / factor).ceil() as usize);
    let axes = [Point::new(factor, 0.0), Point::new(0.0, factor)];
    let mut sampler = Sampler::new(level, Point::new(0.5, 0.5) * factor, axes, (width, height), 3);
    Level::from_rows(width, height, &mut |y, row| {
        let [red, green, blue] = sampler.row(y);
        vectorised!(
            for (word, (&red, (&green, &blue))) in row.iter_mut().zip(red.iter().zip(green.iter().zip(blue))) {
                *word = to_byte(red) | to_byte(green) << 8 | to_byte(blue) << 16;
            }
        );
    })
}

fn level_factor(index: usize) -> f32 {
    (index as f32 / 2.0).exp2()
}

impl Image {
    /// The image at `1 / factor` of its size, without aliasing. A factor below 1 counts as 1.
    pub fn shrunk(&self, factor: f32) -> Self {
        let factor = factor.max(1.0);
        let [width, height] = [self.width(), self.height()].map(|side| (side as f32 / factor).round() as usize);
        Pyramid::new(self).picture(&Pose::scaled(factor), width, height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pose_reads_a_ramp_at_the_right_place() {
        let image = Image::from_fn(240, 200, |x, y| [x as u8, y as u8, 7]);
        let pyramid = Pyramid::new(&image);
        for (step, scale) in [0.4, 1.0, 1.3, 1.5, 2.0, 3.1, 4.5].into_iter().enumerate() {
            let pose =
                Pose { origin: Point::new(120.0, 100.0), scale, angle: 50.0 * step as f32, mirrored: step % 2 == 1 };
            let view = pyramid.view(&pose, 13, 11);
            for (y, x) in (0..11).flat_map(|y| (0..13).map(move |x| (y, x))) {
                let truth = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
                for (channel, wanted) in [truth.x - 0.5, truth.y - 0.5, 7.0].into_iter().enumerate() {
                    assert!((view[[channel, y, x]] * 255.0 - wanted).abs() < 1.1, "{pose:?} at {x}, {y}");
                }
            }
        }
    }

    #[test]
    fn an_upright_view_is_the_plain_interpolation_up_to_and_beyond_the_border() {
        let image = Image::from_fn(37, 9, |x, y| [(x * x * 7 + y * 31) as u8, (x * y * 13) as u8, (91 * x) as u8]);
        let pyramid = Pyramid::new(&image);
        for width in 1..50 {
            let (scale, mirrored) = (0.2 + 0.024 * width as f32, width % 2 == 0);
            let pose =
                Pose { origin: Point::new(if mirrored { 39.0 } else { -2.3 }, -1.6), scale, angle: 0.0, mirrored };
            for ((channel, y, x), got) in pyramid.view(&pose, width, 12).indexed_iter() {
                let at = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5)) - Point::new(0.5, 0.5);
                let tent =
                    |at: f32, index: usize, last: f32| (1.0 - (at.clamp(0.0, last) - index as f32).abs()).max(0.0);
                let part = |(x, y)| tent(at.x, x, 36.0) * tent(at.y, y, 8.0) * f32::from(image.pixel(x, y)[channel]);
                let wanted: f32 = (0..37 * 9).map(|index| part((index % 37, index / 37))).sum();
                assert!((got * 255.0 - wanted).abs() < 1.0, "width {width} at {x}, {y}");
            }
        }
    }

    #[test]
    fn a_single_pixel_fills_any_view() {
        let image = Image::from_fn(1, 1, |_, _| [10, 20, 30]);
        for scale in [0.01, 1.0, 500.0, f32::NAN] {
            let picture = Pyramid::new(&image).picture(&Pose::scaled(scale), 9, 3);
            assert_eq!(picture, Image::from_fn(9, 3, |_, _| [10, 20, 30]));
        }
    }

    #[test]
    fn fine_stripes_shrink_to_grey() {
        let image = Image::from_fn(256, 256, |x, _| [255 * (x % 2) as u8; 3]);
        let view = Pyramid::new(&image).view(&Pose::scaled(4.3), 40, 40);
        assert!(view.iter().all(|value| (value - 0.5).abs() < 0.02));
    }
}
