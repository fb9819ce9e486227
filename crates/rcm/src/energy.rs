//! The recursive energy of a given parse.

use aog_graph::Kind;

use crate::terms::Terms;
use crate::{Error, Model, Parse};

/// Sets the `energy` of every node of a parse from the model's potentials, and returns that of the whole.
///
/// The parse may start at any node. A parse that the model forbids has infinite energy.
///
/// # Errors
///
/// If the parse does not follow the graph, or a potential is NaN or negative infinity.
pub fn rescore<M: Model>(model: &M, parse: &mut Parse<M::State>) -> Result<f64, Error> {
    check_parse(model, parse)?;
    score(&Terms(model), parse)
}

fn score<M: Model>(terms: &Terms<'_, M>, parse: &mut Parse<M::State>) -> Result<f64, Error> {
    let node = parse.node;
    let is_and = terms.0.graph().kind(node) == Kind::And;
    let mut energy = terms.data(node, &parse.state)?;
    for (slot, child) in parse.children.iter_mut().enumerate() {
        match child {
            Some(child) => energy += terms.link(node, slot, &parse.state, &child.state)? + score(terms, child)?,
            None if is_and => energy += terms.missing(node, slot)?.unwrap_or(f64::INFINITY),
            None => {}
        }
    }
    if terms.has_clique(node) {
        energy += terms.clique(node, &parse.state, &parse.child_states())?;
    }
    parse.energy = terms.total(node, energy)?;
    Ok(energy)
}

/// Checks the selection rules. A parse that passes is no deeper than the graph, so it is safe to recurse over.
pub(crate) fn check_parse<M: Model>(model: &M, parse: &Parse<M::State>) -> Result<(), Error> {
    let graph = model.graph();
    if !graph.contains(parse.node) {
        return Err(aog_graph::Error::UnknownNode { index: parse.node.index() }.into());
    }
    for parse in parse.subtrees() {
        let kind = graph.kind(parse.node);
        let children = graph.children(parse.node);
        let is_lacking = |slot| parse.child(slot).is_none() && model.missing(parse.node, slot).is_none();
        let fault = if parse.children.len() != children.len() {
            "needs one entry for each of its children"
        } else if parse.selected().any(|(slot, child)| child.node != children[slot]) {
            "has a child that does not belong in its slot"
        } else if kind == Kind::Or && parse.selected().count() != 1 {
            "must select exactly one branch"
        } else if kind == Kind::And && (0..children.len()).any(is_lacking) {
            "lacks a required child"
        } else {
            continue;
        };
        return Err(Error::Parse { name: graph.name(parse.node).into(), fault });
    }
    Ok(())
}
