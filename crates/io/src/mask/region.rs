//! Sets of pixels as horizontal runs.

use std::ops::Range;

use aog_vision::{Mask, Point, Rect};

#[derive(Debug, Clone)]
pub(super) struct Run {
    pub(super) row: usize,
    pub(super) columns: Range<usize>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Region {
    pub(super) runs: Vec<Run>,
}

impl Region {
    pub(super) fn area(&self) -> usize {
        self.runs.iter().map(|run| run.columns.len()).sum()
    }

    pub(super) fn bounds(&self) -> Rect {
        let corners = |run: &Run| [(run.columns.start, run.row), (run.columns.end, run.row + 1)];
        Rect::around(self.runs.iter().flat_map(corners).map(|(x, y)| Point::new(x as f32, y as f32)))
    }

    pub(super) fn to_mask(&self, width: usize, height: usize) -> Mask {
        let (mut left, mut right, mut top, mut bottom) = (width, 0, height, 0);
        for Run { row, columns } in &self.runs {
            (left, right) = (left.min(columns.start), right.max(columns.end));
            (top, bottom) = (top.min(*row), bottom.max(row + 1));
        }
        let stride = right.saturating_sub(left);
        let mut inside = vec![false; stride * bottom.saturating_sub(top)];
        for Run { row, columns } in &self.runs {
            inside[(row - top) * stride + columns.start - left..][..columns.len()].fill(true);
        }
        Mask::from_window(width, height, left..right, top..bottom, |x, y| inside[(y - top) * stride + x - left])
    }

    /// The 8-connected components of a region whose runs are in reading order.
    pub(super) fn components(&self) -> Vec<Self> {
        let mut parents: Vec<_> = (0..self.runs.len()).collect();
        let mut first = 0;
        for (index, run) in self.runs.iter().enumerate() {
            while (self.runs[first].row + 1, self.runs[first].columns.end) < (run.row, run.columns.start) {
                first += 1;
            }
            let touches = |above: &Run| above.row + 1 == run.row && above.columns.start <= run.columns.end;
            for above in (first..index).take_while(|&above| touches(&self.runs[above])) {
                let (one, other) = (root(&mut parents, above), root(&mut parents, index));
                parents[one.max(other)] = one.min(other);
            }
        }
        let mut components = vec![Self::default(); self.runs.len()];
        for (index, run) in self.runs.iter().enumerate() {
            components[root(&mut parents, index)].runs.push(run.clone());
        }
        components.retain(|component| !component.runs.is_empty());
        components
    }
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
