//! Numbers as they are written down.

/// A number cut to the decimals that mean something, and never minus zero.
pub fn rounded(number: impl Into<f64>, decimals: i32) -> f64 {
    let unit = 10f64.powi(decimals);
    (number.into() * unit).round() / unit + 0.0
}

/// A level with two decimals, or with four digits if it is as small as those of floats may be.
pub(super) fn rounded_level(level: f64) -> f64 {
    rounded(level, (3.0 - level.abs().log10().floor()).clamp(2.0, 20.0) as i32)
}
