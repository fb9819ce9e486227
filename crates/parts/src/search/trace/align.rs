//! Laying a tracing on the edges of a patch, by iterated closest points with point-to-line distances.
//!
//! The parse gives the start. Least squares then find an affine map and a change in the width of the pen. A stroke that
//! hangs by itself may slip, and at the end each piece may bend a little.

use aog_numeric::Cholesky;
use aog_vision::{Point, Pose, Rect};
use ndarray::Array2;

use crate::features::affine::Affine;
use crate::features::cells::point;
use crate::features::edges::{Edge, Patch};
use crate::features::turn::Turn;
use crate::model::tracing::{Tolerances, TracedEdge, Tracing};
use crate::search::place::Placement;

/// Where a parse has put an aspect, in the image.
pub(crate) struct Start {
    /// From the aspect's cells, as stretched as the places of its children suggest.
    pub(crate) affine: Affine,
    /// How far each child lies from where that map takes it.
    moves: Vec<Point>,
    /// The side of a cell.
    scale: f32,
}

impl Start {
    /// `pose` places the cells of the placement's map in the image.
    pub(crate) fn new(placement: &Placement, turn: Turn, pose: &Pose) -> Self {
        let growth = placement.growth(turn);
        let axes = [point(turn.cell((1, 0))) * growth.x, point(turn.cell((0, 1))) * growth.y];
        let linear = Affine { origin: Point::default(), axes }.then(&Pose { origin: Point::default(), ..*pose });
        let placed = |at| pose.to_image(point(at) + Point::new(0.5, 0.5));
        let children = placement.branch.children.iter().zip(&placement.children);
        let origins: Vec<_> = children.map(|(rest, child)| placed(child.at) - linear.vector(point(rest.at))).collect();
        let origin = if origins.is_empty() { placed(placement.at) } else { Point::mean(origins.iter().copied()) };
        let moves = origins.iter().map(|&own| own - origin).collect();
        Self { affine: Affine { origin, ..linear }, moves, scale: pose.scale }
    }

    /// Without a parse: `affine` takes the aspect's cells to the image.
    pub(crate) fn at(affine: Affine, scale: f32) -> Self {
        Self { affine, moves: Vec::new(), scale }
    }
}

/// Takes a tracing to the pixels of a patch.
pub(crate) struct Alignment {
    pub(super) affine: Affine,
    /// How far every edge moves towards its ink.
    thinning: f32,
    /// By stroke, and by piece.
    slips: Vec<Point>,
    bends: Vec<Point>,
    /// What the stretch and the slips cost.
    pub(super) price: f32,
}

/// A point of a tracing, and the edge that it is drawn to.
struct Pair<'a> {
    point: &'a TracedEdge,
    normal: Point,
    /// Along that normal.
    gap: f32,
    weight: f32,
}

impl Alignment {
    /// From the start, stretched by these factors about the middle of the tracing.
    pub(super) fn new(
        tracing: &Tracing,
        patch: &Patch,
        start: &Start,
        stretch: Point,
        tolerances: &Tolerances,
    ) -> Self {
        /// How far each round looks for edges, in pixels.
        const REACHES: [usize; 5] = [5, 4, 3, 3, 2];

        let count = |number: fn(&TracedEdge) -> u8| tracing.points.iter().map(number).max().map_or(0, usize::from) + 1;
        let parsed = start.affine.seen_from(&patch.pose);
        let stretched =
            Affine { origin: Point::default(), axes: [parsed.axes[0] * stretch.x, parsed.axes[1] * stretch.y] };
        let middle = tracing.extent.centre();
        let mut own = Self {
            affine: Affine { origin: parsed.point(middle) - stretched.vector(middle), ..stretched },
            thinning: 0.0,
            slips: vec![Point::default(); count(|point| point.stroke)],
            bends: vec![Point::default(); count(|point| point.piece)],
            price: 0.0,
        };
        let mut sizes = vec![0.0; own.slips.len()];
        let mut weights = sizes.clone();
        for point in &tracing.points {
            let stroke = usize::from(point.stroke);
            own.slips[stroke] =
                own.slips[stroke] + start.moves.get(usize::from(point.piece)).copied().unwrap_or_default();
            sizes[stroke] += patch.pose.scale;
            weights[stroke] += point.weight;
        }
        own.slips.iter_mut().zip(&sizes).for_each(|(slip, size)| *slip = *slip * size.max(1e-3).recip());
        let main = own.slips[0];
        own.affine.origin = own.affine.origin + main;
        own.slips.iter_mut().for_each(|slip| *slip = *slip - main);
        for (round, reach) in REACHES.into_iter().enumerate() {
            own.warp(&own.pairs(tracing, patch, reach, round));
            if own.slips.len() > 1 && round % 2 == 0 {
                let pairs = own.pairs(tracing, patch, reach, round + 1);
                shift(&mut own.slips, pairs.iter().filter(|pair| pair.point.stroke > 0), |point| point.stroke);
            }
        }
        for round in 0..2 {
            let pairs = own.pairs(tracing, patch, 2, round);
            shift(&mut own.bends, pairs.iter(), |point| point.piece);
            own.bends.iter_mut().for_each(|bend| *bend = *bend * (tolerances.bend / bend.length().max(1e-3)).min(1.0));
        }
        let cell = start.scale / patch.pose.scale;
        let [right, down] = own.affine.axes;
        let shear = right.dot(down) / (right.length() * down.length());
        let turn = parsed.axes[0].cross(right) / (parsed.axes[0].length() * right.length());
        let stretch: f32 = [right, down].iter().map(|axis| (axis.length() / cell).ln().powi(2)).sum();
        let slips: f32 = own.slips.iter().zip(&weights).map(|(slip, weight)| weight * slip.dot(*slip)).sum();
        own.price = tolerances.stretch * (stretch + (SHEAR * shear).powi(2) + (TURN * turn).powi(2))
            + tolerances.slip * slips / (cell * cell * weights.iter().sum::<f32>());
        own
    }

    #[inline]
    pub(super) fn edge(&self, point: &TracedEdge) -> Edge {
        let Edge { at, normal } = self.affine.edge(point.edge);
        let moved = self.slips[usize::from(point.stroke)] + self.bends[usize::from(point.piece)];
        Edge { at: at + moved + normal * self.thinning, normal }
    }

    /// A box in the image, as if the symbol stood at a right angle. `pose` is the patch's.
    pub(super) fn upright_bounds(&self, bounds: Rect, pose: &Pose) -> Rect {
        let affine = self.affine.then(pose);
        let middles = [Point::new(bounds.width, 0.0), Point::new(0.0, bounds.height)];
        let ends = middles.into_iter().flat_map(|side| [0.5, -0.5].map(|half| bounds.centre() + side * half));
        Rect::around(ends.map(|end| affine.point(end)))
    }

    /// Each round takes another sample of the points.
    fn pairs<'a>(&self, tracing: &'a Tracing, patch: &Patch, reach: usize, round: usize) -> Vec<Pair<'a>> {
        /// Text that changes still has to be laid on whatever is there.
        const LEAST_WEIGHT: f32 = 0.05;

        /// About so many points settle a warp.
        const SAMPLE: usize = 72;

        let step = tracing.points.len().div_ceil(SAMPLE).max(2);
        let mut pairs = Vec::with_capacity(SAMPLE + 1);
        let softness = 4.0 / (reach * reach) as f32;
        for point in tracing.points.iter().skip(round % step).step_by(step) {
            let own = self.edge(point);
            if let Some(other) = patch.across(own, reach) {
                let gap = (other.at - own.at).dot(own.normal);
                // Cauchy's weight.
                let weight = point.weight.max(LEAST_WEIGHT) / (1.0 + softness * gap * gap);
                pairs.push(Pair { point, normal: own.normal, gap, weight });
            }
        }
        pairs
    }

    /// One damped step of Gauss and Newton.
    fn warp(&mut self, pairs: &[Pair]) {
        /// As if so many points held each unknown where it is. The axes' are a few cells from the anchor.
        const DAMPING: [f32; 7] = [1.0, 1.0, 150.0, 600.0, 600.0, 150.0, 2.0];
        /// Pens differ by no more, in pixels a side.
        const MOST_THINNING: f32 = 1.2;

        let mut gram = [[0.0; 8]; 7];
        for &Pair { point, normal: Point { x, y }, gap, weight } in pairs {
            let at = point.edge.at;
            let row = [x, y, x * at.x, y * at.x, x * at.y, y * at.y, 1.0, gap];
            for (sums, own) in gram.iter_mut().zip(row) {
                sums.iter_mut().zip(row).for_each(|(sum, other)| *sum += weight * own * other);
            }
        }
        let damped = Array2::from_shape_fn((7, 7), |(a, b)| gram[a][b] + if a == b { DAMPING[a] } else { 0.0 });
        let Ok(factor) = Cholesky::new(damped) else { return };
        let step = factor.solve(Array2::from_shape_fn((7, 1), |(at, _)| gram[at][7]).view());
        let pair = |first: usize| Point::new(step[[first, 0]], step[[first + 1, 0]]);
        let Affine { origin, axes: [right, down] } = self.affine;
        self.affine = Affine { origin: origin + pair(0), axes: [right + pair(2), down + pair(4)] };
        self.thinning = (self.thinning + step[[6, 0]]).clamp(-MOST_THINNING, MOST_THINNING);
    }
}

/// Nobody shears a symbol, so that counts as this many times the stretch.
const SHEAR: f32 = 4.0;
/// And a turn as this many, so that the nearest view wins.
const TURN: f32 = 1.5;

/// Adds to each group's move the one that closes its gaps best.
fn shift<'a>(moves: &mut [Point], pairs: impl Iterator<Item = &'a Pair<'a>>, group: fn(&TracedEdge) -> u8) {
    /// The share of its points that hold a group where it is, so that a straight one does not slide along itself.
    const DAMPING: f32 = 0.08;

    let mut sums = vec![[Point::default(); 3]; moves.len()];
    for &Pair { point, normal, gap, weight } in pairs {
        let sums = &mut sums[usize::from(group(point))];
        sums.iter_mut().zip([normal.x, normal.y, gap]).for_each(|(sum, by)| *sum = *sum + normal * (weight * by));
    }
    for (moved, [right, down, pull]) in moves.iter_mut().zip(sums) {
        let damping = DAMPING * (right.x + down.y) + 0.05;
        let axes = [right + Point::new(damping, 0.0), down + Point::new(0.0, damping)];
        *moved = *moved + Affine { origin: Point::default(), axes }.inverse().vector(pull);
    }
}
