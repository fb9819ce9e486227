//! The tree of parts of one class.

use std::sync::Arc;

use aog_vision::Point;

use super::{PartModel, Topology};
use crate::Error;
use crate::features::Extractor;
use crate::level::Level;

/// No class has more parts.
pub(crate) const MOST_PARTS: usize = 1000;

/// What a hierarchy was learned from, which decides how it is searched.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Form {
    /// Masks. Small parts may be hidden, and a parse is verified by the region that it encloses.
    Outline,
    /// Keypoints that keep their places to each other, as in a face.
    Rigid,
    /// Keypoints on limbs that swing. Large parts say too little of where they are, so every part is looked for
    /// everywhere.
    Jointed,
    /// Boxes. It holds the width and height of each type of the whole.
    Boxed(Vec<Point>),
}

/// A tree of parts, each an OR of types.
#[derive(Debug, Clone)]
pub(crate) struct Hierarchy {
    /// Children stand before their parents, so the whole object is last.
    pub(crate) parts: Vec<PartModel>,
    pub(crate) extractor: Extractor,
    pub(crate) form: Form,
    /// The surprise of each type of the whole. Without masks, it sets the energy of the threshold to about zero.
    pub(crate) surprises: Vec<f32>,
    /// The graph of all parts.
    pub(crate) full: Arc<Topology>,
    /// The graph of the parts that the first, coarse pass looks for.
    pub(crate) coarse: Arc<Topology>,
}

impl Hierarchy {
    /// A hierarchy of at least one part.
    pub(crate) fn new(parts: Vec<PartModel>, extractor: Extractor, form: Form) -> Result<Self, Error> {
        let has_groups = parts.iter().any(|part| part.level == Level::Group);
        let coarse = Arc::new(Topology::new(&parts, if has_groups { Level::Group } else { Level::Triplet })?);
        let full = Arc::new(Topology::new(&parts, Level::Point)?);
        let surprises = vec![0.0; parts.last().map_or(0, |root| root.types.len())];
        Ok(Self { parts, extractor, form, surprises, full, coarse })
    }

    /// The number of points of an outline. They are the first parts, in their order along it.
    pub(crate) fn outline_points(&self) -> usize {
        self.parts.iter().take_while(|model| model.level == Level::Point).count()
    }

    pub(crate) fn root(&self) -> usize {
        self.parts.len() - 1
    }
}
