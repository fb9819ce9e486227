//! The minimum of a smooth convex function, by limited-memory BFGS with backtracking.

use std::collections::VecDeque;

/// The past steps that stand for the curvature.
const MEMORY: usize = 10;
/// A step must gain this share of what its slope promises.
const LEAST_GAIN: f64 = 1e-4;
/// After so many halvings, rounding hides whatever a step would gain.
const MOST_HALVINGS: usize = 50;

/// A place, with the function's value and gradient there.
pub(super) struct Probe {
    pub(super) at: Vec<f64>,
    pub(super) value: f64,
    pub(super) gradient: Vec<f64>,
}

/// A step, and by how much it changed the gradient.
struct Secant {
    step: Vec<f64>,
    change: Vec<f64>,
    curvature: f64,
}

#[derive(Default)]
pub(super) struct Descent {
    /// The newest first.
    secants: VecDeque<Secant>,
}

impl Descent {
    /// A lower place, or `None` if none is found.
    pub(super) fn step<E>(
        &mut self,
        from: &Probe,
        probe: impl Fn(Vec<f64>) -> Result<Probe, E>,
    ) -> Result<Option<Probe>, E> {
        let mut step = self.direction(&from.gradient);
        for _ in 0..MOST_HALVINGS {
            let to = probe(sum(&from.at, 1.0, &step))?;
            if to.value < from.value + LEAST_GAIN * dot(&from.gradient, &step).min(0.0) {
                let change = sum(&to.gradient, -1.0, &from.gradient);
                let curvature = dot(&step, &change);
                if curvature > 0.0 {
                    self.secants.truncate(MEMORY - 1);
                    self.secants.push_front(Secant { step, change, curvature });
                }
                return Ok(Some(to));
            }
            step.iter_mut().for_each(|part| *part /= 2.0);
        }
        Ok(None)
    }

    /// Newton's step under the remembered curvature. The first has length one.
    fn direction(&self, gradient: &[f64]) -> Vec<f64> {
        let mut direction: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
        let mut shares = Vec::new();
        for Secant { step, change, curvature } in &self.secants {
            let share = dot(step, &direction) / curvature;
            direction = sum(&direction, -share, change);
            shares.push(share);
        }
        let scale = match self.secants.front() {
            Some(newest) => newest.curvature / dot(&newest.change, &newest.change),
            None => dot(gradient, gradient).sqrt().recip(),
        };
        direction.iter_mut().for_each(|part| *part *= scale);
        for (Secant { step, change, curvature }, share) in self.secants.iter().zip(shares).rev() {
            direction = sum(&direction, share - dot(change, &direction) / curvature, step);
        }
        direction
    }
}

pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn sum(base: &[f64], factor: f64, other: &[f64]) -> Vec<f64> {
    base.iter().zip(other).map(|(base, other)| base + factor * other).collect()
}
