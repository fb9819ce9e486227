//! The mean features of a model's parses under its Gibbs distribution.

use aog_structured::Features;

use super::Linear;
use crate::terms::Terms;
use crate::{Error, Gibbs, Listed};

/// Adds the expectation of [`add_features`](super::add_features) under the model's [`Gibbs`] distribution, and returns
/// `log Z`. That expectation is the slope of `−log Z` in the weights.
///
/// # Errors
///
/// As for [`Gibbs::new`].
pub fn add_expected_features<M: Linear + Listed>(model: &M, features: &mut Features) -> Result<f64, Error> {
    let graph = model.graph();
    let gibbs = Gibbs::new(model)?;
    let mut term = Features::new(features.as_slice().len());
    let marginals = gibbs.for_each_choice(|node, state, picks, share| {
        let child_state = |slot: usize, child: usize| gibbs.state(graph.children(node)[slot], child);
        for pick in picks {
            match pick.child {
                Some(child) => model.link_features(node, pick.slot, state, child_state(pick.slot, child), &mut term),
                None => model.missing_features(node, pick.slot, &mut term),
            }
        }
        if Terms(model).has_clique(node) {
            let children: Vec<_> = picks.iter().map(|pick| Some(child_state(pick.slot, pick.child?))).collect();
            model.clique_features(node, state, &children, &mut term);
        }
        features.add_scaled(&term, share);
        term.clear();
    })?;
    for node in graph.nodes() {
        // A forbidden state has no features to speak of.
        for (index, &mass) in marginals.states(node).iter().enumerate().filter(|(_, mass)| **mass > 0.0) {
            model.data_features(node, gibbs.state(node, index), &mut term);
            features.add_scaled(&term, mass);
            term.clear();
        }
    }
    Ok(gibbs.log_partition())
}
