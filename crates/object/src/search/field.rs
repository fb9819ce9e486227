//! One class's potentials on one view, in the form that `aog-rcm` solves.

use std::cell::OnceCell;

use aog_graph::{Graph, NodeId};
use aog_rcm::grid::{Cell, Grid, Spring, Window};
use aog_vision::filters::Bank;
use aog_vision::{Point, Pose};
use ndarray::Array3;

use super::Reading;
use crate::features::{CELL, Maps};
use crate::level::Level;
use crate::model::{Curve, Form, Hierarchy, Role, Term, Topology, Under, triangles};

/// A child is not looked for beyond this many standard deviations, nor beyond `FARTHEST_STRETCH` pixels.
const REACH: f32 = 3.5;
const FARTHEST_STRETCH: f32 = 40.0;
/// The variance, in square grid steps, that rounding a parent and a child to the grid adds to their offset.
const ROUNDING_VARIANCE: f32 = 0.15;

/// The unary and spring terms of one grid of cells, as the model that [`aog_rcm::grid`] solves.
pub(crate) struct Field<'a> {
    pub(crate) hierarchy: &'a Hierarchy,
    pub(crate) topology: &'a Topology,
    pub(crate) weights: &'a [f64],
    maps: &'a Maps,
    /// If the object's colours are known, where they are seen. The parts' silhouettes then count beside their
    /// templates.
    pub(crate) figure: Option<&'a Maps>,
    /// What the trained terminals read, and the pose of the view that the maps are of.
    pub(crate) reading: Option<(&'a Reading, Pose)>,
    /// For each part, a bit for each type that it may have. Empty to allow all.
    pub(crate) types: Vec<u64>,
    /// For each part, where it may be.
    windows: Vec<Window>,
    /// For each part, its types' responses over its window: scored together, when the first is asked for.
    responses: Vec<OnceCell<Option<Array3<f32>>>>,
    /// What the kernel's curves add to the energies of those responses. Never filled in a linear model.
    bends: Vec<OnceCell<Array3<f32>>>,
}

impl<'a> Field<'a> {
    /// A field on which each part keeps to the given window. On a coarse grid it has only the larger parts.
    pub(crate) fn new(
        hierarchy: &'a Hierarchy,
        weights: &'a [f64],
        maps: &'a Maps,
        window: impl Fn(usize) -> Window,
    ) -> Self {
        let whole = Window::new(0, 0, maps.columns, maps.rows);
        let windows: Vec<_> = (0..hierarchy.parts.len()).map(|part| window(part).intersection(&whole)).collect();
        let topology =
            if maps.step == 1 || hierarchy.form == Form::Jointed { &hierarchy.full } else { &hierarchy.coarse };
        Self {
            hierarchy,
            topology,
            weights,
            maps,
            figure: None,
            reading: None,
            types: Vec::new(),
            responses: vec![OnceCell::new(); windows.len()],
            bends: vec![OnceCell::new(); windows.len()],
            windows,
        }
    }

    /// A field on which every part may be anywhere.
    pub(crate) fn dense(hierarchy: &'a Hierarchy, weights: &'a [f64], maps: &'a Maps) -> Self {
        Self::new(hierarchy, weights, maps, |_| Window::new(0, 0, maps.columns, maps.rows))
    }

    /// The middle of a cell, in the view's pixels.
    pub(crate) fn position(&self, cell: Cell) -> Point {
        Point::new(cell.x as f32, cell.y as f32) * self.pitch() + Point::new(CELL, CELL) * 0.5
    }

    /// The features under a level's template at a cell.
    pub(crate) fn patch(&self, level: Level, cell: Cell) -> Option<Vec<f32>> {
        self.maps.patch(level, self.position(cell))
    }

    /// The standard deviation of a part's responses over its window, if that is a small one.
    pub(crate) fn deviation(&self, part: usize) -> f32 {
        let responses =
            self.responses[part].get().and_then(Option::as_ref).filter(|_| self.windows[part].area() <= 256);
        responses.map_or(0.0, |all| {
            let count = all.len().max(1) as f32;
            let values = ndarray::aview1(all.as_slice().unwrap_or_default());
            (values.dot(&values) / count - (values.sum() / count).powi(2)).max(0.0).sqrt()
        })
    }

    fn pitch(&self) -> f32 {
        CELL * self.maps.step as f32
    }

    pub(crate) fn weight(&self, term: Term, part: usize) -> f32 {
        self.weights[term.index(part)] as f32
    }

    pub(crate) fn curve(&self, part: usize) -> Option<Curve<'a>> {
        Curve::of(self.weights, self.windows.len(), part)
    }

    /// A type's responses along the rest of a row of its window, from `cell` on.
    pub(crate) fn responses(&self, part: usize, branch: usize, cell: Cell) -> Option<&[f32]> {
        let model = &self.hierarchy.parts[part];
        let window = self.windows[part];
        let responses = self.responses[part].get_or_init(|| {
            let respond = |bank: &Bank, maps: &Maps| {
                let (map, spacing) = maps.for_level(model.level)?;
                let corner = (window.corner().y as usize, window.corner().x as usize);
                bank.respond(map, spacing, corner, (window.height(), window.width()))
            };
            let mut responses =
                respond(model.appearance.as_ref()?.bank_on_grid(model.level, self.maps.step)?, self.maps)?;
            if let Some(curve) = self.curve(part) {
                self.bends[part].get_or_init(|| responses.mapv(curve.energies()));
            }
            if let Some((reading, view)) = self.reading {
                responses *= reading.terminals.parameters.template_gain;
                if let Some(plane) = reading.plane(part) {
                    let corner = self.position(window.corner()) - Point::new(0.5, 0.5) * self.pitch();
                    let cells = Pose { scale: view.scale * self.pitch(), ..view.shifted(corner) };
                    responses +=
                        &plane.view(&cells, window.width(), window.height()).mapv_into(reading.terminals.response());
                }
            }
            Some(match self.figure {
                Some(figure) => responses + &respond(&model.silhouette_bank, figure)?,
                None => responses,
            })
        });
        responses.as_ref()?.as_slice()?.get(branch * window.area() + window.index(cell)?..)
    }

    /// The child part in a slot of a type node, and its spring before weighting.
    pub(crate) fn plain_spring(&self, node: NodeId, slot: usize) -> Option<(usize, Spring)> {
        let Role::Type { part, branch } = self.topology.role(node) else { return None };
        let model = &self.hierarchy.parts[part];
        let link = &model.types[branch].links[slot];
        let pitch = self.pitch();
        let variance = link.variance.map(|variance| variance / (pitch * pitch) + ROUNDING_VARIANCE);
        let reach = variance.map(|variance| ((REACH * variance.sqrt()).min(FARTHEST_STRETCH / pitch) + 0.5) as u16);
        let offset = [link.offset.x / pitch, link.offset.y / pitch];
        Some((link.child, Spring::new(offset, variance.map(|variance| 0.5 / variance)).within(reach)))
    }

    /// The surprise of an OR node's branch, before weighting.
    pub(crate) fn surprise(&self, node: NodeId, choice: usize) -> f32 {
        match self.topology.role(node) {
            Role::Choice { under: Some(Under { parent, branch, slot }), .. } => {
                self.hierarchy.parts[parent].types[branch].links[slot].surprises[choice]
            }
            Role::Choice { under: None, .. } => self.hierarchy.surprises[choice],
            Role::Type { .. } => 0.0,
        }
    }

    /// The triangle terms of a type node, before weighting.
    pub(crate) fn triangle_energy(&self, node: NodeId, children: &[Option<Cell>]) -> f32 {
        let Role::Type { part, branch } = self.topology.role(node) else { return 0.0 };
        let shapes = self.hierarchy.parts[part].types[branch].triangles.iter().zip(triangles(children.len()));
        shapes
            .map(|(shape, slots)| shape.energy(slots.map(|slot| children[slot].map(|cell| self.position(cell)))))
            .sum()
    }

    /// The part in a slot of a type node, if it is small enough to be hidden on its own.
    pub(crate) fn hideable(&self, node: NodeId, slot: usize) -> Option<usize> {
        let Role::Type { part, branch } = self.topology.role(node) else { return None };
        let child = self.hierarchy.parts[part].types[branch].links.get(slot)?.child;
        let is_small = self.hierarchy.parts[child].level <= Level::Triplet;
        (self.maps.step == 1 && is_small && self.hierarchy.form == Form::Outline).then_some(child)
    }
}

impl Grid for Field<'_> {
    fn graph(&self) -> &Graph {
        &self.topology.graph
    }

    fn window(&self, node: NodeId) -> Window {
        match self.topology.role(node) {
            Role::Type { part, branch } if self.types.get(part).is_some_and(|types| types >> branch & 1 == 0) => {
                Window::default()
            }
            role => self.windows[role.part()],
        }
    }

    #[inline(always)]
    fn add_data(&self, node: NodeId, window: Window, energies: &mut [f32]) {
        let Role::Type { part, branch } = self.topology.role(node) else { return };
        if self.hierarchy.parts[part].appearance.is_none() {
            return;
        }
        let Some(responses) = self.responses(part, branch, window.corner()) else {
            return energies.fill(f32::INFINITY);
        };
        let weight = self.weight(Term::Appearance, part);
        let stride = self.windows[part].width();
        let row_length = if window.width() == stride { energies.len() } else { window.width() };
        for (row, energies) in energies.chunks_mut(row_length.max(1)).enumerate() {
            for (energy, response) in energies.iter_mut().zip(&responses[row * stride..]) {
                *energy -= weight * response;
            }
        }
        if let Some(bends) = self.bends[part].get().and_then(|bends| bends.as_slice()) {
            // They lie as the responses do, of which these are the last.
            let bends = &bends[bends.len() - responses.len()..];
            for (row, energies) in energies.chunks_mut(row_length.max(1)).enumerate() {
                energies.iter_mut().zip(&bends[row * stride..]).for_each(|(energy, bend)| *energy += bend);
            }
        }
    }

    fn spring(&self, node: NodeId, slot: usize) -> Spring {
        let Some((child, mut spring)) = self.plain_spring(node, slot) else { return Spring::new([0.0; 2], [0.0; 2]) };
        spring.stiffness = spring.stiffness.map(|stiffness| stiffness * self.weight(Term::Deformation, child));
        spring
    }

    fn bias(&self, node: NodeId, slot: usize) -> f32 {
        self.weight(Term::Surprise, self.topology.role(node).part()) * self.surprise(node, slot)
    }

    fn missing(&self, node: NodeId, slot: usize) -> Option<f32> {
        self.hideable(node, slot).map(|child| self.weight(Term::Hidden, child))
    }

    fn has_clique(&self, node: NodeId) -> bool {
        self.maps.step == 1 && self.weight(Term::Triangles, self.topology.role(node).part()) != 0.0
    }

    fn clique(&self, node: NodeId, _parent: Cell, children: &[Option<Cell>]) -> f32 {
        self.weight(Term::Triangles, self.topology.role(node).part()) * self.triangle_energy(node, children)
    }
}
