//! An image pyramid, sampled at any pose.

use std::sync::OnceLock;

use ndarray::Array3;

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

/// Pixels packed into words, so that one load fetches all three channels. The last column and row stand twice,
/// which spares the sampler a test.
struct Level {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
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
        aog_numeric::checkpoint();
        let index = ((2.0 * pose.scale.log2() + 0.01).max(0.0) as usize).min(self.levels.len() - 1);
        let level = self.level(index);
        let shrink = |point: Point| point * level_factor(index).recip();
        let [along_x, along_y] = pose.axes().map(shrink);
        let first = shrink(pose.to_image(Point::new(0.5, 0.5)));
        let mut planes = Array3::zeros((3, height, width));
        if let Some(values) = planes.as_slice_mut().filter(|values| !values.is_empty()) {
            vectorised!(level.sample(first, along_x, along_y, width, values));
        }
        planes
    }

    /// The same view as an image.
    pub fn picture(&self, pose: &Pose, width: usize, height: usize) -> Image {
        let planes = self.view(pose, width.max(1), height.max(1));
        Image::from_fn(width, height, |x, y| [0, 1, 2].map(|channel| to_byte(planes[[channel, y, x]])))
    }

    fn level(&self, index: usize) -> &Level {
        let (width, height) = (self.image.width(), self.image.height());
        self.levels[index].get_or_init(|| match index {
            0 => Level::from_rows(width, height, |y, row| pack_row(self.image, y, row)),
            // Straight from the image, so that a large photo of a large object is never copied at full size.
            2 => Level::halved(width, height, |y, row| pack_row(self.image, y, row)),
            _ if index % 2 == 1 => self.level(index - 1).shrunk_by_half_an_octave(),
            _ => {
                let Level { width, height, pixels } = self.level(index - 2);
                Level::halved(*width, *height, |y, row| row.copy_from_slice(&pixels[y * (width + 1)..][..*width]))
            }
        })
    }
}

fn pack_row(image: &Image, y: usize, row: &mut [u32]) {
    for (word, &[red, green, blue]) in row.iter_mut().zip(image.rgb_row(y, &mut Vec::new())) {
        *word = u32::from_le_bytes([red, green, blue, 0]);
    }
}

fn level_factor(index: usize) -> f32 {
    (index as f32 / 2.0).exp2()
}

#[inline(always)]
fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

impl Image {
    /// The image at `1 / factor` of its size, without aliasing. A factor below 1 counts as 1.
    pub fn shrunk(&self, factor: f32) -> Self {
        let factor = factor.max(1.0);
        let [width, height] = [self.width(), self.height()].map(|side| (side as f32 / factor).round() as usize);
        Pyramid::new(self).picture(&Pose::scaled(factor), width, height)
    }
}

impl Level {
    fn from_rows(width: usize, height: usize, mut fill: impl FnMut(usize, &mut [u32])) -> Self {
        let mut pixels = vec![0; (width + 1) * (height + 1)];
        for (y, row) in pixels.chunks_exact_mut(width + 1).take(height).enumerate() {
            fill(y, &mut row[..width]);
            row[width] = row[width - 1];
        }
        pixels.copy_within((height - 1) * (width + 1)..height * (width + 1), height * (width + 1));
        Self { width, height, pixels }
    }

    /// Half the size of an image whose rows `read` gives.
    fn halved(width: usize, height: usize, read: impl Fn(usize, &mut [u32])) -> Self {
        const EVEN_BYTES: u32 = 0x00ff_00ff;
        let mut lines = [vec![0; width + 1], vec![0; width + 1]];
        Self::from_rows(width.div_ceil(2), height.div_ceil(2), |y, row| {
            for (y, line) in (2 * y..).zip(&mut lines) {
                read(y.min(height - 1), &mut line[..width]);
                line[width] = line[width - 1];
            }
            let [upper, lower] = lines.each_ref().map(|line| line.as_chunks::<2>().0);
            for ((word, &[a, b]), &[c, d]) in row.iter_mut().zip(upper).zip(lower) {
                let mean = |shift: u32| {
                    let sum: u32 = [a, b, c, d].iter().map(|pixel| (pixel >> shift) & EVEN_BYTES).sum();
                    (((sum + 0x0002_0002) >> 2) & EVEN_BYTES) << shift
                };
                *word = mean(0) | mean(8);
            }
        })
    }

    fn shrunk_by_half_an_octave(&self) -> Self {
        let step = level_factor(1);
        let [width, height] = [self.width, self.height].map(|side| (side as f32 / step).ceil() as usize);
        let mut planes = vec![0.0; 3 * width];
        Self::from_rows(width, height, |y, row| {
            let first = Point::new(0.5, y as f32 + 0.5) * step;
            vectorised!(self.sample(first, Point::new(step, 0.0), Point::default(), width, &mut planes));
            for (x, word) in row.iter_mut().enumerate() {
                let [red, green, blue] = [0, 1, 2].map(|channel| to_byte(planes[channel * width + x]));
                *word = u32::from_le_bytes([red, green, blue, 0]);
            }
        })
    }

    /// Bilinear sampling in three passes a row, of which only the middle one, the fetch, cannot be vectorised.
    #[inline(always)]
    fn sample(&self, first: Point, along_x: Point, along_y: Point, width: usize, planes: &mut [f32]) {
        let pixels = self.pixels.as_slice();
        let stride = self.width + 1;
        let plane_length = planes.len() / 3;
        let mut places = vec![0u32; width];
        let mut shares_x = vec![0f32; width];
        let mut shares_y = vec![0f32; width];
        // A row for each corner: pairs of words would halve the lanes of the last pass.
        let mut top_left = vec![0u32; width];
        let mut top_right = vec![0u32; width];
        let mut bottom_left = vec![0u32; width];
        let mut bottom_right = vec![0u32; width];
        for y in 0..plane_length / width {
            let start = first + along_y * y as f32 - Point::new(0.5, 0.5);
            for x in 0..width {
                let step = x as i32 as f32;
                let (column, share_x) = split(start.x + along_x.x * step, self.width);
                let (row, share_y) = split(start.y + along_x.y * step, self.height);
                places[x] = row.wrapping_mul(stride as u32) + column;
                shares_x[x] = share_x;
                shares_y[x] = share_y;
            }
            for x in 0..width {
                let block = &pixels[places[x] as usize..][..stride + 2];
                top_left[x] = block[0];
                top_right[x] = block[1];
                bottom_left[x] = block[stride];
                bottom_right[x] = block[stride + 1];
            }
            for (plane, shift) in planes.chunks_exact_mut(plane_length).zip([0, 8, 16]) {
                let out = &mut plane[y * width..][..width];
                let level = |word: u32| ((word >> shift) & 0xff) as i32 as f32;
                for x in 0..width {
                    let across = |left: u32, right: u32| level(left) + (level(right) - level(left)) * shares_x[x];
                    let (top, bottom) = (across(top_left[x], top_right[x]), across(bottom_left[x], bottom_right[x]));
                    out[x] = (top + (bottom - top) * shares_y[x]) * (1.0 / 255.0);
                }
            }
        }
    }
}

/// The whole and fractional parts of a coordinate held within `0..side`.
#[inline(always)]
pub(crate) fn split(coordinate: f32, side: usize) -> (u32, f32) {
    // Adding 2²³ leaves the whole part in the mantissa; unlike a cast, this vectorises.
    const SHIFT: f32 = 8_388_608.0;
    let last = ((side - 1) as f32).min(SHIFT - 1.0);
    let above_zero = if coordinate > 0.0 { coordinate } else { 0.0 };
    let held = if above_zero < last { above_zero } else { last };
    let whole = held.floor();
    ((whole + SHIFT).to_bits() & 0x007f_ffff, held - whole)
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
