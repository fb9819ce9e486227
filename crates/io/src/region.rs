//! Sets of pixels as horizontal runs.

use std::ops::Range;

use aog_vision::{Mask, Point, Rect};

use crate::turn::Size;

#[derive(Debug, Clone)]
pub(crate) struct Run {
    pub(crate) row: usize,
    pub(crate) columns: Range<usize>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Region {
    pub(crate) runs: Vec<Run>,
}

/// The longest runs over which `key` stays the same, in reading order.
pub(crate) fn runs<Value: Copy + PartialEq, Key: PartialEq>(
    values: &[Value],
    width: usize,
    key: impl Fn(Value) -> Key,
) -> impl Iterator<Item = (Key, Run)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let &first = values.get(at)?;
        let row = at / width;
        let start = at % width;
        let shared = key(first);
        let rest = &values[at..(row + 1) * width];
        let length = rest.iter().take_while(|&&value| value == first || key(value) == shared).count();
        at += length;
        Some((shared, Run { row, columns: start..start + length }))
    })
}

impl Region {
    pub(crate) fn area(&self) -> usize {
        self.runs.iter().map(|run| run.columns.len()).sum()
    }

    pub(crate) fn bounds(&self) -> Rect {
        let corners = |run: &Run| [(run.columns.start, run.row), (run.columns.end, run.row + 1)];
        Rect::around(self.runs.iter().flat_map(corners).map(|(x, y)| Point::new(x as f32, y as f32)))
    }

    pub(crate) fn of(mask: &Mask) -> Self {
        Self { runs: mask.runs().into_iter().map(|(row, columns)| Run { row, columns }).collect() }
    }

    pub(crate) fn to_mask(&self, width: usize, height: usize) -> Mask {
        Self::paint([(self, true)].into_iter(), (width, height))
    }

    /// Lays regions over one another, each as object if true and as ground if false.
    pub(crate) fn paint<'a>(layers: impl Iterator<Item = (&'a Self, bool)> + Clone, (width, height): Size) -> Mask {
        let (mut left, mut right, mut top, mut bottom) = (width, 0, height, 0);
        for Run { row, columns } in layers.clone().flat_map(|(region, _)| &region.runs) {
            (left, right) = (left.min(columns.start), right.max(columns.end));
            (top, bottom) = (top.min(*row), bottom.max(row + 1));
        }
        let stride = right.saturating_sub(left);
        let mut inside = vec![false; stride * bottom.saturating_sub(top)];
        for (region, is_object) in layers {
            for Run { row, columns } in &region.runs {
                inside[(row - top) * stride + columns.start - left..][..columns.len()].fill(is_object);
            }
        }
        Mask::from_window(width, height, left..right, top..bottom, |x, y| inside[(y - top) * stride + x - left])
    }

    /// The 8-connected components of a region whose runs are in reading order.
    pub(crate) fn components(&self) -> Vec<Self> {
        let mut parents: Vec<_> = (0..self.runs.len()).collect();
        let mut first = 0;
        for (index, run) in self.runs.iter().enumerate() {
            while (self.runs[first].row + 1, self.runs[first].columns.end) < (run.row, run.columns.start) {
                first += 1;
            }
            let touches = |above: &Run| above.row + 1 == run.row && above.columns.start <= run.columns.end;
            for above in (first..index).take_while(|&above| touches(&self.runs[above])) {
                let one = root(&mut parents, above);
                let other = root(&mut parents, index);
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
