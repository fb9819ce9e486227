use std::ops::RangeInclusive;

/// Why a bound could not be given.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting lies outside the range in which the bound means anything.
    #[error("{setting} is {value}, but must be {allowed}")]
    OutOfRange {
        /// The setting to change.
        setting: &'static str,
        /// What it is.
        value: f64,
        /// What it may be, in words.
        allowed: String,
    },
}

/// Callers say what must hold, not what must not, so that NaN fails.
pub(crate) fn require(holds: bool, setting: &'static str, value: f64, allowed: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::OutOfRange { setting, value, allowed: allowed.into() }) }
}

pub(crate) fn fraction(setting: &'static str, value: f64) -> Result<(), Error> {
    require(value > 0.0 && value < 1.0, setting, value, "above 0 and below 1")
}

pub(crate) fn positive(setting: &'static str, count: usize) -> Result<f64, Error> {
    require(count > 0, setting, count as f64, "at least 1").map(|()| count as f64)
}

pub(crate) fn within(setting: &'static str, count: usize, range: RangeInclusive<usize>) -> Result<f64, Error> {
    let allowed = format!("from {} to {}", range.start(), range.end());
    require(range.contains(&count), setting, count as f64, &allowed).map(|()| count as f64)
}
