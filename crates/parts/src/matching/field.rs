//! Terminals laid out so that a pattern is matched at sixteen places at once.

use aog_vision::terminals::{TerminalKind, TerminalMap};

use crate::model::{Cell, Element};

/// The places in a row that are matched together: one vector on every CPU.
pub(crate) const LANES: usize = 16;
/// What an element earns on its own cell.
pub(super) const FULL_CREDIT: u8 = 3;

/// A map, with the credit that an element earns at each cell of each channel.
pub(crate) struct Field {
    pub(crate) map: TerminalMap,
    pub(crate) spread: TerminalMap,
    credits: Vec<u8>,
}

/// What an element earns a cell away from a terminal. Photos have terminals nearly everywhere, so there it says less.
pub(super) fn near_credit(kind: TerminalKind) -> u8 {
    if kind == TerminalKind::Gabor { 1 } else { 2 }
}

impl Field {
    pub(crate) fn new(map: TerminalMap) -> Self {
        let (spread, near) = (map.spread(), near_credit(map.kind()));
        let mut credits = Vec::with_capacity(map.kind().channels() * map.cells().len() + LANES);
        for bit in (0..map.kind().channels()).map(|channel| 1 << channel) {
            credits.extend(map.cells().iter().zip(spread.cells()).map(|(on, close)| {
                (if close & bit == 0 { 0 } else { near }) + if on & bit == 0 { 0 } else { FULL_CREDIT - near }
            }));
        }
        credits.extend([0; LANES]);
        Self { map, spread, credits }
    }

    pub(crate) fn kind(&self) -> TerminalKind {
        self.map.kind()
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
        let (width, height) = (self.map.width() as isize, self.map.height() as isize);
        let start = |Element { at: (x, y), channel }| {
            ((isize::from(channel) * height + (y + corner.1) as isize) * width + (x + corner.0) as isize) as usize
        };
        let starts: Vec<usize> = elements.map(start).collect();
        for (y, row) in sums.chunks_exact_mut(stride).enumerate() {
            for (block, sums) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let credits = self.credits.get(y * width as usize + block * LANES..).unwrap_or_default();
                for starts in starts.chunks((u8::MAX / FULL_CREDIT).into()) {
                    let counts = sum_runs(credits, starts);
                    for lane in 0..LANES {
                        sums[lane] += f32::from(counts[lane]) * (1.0 / f32::from(FULL_CREDIT));
                    }
                }
            }
        }
    }
}

#[inline(never)]
fn sum_runs(credits: &[u8], starts: &[usize]) -> [u8; LANES] {
    let mut counts = [0u8; LANES];
    let Some(last) = credits.len().checked_sub(LANES) else { return counts };
    for &start in starts {
        let run = &credits[start.min(last)..][..LANES];
        for lane in 0..LANES {
            counts[lane] = counts[lane].wrapping_add(run[lane]);
        }
    }
    counts
}
