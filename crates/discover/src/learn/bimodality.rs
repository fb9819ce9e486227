//! Whether an edgelet model is a blend of unlike objects.
//!
//! The mean of two distinct shapes holds both, and each finds itself in it. EM cannot leave that state, but it shows in
//! the members: they fall into clusters that have little in common.
//!
//! Spectral bisection finds them. The smaller one is excluded, and left to a further aspect.

use aog_numeric::mean;
use ndarray::{Array1, Array2, Axis};

use super::congealing::Alignment;

/// Two clusters are unlike if they share less than this of what each has within itself...
const MOST_SHARED: f32 = 0.7;
/// ...and the gap is this many standard deviations of a pair. Noise alone can always be split a little.
const LEAST_GAP: f32 = 2.5;
const POWER_ROUNDS: usize = 30;

impl Alignment {
    /// The photos of the smaller cluster, if the members form two and that has at least `least`.
    pub(crate) fn minority_cluster(&self, least: usize) -> Option<Vec<usize>> {
        let members = self.ranked().collect::<Vec<_>>();
        let weights = self.pool().reliability.mapv(f32::sqrt);
        let rows: Vec<f32> = members.iter().flat_map(|(_, member)| &member.patch * &weights).collect();
        let rows = Array2::from_shape_vec((members.len(), members.first()?.1.patch.len()), rows).ok()?;
        Some(smaller_cluster(rows.dot(&rows.t()), least)?.into_iter().map(|member| members[member].0).collect())
    }
}

/// Splits by the sign of the leading eigenvector of the centred likenesses.
fn smaller_cluster(mut likeness: Array2<f32>, least: usize) -> Option<Vec<usize>> {
    let count = likeness.nrows();
    // A member's likeness to itself is mostly noise.
    likeness.diag_mut().fill(0.0);
    let usual = likeness.sum_axis(Axis(1)) / (count.max(2) - 1) as f32;
    likeness.diag_mut().assign(&usual);
    let mut side: Array1<f32> = likeness.row(0).to_owned();
    for _ in 0..POWER_ROUNDS {
        side -= side.mean()?;
        side = likeness.dot(&(&side / side.dot(&side).sqrt().max(f32::MIN_POSITIVE)));
    }
    let middle = side.mean()?;
    let (mut small, mut large): (Vec<usize>, Vec<usize>) = (0..count).partition(|&member| side[member] < middle);
    if small.len() > large.len() {
        std::mem::swap(&mut small, &mut large);
    }
    let pairs = |these: &[usize], those: &[usize]| -> Vec<f32> {
        let all = these.iter().flat_map(|&one| those.iter().map(move |&other| (one, other)));
        all.filter(|(one, other)| one != other).map(|pair| likeness[pair]).collect()
    };
    let across = Array1::from(pairs(&small, &large));
    // Two clusters of one shape share the geometric mean of their own likenesses, however faint or mixed one of them
    // is.
    let [one, other] = [&small, &large].map(|cluster| mean(pairs(cluster, cluster)).max(0.0));
    let shared = across.mean()?;
    let within = (one * other).sqrt();
    let are_unlike = shared < MOST_SHARED * within && within - shared > LEAST_GAP * across.std(0.0);
    (small.len() >= least && are_unlike).then_some(small)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Noisy copies of shapes that have no cell in common.
    fn cluster(shapes: &[usize], signal: f32) -> Option<Vec<usize>> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let rows = Array2::from_shape_fn((shapes.len(), 900), |(row, cell)| {
            signal * f32::from(cell % 3 == shapes[row]) + random.random_range(-1.0..1.0)
        });
        smaller_cluster(rows.dot(&rows.t()), 3)
    }

    #[test]
    fn a_cluster_may_be_a_blend_itself_but_not_a_faint_copy() {
        let split = |value: &dyn Fn(usize, usize) -> f32| {
            let mut random = ChaCha8Rng::seed_from_u64(0);
            let rows =
                Array2::from_shape_fn((18, 4000), |(row, cell)| value(row, cell) + random.random_range(-0.3..0.3));
            smaller_cluster(rows.dot(&rows.t()), 3)
        };
        // Three shapes have one part in common. The first has much of its own, and the others little.
        let shows = |shape: usize, cell: usize| cell % 20 < 4 || [4..14, 14..17, 17..20][shape].contains(&(cell % 20));
        assert_eq!(split(&|row, cell| f32::from(shows(row % 3, cell))), Some(vec![0, 3, 6, 9, 12, 15]));
        assert_eq!(split(&|row, cell| f32::from(shows(0, cell)) * if row % 3 == 0 { 1.0 } else { 0.3 }), None);
    }

    #[test]
    fn unlike_shapes_are_split_and_copies_of_one_are_not() {
        assert_eq!(cluster(&[0, 1, 0, 0, 1, 0, 0, 1, 0, 1], 1.0), Some(vec![1, 4, 7, 9]));
        for signal in [0.0, 0.1, 1.0] {
            assert_eq!(cluster(&[0; 20], signal), None);
        }
        assert_eq!(cluster(&[0, 0, 0, 0, 0, 0, 1, 1], 1.0), None);
    }
}
