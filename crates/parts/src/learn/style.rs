//! What the examples show of how their symbols are made.

use super::class::Learned;
use super::objects::median;

/// Examples that fit each other less well than this are handwritten.
const PRINTED: f32 = 0.82;
/// A lone example among others of its class counts as this quality.
const ODD_ONE: f32 = 0.5;
/// A class is drawn in several proportions if those of its boxes differ by this factor. Boxes of one shape differ less.
const STRETCHED: f32 = 1.12;
/// One such class in so many shows that the sheets stretch their symbols.
const STRETCHED_AMONG: usize = 4;

/// Lone examples are taken to be.
pub(super) fn is_printed(learned: &[Learned]) -> bool {
    let trials = learned.iter().filter(|own| own.trials.len() > 1).flat_map(|own| &own.trials);
    let fits: Vec<f32> = trials.map(|trial| trial.held_out.unwrap_or(ODD_ONE)).collect();
    fits.is_empty() || median(fits) >= PRINTED
}

pub(super) fn is_stretched(learned: &[Learned]) -> bool {
    let varies = |own: &&Learned| {
        let ratios = own.trials.iter().map(|trial| trial.specimen.bounds.width / trial.specimen.bounds.height);
        ratios.clone().fold(0.0, f32::max) >= STRETCHED * ratios.fold(f32::INFINITY, f32::min)
    };
    STRETCHED_AMONG * learned.iter().filter(varies).count() >= learned.len()
}
