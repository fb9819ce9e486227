//! The edges of one printed example, which a symbol that the graph has found is compared with.

use aog_vision::{Point, Rect};

use crate::features::affine::Affine;
use crate::features::edges::Edge;
use crate::features::hull::Hull;
use crate::features::turn::Turn;

/// In cells, from the anchor of its aspect.
#[derive(Debug, Clone)]
pub(crate) struct Tracing {
    pub(crate) points: Vec<TracedEdge>,
    /// The example's box.
    pub(crate) bounds: Rect,
    /// Where it has text that may change; without area if nowhere.
    pub(crate) text: Rect,
    /// Around the edges that are surely the symbol's: their box, and their hull.
    pub(crate) extent: Rect,
    pub(crate) hull: Hull,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct TracedEdge {
    pub(crate) edge: Edge,
    /// How surely another copy of the symbol has it, from 0 to 1.
    pub(crate) weight: f32,
    /// The nearest child of the aspect.
    pub(crate) piece: u8,
    /// Ink that hangs together has one number, and the largest has 0.
    pub(crate) stroke: u8,
}

/// From this weight on, an edge is the symbol's.
pub(crate) const SURE: f32 = 0.5;

impl Tracing {
    /// `None` if no edge is sure.
    pub(crate) fn new(points: Vec<TracedEdge>, bounds: Rect, text: Rect) -> Option<Self> {
        let sure = points.iter().filter(|point| point.weight >= SURE).map(|point| point.edge.at);
        sure.clone().next()?;
        Some(Self { extent: Rect::around(sure.clone()), hull: Hull::around(sure), points, bounds, text })
    }

    /// The weight of its edges, less that which one direction accounts for.
    pub(crate) fn variety(&self) -> f32 {
        let doubled = |&TracedEdge { edge: Edge { normal: Point { x, y }, .. }, weight, .. }: &TracedEdge| {
            Point::new(x * x - y * y, 2.0 * x * y) * weight
        };
        let main = self.points.iter().map(doubled).fold(Point::default(), |sum, one| sum + one);
        self.points.iter().map(|point| point.weight).sum::<f32>() - main.length()
    }
}

/// Another class whose example holds most of an aspect, as a valve with a handle does a plain one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Twin {
    /// Which aspect of its own class is held.
    pub(crate) own_aspect: usize,
    pub(crate) class: usize,
    pub(crate) aspect: usize,
    /// How the held aspect stands in it.
    pub(crate) turn: Turn,
    /// From its cells to those of the held aspect.
    pub(crate) affine: Affine,
}

/// What a difference from a tracing costs. Lengths are in the pixels of a patch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Tolerances {
    /// The blur of a clean scan.
    pub(crate) blur: f32,
    /// An edge that is so far off, or turned to this cosine, is missed.
    pub(crate) distance: f32,
    pub(crate) cosine: f32,
    /// This share of such a miss is noise, and costs nothing.
    pub(crate) noise: f32,
    /// How far a piece may move against the rest.
    pub(crate) bend: f32,
    /// The cost of a stretch along an axis, for each square of its logarithm.
    pub(crate) stretch: f32,
    /// That of a stroke's move against the rest, for each square cell.
    pub(crate) slip: f32,
    /// Edges count up to so many cells around the symbol.
    pub(crate) surround: f32,
    /// Lines that cross the place may supply this share of a symbol, so that four wires do not make a square.
    pub(crate) wires: f32,
    /// They may hide this share of it,
    pub(crate) hidden: f32,
    /// and have so many edges there for each that it explains. Hatching has more, and holds every shape.
    pub(crate) crossing: f32,
    /// What an edge around the symbol weighs against one within it. Only two thirds of the surroundings count.
    pub(crate) ring: f32,
    /// Between rivals, a missed edge weighs so many found ones, since text supplies about half of any shape;
    pub(crate) missed: f32,
    /// and one that is left over within the symbol so many.
    pub(crate) left: f32,
}

impl Tolerances {
    /// Those that new models are trained with.
    pub(crate) const USUAL: Self = Self {
        blur: 0.8,
        distance: 2.2,
        // 50°.
        cosine: 0.64,
        noise: 0.15,
        bend: 1.5,
        stretch: 0.3,
        slip: 0.01,
        surround: 4.0,
        wires: 0.25,
        hidden: 0.06,
        crossing: 1.5,
        ring: 1.5,
        missed: 1.3,
        left: 0.5,
    };
}
