//! What training tells its caller.

use crate::model::Class;

/// What training did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TrainReport {
    /// In the order of the model's classes.
    pub classes: Vec<ClassReport>,
    /// The places among the examples of the photos whose objects were learned from, in order.
    pub photos: Vec<usize>,
    /// The false finds that the model keeps, so as to reject what is like them.
    pub counter_examples: usize,
    /// What the user should know, such as objects that were left out.
    pub warnings: Vec<String>,
}

/// The kind of label that a class was learned from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LabelKind {
    /// The objects' pixels.
    Masks,
    /// Named points.
    Keypoints,
    /// Boxes alone.
    Boxes,
}

/// What was learned of one class.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ClassReport {
    /// The class.
    pub label: String,
    /// What it was learned from.
    pub learned_from: LabelKind,
    /// The objects that it was learned from.
    pub objects: usize,
    /// How many of them face the other way than the model.
    pub mirrored: usize,
    /// The groups that its objects fell into, such as front and side views. Each has its own parts.
    pub looks: usize,
    /// Its parts, at all levels.
    pub parts: usize,
    /// The types of all its parts.
    pub types: usize,
    /// The mean IoU of its objects' masks when parsed by templates that have not seen them, in which a rejected object
    /// has 0; `None` without two masks.
    /// It runs a little high, since the search is near the true size and the pixel classifier has seen the objects.
    pub held_out_iou: Option<f32>,
    /// For a class of [cells](aog_cells), the objects that were found without a label, and not taken for ground.
    pub unlabelled: Option<usize>,
    /// The branches of the user's graph that no object took, and which were left out.
    pub idle_branches: Vec<String>,
    /// The share of the negatives, given and generated, in which the model accepts an object.
    pub false_alarms: f32,
    /// Whether held-out objects fared so badly that more labels, or [pretrained features](crate::TrainSettings::features),
    /// are likely to help.
    pub validates_poorly: bool,
}

impl ClassReport {
    pub(super) fn new(class: &Class, learned_from: LabelKind, objects: usize) -> Self {
        let parts = &class.hierarchy.parts;
        let types = parts.iter().map(|part| part.types.len()).sum();
        Self { types, ..Self::plain(&class.label, learned_from, objects, parts.len()) }
    }

    /// With one type of each part.
    pub(super) fn plain(label: &str, learned_from: LabelKind, objects: usize, parts: usize) -> Self {
        Self {
            label: label.to_owned(),
            learned_from,
            objects,
            mirrored: 0,
            looks: 1,
            parts,
            types: parts,
            unlabelled: None,
            held_out_iou: None,
            idle_branches: Vec::new(),
            false_alarms: 0.0,
            validates_poorly: false,
        }
    }

    /// The report of a class that has the looks of both.
    pub(super) fn joined(self, other: Self) -> Self {
        let objects = self.objects + other.objects;
        let mean =
            |(ours, theirs): (f32, f32)| (ours * self.objects as f32 + theirs * other.objects as f32) / objects as f32;
        Self {
            objects,
            mirrored: self.mirrored + other.mirrored,
            looks: self.looks + other.looks,
            parts: self.parts + other.parts,
            types: self.types + other.types,
            held_out_iou: self.held_out_iou.zip(other.held_out_iou).map(mean),
            false_alarms: self.false_alarms.max(other.false_alarms),
            validates_poorly: self.validates_poorly || other.validates_poorly,
            ..self
        }
    }
}
