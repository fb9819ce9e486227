//! An object labelled by keypoints or a box, and its warps: the jittered views of it that training sees.

use aog_vision::{Point, Pose, Pyramid, Rect};
use ndarray::Axis;

use crate::features::{CellGrid, Extractor};
use crate::learn::node::Node;
use crate::learn::random::{Stream, generator};
use crate::learn::sample::{Jitter, Sample, view_around};
use crate::learn::terminals::Subject;
use crate::model::Sizes;

/// Model pixels around an object's points that its templates may read.
const MARGIN: f32 = 28.0;

/// What the labels say of a point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::learn) enum Visibility {
    /// Its place is a guess.
    Unlabelled,
    /// Its place is known, but something else is seen there.
    Hidden,
    Visible,
}

#[derive(Clone)]
pub(in crate::learn) struct Positive<'a> {
    pub(in crate::learn) pyramid: &'a Pyramid<'a>,
    /// Which example it comes from. Objects of one photo are held out together.
    pub(in crate::learn) photo: usize,
    /// The model's frame in the image, with its origin amid the object.
    pub(in crate::learn) pose: Pose,
    /// Its labelled box.
    pub(in crate::learn) bounds: Rect,
    /// In the model's frame.
    pub(in crate::learn) points: Vec<Point>,
    pub(in crate::learn) visibilities: Vec<Visibility>,
}

/// A positive, seen from a pose near its own.
#[derive(Clone)]
pub(in crate::learn) struct Warp<'a> {
    pub(in crate::learn) positive: &'a Positive<'a>,
    pub(in crate::learn) view: CellGrid,
    /// Of each part, in the view's frame.
    pub(in crate::learn) positions: Vec<Point>,
}

/// Each positive in turn, as often as it takes to make `count` warps.
pub(in crate::learn) fn warps<'a>(
    positives: &'a [Positive<'a>],
    nodes: &[Node],
    count: usize,
    jitter: Jitter,
    seed: u64,
) -> Vec<Warp<'a>> {
    let positives = positives.iter().cycle().take(count.next_multiple_of(positives.len())).enumerate();
    positives
        .map(|(index, one)| one.warp(nodes, &jitter.around(&one.pose, &mut generator(seed, Stream::Jitter, index))))
        .collect()
}

impl<'a> Positive<'a> {
    pub(in crate::learn) fn sizes(positives: &[Self]) -> Sizes {
        Sizes::of(positives.iter().map(|one| (one.pyramid.image(), one.bounds, one.pose.scale)))
    }

    pub(in crate::learn) fn in_image(&self) -> Vec<Point> {
        self.points.iter().map(|&point| self.pose.to_image(point)).collect()
    }

    pub(in crate::learn) fn warp(&'a self, nodes: &[Node], pose: &Pose) -> Warp<'a> {
        let points = self.in_image();
        let view = view_around(pose, &points, MARGIN);
        let positions = nodes.iter().map(|node| view.pose.to_model(node.position(&points))).collect();
        Warp { positive: self, view, positions }
    }

    pub(in crate::learn) fn subject(&self, nodes: &[Node]) -> Subject<'a> {
        let parts = nodes.iter().map(|node| self.pose.to_image(node.position(&self.points))).collect();
        Subject { image: self.pyramid.image(), pose: self.pose, parts, mask: None }
    }

    /// What is known of a part: as much as of the better half of its points.
    pub(in crate::learn) fn visibility(&self, node: &Node) -> Visibility {
        let mut visibilities: Vec<Visibility> = node.points.iter().map(|&point| self.visibilities[point]).collect();
        visibilities.sort_unstable();
        visibilities.get(visibilities.len().saturating_sub(1) / 2).copied().unwrap_or(Visibility::Unlabelled)
    }
}

impl Warp<'_> {
    pub(in crate::learn) fn sample(&self, nodes: &[Node], extractor: &Extractor) -> Sample {
        let pyramid = self.positive.pyramid;
        let pixels = self.view.pixels(self.positive.pyramid);
        let maps = self.view.maps_of(&pixels, pyramid, extractor);
        let patch = |(node, &at): (&Node, &Point)| {
            (node.has_template && self.positive.visibility(node) == Visibility::Visible)
                .then(|| maps.patch(node.level, at))?
        };
        Sample {
            object: self.positive.photo,
            positions: self.positions.clone(),
            patches: nodes.iter().zip(&self.positions).map(patch).collect(),
            coverage: pixels.sum_axis(Axis(0)).mapv(|sum| (255.0 - 85.0 * sum) as u8),
        }
    }
}
