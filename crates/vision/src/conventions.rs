//! Small rules that every model must apply alike.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The same turn, above −180 degrees and up to 180.
pub fn wrapped(degrees: f32) -> f32 {
    180.0 - (180.0 - degrees).rem_euclid(360.0)
}

/// The one of `to` places that lies under the middle of one of `from`, which must not be zero.
#[inline]
pub fn nearest(place: usize, from: usize, to: usize) -> usize {
    ((2 * place as u64 + 1) * to as u64 / (2 * from as u64)) as usize
}

/// The mean; zero for no values.
pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0usize), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f32
}

/// A generator for each purpose and work item, so that a result does not depend on which thread takes which item.
pub fn generator(seed: u64, purpose: u8, item: u64) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(u64::from(purpose) << 56 | item);
    random
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_turn_is_positive() {
        assert_eq!([-180.0, 180.0, 190.0, -370.0].map(wrapped), [180.0, 180.0, -170.0, -10.0]);
    }
}
