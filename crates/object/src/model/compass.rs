//! A rough template of the whole object for each heading, so that one upright view tells where to look and at which turn.

use crate::features::Extractor;
use crate::level::Level;

use super::Appearance;

#[derive(Debug, Clone)]
pub(crate) struct Compass {
    /// Model pixels per pixel of its views.
    pub(crate) coarseness: f32,
    pub(crate) extractor: Extractor,
    /// A type for each of some evenly spaced headings, clockwise from 0. A usual object responds with 1.
    pub(crate) appearance: Appearance,
}

impl Compass {
    /// The level whose shape its templates have.
    pub(crate) const LEVEL: Level = Level::Group;
}
