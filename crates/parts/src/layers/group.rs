//! Boxes of about one size.

use std::cmp::Reverse;

/// A side may differ by this factor from that of its group's most typical box. Boxes drawn by hand around one symbol
/// stay within it, and 3 cells stay apart from 4.
const SIDE_RATIO: f64 = 1.25;

/// Boxes that can be cropped at one size.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Group {
    /// The median height and width.
    pub(crate) size: (usize, usize),
    /// Indices of the boxes, in rising order.
    pub(crate) members: Vec<usize>,
}

/// Puts each (height, width) into one group. The largest group comes first.
pub(crate) fn group_by_size(sizes: &[(usize, usize)]) -> Vec<Group> {
    let is_near = |a: usize, b: usize| a.max(b) as f64 <= SIDE_RATIO * a.min(b) as f64;
    let is_alike = |a: (usize, usize), b: (usize, usize)| is_near(a.0, b.0) && is_near(a.1, b.1);
    let mut left: Vec<usize> = (0..sizes.len()).collect();
    let mut groups = Vec::new();
    loop {
        let mut candidates: Vec<_> = left.iter().map(|&index| sizes[index]).collect();
        candidates.sort_unstable();
        candidates.dedup();
        let company = |&size: &(usize, usize)| left.iter().filter(|&&index| is_alike(size, sizes[index])).count();
        let Some(typical) = candidates.into_iter().min_by_key(|size| Reverse(company(size))) else { return groups };
        let members: Vec<_> = left.extract_if(.., |index| is_alike(typical, sizes[*index])).collect();
        let side = |of: fn((usize, usize)) -> usize| median(members.iter().map(|&index| of(sizes[index])).collect());
        groups.push(Group { size: (side(|size| size.0), side(|size| size.1)), members });
    }
}

fn median(mut values: Vec<usize>) -> usize {
    values.sort_unstable();
    values[values.len() / 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_sizes_share_a_group_and_turned_ones_do_not() {
        let groups = group_by_size(&[(40, 20), (20, 40), (22, 38), (19, 41), (42, 21)]);
        let expected =
            [Group { size: (20, 40), members: vec![1, 2, 3] }, Group { size: (42, 21), members: vec![0, 4] }];
        assert_eq!(groups, expected);
        assert_eq!(group_by_size(&[]), []);
    }
}
