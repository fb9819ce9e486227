//! What the examples show of how their symbols are made.

use aog_vision::terminals::{TerminalKind, Terminals};

use super::class::LearnedClass;
use super::statistics::upper_median;

/// Examples that fit each other less well than this are handwritten, or poorly scanned.
const PRINTED: f32 = 0.82;
/// A lone example among others of its class counts as this quality.
const ODD_ONE: f32 = 0.5;

/// Lone examples are taken to be.
pub(super) fn is_printed(learned: &[LearnedClass]) -> bool {
    agreement(learned).is_none_or(|usual| usual >= PRINTED)
}

/// Whether the examples differ by more than a poor print or scan makes them.
pub(super) fn is_handwritten(learned: &[LearnedClass]) -> bool {
    /// Handwritten music and digits reach 0.71, and printed symbols at least 0.8.
    const HANDWRITTEN: f32 = 0.76;
    /// What printed ones lose for each share of the paper that is specks.
    const SPECKLE_LOSS: f32 = 2.0;

    let speckle = |own: &LearnedClass| Terminals::new(&own.objects[0].example.image, TerminalKind::Ink).speckle_share();
    let allowed = || HANDWRITTEN - SPECKLE_LOSS * upper_median(learned.iter().take(3).map(speckle));
    agreement(learned).is_some_and(|usual| usual < HANDWRITTEN && usual < allowed())
}

/// How well the usual example fits the others of its class; `None` if each class has only one.
fn agreement(learned: &[LearnedClass]) -> Option<f32> {
    let sample_fits = learned.iter().filter(|own| own.sample_fits.len() > 1).flat_map(|own| &own.sample_fits);
    let fits: Vec<f32> = sample_fits.map(|sample_fit| sample_fit.held_out.unwrap_or(ODD_ONE)).collect();
    (!fits.is_empty()).then(|| upper_median(fits))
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
