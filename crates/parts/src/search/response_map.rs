//! Terminals laid out so that a pattern is matched at sixteen places at once.
//!
//! As in LINE-2D (Hinterstoisser et al.), orientations are spread to neighbouring cells, and the credit of each channel
//! is precomputed as bytes. Here a terminal on its very cell earns more than one beside it.

use aog_vision::Pose;
use aog_vision::terminals::{TerminalKind, TerminalMap, Terminals};
use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16};

use crate::features::cells::{Cell, Element};
use crate::features::slopes::Slopes;
use crate::features::turn::Turn;
use crate::model::shading::Shading;
use crate::model::weights::Weights;

/// The places in a row that are matched together: one vector on every CPU.
pub(crate) const LANES: usize = 16;
/// And so many rows of them, whose sums stay in registers.
pub(super) const ROWS: usize = 8;

/// A map, with the credit that an element earns at each cell of each channel.
pub(crate) struct ResponseMap {
    pub(crate) map: TerminalMap,
    pub(crate) spread: TerminalMap,
    pub(crate) weights: Weights,
    /// Of photos only.
    pub(crate) slopes: Option<Slopes>,
    credits: Vec<u8>,
}

/// What an element earns a cell away from a terminal. Photos have terminals nearly everywhere, so there it says less.
fn near_credit(kind: TerminalKind) -> u8 {
    if kind == TerminalKind::Gabor { 1 } else { 2 }
}

/// What an element earns on its own cell.
pub(super) const FULL_CREDIT: u8 = 3;

impl ResponseMap {
    pub(crate) fn new(map: TerminalMap) -> Self {
        let spread = map.spread();
        let near = near_credit(map.kind());
        let padding = 2 * ROWS * map.width() + LANES;
        let mut credits = Vec::with_capacity(map.kind().channels() * map.cells().len() + padding);
        for bit in (0..map.kind().channels()).map(|channel| 1 << channel) {
            credits.extend(map.cells().iter().zip(spread.cells()).map(|(on, close)| {
                (if close & bit == 0 { 0 } else { near }) + if on & bit == 0 { 0 } else { FULL_CREDIT - near }
            }));
        }
        credits.resize(credits.len() + padding, 0);
        Self { weights: Weights::of(map.kind()), map, spread, slopes: None, credits }
    }

    /// The cells from the pose's origin on, for objects of `factor` times their usual size.
    pub(crate) fn read(image: &Terminals, pose: &Pose, factor: f32, width: usize, height: usize) -> Self {
        /// Within this factor of the usual size, an image is read at its own resolution.
        const SAME_RESOLUTION: f32 = 1.1;
        /// Within this one of a whole multiple, it is read in blocks of whole pixels, which blurs less.
        const NEARLY_WHOLE: f32 = 1.15;

        let is_near = |zoom: f32, within: f32| (factor / zoom).max(zoom / factor) < within;
        let zoom = match factor.round() {
            _ if is_near(1.0, SAME_RESOLUTION) => 1.0,
            whole if whole > 1.0 && is_near(whole, NEARLY_WHOLE) => whole,
            _ => factor,
        };
        let responses = Self::new(image.read_zoomed(pose, zoom, width, height));
        let slopes = (responses.kind() == TerminalKind::Gabor).then(|| Slopes::new(&image.tones(pose, width, height)));
        Self { slopes, ..responses }
    }

    /// What an aspect loses at an anchor for its shading.
    pub(crate) fn shading_cost(&self, shading: &Shading, anchor: Cell, turn: Turn) -> f32 {
        self.slopes.as_ref().map_or(0.0, |slopes| self.weights.shading * shading.mismatch(slopes, anchor, turn))
    }

    /// The same with the weights of a trained model.
    pub(crate) fn weighted(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    pub(crate) fn kind(&self) -> TerminalKind {
        self.map.kind()
    }

    /// How far an element's credit lies from that of the first channel at its anchor.
    pub(super) fn offset(&self, Element { at: (x, y), channel }: Element) -> isize {
        (isize::from(channel) * self.map.height() as isize + y as isize) * self.map.width() as isize + x as isize
    }

    pub(super) fn credit(&self, offset: isize) -> u8 {
        self.credits.get(offset as usize).copied().unwrap_or(0)
    }

    /// The credit of a few elements for a block of anchors, which starts so many rows below the one at `corner`.
    pub(super) fn hits(&self, corner: isize, below: usize, offsets: &[isize]) -> [[u8; LANES]; ROWS] {
        let first = corner + (below * self.map.width()) as isize;
        dispatch!(Level::new(), simd => sum_runs(simd, &self.credits, self.map.width(), first, offsets))
    }

    /// Adds the credit of the elements, in hits, for anchors from `corner` on. `sums` has rows of `stride` anchors, a
    /// multiple of [`LANES`]. Sums are meaningless where an element leaves the map, which margins prevent.
    pub(super) fn add_hits(
        &self,
        elements: impl Iterator<Item = Element>,
        corner: Cell,
        stride: usize,
        sums: &mut [f32],
    ) {
        let corner = self.offset(Element { at: corner, channel: 0 });
        let starts: Vec<isize> = elements.map(|element| self.offset(element)).collect();
        let rows = sums.len() / stride;
        for starts in starts.chunks((u8::MAX / FULL_CREDIT).into()) {
            for (top, left) in
                (0..rows).step_by(ROWS).flat_map(|top| (0..stride).step_by(LANES).map(move |left| (top, left)))
            {
                let counts = self.hits(corner + left as isize, top, starts);
                for (sums, counts) in sums[top * stride..].chunks_exact_mut(stride).zip(&counts) {
                    for (sum, &count) in sums[left..][..LANES].iter_mut().zip(counts) {
                        *sum += f32::from(count) * (1.0 / f32::from(FULL_CREDIT));
                    }
                }
            }
        }
    }
}

/// Adds up the blocks of credits that begin at `starts` from `first`, whose rows lie `step` apart.
#[inline(always)]
fn sum_runs<S: Simd>(simd: S, credits: &[u8], step: usize, first: isize, starts: &[isize]) -> [[u8; LANES]; ROWS] {
    let Some(last) = credits.len().checked_sub((ROWS - 1) * step + LANES) else { return [[0; LANES]; ROWS] };
    // One slice for each row, all equally long, so that one clamp stands for every test of bounds.
    let rows: [&[u8]; ROWS] = std::array::from_fn(|row| &credits[row * step..][..last + LANES]);
    let mut counts = [u8x16::splat(simd, 0); ROWS];
    for &start in starts {
        let start = (first.wrapping_add(start) as usize).min(last);
        for row in 0..ROWS {
            counts[row] += u8x16::from_slice(simd, &rows[row][start..][..LANES]);
        }
    }
    counts.map(Into::into)
}
