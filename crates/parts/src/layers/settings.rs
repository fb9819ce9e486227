//! How parts are learned.

use std::collections::BTreeMap;

use aog_mixture::{Components, Em, Method};

use super::part::{MAX_PLAY, Part};
use super::pattern::Pattern;
use crate::error::{Error, require};

/// The paper expects 5 to 7 branches of an OR at most.
const MOST_PATTERNS: usize = 7;

/// How [`Part::learn`] and [`Hierarchy::learn`](super::Hierarchy::learn) work.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The patterns to learn from each size of a part's boxes; never more than there are boxes. By default BIC chooses
    /// up to 7.
    pub patterns: Components,
    /// That number for the parts with these names.
    pub patterns_of: BTreeMap<String, usize>,
    /// How a mixture is searched for.
    pub method: Method,
    /// The cells by which the box of a part may be off, along each axis. At 0, the default, boxes are not aligned.
    pub part_shift: usize,
    /// The same for the box of a whole object.
    pub object_shift: usize,
    /// The [slack](Part::slack) of each part that is learned, other than a class. By default 0.
    pub slack: usize,
    /// The lowest [layers](super::Hierarchy::layers) of another hierarchy, with their OR relations. They need no boxes,
    /// and a label that names one of their parts refers to it.
    pub borrowed_layers: Vec<Vec<Part>>,
    /// Patterns from the lowest layer of another hierarchy, without their OR relations. A part of the lowest layer is
    /// made of those that explain its boxes, and is learned afresh if none does.
    pub borrowed_patterns: Vec<Pattern>,
    /// Decides every random choice.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            patterns: Components::UpTo(MOST_PATTERNS),
            patterns_of: BTreeMap::new(),
            method: Method::default(),
            part_shift: 0,
            object_shift: 0,
            slack: 0,
            borrowed_layers: Vec::new(),
            borrowed_patterns: Vec::new(),
            seed: 0,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), Error> {
        require(self.part_shift.max(self.object_shift).max(self.slack) <= MAX_PLAY, "a shift or slack", "at most 256")
    }

    /// The learner for so many boxes of a part.
    pub(super) fn learner(&self, name: &str, boxes: usize) -> Em {
        let mut learner = Em::new(1);
        learner.components = match self.patterns_of.get(name).map_or(self.patterns, |&k| Components::Exactly(k)) {
            Components::Exactly(patterns) => Components::Exactly(patterns.min(boxes)),
            other => other,
        };
        learner.method = self.method;
        learner.seed = self.seed;
        learner
    }
}
