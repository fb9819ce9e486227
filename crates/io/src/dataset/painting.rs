//! Scenes from outlines.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use aog_vision::{Annotation, LabelMap, Mask, Scene, SceneClass};

use super::labelling::Labelling;
use super::scenes::spare_colour;
use crate::Cause;
use crate::turn::Size;

/// The class of what no outline covers.
const GROUND: &str = "background";

#[derive(Debug)]
pub(super) struct Palette {
    pub(super) classes: Arc<[SceneClass]>,
    places: HashMap<String, u8>,
    uncovered: Option<u8>,
}

impl Palette {
    /// A class for each label, and one for the ground unless every pixel was outlined.
    pub(super) fn new(labelling: &Labelling) -> Result<Self, Cause> {
        let labels = labelling.marks().map(|mark| mark.label.as_str()).filter(|it| !it.is_empty() && !it.contains('/'));
        let names: BTreeSet<&str> = labels.chain((!labelling.covers_all).then_some(GROUND)).collect();
        if names.len() > LabelMap::MAX_CLASSES {
            return Err(Cause::TooManyClasses);
        }
        let classes =
            names.iter().zip(0..).map(|(&name, number)| SceneClass::new(name, spare_colour(number))).collect();
        let places: HashMap<_, _> =
            names.iter().zip(0..=u8::MAX).map(|(&name, place)| (name.to_owned(), place)).collect();
        let uncovered = places.get(GROUND).copied().filter(|_| !labelling.covers_all);
        Ok(Self { classes, places, uncovered })
    }

    /// Later marks cover earlier ones. One without a label is void, and one without an outline fills its box.
    pub(super) fn paint<'a>(&self, marks: impl Iterator<Item = &'a Annotation>, (width, height): Size) -> Scene {
        let mut pixels = vec![self.uncovered; width * height];
        for mark in marks.filter(|mark| !mark.is_part()) {
            let boxed = mark.mask.is_none().then(|| Mask::from_box(width, height, mark.bounds));
            let class = self.places.get(&mark.label).copied();
            mark.mask.iter().chain(&boxed).flat_map(Mask::pixels).for_each(|(x, y)| pixels[y * width + x] = class);
        }
        Scene::new(
            self.classes.clone(),
            LabelMap::from_fn(width, height, |x, y| pixels[y * width + x].map(usize::from)),
        )
    }
}
