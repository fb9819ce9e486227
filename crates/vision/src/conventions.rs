//! Small rules that every model must apply alike.

/// The same turn, above −180 degrees and up to 180.
pub fn wrapped(degrees: f32) -> f32 {
    180.0 - (180.0 - degrees).rem_euclid(360.0)
}

/// The one of `to` places that lies under the middle of one of `from`, which must not be zero.
#[inline]
pub fn nearest(place: usize, from: usize, to: usize) -> usize {
    ((2 * place as u64 + 1) * to as u64 / (2 * from as u64)) as usize
}

/// The order in which names are shown: `symbol3` comes before `symbol10`.
pub fn natural_order(one: &str, other: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(one, other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_turn_is_positive() {
        assert_eq!([-180.0, 180.0, 190.0, -370.0].map(wrapped), [180.0, 180.0, -170.0, -10.0]);
    }
}
