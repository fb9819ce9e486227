//! A tracing that has been laid on a patch, and about how much of it is found there.

use std::ops::Range;

use aog_vision::Point;

use super::align::{Alignment, Start};
use crate::features::affine::Affine;
use crate::features::edges::Patch;
use crate::model::tracing::{Tolerances, TracedEdge, Tracing};

pub(crate) struct Attempt<'a> {
    pub(super) tracing: &'a Tracing,
    pub(super) patch: &'a Patch,
    pub(super) tolerances: &'a Tolerances,
    pub(super) alignment: Alignment,
    /// The share of a sample of its points that is found, less the price of the warp.
    pub(crate) found: f32,
}

impl<'a> Attempt<'a> {
    pub(crate) fn new(tracing: &'a Tracing, patch: &'a Patch, start: &Start, tolerances: &'a Tolerances) -> Self {
        Self::stretched(tracing, patch, start, Point::new(1.0, 1.0), tolerances)
    }

    /// A symbol that is half found may be stretched further than its parts could move, so other starts are tried.
    pub(crate) fn retried(mut self, start: &Start) -> Self {
        const HALF_FOUND: Range<f32> = 0.63..0.85;
        /// About how far one alignment reaches.
        const FACTOR: f32 = 1.2;

        for (x, y) in [(1, 0), (0, 1), (1, 1), (-1, 0), (0, -1)] {
            if HALF_FOUND.contains(&self.found) {
                let stretch = Point::new(FACTOR.powi(x), FACTOR.powi(y));
                let other = Self::stretched(self.tracing, self.patch, start, stretch, self.tolerances);
                self = self.or(other);
            }
        }
        self
    }

    /// From the tracing's cells to the image.
    pub(crate) fn affine(&self) -> Affine {
        self.alignment.affine.then(&self.patch.pose)
    }

    /// The better of the two.
    pub(crate) fn or(self, other: Self) -> Self {
        if other.found > self.found { other } else { self }
    }

    fn stretched(
        tracing: &'a Tracing,
        patch: &'a Patch,
        start: &Start,
        stretch: Point,
        tolerances: &'a Tolerances,
    ) -> Self {
        /// So many points tell the share to a few hundredths.
        const SAMPLE: usize = 100;

        let alignment = Alignment::new(tracing, patch, start, stretch, tolerances);
        let own = Self { tracing, patch, tolerances, alignment, found: 0.0 };
        let sample = tracing.points.iter().step_by(tracing.points.len().div_ceil(SAMPLE));
        let missed: f32 = sample.clone().map(|point| point.weight * own.miss(point, |_, _| {})).sum();
        let weight: f32 = sample.map(|point| point.weight).sum();
        Self { found: 1.0 - missed / weight.max(f32::MIN_POSITIVE) - own.alignment.price, ..own }
    }

    /// From 0 if a point is found to 1 if it is missed. `visit` is told the same of each edge of the patch near it.
    #[inline]
    pub(super) fn miss(&self, point: &TracedEdge, mut visit: impl FnMut(usize, f32)) -> f32 {
        /// Edges are a pixel apart, so one may lie this far along from another.
        const SPACING: f32 = 0.7;

        let &Tolerances { distance, cosine, noise, .. } = self.tolerances;
        let own = self.alignment.edge(point);
        let mut least = 1f32;
        self.patch.around(own.at, |index, other| {
            let agreement = own.normal.dot(other.normal);
            if agreement > cosine {
                let gap = other.at - own.at;
                let along = (gap.cross(own.normal).abs() - SPACING).max(0.0);
                let off = (gap.dot(own.normal).powi(2) + along * along) / (distance * distance);
                let miss = ((off + (1.0 - agreement) / (1.0 - cosine) - noise) / (1.0 - noise)).max(0.0);
                least = least.min(miss);
                visit(index, miss);
            }
        });
        least
    }
}
