//! The features of the RBF kernel.

use aog_structured::{Error, Rbf};
use approx::assert_abs_diff_eq;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::listed::{Listed, Output, dot, learner};

fn lattice() -> Vec<[f64; 2]> {
    (0..25).map(|at| [f64::from(at % 5) / 2.0 - 1.0, f64::from(at / 5) / 2.0 - 1.0]).collect()
}

#[test]
fn products_of_features_are_the_kernel() {
    let kernel = Rbf::new(&lattice().repeat(2), 0.6).unwrap();
    assert_eq!(kernel.dimension(), 25);
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for landmark in lattice() {
        let [point, other] = [(); 2].map(|()| [(); 2].map(|()| rng.random_range(-1.0..1.0)));
        for (other, epsilon) in [(landmark, 1e-9), (other, 0.01)] {
            let wanted = (-((point[0] - other[0]).powi(2) + (point[1] - other[1]).powi(2)) / 0.72).exp();
            assert_abs_diff_eq!(dot(&kernel.map(&point), &kernel.map(&other)), wanted, epsilon = epsilon);
        }
    }
    for (landmarks, width) in [(vec![], 1.0), (vec![vec![0.0]], 0.0), (vec![vec![0.0], vec![]], 1.0)] {
        assert!(matches!(Rbf::new(&landmarks, width), Err(Error::Setting { .. })));
    }
}

/// Two nodes each pick one of two points. The true one lies near the origin for the first node, and far from it for
/// the second; each node has its own block of features.
fn rings(seed: u64, map: &dyn Fn(&[f64]) -> Vec<f64>) -> Listed {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut point = |radius: f64| {
        let (sin, cos) = rng.random_range(0.0..std::f64::consts::TAU).sin_cos();
        map(&[radius * cos, radius * sin])
    };
    let example = |_| {
        let (first, second) = ([0.4, 0.9].map(&mut point), [0.9, 0.4].map(&mut point));
        let output =
            |[a, b]: [usize; 2]| Output { features: [&first[a][..], &second[b]].concat(), loss: (a + b) as f64 };
        [[0, 0], [0, 1], [1, 0], [1, 1]].map(output).into()
    };
    Listed((0..100).map(example).collect())
}

#[test]
fn the_kernel_separates_what_a_linear_model_cannot() {
    let held_out_loss = |map: &dyn Fn(&[f64]) -> Vec<f64>| {
        rings(1, map).mean_loss(&learner(|learner| learner.c = 10.0).fit(&rings(0, map)).unwrap().weights)
    };
    let kernel = Rbf::new(&lattice(), 0.6).unwrap();
    assert!(held_out_loss(&<[f64]>::to_vec) > 0.7);
    assert_eq!(held_out_loss(&|point| kernel.map(point)), 0.0);
}
