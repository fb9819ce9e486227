//! Problems whose outputs can be listed, and a solver for them that shares nothing with the library's.

use std::convert::Infallible;

use aog_structured::{Features, MarginProblem, MaxMargin, Problem};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[derive(Clone)]
pub(crate) struct Output {
    pub(crate) features: Vec<f64>,
    pub(crate) loss: f64,
}

/// The outputs of each example, the true one first.
#[derive(Clone)]
pub(crate) struct Listed(pub(crate) Vec<Vec<Output>>);

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

pub(crate) fn learner(change: impl FnOnce(&mut MaxMargin)) -> MaxMargin {
    let mut learner = MaxMargin::default();
    change(&mut learner);
    learner
}

impl Listed {
    /// Features are eighths, which single precision holds exactly, with stretches of zeros between them.
    pub(crate) fn random(seed: u64, examples: usize, dimension: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut output = |rank: usize| {
            let first = rng.random_range(0..dimension);
            let mut features = vec![0.0; dimension];
            for index in (first..first + 7).chain([0]) {
                features[index % dimension] = f64::from(rng.random_range(-8..=8)) / 8.0;
            }
            features[1] += rank as f64 / 4.0;
            Output { features, loss: rank as f64 }
        };
        Self((0..examples).map(|_| (0..5).map(&mut output).collect()).collect())
    }

    pub(crate) fn objective(&self, learner: &MaxMargin, weights: &[f64]) -> f64 {
        let centre = learner.centre.clone().unwrap_or(vec![0.0; weights.len()]);
        let slack = |outputs: &Vec<Output>| {
            let truth = dot(weights, &outputs[0].features);
            outputs.iter().map(|output| output.loss + truth - dot(weights, &output.features)).fold(0.0, f64::max)
        };
        let squares: f64 = weights.iter().zip(centre).map(|(weight, centre)| (weight - centre).powi(2)).sum();
        0.5 * squares + learner.c * self.0.iter().map(slack).sum::<f64>()
    }

    pub(crate) fn mean_loss(&self, weights: &[f64]) -> f64 {
        let mut truth = Features::new(weights.len());
        let mut rival = Features::new(weights.len());
        let losses = (0..self.0.len()).map(|example| self.search(weights, example, 0.0, [&mut truth, &mut rival]));
        losses.sum::<f64>() / self.0.len() as f64
    }

    /// The optimal weights, by a log-barrier Newton method on the primal with every constraint listed.
    pub(crate) fn solve(&self, learner: &MaxMargin) -> Vec<f64> {
        let dimension = self.dimension();
        let rows = self.rows(learner);
        let centre = learner.centre.clone().unwrap_or(vec![0.0; dimension]);
        let mut point = [vec![1.0; dimension], vec![100.0; self.0.len()]].concat();
        for sharpness in (0..=18).map(|power| 3.0_f64.powi(power)) {
            for _ in 0..200 {
                let mut system = vec![vec![0.0; point.len() + 1]; point.len()];
                for (index, equation) in system.iter_mut().enumerate() {
                    equation[index] = if index < dimension { sharpness } else { 0.0 };
                    equation[point.len()] = sharpness * centre.get(index).map_or(learner.c, |at| point[index] - at);
                }
                for (row, least) in &rows {
                    let room = dot(row, &point) - least;
                    for (equation, entry) in system.iter_mut().zip(row).filter(|(_, entry)| **entry != 0.0) {
                        equation.iter_mut().zip(row).for_each(|(sum, other)| *sum += entry * other / (room * room));
                        equation[point.len()] -= entry / room;
                    }
                }
                let gradient: Vec<f64> = system.iter().map(|equation| equation[point.len()]).collect();
                let step = eliminate(system);
                let decrement = dot(&step, &gradient).max(0.0).sqrt();
                point.iter_mut().zip(step).for_each(|(value, step)| *value -= step / (1.0 + decrement));
                if decrement < 1e-3 {
                    break;
                }
            }
        }
        point[..dimension].to_vec()
    }

    /// Every constraint on the weights and slacks, as `row · point ≥ least`.
    fn rows(&self, learner: &MaxMargin) -> Vec<(Vec<f64>, f64)> {
        let unit = |at: usize| (0..self.dimension() + self.0.len()).map(|index| f64::from(index == at)).collect();
        let bounds = learner.lower_bounds.iter().flatten().enumerate().filter(|(_, least)| least.is_finite());
        let mut rows: Vec<(Vec<f64>, f64)> = bounds.map(|(index, &least)| (unit(index), least)).collect();
        for (example, outputs) in self.0.iter().enumerate() {
            for output in outputs {
                let mut row: Vec<f64> = unit(self.dimension() + example);
                (0..self.dimension()).for_each(|at| row[at] = output.features[at] - outputs[0].features[at]);
                rows.push((row, output.loss));
            }
        }
        rows
    }

    /// Ties go against the truth.
    fn search(&self, weights: &[f64], example: usize, reward: f64, features: [&mut Features; 2]) -> f64 {
        let energy = |output: &Output| dot(weights, &output.features) - reward * output.loss;
        let best = self.0[example].iter().rev().min_by(|a, b| energy(a).partial_cmp(&energy(b)).unwrap()).unwrap();
        for (features, output) in features.into_iter().zip([&self.0[example][0], best]) {
            features.add_all(0, output.features.iter().copied());
        }
        best.loss
    }
}

/// Solves a positive definite system whose last column is the right-hand side.
fn eliminate(mut system: Vec<Vec<f64>>) -> Vec<f64> {
    for index in 0..system.len() {
        let pivot: Vec<f64> = system[index].iter().map(|entry| entry / system[index][index]).collect();
        for equation in &mut system {
            let factor = equation[index];
            equation.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        system[index] = pivot;
    }
    system.iter().map(|equation| equation[system.len()]).collect()
}

impl Problem for Listed {
    type Error = Infallible;

    fn dimension(&self) -> usize {
        self.0.first().map_or(0, |outputs| outputs[0].features.len())
    }

    fn examples(&self) -> usize {
        self.0.len()
    }

    fn compare(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Infallible> {
        Ok(self.search(weights, example, 0.0, [truth, rival]))
    }
}

impl MarginProblem for Listed {
    fn most_violating(
        &self,
        weights: &[f64],
        example: usize,
        truth: &mut Features,
        rival: &mut Features,
    ) -> Result<f64, Infallible> {
        Ok(self.search(weights, example, 1.0, [truth, rival]))
    }
}
