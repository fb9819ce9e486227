//! What differs between points that keep their places, as in a face, points on a body that bends, and points on limbs
//! that swing.

use super::error_model::ErrorPrior;
use crate::learn::joint::StepSettings;
use crate::learn::sample::Jitter;
use crate::learn::whitening::RIDGE;
use crate::model::Form;

pub(super) struct Preset {
    pub(super) form: Form,
    /// The square root of the area of the usual object's box, in model pixels.
    pub(super) size: f32,
    /// Whether the body bends, so that each end of it heads its own way.
    pub(super) bends: bool,
    /// The class faces every way if this share of its objects is turned; with 0, always.
    pub(super) turned_share: f32,
    /// Objects are given one size if the logarithms of theirs deviate less than this.
    pub(super) one_size: f32,
    /// Few objects are seen from more poses each, up to about this many in all.
    pub(super) warps: usize,
    pub(super) jitter: Jitter,
    /// The types of a part, by level.
    pub(super) types: [usize; 4],
    /// The starting weight of a template by level, and of stretch and surprise.
    pub(super) appearance: [f64; 4],
    pub(super) prior: f64,
    /// Views without objects, and warps that must beat "no object".
    pub(super) empty_views: usize,
    pub(super) shown: usize,
    /// The share of the warps whose true parse is set against the wrong ones, and the model pixels around the object
    /// that those may lie in.
    pub(super) contested: f64,
    pub(super) around: f32,
    pub(super) steps: StepSettings,
    /// Of the whitening. A smaller one lets templates use finer differences, and needs more objects.
    pub(super) ridge: f32,
    /// The share of the calibrated threshold that is kept.
    pub(super) strictness: f32,
    /// About what cross-validation finds where objects are many.
    pub(super) errors: ErrorPrior,
}

/// The parse need only come near, since shape regression takes it from there. So the model is small and quick.
pub(super) const RIGID: Preset = Preset {
    form: Form::Rigid,
    size: 60.0,
    bends: false,
    turned_share: 0.1,
    one_size: 0.0,
    warps: 240,
    jitter: Jitter { size: 0.1, turn: 8.0 },
    types: [1, 1, 2, 3],
    appearance: [1.0, 2.0, 6.0, 12.0],
    prior: 1.1,
    empty_views: 100,
    shown: 240,
    contested: 0.3,
    around: 28.0,
    steps: StepSettings { passes: 2, step_size: 0.3 },
    ridge: RIDGE,
    strictness: 1.0,
    errors: ErrorPrior { weights: [0.35, 0.5, 0.0, 0.1, 0.2, 0.5], alone: ([0.35, 3.0, 0.0, 0.1, 0.8, 0.5], -3.3) },
};

/// A body that bends and stretches may head any way. Its parts need a type for each way that they point, and a template of
/// the whole says little.
pub(super) const BENDING: Preset = Preset {
    bends: true,
    turned_share: 0.0,
    one_size: 0.22,
    warps: 360,
    jitter: Jitter { size: 0.1, turn: 12.0 },
    types: [4, 4, 4, 5],
    appearance: [2.0, 3.0, 4.0, 2.0],
    contested: 0.6,
    steps: StepSettings { passes: 2, step_size: 2.0 },
    ridge: 0.004,
    // A film shows postures that its few labelled frames do not, before a ground that they show well.
    strictness: 0.7,
    ..RIGID
};

/// A limb must be a few cells wide, and needs a type for each way that it points.
pub(super) const JOINTED: Preset = Preset {
    form: Form::Jointed,
    size: 100.0,
    bends: false,
    // People lean and lie, but most stand.
    turned_share: 0.35,
    one_size: 0.0,
    warps: 800,
    jitter: Jitter { size: 0.1, turn: 15.0 },
    types: [6, 6, 6, 3],
    appearance: [1.0, 1.0, 1.0, 2.0],
    prior: 0.7,
    empty_views: 200,
    shown: 200,
    contested: 1.0,
    around: 36.0,
    steps: StepSettings { passes: 3, step_size: 1.0 },
    ridge: 0.004,
    strictness: 1.0,
    errors: ErrorPrior { weights: [0.7, 0.6, 0.3, 0.1, 0.4, 0.0], alone: ([0.7, 0.6, 0.3, 0.1, 0.4, 0.0], -0.7) },
};
