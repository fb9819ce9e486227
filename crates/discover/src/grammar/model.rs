//! The point model: an aspect is an AND of triplets, and a triplet an AND of three interest points.
//!
//! Every node's state is a [`Frame`], and every link is measured in its parent's frame, so the energy does not change
//! when the image is moved, turned or scaled. The energy is minus the log likelihood ratio against chance points.

use aog_graph::{Graph, GraphBuilder, NodeId};
use aog_rcm::{Composable, Compositional, Model, Parse, Proposal};
use ndarray::Array1;

use crate::Error;
use crate::points::{Frame, Points};

/// The best matches of a word that are tried in an image.
const MATCHES: usize = 6;
/// The proposals that a triplet or an aspect keeps.
const BEAM: usize = 8;
/// A blob's direction is as reliable as the place of a point this many of its sizes away.
pub(super) const LEVER: f32 = 3.0;

/// What the energy depends on besides the triplets. A model stores it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Terms {
    /// A point's place may stray by this many of its own sizes, and its size and direction by this log ratio and angle.
    pub(crate) point_slack: (f32, f32),
    /// The same for a triplet within its aspect. A triplet's unit is the mean size of its points.
    pub(crate) triplet_slack: (f32, f32),
    /// The log likelihood ratio of a point that is in its place and just reaches its word's bar,
    pub(crate) match_evidence: f32,
    /// and how fast that rises with the likeness.
    pub(crate) evidence_slope: f32,
}

/// Those that new models are learned with.
const TERMS: Terms =
    Terms { point_slack: (1.0, 0.35), triplet_slack: (2.0, 0.25), match_evidence: 3.0, evidence_slope: 14.0 };

/// What an interest point of the model looks like, and where it lies in its triplet.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Word {
    /// Of unit length.
    pub(crate) descriptor: Array1<f32>,
    /// The likeness that one chance point in a hundred exceeds.
    pub(crate) bar: f32,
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
    graph: Graph,
}

/// A frame, and at a leaf the image's point that has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct State {
    pub(crate) frame: Frame,
    pub(crate) point: Option<usize>,
}

/// Half the squared Mahalanobis distance of a frame from where it is expected.
#[inline]
fn strain(expected: Frame, found: Frame, (shift, twist): (f32, f32)) -> f32 {
    let gap = expected.gap(found);
    0.5 * (gap.0 / (shift * shift) + gap.1 / (twist * twist))
}

pub(super) fn point_strain(expected: Frame, found: Frame) -> f32 {
    strain(expected, found, TERMS.point_slack)
}

pub(super) fn triplet_strain(expected: Frame, found: Frame) -> f32 {
    strain(expected, found, TERMS.triplet_slack)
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

    /// The best few parses that lie apart.
    pub(crate) fn find(&self, points: &Points, count: usize) -> Result<Vec<Parse<State>>, Error> {
        self.infer(points, count, None)
    }

    /// The best parse in which the aspect has this frame.
    pub(crate) fn fit(&self, points: &Points, frame: Frame) -> Result<Option<Parse<State>>, Error> {
        Ok(self.infer(points, 1, Some(frame))?.pop())
    }

    fn infer(&self, points: &Points, count: usize, frame: Option<Frame>) -> Result<Vec<Parse<State>>, Error> {
        let mut settings = Compositional::default();
        settings.beam = BEAM;
        settings.parses = count;
        settings.refinements = 0;
        Ok(settings.infer(&self.over(points, frame))?.parses)
    }

    fn over<'a>(&'a self, points: &'a Points, frame: Option<Frame>) -> Laid<'a> {
        let words = self.triplets.iter().flat_map(|(words, _)| words);
        let likeness = words.map(|word| points.likeness(word.descriptor.view())).collect();
        Laid { model: self, points, likeness, frame }
    }
}

enum Role {
    Point(usize),
    Triplet(usize),
    Aspect,
}

/// A constellation over the points of one image.
struct Laid<'a> {
    model: &'a Constellation,
    points: &'a Points,
    /// Of each word to each point.
    likeness: Vec<Array1<f32>>,
    /// The aspect's frame, if that is given.
    frame: Option<Frame>,
}

impl Laid<'_> {
    fn role(&self, node: NodeId) -> Role {
        let count = self.model.triplets.len();
        match node.index() {
            point if point < 3 * count => Role::Point(point),
            triplet if triplet < 4 * count => Role::Triplet(triplet - 3 * count),
            _ => Role::Aspect,
        }
    }

    fn word(&self, point: usize) -> &Word {
        &self.model.triplets[point / 3].0[point % 3]
    }

    /// Where a child rests in its parent's frame, and how it is held.
    fn rest(&self, node: NodeId, slot: usize) -> (Frame, (f32, f32)) {
        match self.role(node) {
            Role::Triplet(triplet) => (self.word(3 * triplet + slot).place, self.model.terms.point_slack),
            _ => (self.model.triplets[slot].1, self.model.terms.triplet_slack),
        }
    }

    /// The points most like a word; where the aspect's frame is given, of those near its place.
    fn matches(&self, point: usize) -> Vec<State> {
        let word = self.word(point);
        let likeness = &self.likeness[point];
        let expected = self.frame.map(|frame| frame.then(self.model.triplets[point / 3].1).then(word.place));
        let Terms { point_slack, match_evidence, evidence_slope, .. } = self.model.terms;
        let is_near = |index: usize| {
            expected.is_none_or(|expected| strain(expected, self.points.frames[index], point_slack) < 16.0)
        };
        let least = word.bar - match_evidence / evidence_slope;
        let mut best: Vec<usize> =
            (0..likeness.len()).filter(|&index| likeness[index] > least && is_near(index)).collect();
        best.sort_by(|&a, &b| likeness[b].total_cmp(&likeness[a]));
        best.into_iter()
            .take(MATCHES)
            .map(|index| State { frame: self.points.frames[index], point: Some(index) })
            .collect()
    }

    /// Lets one child vote for its parent's frame, and moves that to suit the siblings that agree.
    fn vote(&self, node: NodeId, slot: usize, child: Frame, children: &[&[Proposal<State>]]) -> Option<Frame> {
        let rest = self.rest(node, slot).0;
        let guess = child.then(rest.inverse());
        let sibling = |(other, proposals): (usize, &&[Proposal<State>])| {
            let (place, slack) = self.rest(node, other);
            // An error in the voter's direction grows with the distance from it.
            let lever = (place.at - rest.at).length() / place.size();
            let expected = guess.then(place);
            let slack = (slack.0.hypot(slack.1 * lever), 1.4 * slack.1);
            let energy = |one: &Proposal<State>| one.energy as f32 + strain(expected, one.state.frame, slack);
            let best = proposals.iter().map(|one| (energy(one), one.state.frame)).min_by(|a, b| a.0.total_cmp(&b.0))?;
            (other != slot && best.0 < 0.0).then_some((place, best.1))
        };
        let pairs: Vec<_> = children.iter().enumerate().filter_map(sibling).chain([(rest, child)]).collect();
        Frame::fit(&pairs, LEVER)
    }
}

impl Model for Laid<'_> {
    type State = State;

    fn graph(&self) -> &Graph {
        &self.model.graph
    }

    fn data(&self, node: NodeId, state: &State) -> f64 {
        let (Role::Point(point), Some(found)) = (self.role(node), state.point) else { return 0.0 };
        let word = self.word(point);
        let terms = &self.model.terms;
        f64::from(
            -terms.match_evidence
                - terms.evidence_slope * (self.likeness[point][found] - word.bar)
                - (word.seen / (1.0 - word.seen)).ln(),
        )
    }

    fn link(&self, node: NodeId, slot: usize, parent: &State, child: &State) -> f64 {
        let (place, slack) = self.rest(node, slot);
        strain(parent.frame.then(place), child.frame, slack).into()
    }

    fn missing(&self, _: NodeId, _: usize) -> Option<f64> {
        Some(0.0)
    }
}

impl Composable for Laid<'_> {
    fn propose(&self, node: NodeId, children: &[&[Proposal<State>]]) -> Vec<State> {
        let state = |frame| State { frame, point: None };
        match (self.role(node), self.frame) {
            (Role::Point(point), _) => self.matches(point),
            (Role::Aspect, Some(frame)) => vec![state(frame)],
            _ => {
                let voters = children.iter().enumerate().flat_map(|(slot, row)| row.iter().map(move |one| (slot, one)));
                voters.filter_map(|(slot, one)| self.vote(node, slot, one.state.frame, children)).map(state).collect()
            }
        }
    }

    fn too_close(&self, node: NodeId, better: &State, worse: &State) -> bool {
        let slack = self.model.terms.triplet_slack;
        match self.role(node) {
            Role::Point(_) => false,
            Role::Triplet(_) => strain(better.frame, worse.frame, slack) < 0.5,
            Role::Aspect => {
                let place = self.model.triplets[0].1;
                strain(better.frame.then(place), worse.frame.then(place), slack) < 4.0
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use aog_vision::Point;
    use ndarray::Array2;

    use super::*;

    /// Two triplets, whose six words are the axes of the descriptor space.
    fn model() -> Constellation {
        let word = |index: usize| Word {
            descriptor: Array1::from_shape_fn(6, |axis| f32::from(axis == index)),
            bar: 0.5,
            seen: 0.5,
            place: Frame { at: Point::new([-4.0, 4.0, 0.0][index % 3], [0.0, 1.0, 5.0][index % 3]), ..Frame::UNIT },
        };
        let triplet = |first: usize, x: f32| {
            ([0, 1, 2].map(|slot| word(first + slot)), Frame { at: Point::new(x, 0.0), ..Frame::UNIT })
        };
        Constellation::new(vec![triplet(0, -10.0), triplet(3, 10.0)]).unwrap()
    }

    #[test]
    fn the_energy_ignores_turn_and_scale_and_a_missing_point_costs_its_evidence() {
        let model = model();
        let each = f64::from(TERMS.match_evidence + 0.5 * TERMS.evidence_slope);
        let places: Vec<Frame> =
            model.triplets.iter().flat_map(|(words, at)| words.iter().map(|word| at.then(word.place))).collect();
        for frame in [Frame::UNIT, Frame { at: Point::new(300.0, 40.0), axis: Point::new(-5.0, 3.0) }] {
            for count in [6, 5, 2] {
                let frames = places[..count].iter().map(|place| frame.then(*place)).collect();
                let points =
                    Points { frames, descriptors: Array2::from_shape_fn((count, 6), |(a, b)| f32::from(a == b)) };
                let best = &model.find(&points, 1).unwrap()[0];
                assert!((best.energy + each * count as f64).abs() < 1e-3, "{count} points: {}", best.energy);
                assert!(frame.gap(best.state.frame).0 < 1e-4);
            }
        }
    }
}
