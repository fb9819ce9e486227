//! The small shift, turn and change of scale that explains how far edges are off along their normals: iteratively
//! reweighted least squares with Tukey's biweight.

use aog_numeric::Cholesky;
use aog_vision::ndarray::{arr2, aview2};
use aog_vision::{Point, Pose};

use crate::model::edge::Mark;

/// All lengths are in the template's frame.
pub(super) struct Observation {
    pub(super) mark: Mark,
    /// How far along its normal the edge was seen.
    pub(super) offset: f32,
    pub(super) weight: f32,
    /// With a larger residual it is a stray edge, and counts for nothing.
    pub(super) tolerance: f32,
}

/// A move in the template's frame. `None` if nothing was observed.
pub(super) fn solve(observations: &[Observation], radius: f32, turns: bool) -> Option<Pose> {
    const ROUNDS: usize = 3;
    /// Of the total weight. It holds still what no edge tells, such as a shift along a line.
    const DAMPING: f64 = 2e-4;

    // The turn and the scale are in pixels at the radius, so that all four are alike.
    let mut step = [0.0f32; 4];
    for _ in 0..ROUNDS {
        let mut gram = [[0.0f32; 4]; 4];
        let mut right = [0.0f32; 4];
        for &Observation { mark: Mark { at, normal }, offset, weight, tolerance } in observations {
            let row = [normal.x, normal.y, f32::from(turns) * at.cross(normal) / radius, at.dot(normal) / radius];
            let residual = offset - row.iter().zip(step).map(|(slope, by)| slope * by).sum::<f32>();
            let weight = weight * (1.0 - (residual / tolerance).powi(2)).max(0.0).powi(2);
            for i in 0..4 {
                right[i] += weight * row[i] * offset;
                (0..4).for_each(|j| gram[i][j] += weight * row[i] * row[j]);
            }
        }
        let mut gram = arr2(&gram).mapv(f64::from);
        let damping = DAMPING * (gram[[0, 0]] + gram[[1, 1]]);
        gram.diag_mut().mapv_inplace(|sum| sum + damping);
        let solved = Cholesky::new(gram).ok()?.solve(aview2(&right.map(|sum| [f64::from(sum)])));
        step = std::array::from_fn(|index| solved[[index, 0]] as f32);
    }
    let moved = Pose {
        origin: Point::new(step[0], step[1]),
        scale: (step[3] / radius).exp(),
        angle: (step[2] / radius).to_degrees(),
        mirrored: false,
    };
    step.iter().all(|by| by.abs() < radius).then_some(moved)
}
