//! A class's keypoints to and from their stored form.

use aog_vision::{Point, Skeleton};

use super::checks::{GREATEST_LENGTH, GREATEST_VALUE, bounded, in_range, matrix, require};
use super::v1::{LandmarksV1, StageV1};
use crate::Error;
use crate::features::FEATURES;
use crate::model::{Landmarks, MOST_PARTS, Stage};

const MOST_STAGES: usize = 16;
const GREATEST_ZOOM: f32 = 4.0;

impl From<&Landmarks> for LandmarksV1 {
    fn from(landmarks: &Landmarks) -> Self {
        let stage = |stage: &Stage| StageV1 {
            zoom: stage.zoom,
            hints: stage.regressors.iter().copied().collect(),
            precisions: stage.precisions.clone(),
            gain: stage.gain.iter().copied().collect(),
        };
        Self {
            names: landmarks.skeleton.names().to_vec(),
            bones: landmarks.skeleton.bones().iter().map(|bone| bone.map(|point| point as u32)).collect(),
            of_part: landmarks.of_part.iter().map(|it| it.map(|(point, usual)| (point as u32, usual))).collect(),
            mean: landmarks.mean.iter().map(|point| [point.x, point.y]).collect(),
            twins: landmarks.twins.iter().map(|&twin| twin as u32).collect(),
            symmetric: landmarks.symmetric,
            margins: landmarks.margins,
            stages: landmarks.stages.iter().map(stage).collect(),
        }
    }
}

impl LandmarksV1 {
    pub(super) fn open(self, parts: usize, bends: bool) -> Result<Landmarks, Error> {
        let count = self.names.len();
        require(count <= MOST_PARTS && self.mean.len() == count, "it has the wrong number of keypoints")?;
        let twins: Vec<usize> = self.twins.iter().map(|&twin| twin as usize).collect();
        let pairs_off = twins.iter().enumerate().all(|(point, &twin)| twins.get(twin) == Some(&point));
        require(twins.len() == count && pairs_off, "its keypoints do not pair off in a mirror")?;
        let of_part: Vec<_> = self.of_part.iter().map(|it| it.map(|(point, usual)| (point as usize, usual))).collect();
        let are_known = of_part.iter().flatten().all(|&(point, _)| point < count);
        require(of_part.len() == parts && are_known, "its parts do not match its keypoints")?;
        in_range(of_part.iter().flatten().map(|(_, usual)| usual), 1e-3, GREATEST_VALUE)?;
        in_range(self.mean.as_flattened(), -GREATEST_LENGTH / 2.0, GREATEST_LENGTH / 2.0)?;
        bounded(&self.margins)?;
        require(self.stages.len() <= MOST_STAGES, "it has too many stages")?;
        let stage = |StageV1 { zoom, hints, precisions, gain }| {
            in_range(&[zoom], GREATEST_ZOOM.recip(), GREATEST_ZOOM)?;
            bounded(hints.iter().chain(precisions.as_flattened()).chain(&gain))?;
            require(precisions.len() == count, "a stage has the wrong number of keypoints")?;
            let regressors = matrix(2 * count, FEATURES, hints)?;
            let gain = matrix(2 * count, 2 * count, gain)?;
            Ok(Stage { zoom, regressors, precisions, gain })
        };
        let bones = self.bones.iter().map(|bone| bone.map(|point| point as usize)).collect();
        Ok(Landmarks {
            skeleton: Skeleton::new(self.names, bones)?.into(),
            of_part,
            mean: self.mean.iter().map(|&[x, y]| Point::new(x, y)).collect(),
            twins,
            symmetric: self.symmetric,
            margins: self.margins,
            bends,
            doubt: None,
            stages: self.stages.into_iter().map(stage).collect::<Result<_, Error>>()?,
        })
    }
}
