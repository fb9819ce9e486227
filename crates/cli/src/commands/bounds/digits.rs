//! Bounds as they are printed.

/// Four significant digits, with an exponent only where plain digits would be hard to read.
pub(super) fn rounded(value: f64) -> String {
    let scientific = format!("{value:.3e}");
    match value.abs() {
        0.0 | 1e-4..1e3 => scientific.parse().unwrap_or(value).to_string(),
        1e3..1e9 => format!("{value:.0}"),
        _ => scientific,
    }
}
