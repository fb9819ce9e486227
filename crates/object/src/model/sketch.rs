//! Pictures of what was learned.

use aog_vision::{Image, Keypoint, Keypoints, PartSketch};

use super::{Class, Output, PartType};

const GROUND: [f32; 3] = [244.0, 241.0, 234.0];
const FIGURE: [f32; 3] = [52.0, 64.0, 86.0];
const MARK: [u8; 3] = [226, 88, 34];

impl Class {
    pub(super) fn mean_shape(&self) -> Option<Keypoints> {
        let Output::Keypoints(landmarks) = &self.output else { return None };
        let points = landmarks.mean.iter().map(|&at| Some(Keypoint::new(at, true)));
        Keypoints::new(landmarks.skeleton.clone(), points.collect()).ok()
    }

    pub(super) fn sketch(&self, part: usize) -> PartSketch {
        let model = &self.hierarchy.parts[part];
        let children = model.children.iter().map(|&child| self.sketch(child)).collect();
        PartSketch::new(&model.name, model.types.iter().map(picture).collect(), children)
    }
}

/// A type's mean silhouette, with a dot where each child rests, or at its own middle if it has none.
fn picture(kind: &PartType) -> Image {
    let side = kind.silhouette.nrows();
    let mut marks: Vec<_> = kind.links.iter().map(|link| link.offset).collect();
    if marks.is_empty() {
        marks.push(Default::default());
    }
    Image::from_fn(side, side, |x, y| {
        let at = aog_vision::Point::new(x as f32 + 0.5 - side as f32 / 2.0, y as f32 + 0.5 - side as f32 / 2.0);
        if marks.iter().any(|&mark| (at - mark).length() < 1.2 + side as f32 / 50.0) {
            return MARK;
        }
        let share = f32::from(kind.silhouette[[y, x]]) / 255.0;
        [0, 1, 2].map(|channel| (GROUND[channel] + (FIGURE[channel] - GROUND[channel]) * share) as u8)
    })
}
