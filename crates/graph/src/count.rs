//! Numbers of configurations, which may be too large for any integer.

use std::f64::consts::LN_10;
use std::fmt;

/// A number of configurations: exact while it fits 128 bits, and known by its logarithm at any size.
///
/// It can be doubly exponential in the graph's depth, so no integer type would hold it. It displays as `4096` or, when
/// it is no longer exact, as `4.93e53`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Count {
    exact: Option<u128>,
    ln: f64,
}

/// Past this power of ten, an `f64` logarithm no longer settles three digits of the number.
const LARGEST_EXPONENT_WITH_DIGITS: f64 = 1e10;

impl Count {
    pub(crate) const ZERO: Self = Self { exact: Some(0), ln: f64::NEG_INFINITY };
    pub(crate) const ONE: Self = Self { exact: Some(1), ln: 0.0 };

    /// The number itself, if it fits.
    pub fn exact(self) -> Option<u128> {
        self.exact
    }

    /// Its natural logarithm.
    pub fn ln(self) -> f64 {
        self.ln
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let (low, high) = (self.ln.min(other.ln), self.ln.max(other.ln));
        let ln = if high.is_finite() { high + (low - high).exp().ln_1p() } else { high };
        Self { exact: self.exact.zip(other.exact).and_then(|(a, b)| a.checked_add(b)), ln }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self { exact: self.exact.zip(other.exact).and_then(|(a, b)| a.checked_mul(b)), ln: self.ln + other.ln }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(exact) = self.exact {
            return exact.fmt(formatter);
        }
        let power = self.ln / LN_10;
        if power > LARGEST_EXPONENT_WITH_DIGITS {
            return formatter.pad(&format!("10^{power:.2e}"));
        }
        let digits = (10f64.powf(power.fract()) * 100.0).round() / 100.0;
        let (digits, exponent) = if digits >= 10.0 { (1.0, power.floor() + 1.0) } else { (digits, power.floor()) };
        formatter.pad(&format!("{digits:.2}e{exponent}"))
    }
}
