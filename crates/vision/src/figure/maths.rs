//! Elementary functions in a form that vectorises, accurate to about 10⁻⁴.

/// The natural logarithm of a positive number.
#[inline(always)]
pub fn ln(value: f32) -> f32 {
    let exponent = (value.to_bits() >> 23) as i32 - 127;
    let mantissa = f32::from_bits(value.to_bits() & 0x007f_ffff | 0x3f80_0000);
    let ratio = (mantissa - std::f32::consts::SQRT_2) / (mantissa + std::f32::consts::SQRT_2);
    (exponent as f32 + 0.5) * std::f32::consts::LN_2 + ratio * (2.0 + 0.678 * ratio * ratio)
}

/// The exponential of a number, which is held within ±80.
#[inline(always)]
pub fn exp(value: f32) -> f32 {
    // Adding 1.5 · 2²³ rounds to a whole number and leaves it in the low bits.
    const SHIFT: f32 = 12_582_912.0;
    let twos = value.clamp(-80.0, 80.0) * std::f32::consts::LOG2_E;
    let shifted = twos + SHIFT;
    let rest = (twos - (shifted - SHIFT)) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0))));
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// The probability with these log odds.
#[inline(always)]
pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + exp(-log_odds))
}

/// Log odds that stay within ±3.9.
#[inline(always)]
pub fn logit(probability: f32) -> f32 {
    ln((probability + 0.02) / (1.02 - probability))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        for value in (-3000..3000).map(|step| step as f32 / 97.0) {
            assert!((exp(value) / value.exp() - 1.0).abs() < 1e-4, "exp {value}");
            assert!((ln(value.exp()) - value).abs() < 1e-4, "ln of exp {value}");
        }
    }
}
