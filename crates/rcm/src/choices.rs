//! The step that all inference shares: the ways to give children to a node in one state.
//!
//! The ways factor into independent *decisions*. An OR node makes one, among all proposals of all its branches. A
//! star-shaped AND node makes one for each slot, which is why its cost is a sum over children and not a product. A
//! clique ties the slots into a single decision among their combinations.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use aog_graph::{Kind, NodeId};

use crate::limits::MAX_COMBINATIONS;
use crate::proposal::Rows;
use crate::terms::Terms;
use crate::{Error, Model};

/// One way to fill a slot.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pick {
    pub(crate) slot: usize,
    /// The place of the proposal in the child's row, or `None` for a missing child.
    pub(crate) child: Option<usize>,
    /// The link and the child's subtree, or the price of its absence.
    pub(crate) energy: f64,
}

pub(crate) struct Choices<'a, M: Model> {
    terms: Terms<'a, M>,
    rows: &'a Rows<M::State>,
    node: NodeId,
    state: &'a M::State,
    /// `Some` if a clique ties the slots together.
    combinations: Option<usize>,
}

impl<'a, M: Model> Choices<'a, M> {
    /// A clique is tried on at most so many `combinations`: those that are best without it.
    pub(crate) fn new(
        model: &'a M,
        rows: &'a Rows<M::State>,
        node: NodeId,
        state: &'a M::State,
        combinations: usize,
    ) -> Self {
        let terms = Terms(model);
        let combinations = terms.has_clique(node).then_some(combinations);
        Self { terms, rows, node, state, combinations }
    }

    pub(crate) fn decisions(&self) -> usize {
        if self.is_or() || self.combinations.is_some() { 1 } else { self.children().len() }
    }

    /// Calls `visit` with each allowed alternative of each decision: the decision, the picks, and their energy.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(usize, &[Pick], f64)) -> Result<(), Error> {
        if let Some(limit) = self.combinations {
            return self.for_each_combination(limit, |picks, energy| visit(0, picks, energy));
        }
        for slot in 0..self.children().len() {
            let decision = if self.is_or() { 0 } else { slot };
            self.for_each_pick(slot, |pick| visit(decision, &[pick], pick.energy))?;
        }
        Ok(())
    }

    /// The picks that minimise each decision's energy, and their total. `None` if some decision has no alternative.
    pub(crate) fn best(&self) -> Result<Option<(Vec<Pick>, f64)>, Error> {
        self.best_perturbed(|| 0.0)
    }

    /// As [`best`](Self::best), with a draw of `noise` added to each alternative.
    pub(crate) fn best_perturbed(&self, mut noise: impl FnMut() -> f64) -> Result<Option<(Vec<Pick>, f64)>, Error> {
        let mut lowest = vec![f64::INFINITY; self.decisions()];
        let slots = if self.is_or() { 1 } else { self.children().len() };
        let mut best = vec![Pick { slot: 0, child: None, energy: f64::INFINITY }; slots];
        self.for_each(|decision, picks, energy| {
            let energy = energy + noise();
            if energy < lowest[decision] {
                lowest[decision] = energy;
                best[decision..][..picks.len()].copy_from_slice(picks);
            }
        })?;
        Ok((!lowest.contains(&f64::INFINITY)).then(|| (best, lowest.iter().sum())))
    }

    fn children(&self) -> &'a [NodeId] {
        self.terms.0.graph().children(self.node)
    }

    fn is_or(&self) -> bool {
        self.terms.0.graph().kind(self.node) == Kind::Or
    }

    fn for_each_pick(&self, slot: usize, mut visit: impl FnMut(Pick)) -> Result<(), Error> {
        let mut offer = |child, energy| {
            if energy < f64::INFINITY {
                visit(Pick { slot, child, energy });
            }
        };
        for (index, child) in self.rows[self.children()[slot].index()].iter().enumerate() {
            if child.energy < f64::INFINITY {
                offer(Some(index), child.energy + self.terms.link(self.node, slot, self.state, &child.state)?);
            }
        }
        if !self.is_or()
            && let Some(energy) = self.terms.missing(self.node, slot)?
        {
            offer(None, energy);
        }
        Ok(())
    }

    fn for_each_combination(&self, limit: usize, mut visit: impl FnMut(&[Pick], f64)) -> Result<(), Error> {
        let children = self.children();
        let mut slots = vec![Vec::new(); children.len()];
        for (slot, picks) in slots.iter_mut().enumerate() {
            self.for_each_pick(slot, |pick| picks.push(pick))?;
        }
        let all = slots.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if all.min(limit) > MAX_COMBINATIONS {
            return Err(Error::TooManyCombinations { name: self.terms.0.graph().name(self.node).into() });
        }
        let mut picks = Vec::new();
        let mut states = Vec::new();
        let score = |slots: &[Vec<Pick>], places: &[usize]| {
            picks.clear();
            picks.extend(slots.iter().zip(places).map(|(picks, &place)| picks[place]));
            states.clear();
            states.extend(picks.iter().map(|pick| Some(&self.rows[children[pick.slot].index()][pick.child?].state)));
            let energy = star_energy(slots, places) + self.terms.clique(self.node, self.state, &states)?;
            if energy < f64::INFINITY {
                visit(&picks, energy);
            }
            Ok(())
        };
        if all <= limit { in_order(&slots, all, score) } else { best_first(&mut slots, limit, score) }
    }
}

fn star_energy(slots: &[Vec<Pick>], places: &[usize]) -> f64 {
    slots.iter().zip(places).map(|(picks, &place)| picks[place].energy).sum()
}

/// Visits the first `count` combinations as an odometer would.
fn in_order(
    slots: &[Vec<Pick>],
    count: usize,
    mut visit: impl FnMut(&[Vec<Pick>], &[usize]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut places = vec![0; slots.len()];
    for _ in 0..count {
        visit(slots, &places)?;
        for (place, picks) in places.iter_mut().zip(slots).rev() {
            *place += 1;
            if *place < picks.len() {
                break;
            }
            *place = 0;
        }
    }
    Ok(())
}

/// Visits the `count` combinations of lowest star-shaped energy, without listing the rest.
fn best_first(
    slots: &mut [Vec<Pick>],
    count: usize,
    mut visit: impl FnMut(&[Vec<Pick>], &[usize]) -> Result<(), Error>,
) -> Result<(), Error> {
    for picks in slots.iter_mut() {
        picks.sort_by(|a, b| a.energy.total_cmp(&b.energy));
    }
    let combination = |places: Vec<usize>| Combination { energy: star_energy(slots, &places), places };
    let mut frontier = BinaryHeap::from([combination(vec![0; slots.len()])]);
    for _ in 0..count {
        let Some(Combination { places, .. }) = frontier.pop() else { break };
        visit(slots, &places)?;
        // Advancing only from the last slot that has moved gives each combination exactly one predecessor.
        let first = places.iter().rposition(|&place| place > 0).unwrap_or(0);
        for slot in (first..slots.len()).filter(|&slot| places[slot] + 1 < slots[slot].len()) {
            let mut next = places.clone();
            next[slot] += 1;
            frontier.push(combination(next));
        }
    }
    Ok(())
}

/// Ordered so that a heap yields the lowest energy first.
struct Combination {
    energy: f64,
    places: Vec<usize>,
}

impl Ord for Combination {
    fn cmp(&self, other: &Self) -> Ordering {
        other.energy.total_cmp(&self.energy).then_with(|| other.places.cmp(&self.places))
    }
}

impl PartialOrd for Combination {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Combination {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Combination {}
