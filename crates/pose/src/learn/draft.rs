//! From an example's contours to a template.

use aog_detect::Calibration;
use aog_numeric::{quantile, sort_by_number};
use aog_vision::{Point, Pose, Rect};

use super::contours::Contours;
use super::edgels::{Edgel, thinned};
use super::patch::Patch;
use super::probes;
use super::sample::Sample;
use crate::features::gradients::Gradients;
use crate::features::orientations::Orientations;
use crate::features::ridges::Ridges;
use crate::model::edge::{EDGE_STEPS, Edge, MOST_COARSE, MOST_MIDDLE, Mark, Marks};
use crate::model::layout::Layout;
use crate::model::template::Template;

/// With fewer edges, anything fits.
const LEAST_EDGES: usize = 12;

/// The edges of an example, around the `origin` that its template gets.
pub(super) struct Draft {
    pub(super) origin: Point,
    pub(super) edges: Vec<Edge>,
    cell: f32,
    /// The side of the middle level's cells.
    middle: f32,
}

/// The side of the middle level's cells for edges of this extent.
fn middle_cell(extent: Rect) -> f32 {
    /// The cells from the centre to a corner: as a rule, at least in a part of few pixels, and at most in a slender one.
    const USUAL: f32 = 32.0;
    const FEWEST: f32 = 20.0;
    const MOST: f32 = 42.0;
    /// The cells of a slender part's mean side.
    const ACROSS: f32 = 28.0;

    let radius = 0.5 * extent.width.hypot(extent.height);
    (extent.area().sqrt() / ACROSS).clamp(radius / MOST, radius / USUAL).max((radius / FEWEST).min(1.0))
}

/// Shadows and glare move over a part as it turns, and their edges are softer than its own.
fn discount_soft(edges: &mut [Edge]) {
    /// An edge loses weight below this share of the sharpness of the strong ones, down to the second share.
    const SOFT: f32 = 0.6;
    const LEAST_SHARE: f32 = 0.2;

    let usual = quantile(edges.iter().filter(|edge| edge.weight > 0.6).map(|edge| edge.sharpness), 0.6);
    edges.iter_mut().for_each(|edge| edge.weight *= (edge.sharpness / (SOFT * usual)).clamp(LEAST_SHARE, 1.0));
}

impl Draft {
    /// `None` if the example has no structure.
    pub(super) fn new(sample: &Sample, patch: &Patch) -> Option<Self> {
        /// Edges are read at a coarser cell if that makes them this much steeper, or if the grain has this share of
        /// their contrast.
        const BLURRED: f32 = 1.3;
        const GRAINY: f32 = 0.5;
        const COARSER: f32 = 1.5;
        /// In cells, and in all.
        const SPACING: f32 = 1.5;
        const MOST_EDGES: usize = 640;

        let fine = |middle: f32| (0.5 * middle).max(1.0);
        let rough = Contours::new(sample, patch, fine(1.5 * middle_cell(sample.bounds)));
        let middle = Some(middle_cell(rough.extent())).filter(|_| rough.edgels.len() >= LEAST_EDGES)?;
        let mut cell = fine(middle);
        let mut contours = Contours::new(sample, patch, cell);
        while cell * COARSER <= 1.2 * middle {
            let coarser = Contours::new(sample, patch, cell * COARSER);
            if coarser.strong < BLURRED * contours.strong && contours.grain < GRAINY * contours.strong {
                break;
            }
            cell *= COARSER;
            contours = coarser;
        }
        let origin = contours.centroid();
        let gradients = Gradients::over(&patch.greys, patch.greys.frame, cell);
        let placed = gradients.place(&Pose::scaled(1.0));
        let floor = 0.5 * contours.least;
        let edge = |Edgel { mark, contrast }: Edgel| {
            let seen = gradients.profile::<{ EDGE_STEPS + 2 }>(&placed, mark.at, mark.normal, cell);
            let mut edge = Edge {
                mark: Mark { at: mark.at - origin, ..mark },
                weight: ((contrast - floor) / (contours.strong - floor)).min(1.0),
                sharpness: 0.0,
                profile: std::array::from_fn(|step| seen[step + 1]),
            };
            edge.sharpness =
                (1.0 - 0.5 * (edge.likeness(&seen).correlation + edge.likeness(&seen[2..]).correlation)).max(0.02);
            edge
        };
        let mut edgels = contours.edgels.clone();
        sort_by_number(&mut edgels, |edgel| -edgel.contrast.min(0.7 * contours.strong));
        let mut edges: Vec<Edge> =
            thinned(&edgels, |edgel| edgel.mark, SPACING * cell, MOST_EDGES).into_iter().map(edge).collect();
        discount_soft(&mut edges);
        (contours.grain < contours.strong).then_some(Self { origin, edges, cell, middle })
    }

    /// `None` if too few edges are left.
    pub(super) fn template(&self, label: &str, sample: &Sample, patch: &Patch) -> Option<Template> {
        /// The threshold is the first, and the second over the root of the edges' weight: few edges fit by chance.
        const THRESHOLD: f32 = 0.66;
        const CHANCE: f32 = 0.6;
        const USUAL: f32 = 0.97;
        /// It is this much lower for a part with shades, whose glints and markings differ from copy to copy.
        const SHADED: f32 = 0.05;

        let layout = Layout::new(&self.edges, self.cell);
        let coarse = self.coarse_marks(patch);
        let middle = self.middle_marks(patch);
        let is_silhouette = sample.is_silhouette();
        let threshold = (THRESHOLD + CHANCE / layout.weight.sqrt() - SHADED * f32::from(!is_silhouette)).min(0.9);
        (self.edges.len() >= LEAST_EDGES && !coarse.marks.is_empty() && !middle.marks.is_empty()).then(|| Template {
            label: label.to_owned(),
            bounds: Rect { x: sample.bounds.x - self.origin.x, y: sample.bounds.y - self.origin.y, ..sample.bounds },
            coarse,
            middle,
            cell: self.cell,
            edges: self.edges.clone(),
            probes: probes::learn(patch, self.origin, self.cell, &layout),
            layout,
            symmetries: Vec::new(),
            pivot: None,
            twins: Vec::new(),
            scales: (1.0, 1.0),
            is_turned: false,
            is_silhouette,
            calibration: Calibration { threshold, usual: USUAL },
        })
    }

    fn coarse_marks(&self, patch: &Patch) -> Marks {
        let cell = 2.0 * self.middle;
        let frame = patch.greys.frame;
        let [width, height] = [frame.width, frame.height].map(|side| (side / cell) as usize + 1);
        let corner = Point::new(frame.x, frame.y);
        let orientations = Orientations::new(&patch.greys, corner, cell, [width, height], 0.0);
        self.marks(patch, cell, MOST_COARSE, |at| {
            // The scan lays a mark up to a cell off, so its orientation must hold that far.
            let read = |index: usize| {
                let at =
                    (at - corner) * cell.recip() + Point::new((index % 3) as f32 - 1.0, (index / 3) as f32 - 1.0) * 0.7;
                orientations.doubled[(at.y as usize).min(height - 1) * width + (at.x as usize).min(width - 1)]
            };
            let doubled = Point::mean((0..9).map(read));
            let (sin, cos) = (0.5 * doubled.y.atan2(doubled.x)).sin_cos();
            Point::new(cos, sin) * doubled.length()
        })
    }

    fn middle_marks(&self, patch: &Patch) -> Marks {
        let mut gradients = Gradients::over(&patch.greys, patch.greys.frame, self.middle);
        let Ridges { rightwards, downwards } = Ridges::new(&gradients);
        gradients.values = rightwards.into_iter().zip(downwards).map(|(x, y)| Point::new(x, y)).collect();
        self.marks(patch, self.middle, MOST_MIDDLE, |at| {
            let ridge = gradients.at(gradients.grid.to_model(at));
            ridge * ridge.length()
        })
    }

    /// The edges that a coarser level still shows. `read` gives its normal at a place, as long as it is clear.
    fn marks(&self, patch: &Patch, cell: f32, most: usize, read: impl Fn(Point) -> Point) -> Marks {
        /// Edges are taken down to this share of the best ones' merit.
        const MERIT: f32 = 0.3;

        // What lies beyond a crop will change the cells near its border.
        let sound = patch.greys.frame.grown(-1.5 * cell);
        let candidate = |edge: &Edge| {
            let at = edge.mark.at + self.origin;
            let normal = read(at);
            let merit = normal.length().powi(2) * edge.weight * if sound.holds(at) { 1.0 } else { 0.2 };
            (merit > 0.0).then(|| (merit, Mark { at: edge.mark.at, normal: normal * normal.length().recip() }))
        };
        let mut candidates: Vec<_> = self.edges.iter().filter_map(candidate).collect();
        sort_by_number(&mut candidates, |it| -it.0);
        let least = candidates.get(candidates.len() / 10).map_or(0.0, |it| MERIT * it.0);
        candidates.retain(|it| it.0 >= least);
        Marks { cell, marks: thinned(&candidates, |it| it.1, 0.8 * cell, most).into_iter().map(|it| it.1).collect() }
    }
}
