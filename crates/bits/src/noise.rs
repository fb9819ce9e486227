//! Bernoulli noise, a word at a time.

use rand::Rng;

use crate::Error;

/// Flips each bit with this probability, rounded down to a multiple of 2⁻⁶⁴.
pub(crate) fn flip(words: &mut [u64], probability: f64, random: &mut impl Rng) -> Result<(), Error> {
    if !(0.0..=1.0).contains(&probability) {
        return Err(Error::Probability(probability));
    }
    let digits = (probability * 2f64.powi(64)) as u64;
    for word in words {
        *word ^= if probability == 1.0 { u64::MAX } else { below(digits, random) };
    }
    Ok(())
}

/// Which of 64 uniform fractions lie below the one with these binary `digits`.
///
/// All are drawn together, digit by digit, and each is decided by its first digit that differs. That takes about
/// seven random words, not 64.
fn below(mut digits: u64, random: &mut impl Rng) -> u64 {
    let mut below = 0;
    let mut undecided = u64::MAX;
    while undecided != 0 && digits != 0 {
        let differing = undecided & random.next_u64();
        below |= differing & (digits >> 63).wrapping_neg();
        undecided ^= differing;
        digits <<= 1;
    }
    below
}
