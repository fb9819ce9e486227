//! Numbers as they are written down.

/// A number cut to the decimals that mean something, and never minus zero.
pub fn rounded(number: impl Into<f64>, decimals: i32) -> f64 {
    let unit = 10f64.powi(decimals);
    (number.into() * unit).round() / unit + 0.0
}
