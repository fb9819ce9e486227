//! The scale and the threshold of the terminals' evidence, from the fit and likeness of held-out objects.

use aog_numeric::{Spread, mean};

use crate::model::Form;

/// The fit and likeness of a new object.
pub(super) fn usual(measured: &[[f32; 2]], is_held_out: bool) -> [f32; 2] {
    /// What new objects keep of those of a lone one.
    const KEPT: [f32; 2] = [0.35, 0.8];
    /// Near copies, such as the frames of a film, flatter each other. The next object may be less like them.
    const MOST: [f32; 2] = [0.5, 0.92];
    /// Terminals that tell nothing are not stretched as if they did.
    const LEAST: f32 = 0.05;

    [0, 1].map(|kind| {
        let share = if is_held_out { 1.0 } else { KEPT[kind] };
        (share * mean(measured.iter().map(|both| both[kind]))).clamp(LEAST, MOST[kind])
    })
}

/// The power that brings a likeness three deviations below the usual one down to about the threshold, from the shares of
/// it that held-out objects have.
pub(super) fn strictness(held_out: impl Iterator<Item = f32>) -> f32 {
    const THERE: f32 = 0.45;
    /// With more, an object that is small or dim would be taken for another kind.
    const MOST: f32 = 2.0;
    const ASSUMED: f32 = 0.14;

    let deviation = deviation(held_out, ASSUMED);
    (THERE.ln() / (1.0 - 3.0 * deviation).clamp(THERE, 0.99).ln()).min(MOST)
}

/// Three deviations below the usual object, from the evidence of held-out ones.
///
/// Evidence has one scale for every class: other animals, and the ground beside an object, stay below a fifth of a usual
/// object's. So no negatives need be generated.
pub(super) fn threshold(held_out: impl Iterator<Item = f32>, form: &Form) -> f32 {
    const ASSUMED: f32 = 0.22;

    // For a class that varies much, and for one that varies little. Ground counts in the likeness of a box, and is near
    // the parts of any object without an outline.
    let (least, most) = match form {
        Form::Outline => (0.22, 0.42),
        Form::Rigid | Form::Jointed => (0.3, 0.42),
        Form::Boxed(_) => (0.45, 0.45),
    };
    (1.0 - 3.0 * deviation(held_out, ASSUMED)).clamp(least, most)
}

/// A few values understate it, so one is `assumed` with the weight of three.
fn deviation(values: impl Iterator<Item = f32>, assumed: f32) -> f32 {
    Spread::shrunk(values, assumed, 3.0).map_or(assumed, |spread| spread.deviation)
}
