//! Sparse vectors, as runs of single-precision values.

use std::ops::Range;

use crate::Features;

/// Independent sums in a dot product, so that it vectorises and still adds in one fixed order.
const LANES: usize = 8;

/// A vector kept as runs of consecutive entries, in single precision: the working set is most of the memory.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sparse {
    /// Disjoint, in rising order.
    runs: Vec<Range<usize>>,
    values: Vec<f32>,
}

impl Sparse {
    pub(super) fn new(features: &Features) -> Self {
        let runs = features.runs();
        let mut values = Vec::with_capacity(runs.iter().map(Range::len).sum());
        for run in &runs {
            values.extend(features.as_slice()[run.clone()].iter().map(|&value| value as f32));
        }
        Self { runs, values }
    }

    /// Each run's indices and values.
    pub(super) fn runs(&self) -> impl Iterator<Item = (Range<usize>, &[f32])> {
        self.runs.iter().scan(0, |used, run| {
            *used += run.len();
            Some((run.clone(), &self.values[*used - run.len()..*used]))
        })
    }

    pub(super) fn dot(&self, dense: &[f64]) -> f64 {
        self.runs().map(|(run, values)| dot(values, &dense[run])).sum()
    }

    pub(super) fn dot_sparse(&self, other: &Self) -> f64 {
        let mut ours = self.runs().peekable();
        let mut theirs = other.runs().peekable();
        let mut sum = 0.0;
        while let (Some((left, left_values)), Some((right, right_values))) = (ours.peek(), theirs.peek()) {
            let (start, end) = (left.start.max(right.start), left.end.min(right.end));
            if start < end {
                let left_values = &left_values[start - left.start..end - left.start];
                sum += dot(left_values, &right_values[start - right.start..end - right.start]);
            }
            let _ = if left.end == end { ours.next() } else { theirs.next() };
        }
        sum
    }

    pub(super) fn add_to(&self, dense: &mut [f64], factor: f64) {
        for (run, values) in self.runs() {
            dense[run].iter_mut().zip(values).for_each(|(entry, &value)| *entry += factor * f64::from(value));
        }
    }

    /// The number of entries that are stored.
    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.runs.as_slice()) + size_of_val(self.values.as_slice())
    }

    pub(super) fn is_valid(&self, dimension: usize) -> bool {
        self.runs.iter().all(|run| run.start < run.end && run.end <= dimension)
            && self.runs.is_sorted_by(|run, next| run.end <= next.start)
            && self.runs.iter().map(Range::len).sum::<usize>() == self.values.len()
            && self.is_finite()
    }

    pub(super) fn is_finite(&self) -> bool {
        self.values.iter().fold(true, |all, value| all & value.is_finite())
    }
}

fn dot<T: Copy + Into<f64>>(left: &[f32], right: &[T]) -> f64 {
    let (left, left_rest) = left.as_chunks::<LANES>();
    let (right, right_rest) = right.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += f64::from(left[lane]) * right[lane].into();
        }
    }
    let rest = left_rest.iter().zip(right_rest).map(|(&left, &right)| f64::from(left) * right.into());
    sums.into_iter().chain(rest).sum()
}
