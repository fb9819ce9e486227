//! To and from `ndarray`.

use ndarray::{Array2, ArrayView2};

use crate::BitMatrix;

impl BitMatrix {
    /// The elements of an array for which `is_on` holds.
    pub fn from_array<T>(array: ArrayView2<T>, mut is_on: impl FnMut(&T) -> bool) -> Self {
        Self::from_fn(array.nrows(), array.ncols(), |row, column| is_on(&array[[row, column]]))
    }

    /// The bits as `bool`s, or as zeros and ones of any number type.
    pub fn to_array<T: From<bool>>(&self) -> Array2<T> {
        Array2::from_shape_fn((self.rows(), self.columns()), |(row, column)| self.get(row, column).into())
    }
}
