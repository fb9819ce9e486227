//! Keypoints and bones, as shapes that an overlay draws.

use aog_vision::{Detection, Point};

use crate::palette::{Colour, leaves, nearest_colour};

/// A point's radius as a share of the mean length of a bone, so that the close points of a face stay apart.
const RADIUS_SHARE: f32 = 0.16;
/// The same as a share of the mean side of the object's box, which is the most that it may be.
const MOST_RADIUS_SHARE: f32 = 0.03;

/// The keypoints of one object, in the pixels of its image.
pub(crate) struct Figure {
    pub(crate) joints: Vec<Joint>,
    pub(crate) bones: Vec<([Point; 2], Colour)>,
    pub(crate) radius: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub(crate) position: Point,
    pub(crate) visible: bool,

    pub(crate) colour: Colour,
}

impl Figure {
    pub(crate) fn of(object: &Detection) -> Option<Self> {
        let keypoints = object.keypoints.as_ref()?;
        let leaves = leaves(&object.parse);
        let joint = |index: usize| {
            let point = keypoints.points()[index]?;
            let colour = nearest_colour(&leaves, point.position);
            Some(Joint { position: point.position, visible: point.visible, colour })
        };
        let joints: Vec<_> = (0..keypoints.points().len()).map(joint).collect();
        let bone = |&[from, to]: &[usize; 2]| {
            let (from, to) = (joints[from]?, joints[to]?);
            Some(([from.position, to.position], if from.colour == to.colour { from.colour } else { Colour::LINK }))
        };
        let bones: Vec<_> = keypoints.skeleton().bones().iter().filter_map(bone).collect();
        let length = bones.iter().map(|([from, to], _)| (*to - *from).length()).sum::<f32>() / bones.len() as f32;
        // Without bones the length is NaN, which `min` passes over.
        let radius = (RADIUS_SHARE * length).min(MOST_RADIUS_SHARE * object.bounds.area().sqrt());
        Some(Self { joints: joints.into_iter().flatten().collect(), bones, radius })
    }
}
