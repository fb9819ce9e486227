//! The feature vector that a problem fills.

use std::ops::Range;

/// Entries are marked as touched a cache line at a time, so that long runs cost little more than their additions.
const PAGE: usize = 8;

/// A feature vector that is built up by addition. It remembers which entries were touched, so sparse use is cheap.
///
/// An index past the dimension is not stored, and makes the learner return [`Error::FeatureIndex`].
///
/// [`Error::FeatureIndex`]: crate::Error::FeatureIndex
#[derive(Debug, Clone)]
pub struct Features {
    values: Vec<f64>,
    is_touched: Vec<bool>,
    /// Pages, in the order in which they were first touched.
    touched: Vec<usize>,
    stray: Option<usize>,
}

impl Features {
    /// The zero vector.
    pub fn new(dimension: usize) -> Self {
        let is_touched = vec![false; dimension.div_ceil(PAGE)];
        Self { values: vec![0.0; dimension], is_touched, touched: Vec::new(), stray: None }
    }

    /// Adds to one entry.
    #[inline]
    pub fn add(&mut self, index: usize, value: f64) {
        let Some(entry) = self.values.get_mut(index) else {
            self.stray.get_or_insert(index);
            return;
        };
        *entry += value;
        self.touch(index / PAGE);
    }

    /// Adds to consecutive entries, beginning at `start`. It is fastest when the iterator knows its length.
    pub fn add_all(&mut self, start: usize, values: impl IntoIterator<Item = impl Into<f64>>) {
        let values = values.into_iter();
        let (length, most) = values.size_hint();
        match self.values.get_mut(start..start.saturating_add(length)) {
            Some(entries) if most == Some(length) => {
                entries.iter_mut().zip(values).for_each(|(entry, value)| *entry += value.into());
                (start / PAGE..(start + length).div_ceil(PAGE)).for_each(|page| self.touch(page));
            }
            _ => values.enumerate().for_each(|(offset, value)| self.add(start.saturating_add(offset), value.into())),
        }
    }

    /// Adds a multiple of another vector. An index that was out of range there is so here too.
    pub fn add_scaled(&mut self, other: &Self, factor: f64) {
        other.entries().for_each(|(index, value)| self.add(index, factor * value));
        self.stray = self.stray.or(other.stray);
    }

    /// The energy `w · φ`. Weights that are not given count as zero.
    pub fn dot(&self, weights: &[f64]) -> f64 {
        self.entries().filter_map(|(index, value)| Some(weights.get(index)? * value)).sum()
    }

    /// Every entry.
    pub fn as_slice(&self) -> &[f64] {
        &self.values
    }

    /// Returns to the zero vector.
    pub fn clear(&mut self) {
        while let Some(page) = self.touched.pop() {
            let span = self.span(page);
            self.values[span].fill(0.0);
            self.is_touched[page] = false;
        }
        self.stray = None;
    }

    /// Takes away a vector of the same dimension.
    pub(crate) fn subtract(&mut self, other: &Self) {
        for &page in &other.touched {
            let span = self.span(page);
            self.values[span.clone()].iter_mut().zip(&other.values[span]).for_each(|(ours, theirs)| *ours -= theirs);
            self.touch(page);
        }
    }

    /// The entries that are not zero.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, f64)> {
        let indices = self.touched.iter().flat_map(|&page| self.span(page));
        indices.map(|index| (index, self.values[index])).filter(|&(_, value)| value != 0.0)
    }

    /// Ranges in rising order, outside which every entry is zero.
    pub(crate) fn runs(&self) -> Vec<Range<usize>> {
        let is_set = |index: &usize| self.values[*index] != 0.0;
        let mut pages = self.touched.clone();
        pages.retain(|&page| self.span(page).any(|index| is_set(&index)));
        pages.sort_unstable();
        let trimmed = |pages: &[usize]| {
            Some(self.span(*pages.first()?).find(is_set)?..self.span(*pages.last()?).rfind(is_set)? + 1)
        };
        pages.chunk_by(|page, next| page + 1 == *next).filter_map(trimmed).collect()
    }

    /// The first index that was out of range.
    pub fn stray(&self) -> Option<usize> {
        self.stray
    }

    #[inline]
    fn touch(&mut self, page: usize) {
        if !std::mem::replace(&mut self.is_touched[page], true) {
            self.touched.push(page);
        }
    }

    fn span(&self, page: usize) -> Range<usize> {
        page * PAGE..self.values.len().min((page + 1) * PAGE)
    }
}
