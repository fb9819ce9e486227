//! Templates in closed form, by linear discriminant analysis against the statistics of ordinary photos.
//!
//! With `C` the covariance of patches taken anywhere and `m` the mean patch of a part, the template is
//! `w = (C + λI)⁻¹ m`, scaled until `wᵀCw = 1`. One `C` serves all parts of a level, so a template costs one solve.

use aog_vision::{Point, Pose, Pyramid, Rect, hog};
use faer::linalg::solvers::{Llt, Solve};
use faer::{Mat, MatMut, MatRef, Side};
use ndarray::{Array2, ArrayView2, Axis};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::random::{Stream, generator};
use crate::Error;
use crate::features::{CELL, Extractor, View, image_area};
use crate::model::Level;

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
    /// Empty matrices for the levels that were not asked for.
    by_level: Vec<(Array2<f32>, Llt<f32>)>,
}

/// The change of basis in which ordinary patches are uncorrelated: `L⁻¹` for patches and `Lᵀ` for templates, where
/// `LLᵀ = C + λI`. It keeps their products.
pub(super) struct Whitener {
    factor: Array2<f32>,
    inverse: Array2<f32>,
}

impl Whitener {
    pub(super) fn patches(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        product(rows, &self.inverse, true)
    }

    pub(super) fn whitened_templates(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        product(rows, &self.factor, false)
    }

    /// The inverse of [`whitened_templates`](Self::whitened_templates).
    pub(super) fn templates(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        product(rows, &self.inverse, false)
    }
}

/// The rows times a square matrix or its transpose. Few rows are the usual case, where packing the matrix would cost
/// more than the product.
fn product(rows: ArrayView2<f32>, square: &Array2<f32>, transposed: bool) -> Array2<f32> {
    let mut result = Array2::zeros(rows.dim());
    let rows = rows.as_standard_layout();
    let (count, side) = rows.dim();
    if let (Some(rows), Some(square), Some(out)) = (rows.as_slice(), square.as_slice(), result.as_slice_mut()) {
        let square = MatRef::from_column_major_slice(square, side, side);
        let out = MatMut::from_column_major_slice_mut(out, side, count);
        let rows = MatRef::from_column_major_slice(rows, side, count);
        let square = if transposed { square.transpose() } else { square };
        faer::linalg::matmul::matmul(out, faer::Accum::Replace, square, rows, 1.0, faer::Par::Seq);
    }
    result
}

impl Whitening {
    pub(super) fn new(sources: &[Source], seed: u64) -> Result<Self, Error> {
        Self::of_levels(sources, &Level::ALL, RIDGE, seed)
    }

    pub(super) fn of_levels(sources: &[Source], levels: &[Level], ridge: f32, seed: u64) -> Result<Self, Error> {
        let views: Vec<(View, [f32; hog::CHANNELS])> = (sources.par_iter().enumerate())
            .map(|(index, source)| {
                let pyramid = Pyramid::new(source.image);
                let view = random_view(source, &pyramid, &mut generator(seed, Stream::Views, index));
                let features = hog::features(view.pixels(&pyramid).view());
                (view, std::array::from_fn(|channel| features.index_axis(Axis(0), channel).mean().unwrap_or(0.0)))
            })
            .collect();
        let mean = |channel: usize| views.iter().map(|(_, means)| means[channel]).sum::<f32>() / views.len() as f32;
        let extractor = Extractor { parameters: hog::Parameters::default(), means: std::array::from_fn(mean) };
        let patches: Vec<[Vec<f32>; 4]> = (sources.par_iter().zip(&views).enumerate())
            .map(|(index, (source, (view, _)))| {
                let maps = view.features(&Pyramid::new(source.image), &extractor).maps(1, false);
                let mut random = generator(seed, Stream::Patches, index);
                let mut anywhere = || {
                    Point::new(random.random::<f32>() * view.columns as f32, random.random::<f32>() * view.rows as f32)
                        * CELL
                };
                let count = |level: Level| if levels.contains(&level) { PATCHES.div_ceil(sources.len()) } else { 0 };
                Level::ALL
                    .map(|level| (0..count(level)).filter_map(|_| maps.patch(level, anywhere())).flatten().collect())
            })
            .collect();
        let by_level = Level::ALL.par_iter().map(|&level| {
            factorise(
                level.taps() * usize::from(levels.contains(&level)),
                ridge,
                patches.iter().map(|all| &all[level as usize]),
            )
        });
        Ok(Self { extractor, by_level: by_level.collect::<Result<_, _>>()? })
    }

    pub(super) fn whitener(&self, level: Level) -> Whitener {
        let factors = &self.by_level[level as usize].1;
        let taps = level.taps();
        let mut inverse = Mat::<f32>::identity(taps, taps);
        factors.L().solve_lower_triangular_in_place(&mut inverse);
        let array =
            |matrix: MatRef<f32>| Array2::from_shape_fn((taps, taps), |at| if at.1 <= at.0 { matrix[at] } else { 0.0 });
        Whitener { factor: array(factors.L()), inverse: array(inverse.as_ref()) }
    }

    /// The template for each row of mean patches, one after the other.
    pub(super) fn templates(&self, level: Level, means: &Array2<f32>) -> Vec<f32> {
        let (covariance, factors) = &self.by_level[level as usize];
        let solved = factors.solve(Mat::from_fn(means.ncols(), means.nrows(), |tap, row| means[[row, tap]]));
        let mut templates = Array2::from_shape_fn(means.dim(), |(row, tap)| solved[(tap, row)]);
        let variances = (&templates.dot(covariance) * &templates).sum_axis(Axis(1));
        for (mut template, variance) in templates.outer_iter_mut().zip(variances) {
            template /= variance.max(1e-12).sqrt();
        }
        templates.into_iter().collect()
    }
}

/// A view near the source's pose, at a size within an octave of it, mirrored half of the time.
fn random_view(source: &Source, pyramid: &Pyramid, random: &mut ChaCha8Rng) -> View {
    let scale = source.pose.scale * random.random_range(-1.0..0.3f32).exp2();
    let pose = Pose { scale, mirrored: random.random(), ..source.pose };
    View::covering(&pose, &image_area(pyramid, &pose).intersection(&Rect::default().grown(VIEW_SIDE / 2.0)))
}

fn factorise<'a>(
    taps: usize,
    ridge: f32,
    batches: impl Iterator<Item = &'a Vec<f32>>,
) -> Result<(Array2<f32>, Llt<f32>), Error> {
    let mut sums = Mat::<f32>::zeros(taps, taps);
    let mut count = 0;
    for batch in batches.filter(|batch| !batch.is_empty()) {
        let patches = MatRef::from_column_major_slice(batch, taps, batch.len() / taps);
        faer::linalg::matmul::matmul(&mut sums, faer::Accum::Add, patches, patches.transpose(), 1.0, faer::Par::Seq);
        count += patches.ncols();
    }
    let covariance = Array2::from_shape_fn((taps, taps), |at| sums[at] / count.max(1) as f32);
    let ridged = Mat::from_fn(taps, taps, |row, column| covariance[[row, column]] + ridge * f32::from(row == column));
    let factors =
        ridged.llt(Side::Lower).map_err(|error| Error::Learning(format!("whitening the features: {error}")))?;
    Ok((covariance, factors))
}
