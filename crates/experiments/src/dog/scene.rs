//! Training images: a face alone, or anywhere among clutter and partly covered.

use anyhow::Result;
use aog::bits::BitImage;
use aog::parts::layers::{Hierarchy, Labelled, Part, Window};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::sketches::SKETCHES;
use super::{CLASS, FACE, SIDE};

/// The side of a cluttered image, in cells.
pub(crate) const FIELD: usize = 24;
/// Parts from the library that lie anywhere in it, the face included. Whole parts mislead more than single strokes.
pub(crate) const STRAY_PARTS: usize = 6;
/// The side of the blank square that hides a piece of the face: enough for a whole ear.
pub(crate) const COVER: usize = 5;

/// Makes scenes.
pub(crate) struct Stage {
    pub(crate) truth: Hierarchy,
    pub(crate) library: Vec<Part>,
}

/// An image before noise.
pub(crate) struct Scene {
    /// What can be seen of the face.
    pub(crate) face: BitImage,
    pub(crate) clutter: BitImage,
    /// Where the face lies.
    pub(crate) corner: (usize, usize),
    /// Where the cover lies.
    pub(crate) cover: Option<(usize, usize)>,
}

impl Stage {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { truth: super::hierarchy()?, library: super::library()? })
    }

    /// A face that fills its image.
    pub(crate) fn aligned(&self, random: &mut ChaCha8Rng) -> Result<Scene> {
        let face = self.truth.sample(CLASS, random)?;
        Ok(Scene { clutter: BitImage::zeros(face.shape())?, face, corner: (0, 0), cover: None })
    }

    pub(crate) fn cluttered(&self, random: &mut ChaCha8Rng) -> Result<Scene> {
        let blank = |side| BitImage::zeros((SKETCHES.len(), side, side));
        let corner = place((SIDE, SIDE), FIELD, random);
        let cover = place((COVER, COVER), SIDE, random);
        let cover = (corner.0 + cover.0, corner.1 + cover.1);
        let mut face = blank(FIELD)?;
        let mut clutter = blank(FIELD)?;
        face.paste(&self.truth.sample(CLASS, random)?, signed(corner))?;
        face.paste(&blank(COVER)?, signed(cover))?;
        for _ in 0..STRAY_PARTS {
            let patterns = self.library[random.random_range(0..self.library.len())].patterns();
            let bits = patterns[random.random_range(0..patterns.len())].bits();
            let mut stray = blank(FIELD)?;
            stray.paste(bits, signed(place((bits.height(), bits.width()), FIELD, random)))?;
            clutter = clutter.or(&stray)?;
        }
        Ok(Scene { face, clutter, corner, cover: Some(cover) })
    }
}

impl Scene {
    /// What a learner sees: each bit is flipped with the chance `noise`.
    pub(crate) fn image(&self, noise: f64, random: &mut ChaCha8Rng) -> Result<BitImage> {
        let mut image = self.face.clone().or(&self.clutter)?;
        image.add_noise(noise, random)?;
        Ok(image)
    }

    /// The image with a box around the face, off by up to `error` cells along each axis, and then one around each part.
    /// Covered parts have boxes too.
    pub(crate) fn labelled(&self, noise: f64, error: usize, random: &mut ChaCha8Rng) -> Result<Labelled> {
        let image = self.image(noise, random)?;
        let (top, left) = signed(self.corner);
        let mut slip = || random.random_range(0..=2 * error) as isize - error as isize;
        let mut example = Labelled::new(image).with(CLASS, Window::new((top + slip(), left + slip()), (SIDE, SIDE)));
        for (design, corner) in &FACE {
            let window = Window::new((top + signed(*corner).0, left + signed(*corner).1), design.size());
            example = example.with(format!("{CLASS}/{}", design.name), window);
        }
        Ok(example)
    }
}

/// A corner at which a box lies wholly inside a square.
fn place((height, width): (usize, usize), side: usize, random: &mut ChaCha8Rng) -> (usize, usize) {
    (random.random_range(0..=side - height), random.random_range(0..=side - width))
}

fn signed((row, column): (usize, usize)) -> (isize, isize) {
    (row as isize, column as isize)
}
