//! Checks of the settings that the learners share.

use crate::Error;

pub(crate) fn require<E>(holds: bool, name: &'static str, requirement: &'static str) -> Result<(), Error<E>> {
    if holds { Ok(()) } else { Err(Error::Setting { name, requirement }) }
}

pub(crate) fn check_weights<E>(name: &'static str, weights: Option<&[f64]>, dimension: usize) -> Result<(), Error<E>> {
    require(weights.unwrap_or_default().iter().all(|weight| weight.is_finite()), name, "finite")?;
    check_length(name, weights, dimension)
}

pub(crate) fn check_bounds<E>(bounds: Option<&[f64]>, dimension: usize) -> Result<(), Error<E>> {
    let bounded = bounds.unwrap_or_default().iter().all(|&bound| bound < f64::INFINITY);
    require(bounded, "lower_bounds", "finite or negative infinity")?;
    check_length("lower_bounds", bounds, dimension)
}

fn check_length<E>(name: &'static str, values: Option<&[f64]>, dimension: usize) -> Result<(), Error<E>> {
    match values.map(<[f64]>::len) {
        Some(length) if length != dimension => Err(Error::Length { name, length, dimension }),
        _ => Ok(()),
    }
}
