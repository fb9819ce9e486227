/// A feature vector that is built up by addition. It remembers which entries were touched, so sparse use is cheap.
///
/// An index past the dimension is not stored, and makes the learner return [`Error::FeatureIndex`].
///
/// [`Error::FeatureIndex`]: crate::Error::FeatureIndex
#[derive(Debug, Clone)]
pub struct Features {
    values: Vec<f64>,
    is_touched: Vec<bool>,
    touched: Vec<usize>,
    stray: Option<usize>,
}

impl Features {
    /// The zero vector.
    pub fn new(dimension: usize) -> Self {
        Self { values: vec![0.0; dimension], is_touched: vec![false; dimension], touched: Vec::new(), stray: None }
    }

    /// Adds to one entry.
    #[inline]
    pub fn add(&mut self, index: usize, value: f64) {
        let Some(entry) = self.values.get_mut(index) else {
            self.stray.get_or_insert(index);
            return;
        };
        *entry += value;
        if !std::mem::replace(&mut self.is_touched[index], true) {
            self.touched.push(index);
        }
    }

    /// Adds to consecutive entries, beginning at `start`.
    pub fn add_all(&mut self, start: usize, values: impl IntoIterator<Item = impl Into<f64>>) {
        for (offset, value) in values.into_iter().enumerate() {
            self.add(start.saturating_add(offset), value.into());
        }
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
        for index in self.touched.drain(..) {
            self.values[index] = 0.0;
            self.is_touched[index] = false;
        }
        self.stray = None;
    }

    /// The entries that are not zero, in the order in which they were first touched.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, f64)> {
        self.touched.iter().map(|&index| (index, self.values[index])).filter(|&(_, value)| value != 0.0)
    }

    /// The first index that was out of range.
    pub(crate) fn stray(&self) -> Option<usize> {
        self.stray
    }
}
