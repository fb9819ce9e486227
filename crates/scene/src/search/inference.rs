//! Which of a node's quarter of a million states are worth trying. The search itself is `aog-rcm`'s.
//!
//! It is the pruned compositional inference of Zhu, Chen and Yuille: a beam at each node bottom-up, and then refinement
//! top-down with the classes of the parent.

use aog_graph::{Graph, NodeId};
use aog_numeric::argmax;
use aog_rcm::{Composable, Compositional, Model, Parse, Proposal};

use super::ground_truth::GroundTruth;
use super::potentials::Potentials;
use crate::error::Error;
use crate::model::quadtree::State;
use crate::model::template::REGIONS;

/// The potentials, and for loss-augmented inference the truth whose loss is taken off its energy.
pub(crate) struct Inference<'a> {
    pub(crate) potentials: &'a Potentials<'a>,
    pub(crate) truth: Option<&'a GroundTruth>,
}

impl Inference<'_> {
    pub(crate) fn best(&self) -> Result<Parse<State>, Error> {
        const BEAM: usize = 16;

        let mut settings = Compositional::default();
        settings.beam = BEAM;
        settings.refinements = 3;
        settings.infer(self)?.parses.pop().ok_or(Error::InvalidModel("its weights allow no parse"))
    }

    /// Each cut template, with the likeliest of these classes in each region.
    fn likeliest(&self, node: NodeId, classes: &[u8]) -> impl Iterator<Item = State> {
        let Potentials { quadtree, observed, .. } = self.potentials;
        quadtree.templates.iter().enumerate().skip(1).map(move |(index, template)| {
            let best = |mask| classes[argmax(classes.iter().map(|&class| observed.0.share(node, class.into(), mask)))];
            let first = best(template.masks[0]);
            State::new(
                index,
                [0, 1, 2].map(|region| {
                    if region == 0 || template.masks[region] == 0 { first } else { best(template.masks[region]) }
                }),
            )
        })
    }
}

impl Model for Inference<'_> {
    type State = State;

    fn graph(&self) -> &Graph {
        self.potentials.graph()
    }

    fn data(&self, node: NodeId, state: &State) -> f64 {
        self.potentials.data(node, state)
            - self.truth.map_or(0.0, |truth| truth.loss(self.potentials.quadtree, node, state))
    }

    fn link(&self, node: NodeId, slot: usize, parent: &State, child: &State) -> f64 {
        self.potentials.link(node, slot, parent, child)
    }
}

impl Composable for Inference<'_> {
    /// Each likely class as a whole, and each template with the likeliest classes. Then the same with one of the
    /// leading classes left out, since the evidence is often torn between two.
    fn propose(&self, node: NodeId, _: &[&[Proposal<State>]]) -> Vec<State> {
        /// The likeliest classes of a node that are tried in it, if they have this mean probability.
        const CLASSES: usize = 5;
        const LEAST_SHARE: f32 = 0.015;

        let likely = self.potentials.observed.0.greatest(node, self.potentials.quadtree.classes, CLASSES);
        let count = likely.iter().filter(|&&(_, share)| share >= LEAST_SHARE).count().max(1);
        let classes: Vec<u8> = likely.iter().take(count).map(|&(class, _)| class).collect();
        let mut states: Vec<State> = likely.iter().map(|&(class, _)| State::whole(class)).collect();
        let without = |left_out: usize| [&classes[..left_out], &classes[left_out + 1..]].concat();
        for classes in [classes.clone()].into_iter().chain((0..count.min(REGIONS)).map(without)) {
            if classes.len() > 1 {
                self.likeliest(node, &classes)
                    .for_each(|state| states.extend((!states.contains(&state)).then_some(state)));
            }
        }
        states
    }

    fn too_close(&self, _: NodeId, better: &State, worse: &State) -> bool {
        /// A state that paints all but so many cells as a better one does is suppressed.
        const FEW_CELLS: u32 = 5;

        let quadtree = self.potentials.quadtree;
        let shared = |(mask, class): (u64, usize)| {
            quadtree
                .regions(worse)
                .filter(move |&(_, other)| other == class)
                .map(move |(other, _)| (mask & other).count_ones())
        };
        quadtree.regions(better).flat_map(shared).sum::<u32>() + FEW_CELLS >= u64::BITS
    }

    /// The same template with one class in place of another.
    fn nearby(&self, node: NodeId, state: &State) -> Vec<State> {
        let likely = self.potentials.observed.0.greatest(node, self.potentials.quadtree.classes, REGIONS);
        let replaced = |old: u8, new: u8| state.classes.map(|class| if class == old { new } else { class });
        let pairs = state.classes.into_iter().flat_map(|old| likely.iter().map(move |&(new, _)| (old, new)));
        pairs.map(|(old, new)| State::new(state.template.into(), replaced(old, new))).collect()
    }

    /// The parent's classes, whatever the child's own evidence says.
    fn expected(&self, _: NodeId, _: usize, parent: &State) -> Vec<State> {
        parent.classes.map(State::whole).into()
    }
}
