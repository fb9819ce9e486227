//! Sorting by a number. The standard sort is compiled anew for each comparison; here one serves all.

/// The places of the values from the least to the greatest. Equal ones keep their order.
pub fn argsort(values: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}

/// Sorts by a key, least first; negate it for the greatest first. Equal ones keep their order.
pub fn sort_by_number<T>(items: &mut [T], key: impl FnMut(&T) -> f32) {
    let mut order = argsort(&items.iter().map(key).collect::<Vec<_>>());
    // Follows each cycle of the permutation, and marks the places that are settled.
    for start in 0..items.len() {
        let mut at = start;
        while order[at] != start {
            let next = std::mem::replace(&mut order[at], at);
            if next == at {
                break;
            }
            items.swap(at, next);
            at = next;
        }
        order[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::noise;

    #[test]
    fn equals_the_standard_stable_sort() {
        for count in 0..60 {
            let mut items: Vec<_> = (noise(count, 1) * 5.0).round().into_iter().enumerate().collect();
            let mut wanted = items.clone();
            wanted.sort_by(|a, b| b.1.total_cmp(&a.1));
            sort_by_number(&mut items, |item| -item.1);
            assert_eq!(items, wanted);
        }
    }
}
