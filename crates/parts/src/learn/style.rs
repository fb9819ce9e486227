//! What the examples show of how their symbols are made.

use super::class::LearnedClass;
use super::statistics::upper_median;

/// Examples that fit each other less well than this are handwritten.
const PRINTED: f32 = 0.82;
/// A lone example among others of its class counts as this quality.
const ODD_ONE: f32 = 0.5;

/// Lone examples are taken to be.
pub(super) fn is_printed(learned: &[LearnedClass]) -> bool {
    let sample_fits = learned.iter().filter(|own| own.sample_fits.len() > 1).flat_map(|own| &own.sample_fits);
    let fits: Vec<f32> = sample_fits.map(|sample_fit| sample_fit.held_out.unwrap_or(ODD_ONE)).collect();
    fits.is_empty() || upper_median(fits) >= PRINTED
}

/// A class is drawn in several proportions if those of its boxes differ by this factor. Boxes of one shape differ less.
const STRETCHED: f32 = 1.12;
/// One such class in so many shows that the sheets stretch their symbols.
const STRETCHED_AMONG: usize = 4;

pub(super) fn is_stretched(learned: &[LearnedClass]) -> bool {
    let varies = |own: &&LearnedClass| {
        let ratios =
            own.sample_fits.iter().map(|sample_fit| sample_fit.sample.bounds.width / sample_fit.sample.bounds.height);
        ratios.clone().fold(0.0, f32::max) >= STRETCHED * ratios.fold(f32::INFINITY, f32::min)
    };
    STRETCHED_AMONG * learned.iter().filter(varies).count() >= learned.len()
}
