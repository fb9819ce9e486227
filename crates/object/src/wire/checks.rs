//! The checks that stored numbers must pass.

use ndarray::Array2;

use crate::Error;

/// No stored number is larger, so that sums of them stay finite and views around a parse stay small.
pub(super) const GREATEST_VALUE: f32 = 1e6;
pub(super) const GREATEST_LENGTH: f32 = 2000.0;

pub(super) fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::InvalidModel(fault)) }
}

pub(super) fn in_range<'a>(values: impl IntoIterator<Item = &'a f32>, least: f32, greatest: f32) -> Result<(), Error> {
    require(values.into_iter().all(|value| (least..=greatest).contains(value)), "a number is out of range")
}

pub(super) fn bounded<'a>(values: impl IntoIterator<Item = &'a f32>) -> Result<(), Error> {
    in_range(values, -GREATEST_VALUE, GREATEST_VALUE)
}

pub(super) fn matrix<T>(rows: usize, columns: usize, values: Vec<T>) -> Result<Array2<T>, Error> {
    Array2::from_shape_vec((rows, columns), values).map_err(|_| Error::InvalidModel("a matrix has the wrong size"))
}
