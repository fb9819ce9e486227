//! The pass from the leaves up, as in Felzenszwalb and Huttenlocher's pictorial structures, but with OR nodes,
//! and with each node scored only within its window.

use aog_graph::{Kind, NodeId};
use fearless_simd::{Level, Simd, dispatch};

use super::transform::{self, Map, Scratch};
use super::{Cell, Grid, Window};
use crate::Error;
use crate::limits::MAX_CELLS;

/// For every node and cell, the least energy of a subtree rooted there, without clique terms.
#[derive(Debug)]
pub struct Solution<'a, G> {
    pub(super) grid: &'a G,
    /// Each node's window, and where its map starts in `energies`.
    places: Vec<(Window, usize)>,
    energies: Vec<f32>,
}

/// Runs the dynamic programme, from the leaves up. A data potential that is NaN or −∞ forbids its cell.
pub fn solve<G: Grid>(grid: &G) -> Result<Solution<'_, G>, Error> {
    let mut total = 0usize;
    let mut places = Vec::with_capacity(grid.graph().len());
    for window in grid.graph().nodes().map(|node| grid.window(node)) {
        places.push((window, total));
        total = total.saturating_add(window.area());
    }
    if total > MAX_CELLS {
        return Err(Error::TooManyCells);
    }
    let mut solution = Solution { grid, places, energies: vec![0.0; total] };
    dispatch!(Level::new(), simd => solution.fill(simd))?;
    Ok(solution)
}

impl<G: Grid> Solution<'_, G> {
    /// The least energy of the node at a cell; infinite outside its window.
    #[inline]
    pub fn energy(&self, node: NodeId, cell: Cell) -> f32 {
        let map = self.map(node);
        map.window.index(cell).map_or(f32::INFINITY, |index| map.energies[index])
    }

    /// The node's proposals: the cells with finite energy that none of their eight neighbours beats, best first.
    /// Of equal neighbours only the first stays.
    pub fn minima(&self, node: NodeId) -> Vec<(Cell, f32)> {
        let Map { window, energies } = self.map(node);
        let (width, corner) = (window.width().max(1), window.corner());
        let mut minima = Vec::new();
        for (y, row) in (corner.y..).zip(energies.chunks_exact(width)) {
            // Most cells lose within their row, which is the quickest test.
            let in_row =
                |&x: &usize| (x == 0 || row[x] < row[x - 1]) && row.get(x + 1).is_none_or(|&next| row[x] <= next);
            for (x, energy) in (0..width).filter(in_row).map(|x| (corner.x + x as i32, row[x])) {
                let at = |x: i32, y: i32| self.energy(node, Cell::new(x, y));
                if energy.is_finite() && (x - 1..=x + 1).all(|x| energy < at(x, y - 1) && energy <= at(x, y + 1)) {
                    minima.push((Cell::new(x, y), energy));
                }
            }
        }
        minima.sort_by(|a, b| a.1.total_cmp(&b.1));
        minima
    }

    #[inline]
    pub(super) fn map(&self, node: NodeId) -> Map<'_> {
        let (window, start) = self.places.get(node.index()).copied().unwrap_or_default();
        Map { window, energies: &self.energies[start..][..window.area()] }
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S) -> Result<(), Error> {
        let grid = self.grid;
        let mut scratch = Scratch::default();
        let graph = grid.graph();
        for node in graph.nodes() {
            let (window, start) = self.places[node.index()];
            if window.area() == 0 {
                continue;
            }
            let (below, rest) = self.energies.split_at_mut(start);
            let own = &mut rest[..window.area()];
            let is_or = graph.kind(node) == Kind::Or;
            if is_or {
                own.fill(f32::INFINITY);
            }
            for (slot, child) in graph.children(node).iter().enumerate() {
                let (child_window, child_start) = self.places[child.index()];
                let child = Map { window: child_window, energies: &below[child_start..][..child_window.area()] };
                if is_or {
                    keep_least(child, grid.bias(node, slot), window, own);
                    continue;
                }
                let spring = grid.spring(node, slot);
                if !spring.is_valid() {
                    return Err(Error::InvalidSpring { name: graph.name(node).to_owned(), slot });
                }
                let ceiling = grid.missing(node, slot).filter(|price| price.is_finite()).unwrap_or(f32::INFINITY);
                transform::add(simd, child, &spring, ceiling, window, own, &mut scratch);
            }
            grid.add_data(node, window, own);
            for energy in own {
                // A sum, since an `if` that keeps the old value would become a masked store.
                let forbidden = if *energy == f32::NEG_INFINITY { f32::INFINITY } else { 0.0 };
                *energy = (*energy + forbidden).min(f32::INFINITY);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn keep_least(branch: Map, bias: f32, window: Window, own: &mut [f32]) {
    // Equal windows, the usual case, are one long row.
    if window == branch.window {
        return keep_least_in_row(branch.energies, bias, own);
    }
    let both = window.intersection(&branch.window);
    let (Some(from), Some(to)) = (branch.window.index(both.corner()), window.index(both.corner())) else { return };
    for row in 0..both.height() {
        let source = &branch.energies[from + row * branch.window.width()..][..both.width()];
        keep_least_in_row(source, bias, &mut own[to + row * window.width()..]);
    }
}

#[inline(always)]
fn keep_least_in_row(energies: &[f32], bias: f32, own: &mut [f32]) {
    for (least, energy) in own.iter_mut().zip(energies) {
        // An `if` that may keep the old value becomes a masked store, which is slow on AMD's CPUs.
        *least = least.min(energy + bias);
    }
}
