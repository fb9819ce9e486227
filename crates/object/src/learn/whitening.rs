//! Templates in closed form, by linear discriminant analysis (LDA): whitened HOG, after Hariharan, Malik and Ramanan.
//!
//! With `C` the covariance of patches taken anywhere and `m` the mean patch of a part, the template is
//! `w = (C + λI)⁻¹ m`, scaled until `wᵀCw = 1`. One `C` serves all parts of a level, so a template costs one solve. It
//! comes from the user's own photos and generated clutter, not from a large corpus.

use aog_numeric::{Ridge, lower_gram, mean, par_map, product, try_par_map};
use aog_vision::{Point, Pose, Pyramid, Rect, hog};
use ndarray::{Array2, ArrayView2, Axis};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::random::{Stream, generator};
use crate::Error;
use crate::features::{CELL, CellGrid, Extractor, image_area};
use crate::level::Level;

const PATCHES: usize = 15_000;
/// λ: it keeps directions in which photos hardly vary from being blown up.
pub(super) const RIDGE: f32 = 0.01;
/// Model pixels along a side of the views that patches are taken from.
const VIEW_SIDE: f32 = 320.0;

/// A photo to take patches from, and the pose of an object in it, or of where one might be.
pub(super) struct Source<'a> {
    pub(super) image: &'a aog_vision::Image,
    pub(super) pose: Pose,
}

pub(super) struct Whitening {
    pub(super) extractor: Extractor,
    /// `C + λI`; empty for the levels that were not asked for.
    by_level: Vec<Ridge>,
    ridge: f32,
}

/// The change of basis in which ordinary patches are uncorrelated: `L⁻¹` for patches and `Lᵀ` for templates, where
/// `LLᵀ = C + λI`. It keeps their products.
pub(super) struct Whitener {
    factor: Array2<f32>,
    inverse: Array2<f32>,
}

impl Whitener {
    pub(super) fn patches(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        product(rows, self.inverse.t())
    }

    pub(super) fn whitened_templates(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        product(rows, self.factor.view())
    }

    /// The inverse of [`whitened_templates`](Self::whitened_templates).
    pub(super) fn templates(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        product(rows, self.inverse.view())
    }
}

impl Whitening {
    pub(super) fn new(sources: &[Source], seed: u64) -> Result<Self, Error> {
        Self::of_levels(sources, &Level::ALL, RIDGE, seed)
    }

    pub(super) fn of_levels(sources: &[Source], levels: &[Level], ridge: f32, seed: u64) -> Result<Self, Error> {
        let views: Vec<(CellGrid, [f32; hog::CHANNELS])> = par_map(sources.iter().enumerate(), |(index, source)| {
            let pyramid = Pyramid::new(source.image);
            let view = random_view(source, &pyramid, &mut generator(seed, Stream::Views, index));
            let features = hog::features(view.pixels(&pyramid).view());
            (view, std::array::from_fn(|channel| features.index_axis(Axis(0), channel).mean().unwrap_or(0.0)))
        });
        let means = std::array::from_fn(|channel| mean(views.iter().map(|(_, means)| means[channel])));
        let extractor = Extractor { parameters: hog::Parameters::default(), means };
        let patches: Vec<[Vec<f32>; 4]> =
            par_map(sources.iter().zip(&views).enumerate(), |(index, (source, (view, _)))| {
                let maps = view.maps(&Pyramid::new(source.image), &extractor);
                let mut random = generator(seed, Stream::Patches, index);
                let mut anywhere = || {
                    Point::new(random.random::<f32>() * view.columns as f32, random.random::<f32>() * view.rows as f32)
                        * CELL
                };
                let count = |level: Level| if levels.contains(&level) { PATCHES.div_ceil(sources.len()) } else { 0 };
                Level::ALL
                    .map(|level| (0..count(level)).filter_map(|_| maps.patch(level, anywhere())).flatten().collect())
            });
        let by_level = try_par_map(Level::ALL, |level| {
            let taps = level.taps() * usize::from(levels.contains(&level));
            Ridge::new(covariance(taps, patches.iter().map(|all| &all[level as usize][..])), |_| ridge)
        });
        let by_level = by_level.map_err(|error| Error::Learning(format!("whitening the features: {error}")))?;
        Ok(Self { extractor, by_level, ridge })
    }

    pub(super) fn whitener(&self, level: Level) -> Whitener {
        let factor = self.by_level[level as usize].factor();
        Whitener { factor: factor.lower().clone(), inverse: factor.inverse_lower() }
    }

    /// The template for each row of mean patches, one after the other.
    pub(super) fn templates(&self, level: Level, means: &Array2<f32>) -> Vec<f32> {
        let mut templates = self.by_level[level as usize].solve(means.t()).reversed_axes();
        for (mut template, mean) in templates.outer_iter_mut().zip(means.outer_iter()) {
            // Since (C + λI)w = m.
            let variance = template.dot(&mean) - self.ridge * template.dot(&template);
            template /= variance.max(1e-12).sqrt();
        }
        templates.into_iter().collect()
    }
}

/// A view near the source's pose, at a size within an octave of it, mirrored half of the time.
fn random_view(source: &Source, pyramid: &Pyramid, random: &mut ChaCha8Rng) -> CellGrid {
    let scale = source.pose.scale * random.random_range(-1.0..0.3f32).exp2();
    let pose = Pose { scale, mirrored: random.random(), ..source.pose };
    CellGrid::covering(&pose, &image_area(pyramid, &pose).intersection(&Rect::default().grown(VIEW_SIDE / 2.0)))
}

/// The lower half of the mean outer product of patches, which lie one after another in each batch.
fn covariance<'a>(taps: usize, batches: impl Iterator<Item = &'a [f32]>) -> Array2<f32> {
    let mut sums = Array2::zeros((taps, taps));
    let mut count = 0;
    for patches in
        batches.filter_map(|batch| ArrayView2::from_shape((batch.len().checked_div(taps)?, taps), batch).ok())
    {
        sums += &lower_gram(patches.t());
        count += patches.nrows();
    }
    sums / count.max(1) as f32
}
