//! The potentials of the tree on one photo.

use aog_graph::{Graph, NodeId};
use aog_rcm::Model;
use aog_rcm::learning::{Features, Linear};
use aog_vision::conventions::nearest;
use ndarray::{Array3, ArrayView3, s};

use super::grids::Grids;
use crate::evidence::Evidence;
use crate::model::quadtree::{Quadtree, State};
use crate::model::template::CELLS;
use crate::model::terms::{Feature, Priors};
use crate::model::tree::Units;

/// A photo on the cells of the tree: each class's probability, then each one's surprise, then three channels of colour.
pub(crate) struct Observed(pub(crate) Grids);

impl Observed {
    /// Where `has_evidence` is false, by (row, column), the evidence says nothing.
    pub(crate) fn new(
        quadtree: &Quadtree,
        units: Units,
        lab: ArrayView3<f32>,
        evidence: &Evidence,
        has_evidence: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let side = quadtree.side();
        let classes = quadtree.classes;
        let (_, height, width) = lab.dim();
        let mut finest = Array3::zeros((side, side, 2 * classes + 3));
        let surprise = |probability: f32| -(probability + units.least_probability).ln();
        let surprises = (evidence.table.nrows() < side * side).then(|| evidence.table.mapv(surprise));
        for (y, x) in (0..side).flat_map(|y| (0..side).map(move |x| (y, x))) {
            let mut cell = finest.slice_mut(s![y, x, ..]);
            let row = evidence.row((y, x), (side, side));
            for class in (0..classes).filter(|_| has_evidence(y, x)) {
                cell[class] = evidence.table[[row, class]];
                cell[classes + class] =
                    surprises.as_ref().map_or_else(|| surprise(cell[class]), |all| all[[row, class]]);
            }
            let (row, column) = (nearest(y, side, height), nearest(x, side, width));
            (0..3).for_each(|channel| cell[2 * classes + channel] = lab[[channel, row, column]] / units.colour);
        }
        Self(Grids::new(quadtree, &finest))
    }
}

pub(crate) struct Potentials<'a> {
    pub(crate) quadtree: &'a Quadtree,
    pub(crate) priors: &'a Priors,
    /// Those of each level's features, and then a bias for each class.
    pub(crate) weights: &'a [f64],
    /// Whether each feature is in use.
    pub(crate) used: [bool; Feature::ALL.len()],
    pub(crate) observed: Observed,
}

impl Potentials<'_> {
    /// Gives the index and the value of each feature of a node in a state. All are in proportion to its area.
    fn of_node(&self, node: NodeId, state: &State, mut take: impl FnMut(usize, f64)) {
        let Self { quadtree, priors, observed: Observed(grids), .. } = self;
        let level = quadtree.site(node).level;
        let areas = quadtree.areas(state);
        let template = usize::from(state.template);
        let areas = || areas.into_iter().filter(|&(mask, _)| mask != 0);
        if level + 1 == quadtree.depth {
            areas().for_each(|(mask, class)| take(quadtree.depth * Feature::ALL.len() + class, share(mask).into()));
        }
        let mut add = self.adder(level, quadtree.area(level), take);
        add(Feature::Surprise, areas().map(|(mask, class)| grids.share(node, quadtree.classes + class, mask)).sum());
        add(Feature::Doubt, 1.0 - areas().map(|(mask, class)| grids.share(node, class, mask)).sum::<f32>());
        let placed = quadtree.regions(state).enumerate();
        add(
            Feature::TemplateClass,
            placed.map(|(region, (mask, class))| share(mask) * priors.classes[[template, region, class]]).sum(),
        );
        add(Feature::Template, priors.templates[[level, template]]);
        if template != 0 {
            add(Feature::Variance, -self.explained_variance(node, areas().map(|(mask, _)| mask)).ln_1p());
            let pairs = areas().flat_map(|(_, one)| areas().map(move |(_, other)| [one, other]));
            add(Feature::Neighbours, pairs.filter(|[one, other]| one < other).map(|pair| priors.pairs[pair]).sum());
        }
    }

    /// The variance of the node's colour, less that within its classes.
    fn explained_variance(&self, node: NodeId, masks: impl Iterator<Item = u64> + Clone) -> f32 {
        let of_channel = |channel: usize| {
            let sums = masks
                .clone()
                .map(|mask| (self.observed.0.share(node, 2 * self.quadtree.classes + channel, mask), share(mask)));
            let (mean, square) =
                sums.fold((0.0, 0.0), |(mean, square), (sum, area)| (mean + sum, square + sum * sum / area));
            (square - mean * mean).max(0.0)
        };
        (0..3).map(of_channel).sum()
    }

    /// The same for a node and one of its children.
    #[inline]
    fn of_link(&self, node: NodeId, slot: usize, parent: &State, child: &State, take: impl FnMut(usize, f64)) {
        let above = self.quadtree.quarters[usize::from(parent.template)][slot];
        let mut disagreement = 0.0;
        let mut overlaps = 0.0;
        for (above, outer) in above.into_iter().zip(parent.classes.map(usize::from)).filter(|&(mask, _)| mask != 0) {
            for (below, inner) in self.quadtree.regions(child).filter(|&(_, inner)| inner != outer) {
                disagreement += share(above & below);
                overlaps += share(above & below) * self.priors.pairs[[outer, inner]];
            }
        }
        let level = self.quadtree.site(node).level;
        let mut add = self.adder(level, self.quadtree.area(level + 1), take);
        add(Feature::Disagreement, disagreement);
        add(Feature::Overlaps, overlaps);
    }

    fn adder(&self, level: usize, area: f64, mut take: impl FnMut(usize, f64)) -> impl FnMut(Feature, f32) {
        let used = self.used;
        move |feature, value| {
            take(feature.index(level), if used[feature as usize] { area * f64::from(value) } else { 0.0 })
        }
    }
}

fn share(mask: u64) -> f32 {
    mask.count_ones() as f32 / CELLS as f32
}

impl Model for Potentials<'_> {
    type State = State;

    fn graph(&self) -> &Graph {
        &self.quadtree.graph
    }

    fn data(&self, node: NodeId, state: &State) -> f64 {
        let mut energy = 0.0;
        self.of_node(node, state, |index, value| energy += self.weights[index] * value);
        energy
    }

    fn link(&self, node: NodeId, slot: usize, parent: &State, child: &State) -> f64 {
        let mut energy = 0.0;
        self.of_link(node, slot, parent, child, |index, value| energy += self.weights[index] * value);
        energy
    }
}

impl Linear for Potentials<'_> {
    fn data_features(&self, node: NodeId, state: &State, features: &mut Features) {
        self.of_node(node, state, |index, value| features.add(index, value));
    }

    fn link_features(&self, node: NodeId, slot: usize, parent: &State, child: &State, features: &mut Features) {
        self.of_link(node, slot, parent, child, |index, value| features.add(index, value));
    }
}
