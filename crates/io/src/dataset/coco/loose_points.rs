//! Label Studio exports a photo's keypoints apart from its boxes, as one annotation of a category of their own.

use std::path::Path;

use aog_vision::Keypoints;

use crate::dataset::labelling::Labelling;
use crate::dataset::mark::Mark;

pub(super) const CATEGORY: &str = "default";

pub(super) struct LoosePoints {
    pub(super) photo: usize,
    pub(super) place: String,
    pub(super) keypoints: Keypoints,
    /// What they are by themselves.
    pub(super) alone: Result<Mark, String>,
}

/// Gives each to the smallest object around it. If none lies in any, nothing was boxed, and they are the objects.
pub(super) fn settle(all: Vec<LoosePoints>, file: &Path, labelling: &mut Labelling) {
    let are_parts = all.iter().any(|points| points.owner(labelling).is_some());
    for points in all {
        let owner = points.owner(labelling);
        let photo = &mut labelling.photos[points.photo].1;
        if let Some(owner) = owner {
            photo.marks[owner].keypoints = Some(points.keypoints);
            continue;
        }
        let stray = "its keypoints lie in no one box; Label Studio exports those of one object for each photo";
        let added = photo.add(if are_parts { Err(stray.to_owned()) } else { points.alone }, || points.place);
        labelling.report(file, added);
    }
}

impl LoosePoints {
    fn owner(&self, labelling: &Labelling) -> Option<usize> {
        let holds = |mark: &Mark| self.keypoints.points().iter().flatten().all(|it| mark.reaches(it.position));
        let marks = labelling.photos[self.photo].1.marks.iter().enumerate();
        let free = marks.filter(|(_, mark)| mark.is_object() && mark.keypoints.is_none() && holds(mark));
        free.min_by(|one, other| one.1.bounds.area().total_cmp(&other.1.bounds.area())).map(|(place, _)| place)
    }
}
