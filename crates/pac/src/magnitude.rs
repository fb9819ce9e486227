//! Numbers too large for a float, kept as logarithms.

use std::f64::consts::LN_10;
use std::fmt;

use crate::Error;
use crate::error::require;

/// From here on, numbers display with an exponent.
const LARGEST_PLAIN: f64 = 1e12;
/// Past this power of ten, an `f64` logarithm no longer settles four digits of the number.
const LARGEST_EXPONENT_WITH_DIGITS: f64 = 1e10;

/// A capacity or a number of examples, which may be too large for an `f64`.
///
/// It displays as `5191.55`, `51946` or `1.635e180`.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Magnitude {
    value: f64,
    ln: f64,
}

impl Magnitude {
    /// A number of your own, such as the capacity of some other set of hypotheses.
    ///
    /// # Errors
    ///
    /// If it is negative or not finite.
    pub fn new(value: f64) -> Result<Self, Error> {
        require(value >= 0.0 && value.is_finite(), "the magnitude", value, "finite and at least 0")?;
        Ok(Self::of(value))
    }

    /// The number itself, or infinity if it does not fit.
    pub fn value(self) -> f64 {
        self.value
    }

    /// Its logarithm to base ten, which always fits.
    pub fn log10(self) -> f64 {
        self.ln / LN_10
    }

    pub(crate) fn of(value: f64) -> Self {
        Self { value, ln: value.ln() }
    }

    pub(crate) fn from_ln(ln: f64) -> Self {
        Self { value: ln.exp(), ln }
    }

    pub(crate) fn power(base: f64, exponent: f64) -> Self {
        Self { value: base.powf(exponent), ln: exponent * base.ln() }
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        if factor == 0.0 { Self::of(0.0) } else { Self { value: self.value * factor, ln: self.ln + factor.ln() } }
    }

    pub(crate) fn over(self, divisor: f64) -> Self {
        Self { value: self.value / divisor, ln: self.ln - divisor.ln() }
    }

    /// Makes a change, such as rounding, that is too small to show in a number that has overflowed.
    pub(crate) fn adjust(self, change: impl FnOnce(f64) -> f64) -> Self {
        if self.value.is_finite() { Self::of(change(self.value)) } else { self }
    }
}

impl fmt::Display for Magnitude {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.log10();
        formatter.pad(&if self.value < LARGEST_PLAIN {
            format!("{:.*}", if self.value.fract() == 0.0 { 0 } else { 2 }, self.value)
        } else if power > LARGEST_EXPONENT_WITH_DIGITS {
            format!("10^{power:.3e}")
        } else {
            let digits = (10f64.powf(power.fract()) * 1000.0).round() / 1000.0;
            let (digits, exponent) = if digits >= 10.0 { (1.0, power.floor() + 1.0) } else { (digits, power.floor()) };
            format!("{digits:.3}e{exponent}")
        })
    }
}
