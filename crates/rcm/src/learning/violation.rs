//! Finds the parts of a true parse that a search ranked no better than something wrong.

use crate::{Composition, Parse};

/// A subtree of the truth, and a wrong rival whose energy is no higher.
pub(super) struct Violation<'t, State> {
    pub(super) truth: &'t Parse<State>,
    pub(super) rival: Parse<State>,
    pub(super) loss: f64,
}

pub(super) struct Search<'t, State, Loss> {
    pub(super) truth: &'t Parse<State>,
    pub(super) loss: Loss,
}

impl<'t, State: Clone, Loss: Fn(&Parse<State>, &Parse<State>) -> f64> Search<'t, State, Loss> {
    pub(super) fn violations(
        &self,
        best: Option<&Parse<State>>,
        composition: Option<&Composition<State>>,
    ) -> Vec<Violation<'t, State>> {
        let is_search_error = best.is_none_or(|best| best.energy > self.truth.energy);
        let lost = composition.filter(|_| is_search_error).map(|composition| self.lost(self.truth, composition));
        match (lost.unwrap_or_default(), best) {
            (lost, Some(best)) if lost.is_empty() => self.aligned(self.truth, best),
            (lost, _) => lost,
        }
    }

    /// The largest violations among the subtrees that lie in the same place in both parses.
    fn aligned(&self, truth: &'t Parse<State>, rival: &Parse<State>) -> Vec<Violation<'t, State>> {
        if rival.energy <= truth.energy {
            return self.violation(truth, rival.clone()).into_iter().collect();
        }
        let pairs = truth.selected().filter_map(|(slot, truth)| Some((truth, rival.child(slot)?)));
        let pairs = pairs.filter(|(truth, rival)| truth.node == rival.node);
        pairs.flat_map(|(truth, rival)| self.aligned(truth, rival)).collect()
    }

    /// Early update: the lowest subtrees that no proposal matches, each against the best wrong proposal of its node.
    fn lost(&self, truth: &'t Parse<State>, composition: &Composition<State>) -> Vec<Violation<'t, State>> {
        let proposals = || (0..).map_while(|index| composition.parse(truth.node, index));
        if proposals().any(|proposal| (self.loss)(truth, &proposal) == 0.0) {
            return Vec::new();
        }
        let below: Vec<_> = truth.selected().flat_map(|(_, child)| self.lost(child, composition)).collect();
        if !below.is_empty() {
            return below;
        }
        // A proposal that is right for another use of a shared node is no rival.
        let uses: Vec<_> = self.truth.subtrees().filter(|other| other.node == truth.node).collect();
        let rival = proposals().find(|proposal| uses.iter().all(|other| (self.loss)(other, proposal) != 0.0));
        rival.and_then(|rival| self.violation(truth, rival)).into_iter().collect()
    }

    fn violation(&self, truth: &'t Parse<State>, rival: Parse<State>) -> Option<Violation<'t, State>> {
        let loss = (self.loss)(truth, &rival);
        (loss != 0.0 && rival.energy <= truth.energy).then_some(Violation { truth, rival, loss })
    }
}
