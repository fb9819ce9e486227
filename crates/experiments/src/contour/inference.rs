//! The energy of the model in one photo, and the states that are worth trying.

use anyhow::{Context as _, Result};
use aog::graph::{Graph, NodeId};
use aog::rcm::grid::{self, Cell, Grid, OnGrid, Spring, Window};
use aog::rcm::{Composable, Model, Parse, Proposal, Tether};
use aog::vision::Point;

use super::{Contour, Photo, centre};

/// The energy of a stretch of one cell, from a triplet of edgelets up to the root. The strongest edge earns 1.
const STIFFNESS: [f32; 4] = [0.12, 0.08, 0.06, 0.1];
/// The energy of a triangle that is as unlike its model as can be.
const SHAPE_PRICE: f32 = 2.0;
/// The radius of surround suppression in cells, from the leaves up.
const SURROUND: [i32; 5] = [2, 2, 3, 4, 6];
/// How many cells from its rest refinement looks for a part.
const REACH: i32 = 2;

#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub(crate) contour: &'a Contour,
    pub(crate) photo: &'a Photo,
    /// Whether each triplet pays for its shape. Then no exact search is affordable.
    pub(crate) triangles: bool,
}

impl Search<'_> {
    /// The best parse under the springs, by dynamic programming over every cell.
    pub(crate) fn exact(self) -> Result<Parse<Cell>> {
        grid::solve(&self)?.best(self.contour.graph.roots()[0]).context("the photo has no parse")
    }

    fn offset(&self, node: NodeId, slot: usize) -> Point {
        self.contour.offsets[node.index()][slot]
    }
}

impl Grid for Search<'_> {
    fn graph(&self) -> &Graph {
        &self.contour.graph
    }

    fn window(&self, _: NodeId) -> Window {
        self.photo.window
    }

    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
        if self.contour.graph.level(node) == 0 {
            window.cells().zip(energies).for_each(|(cell, energy)| *energy -= self.photo.edge(cell, node.index()));
        }
    }

    fn spring(&self, node: NodeId, slot: usize) -> Spring {
        let Point { x, y } = self.offset(node, slot);
        Spring::new([x, y], [STIFFNESS[self.contour.graph.level(node) - 1]; 2])
    }

    /// Edges only ever lower the energy, so a missing part pays by earning nothing.
    fn missing(&self, _: NodeId, _: usize) -> Option<f32> {
        Some(0.0)
    }
}

impl Model for Search<'_> {
    type State = Cell;

    fn graph(&self) -> &Graph {
        &self.contour.graph
    }

    fn data(&self, node: NodeId, cell: &Cell) -> f64 {
        OnGrid(*self).data(node, cell)
    }

    fn link(&self, node: NodeId, slot: usize, parent: &Cell, child: &Cell) -> f64 {
        self.spring(node, slot).energy(*parent, *child).into()
    }

    fn missing(&self, node: NodeId, slot: usize) -> Option<f64> {
        Grid::missing(self, node, slot).map(f64::from)
    }

    fn has_clique(&self, _: NodeId) -> bool {
        self.triangles
    }

    /// The squared Procrustes distance from the model's triangle, which ignores size and turn.
    fn clique(&self, node: NodeId, _: &Cell, children: &[Option<&Cell>]) -> f64 {
        let &[Some(first), Some(second), Some(third)] = children else { return 0.0 };
        let corners = [first, second, third].map(|&cell| centre(cell));
        let found = corners.map(|corner| corner - Point::mean(corners));
        let usual = [0, 1, 2].map(|slot| self.offset(node, slot));
        let sum = |a: [Point; 3], b: [Point; 3], product: fn(Point, Point) -> f32| -> f32 {
            a.into_iter().zip(b).map(|(a, b)| product(a, b)).sum()
        };
        let shared = sum(found, usual, Point::dot).powi(2) + sum(found, usual, Point::cross).powi(2);
        let sizes = sum(found, found, Point::dot) * sum(usual, usual, Point::dot);
        (SHAPE_PRICE * (1.0 - shared / sizes.max(f32::EPSILON))).into()
    }
}

impl Composable for Search<'_> {
    /// An edgelet may lie anywhere, and each child votes for the place of its parent.
    fn propose(&self, node: NodeId, children: &[&[Proposal<Cell>]]) -> Vec<Cell> {
        if children.is_empty() {
            return self.photo.window.cells().collect();
        }
        let votes = children.iter().enumerate().flat_map(|(slot, proposals)| {
            proposals.iter().map(move |child| cell_at(centre(child.state) - self.offset(node, slot)))
        });
        votes.collect()
    }

    fn position(&self, cell: &Cell) -> [f32; 2] {
        [cell.x as f32, cell.y as f32]
    }

    fn tether(&self, node: NodeId, slot: usize, parent: &Cell) -> Option<Tether> {
        let Spring { offset, stiffness, .. } = self.spring(node, slot);
        Some(Tether { rest: [parent.x as f32 + offset[0], parent.y as f32 + offset[1]], stiffness })
    }

    fn surround(&self, node: NodeId) -> f32 {
        SURROUND[self.contour.graph.level(node)] as f32
    }

    fn too_close(&self, node: NodeId, better: &Cell, worse: &Cell) -> bool {
        (better.x - worse.x).pow(2) + (better.y - worse.y).pow(2) <= SURROUND[self.contour.graph.level(node)].pow(2)
    }

    fn nearby(&self, _: NodeId, &cell: &Cell) -> Vec<Cell> {
        around(cell, 1)
    }

    fn expected(&self, node: NodeId, slot: usize, &parent: &Cell) -> Vec<Cell> {
        around(cell_at(centre(parent) + self.offset(node, slot)), REACH)
    }
}

fn cell_at(place: Point) -> Cell {
    Cell::new(place.x.floor() as i32, place.y.floor() as i32)
}

fn around(Cell { x, y }: Cell, reach: i32) -> Vec<Cell> {
    let side = 2 * reach as usize + 1;
    Window::new(x - reach, y - reach, side, side).cells().collect()
}
