//! Reads a parse off the solved maps from the top down, adding the clique terms on the way.

use aog_graph::{Kind, NodeId};

use super::{Cell, Grid, Solution, Window};
use crate::Parse;

/// The cells of a child that a clique term may choose from. More changed nothing on real models.
const CHOICES: usize = 6;
const MAX_SWEEPS: usize = 3;

/// A place for a child, or its absence, with the energy of its link and subtree.
type Choice = (Option<Cell>, f32);

impl<G: Grid> Solution<'_, G> {
    /// The parse of the node's best cell.
    pub fn best(&self, node: NodeId) -> Option<Parse<Cell>> {
        let map = self.map(node);
        let (cell, _) = map.window.cells().zip(map.energies).min_by(|a, b| a.1.total_cmp(b.1))?;
        self.parse(node, cell)
    }

    /// The best parse with the node at this cell, or `None` if there is none of finite energy.
    ///
    /// Without clique terms it is exact. With them, each AND node moves its children among their best few cells for
    /// as long as that lowers the energy; the energies in the parse include those terms.
    pub fn parse(&self, node: NodeId, cell: Cell) -> Option<Parse<Cell>> {
        self.energy(node, cell).is_finite().then_some(())?;
        let grid = self.grid;
        let nodes = self.grid.graph().children(node);
        let mut energy = [0.0];
        grid.add_data(node, Window::new(cell.x, cell.y, 1, 1), &mut energy);
        let [mut energy] = energy.map(f64::from);
        let mut children = vec![None; nodes.len()];
        if grid.graph().kind(node) == Kind::Or {
            let branches = (0..nodes.len()).map(|slot| (slot, grid.bias(node, slot) + self.energy(nodes[slot], cell)));
            let (slot, _) = branches.filter(|branch| branch.1.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))?;
            let branch = self.parse(nodes[slot], cell)?;
            energy += f64::from(grid.bias(node, slot)) + branch.energy;
            children[slot] = Some(branch);
        } else if !nodes.is_empty() {
            let (places, clique) = self.place_children(node, cell)?;
            energy += f64::from(clique);
            for (slot, place) in places.into_iter().enumerate() {
                let Some(place) = place else {
                    energy += f64::from(grid.missing(node, slot)?);
                    continue;
                };
                let child = self.parse(nodes[slot], place)?;
                energy += f64::from(grid.spring(node, slot).energy(cell, place)) + child.energy;
                children[slot] = Some(child);
            }
        }
        energy.is_finite().then_some(Parse { node, state: cell, energy, children })
    }

    /// Where an AND node's children go, and the clique term of that.
    fn place_children(&self, node: NodeId, cell: Cell) -> Option<(Vec<Option<Cell>>, f32)> {
        let slots = 0..self.grid.graph().children(node).len();
        if !self.grid.has_clique(node) {
            return Some((slots.map(|slot| Some(self.best_choice(node, slot, cell)?.0)).collect::<Option<_>>()?, 0.0));
        }
        let choices: Vec<_> = slots.map(|slot| self.choices(node, slot, cell)).collect();
        let (mut places, mut costs): (Vec<_>, Vec<_>) =
            choices.iter().map(|all| all.first().copied()).collect::<Option<_>>()?;
        let mut clique = self.grid.clique(node, cell, &places);
        for _ in 0..MAX_SWEEPS {
            let mut moved = false;
            for (slot, &(place, cost)) in
                choices.iter().enumerate().flat_map(|(slot, all)| all.iter().map(move |it| (slot, it)))
            {
                let old = std::mem::replace(&mut places[slot], place);
                let new_clique = if old == place { clique } else { self.grid.clique(node, cell, &places) };
                if cost + new_clique < costs[slot] + clique {
                    costs[slot] = cost;
                    clique = new_clique;
                    moved = true;
                } else {
                    places[slot] = old;
                }
            }
            if !moved {
                break;
            }
        }
        Some((places, clique))
    }

    fn best_choice(&self, node: NodeId, slot: usize, cell: Cell) -> Option<Choice> {
        let mut best = (None, f32::INFINITY);
        self.for_each_choice(node, slot, cell, |place, energy| {
            best = if energy < best.1 { (place, energy) } else { best }
        });
        best.1.is_finite().then_some(best)
    }

    /// A child's best few choices, best first.
    fn choices(&self, node: NodeId, slot: usize, cell: Cell) -> Vec<Choice> {
        let mut best: Vec<Choice> = Vec::with_capacity(CHOICES + 1);
        self.for_each_choice(node, slot, cell, |place, energy| {
            if energy.is_finite() && best.get(CHOICES - 1).is_none_or(|worst| energy < worst.1) {
                best.insert(best.partition_point(|kept| kept.1 <= energy), (place, energy));
                best.truncate(CHOICES);
            }
        });
        best
    }

    /// Offers each choice that a child has under a parent at `cell`.
    fn for_each_choice(&self, node: NodeId, slot: usize, cell: Cell, mut offer: impl FnMut(Option<Cell>, f32)) {
        let map = self.map(self.grid.graph().children(node)[slot]);
        let spring = self.grid.spring(node, slot);
        let reachable = spring.reachable(cell, map.window);
        let corner = reachable.corner();
        for y in (corner.y..).take(reachable.height()) {
            let Some(start) = map.window.index(Cell::new(corner.x, y)) else { break };
            let down = spring.stretch(1, y - cell.y);
            for (x, energy) in (corner.x..).zip(&map.energies[start..][..reachable.width()]) {
                offer(Some(Cell::new(x, y)), energy + spring.stretch(0, x - cell.x) + down);
            }
        }
        if let Some(price) = self.grid.missing(node, slot) {
            offer(None, price);
        }
    }
}
