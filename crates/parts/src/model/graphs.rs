//! The graphs of all classes, with the terminals and weights that they share.

use aog_vision::Image;
use aog_vision::terminals::{Filters, TerminalKind, Terminals};

use super::class::Class;
use super::tracing::Tolerances;
use super::weights::Weights;

#[derive(Debug, Clone)]
pub(crate) struct Graphs {
    pub(crate) terminals: TerminalKind,
    pub(crate) filters: Filters,
    pub(crate) weights: Weights,
    pub(crate) tolerances: Tolerances,
    /// At least one, in the order of their labels.
    pub(crate) classes: Vec<Class>,
}

impl Graphs {
    pub(crate) fn read<'a>(&self, image: &'a Image) -> Terminals<'a> {
        Terminals::with_filters(image, self.terminals, self.filters)
    }

    /// Whether the classes of both can be searched for together.
    pub(crate) fn reads_like(&self, other: &Self) -> bool {
        (self.terminals, self.filters, self.tolerances) == (other.terminals, other.filters, other.tolerances)
    }
}
