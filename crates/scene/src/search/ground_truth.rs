//! The true state of every node, and the loss of the others.

use aog_graph::NodeId;
use aog_numeric::argmax;
use aog_rcm::Parse;
use aog_vision::LabelMap;
use ndarray::Array3;

use super::grids::Grids;
use crate::model::quadtree::{Quadtree, State};
use crate::model::template::REGIONS;

/// A further class must win this share of a node, so that ties go to the simpler state.
const CLASS_PRICE: f32 = 0.02;
/// Void counts this much for the class of the nearest label, which only settles what the labels leave open.
const GUESS: f32 = 0.01;

pub(crate) struct GroundTruth {
    /// Each class's share of each cell, times its weight.
    gains: Grids,
    /// By node: its true state, and the gain of that.
    states: Vec<(State, f32)>,
}

impl GroundTruth {
    /// `balance` is the weight of each class. All labels are among those.
    pub(crate) fn new(quadtree: &Quadtree, labels: &LabelMap, balance: impl Fn(usize) -> f32) -> Self {
        let side = quadtree.side();
        let labels = labels.resized(side, side);
        let mut finest = Array3::zeros((side, side, quadtree.classes));
        for (index, guess) in filled(&labels).into_iter().enumerate() {
            let (x, y) = (index % side, index / side);
            finest[[y, x, guess]] = labels.get(x, y).map_or(GUESS, &balance);
        }
        let gains = Grids::new(quadtree, &finest);
        Self { states: quadtree.graph.nodes().map(|node| best(quadtree, &gains, node)).collect(), gains }
    }

    /// Its energies are not set.
    pub(crate) fn parse(&self, quadtree: &Quadtree) -> Parse<State> {
        self.subtree(quadtree, quadtree.graph.roots()[0])
    }

    fn subtree(&self, quadtree: &Quadtree, node: NodeId) -> Parse<State> {
        let children = quadtree.graph.children(node).iter().map(|&child| Some(self.subtree(quadtree, child))).collect();
        Parse { node, state: self.states[node.index()].0, energy: 0.0, children }
    }

    /// The weighted area, in leaves, that a state gets wrong beyond what the true one does.
    pub(crate) fn loss(&self, quadtree: &Quadtree, node: NodeId, state: &State) -> f64 {
        let lost = self.states[node.index()].1 - gain(quadtree, &self.gains, node, state);
        let level = quadtree.site(node).level;
        quadtree.area(level) * f64::from(lost.max(0.0))
    }
}

fn gain(quadtree: &Quadtree, gains: &Grids, node: NodeId, state: &State) -> f32 {
    quadtree.regions(state).map(|(mask, class)| gains.share(node, class, mask)).sum()
}

/// The state that overlaps the labels most, and its gain.
fn best(quadtree: &Quadtree, gains: &Grids, node: NodeId) -> (State, f32) {
    let mut present = gains.greatest(node, quadtree.classes, 2 * REGIONS);
    present.truncate(present.iter().filter(|&&(_, share)| share > 0.0).count().max(1));
    let total: f32 = present.iter().map(|&(_, share)| share).sum();
    let fitted = |index: usize| {
        let masks = quadtree.templates[index]
            .masks
            .map(|mask| if mask == 0 { quadtree.templates[index].masks[0] } else { mask });
        let class = |mask| present[argmax(present.iter().map(|&(class, _)| gains.share(node, class.into(), mask)))].0;
        let state = State::new(index, masks.map(class));
        (state, gain(quadtree, gains, node, &state))
    };
    let states: Vec<_> = (0..if present.len() == 1 { 1 } else { quadtree.templates.len() }).map(fitted).collect();
    let classes = |state: &State| quadtree.areas(state).iter().filter(|(mask, _)| *mask != 0).count() as f32;
    states[argmax(states.iter().map(|(state, gain)| gain - CLASS_PRICE * total * classes(state)))]
}

/// The class of the nearest labelled pixel, by rows; 0 if there is none.
fn filled(labels: &LabelMap) -> Vec<usize> {
    let width = labels.width();
    let count = labels.width() * labels.height();
    let mut classes: Vec<Option<usize>> = (0..count).map(|index| labels.get(index % width, index / width)).collect();
    let mut queue: std::collections::VecDeque<usize> = (0..count).filter(|&index| classes[index].is_some()).collect();
    while let Some(index) = queue.pop_front() {
        let beside = [(index % width > 0).then(|| index - 1), (index % width + 1 < width).then_some(index + 1)];
        for next in beside.into_iter().chain([index.checked_sub(width), Some(index + width)]).flatten() {
            if classes.get(next) == Some(&None) {
                classes[next] = classes[index];
                queue.push_back(next);
            }
        }
    }
    classes.into_iter().map(Option::unwrap_or_default).collect()
}
