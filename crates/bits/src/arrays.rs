//! To and from `ndarray`.

use ndarray::{Array2, Array3, ArrayView2, ArrayView3};

use crate::{BitImage, BitMatrix, Error};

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

impl BitImage {
    /// The elements of a (channel, row, column) array for which `is_on` holds.
    pub fn from_array<T>(array: ArrayView3<T>, mut is_on: impl FnMut(&T) -> bool) -> Result<Self, Error> {
        Self::from_fn(array.dim(), |channel, row, column| is_on(&array[[channel, row, column]]))
    }

    /// The bits as `bool`s, or as zeros and ones of any number type.
    pub fn to_array<T: From<bool>>(&self) -> Array3<T> {
        Array3::from_shape_fn(self.shape(), |(channel, row, column)| self.get(channel, row, column).into())
    }
}
