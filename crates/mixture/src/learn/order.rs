//! The order in which components are reported.

use crate::{Error, Mixture, Statistics};

pub(super) fn heaviest_first(mixture: &Mixture, statistics: &Statistics) -> Result<(Mixture, Statistics), Error> {
    let mut order: Vec<usize> = (0..mixture.components()).collect();
    order.sort_by(|&a, &b| mixture.weights()[b].total_cmp(&mixture.weights()[a]));
    let components: Vec<_> = order.iter().map(|&index| (mixture, index, mixture.weights()[index])).collect();
    Ok((mixture.assembled(&components)?, statistics.reordered(&order)))
}
