//! Composition, union, energy pruning and surround suppression.

use aog_graph::{Kind, NodeId};
use fearless_simd::dispatch;

use super::chart::{Candidate, Chart};
use super::nearest::{Points, distinct, with_best_children};
use crate::choices::Pick;
use crate::proposal::reachable;
use crate::suppress::best_first;
use crate::terms::Terms;
use crate::{Composable, Compositional, Error, Level, Tether, suppress};

type Candidates<M> = Vec<Candidate<<M as crate::Model>::State>>;

pub(super) fn propose<M: Composable>(
    model: &M,
    settings: &Compositional,
) -> Result<(Chart<M::State>, Vec<Level>), Error> {
    let graph = model.graph();
    let mut pass = Pass { model, settings, chart: Chart::new(graph) };
    let mut levels = Vec::new();
    for node in reachable(graph, graph.roots())? {
        levels.resize(levels.len().max(graph.level(node) + 1), Level::default());
        let level = &mut levels[graph.level(node)];
        let candidates = match graph.kind(node) {
            Kind::Or => pass.unite(node, level)?,
            Kind::And | Kind::Leaf => pass.compose(node, level)?,
        };
        let scored = pass.score(node, candidates)?;
        level.scored += scored.len();
        let survivors = pass.prune(node, scored);
        level.kept += survivors.len();
        level.nodes += 1;
        pass.chart.store(graph, node, survivors);
    }
    Ok((pass.chart, levels))
}

struct Pass<'a, M: Composable> {
    model: &'a M,
    settings: &'a Compositional,
    chart: Chart<M::State>,
}

impl<M: Composable> Pass<'_, M> {
    fn compose(&self, node: NodeId, level: &mut Level) -> Result<Candidates<M>, Error> {
        let children: Vec<_> = self.model.graph().children(node).iter().map(|&child| self.chart.row(child)).collect();
        let states = self.model.propose(node, &children);
        level.proposed += states.len();
        // A leaf's repeats cost little, and fall to suppression.
        let states = if children.is_empty() { states } else { distinct(self.model, states) };
        with_best_children(self.model, node, &children, states)
    }

    /// Costs one link for each proposal of each branch, however many branches there are.
    fn unite(&self, node: NodeId, level: &mut Level) -> Result<Candidates<M>, Error> {
        let mut candidates = Vec::new();
        for (slot, &branch) in self.model.graph().children(node).iter().enumerate() {
            for (index, child) in self.chart.row(branch).iter().enumerate() {
                for state in self.model.lift(node, slot, &child.state) {
                    let energy = child.energy + Terms(self.model).link(node, slot, &state, &child.state)?;
                    candidates.push(Candidate {
                        state,
                        energy,
                        picks: vec![Pick { slot, child: Some(index), energy }],
                    });
                }
            }
        }
        level.proposed += candidates.len();
        Ok(candidates)
    }

    /// Adds the costly terms, to the shortlist only. Each candidate that comes back has cost one data term.
    fn score(&self, node: NodeId, mut candidates: Candidates<M>) -> Result<Candidates<M>, Error> {
        let terms = Terms(self.model);
        if self.model.graph().kind(node) != Kind::Leaf {
            // An overflow must be reported before the shortlist drops it as not finite.
            candidates.iter().try_for_each(|candidate| terms.total(node, candidate.energy).map(drop))?;
            let shortlist = self.settings.shortlist;
            candidates = match self.model.graph().kind(node) {
                Kind::Or => suppress(candidates, shortlist, |one| one.energy, |a, b| a.state == b.state),
                _ if candidates.len() <= shortlist => candidates,
                _ => suppress(candidates, shortlist, |one| one.energy, |_, _| false),
            };
        }
        if terms.has_clique(node) {
            let combinations = self.settings.combinations;
            let compose =
                |star: Candidate<_>| self.chart.compose(self.model, node, star.state, combinations).transpose();
            candidates = candidates.into_iter().filter_map(compose).collect::<Result<_, _>>()?;
        }
        for candidate in &mut candidates {
            candidate.energy = terms.total(node, candidate.energy + terms.data(node, &candidate.state)?)?;
        }
        Ok(candidates)
    }

    fn prune(&self, node: NodeId, mut candidates: Candidates<M>) -> Candidates<M> {
        let best = candidates.iter().map(|candidate| candidate.energy).fold(f64::INFINITY, f64::min);
        candidates.retain(|candidate| candidate.energy <= best + self.settings.margin);
        let mut kept = Points::default();
        let reach = self.model.surround(node).powi(2);
        let mut survivors: Candidates<M> = Vec::new();
        dispatch!(fearless_simd::Level::new(), simd => for candidate in best_first(candidates, |it| it.energy) {
            let (state, rest) = (&candidate.state, self.model.position(&candidate.state));
            let suppresses = |index: usize| {
                let better = &survivors[index].state;
                better == state || (self.settings.suppression && self.model.too_close(node, better, state))
            };
            if !kept.any(simd, Tether { rest, stiffness: [1.0; 2] }, reach, suppresses) {
                kept.push(rest, 0.0);
                survivors.push(candidate);
                if survivors.len() == self.settings.beam {
                    break;
                }
            }
        });
        survivors
    }
}
