//! What every step of the search of one class in one image needs.

use aog_vision::Pyramid;

use crate::features::Figure;
use crate::model::{Hierarchy, Verifier};

#[derive(Clone, Copy)]
pub(crate) struct Searcher<'a> {
    pub(crate) hierarchy: &'a Hierarchy,
    pub(crate) weights: &'a [f64],
    /// For an outline.
    pub(crate) verifier: Option<&'a Verifier>,
    pub(crate) pyramid: &'a Pyramid<'a>,
    /// The usual length of the object, in model pixels.
    pub(crate) length: f32,
    /// Whether training saw it face every way.
    pub(crate) turns: bool,
    pub(crate) exact: bool,
    /// The colours of the one object that is being refined, once they are known.
    pub(crate) figure: Option<&'a Figure>,
}
