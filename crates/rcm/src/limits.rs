//! The limits on the work and the memory of inference.

/// The most combinations of children on which a clique term is tried, for one state of its node.
pub(crate) const MAX_COMBINATIONS: usize = 10_000_000;

/// The most cells in the windows of all nodes of a grid: four gigabytes of energies.
pub(crate) const MAX_CELLS: usize = 1 << 30;
