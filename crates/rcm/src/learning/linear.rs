//! The features of each term of an energy that is linear in its weights.

use aog_graph::{Kind, NodeId};
use aog_structured::Features;

use crate::energy::check_parse;
use crate::terms::Terms;
use crate::{Error, Model, Parse};

/// A model in which each term, wherever it is finite, is the dot product of the weights with that term's features.
///
/// Each method takes the arguments of the [`Model`] method that it is named for, and adds to `features`.
pub trait Linear: Model {
    /// The features of a [`data`](Model::data) term.
    fn data_features(&self, node: NodeId, state: &Self::State, features: &mut Features);

    /// The features of a [`link`](Model::link) term.
    fn link_features(
        &self,
        node: NodeId,
        slot: usize,
        parent: &Self::State,
        child: &Self::State,
        features: &mut Features,
    );

    /// The features of a [`clique`](Model::clique) term.
    fn clique_features(
        &self,
        _node: NodeId,
        _parent: &Self::State,
        _children: &[Option<&Self::State>],
        _features: &mut Features,
    ) {
    }

    /// The features of a [`missing`](Model::missing) child.
    fn missing_features(&self, _node: NodeId, _slot: usize, _features: &mut Features) {}
}

/// Adds up the features `φ` of every term of a parse, so that its energy is `w · φ`.
///
/// # Errors
///
/// If the parse does not follow the graph.
pub fn add_features<M: Linear>(model: &M, parse: &Parse<M::State>, features: &mut Features) -> Result<(), Error> {
    check_parse(model, parse)?;
    for parse in parse.subtrees() {
        let node = parse.node;
        model.data_features(node, &parse.state, features);
        for (slot, child) in parse.children.iter().enumerate() {
            match child {
                Some(child) => model.link_features(node, slot, &parse.state, &child.state, features),
                None if model.graph().kind(node) == Kind::And => model.missing_features(node, slot, features),
                None => {}
            }
        }
        if Terms(model).has_clique(node) {
            model.clique_features(node, &parse.state, &parse.child_states(), features);
        }
    }
    Ok(())
}
