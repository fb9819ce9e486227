//! Fits a point model by compositional inference. Each matched point votes for the frame of its triplet, and each
//! triplet for that of the aspect. Any of them may be missing.

use aog_graph::{Graph, NodeId};
use aog_numeric::sort_by_number;
use aog_rcm::{Composable, Compositional, Model, Parse, Proposal};
use ndarray::Array1;

use crate::error::Error;
use crate::features::frame::Frame;
use crate::features::projection::Points;
use crate::model::constellation::{Constellation, TERMS, Terms, Word};

/// The best matches of a word that are tried in an image.
const MATCHES: usize = 6;
/// The proposals that a triplet or an aspect keeps.
const BEAM: usize = 8;
/// A blob's direction is as reliable as the place of a point this many of its sizes away.
pub(crate) const LEVER: f32 = 3.0;
/// A frame, and at a leaf the image's point that has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct State {
    pub(crate) frame: Frame,
    pub(crate) point: Option<usize>,
}

/// Half the squared Mahalanobis distance of a frame from where it is expected.
#[inline]
fn deformation_cost(expected: Frame, found: Frame, (shift, twist): (f32, f32)) -> f32 {
    let gap = expected.gap(found);
    0.5 * (gap.0 / (shift * shift) + gap.1 / (twist * twist))
}

pub(crate) fn point_deformation(expected: Frame, found: Frame) -> f32 {
    deformation_cost(expected, found, TERMS.point_slack)
}

pub(crate) fn triplet_deformation(expected: Frame, found: Frame) -> f32 {
    deformation_cost(expected, found, TERMS.triplet_slack)
}

impl Constellation {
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

    fn over<'a>(&'a self, points: &'a Points, frame: Option<Frame>) -> PointProblem<'a> {
        let words = self.triplets.iter().flat_map(|(words, _)| words);
        let likeness = words.map(|word| points.likeness(word.descriptor.view())).collect();
        PointProblem { model: self, points, likeness, frame }
    }
}

enum Role {
    Point(usize),
    Triplet(usize),
    Aspect,
}

/// A constellation over the points of one image.
struct PointProblem<'a> {
    model: &'a Constellation,
    points: &'a Points,
    /// Of each word to each point.
    likeness: Vec<Array1<f32>>,
    /// The aspect's frame, if that is given.
    frame: Option<Frame>,
}

impl PointProblem<'_> {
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
            expected.is_none_or(|expected| deformation_cost(expected, self.points.frames[index], point_slack) < 16.0)
        };
        let least = word.threshold - match_evidence / evidence_slope;
        let mut best: Vec<usize> =
            (0..likeness.len()).filter(|&index| likeness[index] > least && is_near(index)).collect();
        sort_by_number(&mut best, |&index| -likeness[index]);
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
            let energy = |one: &Proposal<State>| one.energy as f32 + deformation_cost(expected, one.state.frame, slack);
            let best = proposals.iter().map(|one| (energy(one), one.state.frame)).min_by(|a, b| a.0.total_cmp(&b.0))?;
            (other != slot && best.0 < 0.0).then_some((place, best.1))
        };
        let pairs: Vec<_> = children.iter().enumerate().filter_map(sibling).chain([(rest, child)]).collect();
        Frame::fit(&pairs, LEVER)
    }
}

impl Model for PointProblem<'_> {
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
                - terms.evidence_slope * (self.likeness[point][found] - word.threshold)
                - (word.seen / (1.0 - word.seen)).ln(),
        )
    }

    fn link(&self, node: NodeId, slot: usize, parent: &State, child: &State) -> f64 {
        let (place, slack) = self.rest(node, slot);
        deformation_cost(parent.frame.then(place), child.frame, slack).into()
    }

    fn missing(&self, _: NodeId, _: usize) -> Option<f64> {
        Some(0.0)
    }
}

impl Composable for PointProblem<'_> {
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
            Role::Triplet(_) => deformation_cost(better.frame, worse.frame, slack) < 0.5,
            Role::Aspect => {
                let place = self.model.triplets[0].1;
                deformation_cost(better.frame.then(place), worse.frame.then(place), slack) < 4.0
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
            threshold: 0.5,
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
