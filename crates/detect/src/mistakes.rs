//! What a model gets wrong in an image that a person has gone over.

use aog_vision::{Annotation, Detection, Example, Findings, Rect};

/// Boxes that share this much of their union are of one thing. It is lenient, since a loose fit is no false find.
const SAME: f32 = 0.3;

/// The finds in an example that its labels deny, and the labels that no find answers.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Mistakes<'a> {
    /// The accepted objects that lie on a counter-example or, in a complete example, on no object of their class.
    pub false_finds: Vec<&'a Detection>,
    /// The labelled objects that are not found under their own class.
    pub missed: Vec<&'a Annotation>,
}

impl<'a> Mistakes<'a> {
    /// Whether an example can show a find to be false.
    pub fn can_show(example: &Example) -> bool {
        example.is_complete || !example.counter_examples.is_empty()
    }

    /// Compares what was found in an example with its labels.
    pub fn new(example: &'a Example, findings: &'a Findings) -> Self {
        let is_false =
            |found: &&Detection| !is_labelled(example, found) && (example.is_complete || is_denied(example, found));
        let is_missed =
            |object: &&Annotation| !object.is_part() && !findings.objects.iter().any(|found| answers(object, found));
        Self {
            false_finds: findings.objects.iter().filter(is_false).collect(),
            missed: example.objects.iter().filter(is_missed).collect(),
        }
    }

    /// Of both kinds.
    pub fn count(&self) -> usize {
        self.false_finds.len() + self.missed.len()
    }
}

fn answers(object: &Annotation, found: &Detection) -> bool {
    object.label == found.label && object.bounds.iou(&found.bounds) >= SAME
}

fn holds_for(region: &Annotation, found: &Detection) -> bool {
    region.label.is_empty() || region.label == found.label
}

fn lies_in(bounds: &Rect, region: &Annotation) -> bool {
    region.bounds.intersection(bounds).area() >= 0.5 * bounds.area()
}

/// As an object, or as a region of which nothing is known.
pub(crate) fn is_labelled(example: &Example, found: &Detection) -> bool {
    example.objects.iter().any(|object| answers(object, found))
        || example.ignored.iter().any(|region| holds_for(region, found) && lies_in(&found.bounds, region))
}

/// A person may draw one box around a whole heap of false finds.
pub(crate) fn is_denied(example: &Example, found: &Detection) -> bool {
    let covers = |region: &Annotation| region.bounds.iou(&found.bounds) >= SAME || lies_in(&found.bounds, region);
    example.counter_examples.iter().any(|region| holds_for(region, found) && covers(region))
}
