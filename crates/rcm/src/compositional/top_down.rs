//! Refinement: dynamic programming over the states around a parse.

use aog_graph::{Kind, NodeId};

use super::chart::Chart;
use super::nearest::with_best_children;
use crate::proposal::reachable;
use crate::terms::Terms;
use crate::{Composable, Compositional, Error, Parse};

/// The most guessed states from which one node's children are sought. A node with many parents gets a guess from each,
/// and without a cap their number could double at every level.
const MAX_GUESSES: usize = 8;

/// Improves a parse whose energies are set, and returns the number of data terms that it scored.
pub(super) fn refine<M: Composable>(
    model: &M,
    settings: &Compositional,
    parse: &mut Parse<M::State>,
) -> Result<usize, Error> {
    let nodes = reachable(model.graph(), &[parse.node])?;
    let mut known = vec![Vec::new(); model.graph().len()];
    for _ in 0..settings.refinements {
        let Some(states) = surroundings(model, &nodes, parse)? else { break };
        let chart = solve(model, &nodes, states, settings.combinations, &mut known)?;
        match chart.best_first(&[parse.node]).next() {
            Some(better) if better.energy < parse.energy => *parse = better,
            _ => break,
        }
    }
    Ok(known.iter().map(Vec::len).sum())
}

/// The states to try at each node, those of the parse first so that they win ties. `None` if the model offers no other.
fn surroundings<M: Composable>(
    model: &M,
    nodes: &[NodeId],
    parse: &Parse<M::State>,
) -> Result<Option<Vec<Vec<M::State>>>, Error> {
    let graph = model.graph();
    let mut states = vec![Vec::new(); graph.len()];
    // The states that a node's children are sought from, each with the part of the parse that is there.
    let mut anchors = vec![Vec::new(); graph.len()];
    for part in parse.subtrees() {
        insert(&mut states[part.node.index()], part.state.clone());
        anchors[part.node.index()].push((part.state.clone(), Some(part)));
    }
    let size = |states: &[Vec<_>]| states.iter().map(Vec::len).sum::<usize>();
    let own_states = size(&states);
    let mut guesses = vec![Vec::new(); graph.len()];
    for &node in nodes.iter().rev() {
        let guessed =
            std::mem::take(&mut guesses[node.index()]).into_iter().take(MAX_GUESSES).map(|state| (state, None));
        for (anchor, part) in std::mem::take(&mut anchors[node.index()]).into_iter().chain(guessed) {
            model.nearby(node, &anchor).into_iter().for_each(|state| insert(&mut states[node.index()], state));
            for (slot, child) in graph.children(node).iter().enumerate() {
                let expected = allowed(model, node, slot, &anchor)?;
                // Where the parse has no child to look below, the prior's favourite stands in for it.
                if let (None, Some(favourite)) = (part.and_then(|part| part.child(slot)), expected.first()) {
                    insert(&mut guesses[child.index()], favourite.clone());
                }
                expected.into_iter().for_each(|state| insert(&mut states[child.index()], state));
            }
        }
    }
    Ok((size(&states) > own_states).then_some(states))
}

/// The expected states of a child that its link allows, lowest link first.
fn allowed<M: Composable>(model: &M, node: NodeId, slot: usize, parent: &M::State) -> Result<Vec<M::State>, Error> {
    let mut linked = Vec::new();
    for state in model.expected(node, slot, parent) {
        let link = Terms(model).link(node, slot, parent, &state)?;
        linked.extend((link < f64::INFINITY).then_some((link, state)));
    }
    linked.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(linked.into_iter().map(|(_, state)| state).collect())
}

fn insert<State: PartialEq>(set: &mut Vec<State>, state: State) {
    if !set.contains(&state) {
        set.push(state);
    }
}

/// Fills a chart over these states without pruning. `known` holds each node's data terms, since rounds overlap.
fn solve<M: Composable>(
    model: &M,
    nodes: &[NodeId],
    mut states: Vec<Vec<M::State>>,
    combinations: usize,
    known: &mut [Vec<(M::State, f64)>],
) -> Result<Chart<M::State>, Error> {
    let terms = Terms(model);
    let mut chart = Chart::new(model.graph());
    for &node in nodes {
        let known = &mut known[node.index()];
        let states = std::mem::take(&mut states[node.index()]);
        let mut row = if model.graph().kind(node) == Kind::Or || terms.has_clique(node) {
            let compose = |state| chart.compose(model, node, state, combinations).transpose();
            states.into_iter().filter_map(compose).collect::<Result<_, _>>()?
        } else {
            let children: Vec<_> = model.graph().children(node).iter().map(|&child| chart.row(child)).collect();
            with_best_children(model, node, &children, states)?
        };
        for candidate in &mut row {
            let data = match known.iter().find(|(state, _)| *state == candidate.state) {
                Some(&(_, data)) => data,
                None => {
                    terms.data(node, &candidate.state).inspect(|&data| known.push((candidate.state.clone(), data)))?
                }
            };
            candidate.energy = terms.total(node, candidate.energy + data)?;
        }
        chart.store(model.graph(), node, row);
    }
    Ok(chart)
}
