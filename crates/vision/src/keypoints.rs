//! Named landmarks, and the bones between them.

use std::sync::Arc;

use crate::error::require;
use crate::{Error, Point};

/// The named points of a class, and which of them are joined.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skeleton {
    names: Vec<String>,
    bones: Vec<[usize; 2]>,
}

impl Skeleton {
    /// A skeleton of at least one point. Each bone joins two different points, counted from 0; there may be none.
    pub fn new(names: Vec<String>, bones: Vec<[usize; 2]>) -> Result<Self, Error> {
        require(!names.is_empty(), "keypoints", "at least one name")?;
        let joins_two = |&[from, to]: &[usize; 2]| from != to && from.max(to) < names.len();
        require(bones.iter().all(joins_two), "skeleton", "pairs of two different keypoints")?;
        Ok(Self { names, bones })
    }

    /// The name of each point.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The pairs of points that are joined.
    pub fn bones(&self) -> &[[usize; 2]] {
        &self.bones
    }
}

/// One point of an object, as labelled or as found.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Keypoint {
    /// Where it is in the image.
    pub position: Point,
    /// False if something covers it or it lies outside the image.
    pub visible: bool,
    /// How well the image there matches the model's point; higher is better. A label has 0.
    pub score: f32,
    /// How far from the true point it is expected to lie, in pixels. Labels have none, nor do models of format 1.
    pub error: Option<f32>,
}

impl Keypoint {
    /// A point with a score of 0.
    pub const fn new(position: Point, visible: bool) -> Self {
        Self { position, visible, score: 0.0, error: None }
    }
}

/// The points of one object, in the order of its skeleton's names.
#[derive(Debug, Clone, PartialEq)]
pub struct Keypoints {
    skeleton: Arc<Skeleton>,
    points: Vec<Option<Keypoint>>,
}

impl Keypoints {
    /// One entry for each name of the skeleton: a finite point, or `None` where it was not labelled.
    pub fn new(skeleton: Arc<Skeleton>, points: Vec<Option<Keypoint>>) -> Result<Self, Error> {
        require(points.len() == skeleton.names.len(), "keypoints", "as many as the skeleton has names")?;
        let is_finite = |point: &Keypoint| point.position.x.is_finite() && point.position.y.is_finite();
        require(points.iter().flatten().all(is_finite), "keypoints", "finite numbers")?;
        Ok(Self { skeleton, points })
    }

    /// The names and bones.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The points. Those that a model finds are all there.
    pub fn points(&self) -> &[Option<Keypoint>] {
        &self.points
    }

    /// Where it has the points of another skeleton. They are paired by name, or by order where two files call equally
    /// many points by other names.
    pub fn in_order_of(&self, skeleton: &Skeleton) -> Vec<Option<Point>> {
        let known = self.skeleton.names();
        let mut places: Vec<_> = skeleton.names().iter().map(|name| known.iter().position(|it| it == name)).collect();
        if places.contains(&None) && places.len() == known.len() {
            places = (0..known.len()).map(Some).collect();
        }
        places.into_iter().map(|place| Some(self.points[place?]?.position)).collect()
    }

    /// The same points in an image that has been stretched by these factors.
    pub fn stretched(&self, across: f32, down: f32) -> Self {
        let stretch = |point: Keypoint| Keypoint {
            position: Point::new(point.position.x * across, point.position.y * down),
            error: point.error.map(|error| error * (across * down).abs().sqrt()),
            ..point
        };
        Self { skeleton: self.skeleton.clone(), points: self.points.iter().map(|point| point.map(stretch)).collect() }
    }
}
