//! The point model: an aspect is an AND of triplets, and a triplet an AND of three interest points.
//!
//! Every node's state is a [`Frame`], and every link is measured in its parent's frame, so the energy does not change
//! when the image is moved, turned or scaled. The energy is minus the log likelihood ratio against chance points.
//!
//! The paper chains triplets that share edges. Here they hang on the pose of the aspect, since a chain needs
//! neighbouring points to carry the pose, and half of them may be missing.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_vision::{Point, Rect};
use ndarray::Array1;

use crate::error::Error;
use crate::features::frame::Frame;

/// What the energy depends on besides the triplets. A model stores it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Terms {
    /// A point's place may stray by this many of its own sizes, and its size and direction by this log ratio and angle.
    pub(crate) point_slack: (f32, f32),
    /// The same for a triplet within its aspect. A triplet's unit is the mean size of its points.
    pub(crate) triplet_slack: (f32, f32),
    /// The log likelihood ratio of a point that is in its place and just reaches its word's threshold,
    pub(crate) match_evidence: f32,
    /// and how fast that rises with the likeness.
    pub(crate) evidence_slope: f32,
}

/// Those that new models are learned with.
pub(crate) const TERMS: Terms =
    Terms { point_slack: (1.0, 0.35), triplet_slack: (2.0, 0.25), match_evidence: 3.0, evidence_slope: 14.0 };

/// What an interest point of the model looks like, and where it lies in its triplet.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Word {
    /// Of unit length.
    pub(crate) descriptor: Array1<f32>,
    /// The likeness that one chance point in a hundred exceeds.
    pub(crate) threshold: f32,
    /// The probability that it is found when its triplet is.
    pub(crate) seen: f32,
    pub(crate) place: Frame,
}

pub(crate) type Triplet = [Word; 3];

/// The triplets of one aspect, each with its place in the aspect's frame.
#[derive(Debug, Clone)]
pub(crate) struct Constellation {
    pub(crate) triplets: Vec<(Triplet, Frame)>,
    pub(crate) terms: Terms,
    /// The points of each triplet, then the triplets, then the aspect.
    pub(crate) graph: Graph,
}

pub(crate) fn triplet_name(triplet: usize) -> String {
    format!("triplet {}", triplet + 1)
}

pub(crate) fn point_name(triplet: usize, slot: usize) -> String {
    format!("point {}.{}", triplet + 1, slot + 1)
}

/// Adds so many triplets to a graph, all points first, and returns the triplets' nodes.
pub(crate) fn add_triplets(builder: &mut GraphBuilder, count: usize) -> Vec<NodeId> {
    let points: Vec<NodeId> = (0..3 * count).map(|point| builder.leaf(point_name(point / 3, point % 3))).collect();
    points
        .chunks(3)
        .enumerate()
        .map(|(triplet, points)| builder.and(triplet_name(triplet), points.iter().copied()))
        .collect()
}

impl Constellation {
    pub(crate) fn new(triplets: Vec<(Triplet, Frame)>) -> Result<Self, Error> {
        let mut builder = GraphBuilder::new();
        let nodes = add_triplets(&mut builder, triplets.len());
        let root = builder.and("points", nodes);
        Ok(Self { triplets, terms: TERMS, graph: builder.build([root])? })
    }
}

/// The most aspects of a grammar, and the most triplets of an aspect.
pub(crate) const MOST_ASPECTS: usize = 9;
pub(crate) const MOST_TRIPLETS: usize = 10;

/// The box around some triplets' points.
pub(crate) fn extent(triplets: &[(Triplet, Frame)]) -> Rect {
    let points = triplets.iter().flat_map(|(words, place)| words.iter().map(|word| place.then(word.place)));
    Rect::around(points.flat_map(|point| [-2.0, 2.0].map(|reach| point.at + Point::new(reach, reach) * point.size())))
}
