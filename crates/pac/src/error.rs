//! Arguments out of range, and the checks that find them.

use std::ops::RangeInclusive;

/// Why a bound could not be given.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting lies outside the range in which the bound means anything.
    #[error("{name} is {value}, but must be {requirement}")]
    Setting {
        /// The setting to change.
        name: &'static str,
        /// What it is.
        value: f64,
        /// What it may be, in words.
        requirement: String,
    },
}

/// Callers say what must hold, not what must not, so that NaN fails.
pub(crate) fn require(holds: bool, name: &'static str, value: f64, requirement: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, value, requirement: requirement.into() }) }
}

pub(crate) fn fraction(name: &'static str, value: f64) -> Result<(), Error> {
    require(value > 0.0 && value < 1.0, name, value, "above 0 and below 1")
}

pub(crate) fn positive(name: &'static str, count: usize) -> Result<f64, Error> {
    require(count > 0, name, count as f64, "at least 1").map(|()| count as f64)
}

pub(crate) fn within(name: &'static str, count: usize, range: RangeInclusive<usize>) -> Result<f64, Error> {
    let requirement = format!("from {} to {}", range.start(), range.end());
    require(range.contains(&count), name, count as f64, &requirement).map(|()| count as f64)
}
