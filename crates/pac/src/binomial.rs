//! Binomial coefficients, their sums and the binomial distribution, as logarithms. Counts are whole `f64`s.

use std::f64::consts::TAU;

/// From here on, four terms of Stirling's series are good to about 1e-14.
const SERIES_FROM: f64 = 16.0;

/// `ln n! − n ln n + n`. Differences of whole log-factorials would lose every digit for large n.
fn stirling_rest(n: f64) -> f64 {
    if n < SERIES_FROM {
        return (1..=n as u32).map(|factor| (f64::from(factor) / n).ln() + 1.0).sum();
    }
    let small = 1.0 / (n * n);
    0.5 * (TAU * n).ln() + (1.0 / 12.0 - small * (1.0 / 360.0 - small * (1.0 / 1260.0 - small / 1680.0))) / n
}

/// For `n ≥ 1`.
pub(crate) fn ln_factorial(n: f64) -> f64 {
    n * n.ln() - n + stirling_rest(n)
}

fn ln_choose(n: f64, chosen: f64) -> f64 {
    let k = chosen.min(n - chosen);
    if k == 0.0 {
        return 0.0;
    }
    k * (n / k).ln() - (n - k) * (-k / n).ln_1p() + stirling_rest(n) - stirling_rest(k) - stirling_rest(n - k)
}

/// `ln Σ C(n, i) forms^i` over `1 ≤ i ≤ most`: the sets of up to `most` of n things, each in one of so many forms.
pub(crate) fn ln_subsets(n: f64, most: f64, forms: f64) -> f64 {
    let most = most.min(n);
    let peak = ((n + 1.0) * forms / (forms + 1.0)).floor().clamp(1.0, most);
    let rise = |size: f64| forms * (n - size) / (size + 1.0);
    let above = (0..(most - peak) as u64).map(|step| rise(peak + step as f64));
    let below = (1..peak as u64).map(|step| 1.0 / rise(peak - step as f64));
    ln_choose(n, peak) + peak * forms.ln() + (falling_sum(above) + falling_sum(below)).ln_1p()
}

/// The sum of the terms that follow 1 by these ratios, until they no longer count.
fn falling_sum(ratios: impl Iterator<Item = f64>) -> f64 {
    let terms = ratios.scan(1.0, |term, ratio| {
        *term *= ratio;
        Some(*term)
    });
    terms.take_while(|&term| term > f64::EPSILON * f64::EPSILON).sum()
}

/// The logarithm of the probability of each number of flips, from none to all of the bits.
pub(crate) fn ln_flips(bits: usize, noise: f64) -> Vec<f64> {
    let ln_probability = |flips: usize| {
        let flipped = if flips == 0 { 0.0 } else { flips as f64 * noise.ln() };
        ln_choose(bits as f64, flips as f64) + flipped + (bits - flips) as f64 * (-noise).ln_1p()
    };
    (0..=bits).map(ln_probability).collect()
}
