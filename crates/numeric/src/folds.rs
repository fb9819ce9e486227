//! Splits for k-fold cross-validation.

/// The fold of each of some items.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KFold {
    count: usize,
    folds: Vec<usize>,
}

impl KFold {
    /// Stratified: the items are sorted by their strata and dealt in turn, so that each stratum is spread evenly.
    /// `order` lists each item once, and settles the order within a stratum.
    pub fn stratified<K: Ord>(mut order: Vec<usize>, stratum: impl Fn(usize) -> K, most: usize) -> Self {
        order.sort_by_cached_key(|&item| stratum(item));
        let count = most.min(order.len()).max(1);
        let mut folds = vec![0; order.len()];
        order.into_iter().enumerate().for_each(|(turn, item)| folds[item] = turn % count);
        Self { count, folds }
    }

    /// Grouped: the items of a group, such as the objects of a photo, share a fold. Groups are dealt in turn.
    pub fn grouped(groups: &[usize], most: usize) -> Self {
        Self::by_rank(groups, most, |rank, _, count| rank % count)
    }

    /// The same, but neighbouring groups share a fold too.
    pub fn blocked(groups: &[usize], most: usize) -> Self {
        Self::by_rank(groups, most, |rank, groups, count| rank * count / groups)
    }

    fn by_rank(groups: &[usize], most: usize, fold: fn(usize, usize, usize) -> usize) -> Self {
        let mut distinct = groups.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let count = most.min(distinct.len()).max(1);
        let rank = |group: &usize| distinct.partition_point(|other| other < group);
        Self { count, folds: groups.iter().map(|group| fold(rank(group), distinct.len(), count)).collect() }
    }

    /// The number of folds: as many as were asked for if none would be empty, and at least one.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The fold in which an item is held out.
    pub fn fold(&self, item: usize) -> usize {
        self.folds[item]
    }

    /// Whether a fold's model learns from an item. That of a lone fold learns from all.
    pub fn trains_on(&self, item: usize, fold: usize) -> bool {
        self.folds[item] != fold || self.count == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_stay_together() {
        let photos = [7, 2, 7, 30, 9, 2];
        assert_eq!(KFold::grouped(&photos, 2).folds, [1, 0, 1, 1, 0, 0]);
        assert_eq!(KFold::blocked(&photos, 2).folds, [0, 0, 0, 1, 1, 0]);
        assert_eq!([&photos[..], &[5, 5], &[]].map(|groups| KFold::grouped(groups, 9).count()), [4, 1, 1]);
    }

    #[test]
    fn each_stratum_is_spread_over_the_folds() {
        assert_eq!(KFold::stratified((0..6).collect(), |item| item % 3 == 0, 2).folds, [0, 0, 1, 1, 0, 1]);
    }

    #[test]
    fn only_a_lone_fold_trains_on_its_own_items() {
        assert_eq!([1, 2].map(|most| KFold::grouped(&[0, 1], most).trains_on(0, 0)), [true, false]);
    }
}
