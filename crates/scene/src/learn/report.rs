//! What training tells its caller.

use std::ops::Range;

use aog_vision::SceneClass;
use aog_vision::metrics::LabelScores;

use crate::evidence::Evidence;

/// With fewer photos of a class, its held-out evidence is mostly wrong, and the model learns to doubt it.
const FEW_PHOTOS: usize = 3;

/// What training did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TrainReport {
    /// The places among the examples of the photos that were learned from.
    pub photos: Vec<usize>,
    /// For each of those, the evidence that the tree was trained on. After [`train`](crate::train) it is blended from
    /// voters that had not seen the photo, unless that was the only one.
    pub evidence: Vec<Evidence>,
    /// How well that evidence alone labels them.
    pub evidence_scores: LabelScores,
    /// For each class, the photos that have it.
    pub class_photos: Vec<usize>,
    /// What the user should know, in words.
    pub warnings: Vec<String>,
}

pub(super) fn warnings(classes: &[SceneClass], photos: &[usize]) -> Vec<String> {
    let named = |counts: Range<usize>| {
        let own = classes.iter().zip(photos).filter(|(_, count)| counts.contains(count));
        Some(own.map(|(class, _)| format!("`{}`", class.name)).collect::<Vec<_>>().join(", "))
            .filter(|it| !it.is_empty())
    };
    let is_alone = photos.iter().filter(|&&count| count > 0).count() == 1;
    let warnings = [
        is_alone.then(|| "only one class is labelled, so every pixel will get it; label the rest too".to_owned()),
        named(0..1).map(|names| format!("what no photo has will not be found: {names}")),
        named(1..FEW_PHOTOS).map(|names| format!("fewer than {FEW_PHOTOS} photos have {names}; label more")),
    ];
    warnings.into_iter().flatten().collect()
}
