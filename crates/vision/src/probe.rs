//! A linear probe: ridge regression from the features of each cell to planes that are finer than the cells.
//!
//! A cell predicts a window twice its own side, in several samples, and the windows of neighbours are blended. A
//! network's features tell where in a cell an edge lies, which gains 0.02 of IoU over one value a cell.

use aog_numeric::{NotPositiveDefinite, Ridge, lower_gram, product};
use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use crate::{CellFeatures, Grid, Point, Pose, plane};

/// Values on a grid.
#[derive(Debug, Clone)]
pub struct Plane {
    /// Its unit is a sample.
    pub frame: Pose,
    /// (row, column).
    pub values: Array2<f32>,
}

impl Plane {
    /// At the `width` × `height` units that start at a pose's origin. Beyond the plane, its border is repeated.
    pub fn view(&self, pose: &Pose, width: usize, height: usize) -> Array2<f32> {
        plane::resample(self.values.view(), &pose.seen_from(&self.frame), width, height)
    }

    /// At a point of the image.
    pub fn at(&self, point: Point) -> f32 {
        self.view(&Pose { origin: point - Point::new(0.5, 0.5), ..Pose::scaled(1.0) }, 1, 1)[[0, 0]]
    }
}

/// A trained probe.
#[derive(Debug, Clone)]
pub struct Probe {
    /// For each plane, the samples along a side of a cell.
    fineness: Vec<usize>,
    /// A row for each channel, and one of biases. A column for each sample of each plane's window.
    weights: Array2<f32>,
}

fn outputs(fineness: &[usize]) -> usize {
    fineness.iter().map(|samples| 4 * samples * samples).sum()
}

impl Probe {
    /// For each plane its fineness, and the weights row by row, for a model's file.
    pub fn stored(&self) -> (Vec<u8>, Vec<f32>) {
        (self.fineness.iter().map(|&samples| samples as u8).collect(), self.weights.iter().copied().collect())
    }

    /// The reverse; `None` if they are not those of a probe of so many channels.
    pub fn from_stored((fineness, weights): (Vec<u8>, Vec<f32>), channels: usize) -> Option<Self> {
        let fineness: Vec<usize> = fineness.into_iter().map(usize::from).collect();
        let is_sound = !fineness.is_empty()
            && fineness.iter().all(|samples| [2, 4, 6, 8].contains(samples))
            && weights.iter().all(|weight| weight.abs() <= 1e6);
        let weights = Array2::from_shape_vec((channels.checked_add(1)?, outputs(&fineness)), weights).ok()?;
        is_sound.then_some(Self { fineness, weights })
    }

    /// How many planes it gives.
    pub fn planes(&self) -> usize {
        self.fineness.len()
    }

    /// Its planes over features of the channels that it was trained on.
    pub fn apply(&self, features: &CellFeatures) -> Vec<Plane> {
        let windows =
            product(features.values.view(), self.weights.slice(s![..-1, ..])) + self.weights.slice(s![-1, ..]);
        let mut start = 0;
        let plane = |&samples: &usize| {
            let own = start..start + outputs(&[samples]);
            start = own.end;
            let values = blended(windows.slice(s![.., own]), &features.grid, samples);
            Plane { frame: features.grid.divided(samples).pose, values }
        };
        self.fineness.iter().map(plane).collect()
    }
}

/// The mean of the windows at each sample, in which each counts less away from its cell.
fn blended(windows: ArrayView2<f32>, grid: &Grid, samples: usize) -> Array2<f32> {
    /// The deviation of that fade, in cells.
    const FADE: f32 = 0.6;

    let side = 2 * samples;
    let fade = |at: usize| (-0.5 * (((at as f32 + 0.5) / samples as f32 - 1.0) / FADE).powi(2)).exp();
    let fade: Vec<f32> = (0..side * side).map(|at| fade(at / side) * fade(at % side)).collect();
    let mut sums = Array2::<f32>::zeros(((grid.rows + 1) * samples, (grid.columns + 1) * samples));
    let mut totals = sums.clone();
    for (cell, window) in windows.outer_iter().enumerate() {
        let (top, left) = (cell / grid.columns * samples, cell % grid.columns * samples);
        for (at, (value, share)) in window.iter().zip(&fade).enumerate() {
            let place = [top + at / side, left + at % side];
            sums[place] += value * share;
            totals[place] += share;
        }
    }
    let rim = samples as isize / 2;
    (sums / totals).slice(s![rim..-rim, rim..-rim]).to_owned()
}

/// All that ridge regression needs of some views.
#[derive(Debug, Clone)]
pub struct ProbeSums {
    fineness: Vec<usize>,
    /// The lower half of `XᵀX`, and `XᵀY`.
    gram: Array2<f32>,
    moments: Array2<f32>,
    views: f32,
}

impl ProbeSums {
    /// Of one view, whose cells count by their `weights`. A plane has an even `fineness`, the samples along a side of a
    /// cell, and `target` gives its true value at each cell of a grid.
    pub fn new(
        features: &CellFeatures,
        weights: &Array1<f32>,
        fineness: &[usize],
        target: &dyn Fn(usize, &Grid) -> Array2<f32>,
    ) -> Self {
        let CellFeatures { grid, values } = features;
        let mut inputs = Array2::ones((values.nrows(), values.ncols() + 1));
        inputs.slice_mut(s![.., ..-1]).assign(values);
        let mut targets = Array2::zeros((values.nrows(), outputs(fineness)));
        for (plane, &samples) in fineness.iter().enumerate() {
            let truth = target(plane, &grid.divided(samples).grown(samples / 2));
            let start = outputs(&fineness[..plane]);
            let windows = truth.windows_with_stride((2 * samples, 2 * samples), (samples, samples));
            for (mut row, window) in targets.outer_iter_mut().zip(windows) {
                row.slice_mut(s![start..]).iter_mut().zip(window).for_each(|(target, &value)| *target = value);
            }
        }
        let roots = weights.sqrt().insert_axis(Axis(1));
        inputs *= &roots;
        targets *= &roots;
        let (gram, moments) = (lower_gram(inputs.t()), product(inputs.t(), targets.view()));
        Self { fineness: fineness.to_vec(), gram, moments, views: 1.0 }
    }

    /// Those of all these views; `None` if there are none.
    pub fn total<'a>(all: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut all = all.into_iter();
        let mut total = all.next()?.clone();
        for other in all {
            total.gram += &other.gram;
            total.moments += &other.moments;
            total.views += other.views;
        }
        Some(total)
    }

    /// The penalty is `ridge` times what a channel's squares sum to in a view, times the root of the number of views.
    pub fn solve(&self, ridge: f32) -> Result<Probe, NotPositiveDefinite> {
        let channels = self.gram.nrows() - 1;
        let squares = self.gram.diag().slice(s![..-1]).sum() / channels as f32;
        let penalty = ridge * squares / self.views.max(1.0).sqrt() + 1e-3;
        // The bias is nearly free; wholly so, it could not be told from a constant channel.
        let solver =
            Ridge::new(self.gram.clone(), |channel| if channel < channels { penalty } else { 0.01 * penalty })?;
        Ok(Probe { fineness: self.fineness.clone(), weights: solver.solve(self.moments.view()) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cells that know where their middles are.
    fn places(grid: Grid) -> CellFeatures {
        let values = grid.centres().flat_map(|at| [at.x, at.y]).collect();
        CellFeatures { grid, values: Array2::from_shape_vec((grid.rows * grid.columns, 2), values).unwrap() }
    }

    #[test]
    fn ramps_are_recovered_between_the_cells_of_a_turned_grid() {
        let pose = Pose { origin: Point::new(1.0, -2.0), scale: 0.5, angle: 30.0, mirrored: true };
        let ramp = |plane: usize, at: Point| [at.x - 2.0 * at.y, 3.0 + at.y][plane];
        let target = |plane: usize, grid: &Grid| {
            let values = grid.centres().map(|at| ramp(plane, at)).collect();
            Array2::from_shape_vec((grid.rows, grid.columns), values).unwrap()
        };
        let seen = places(Grid { pose, columns: 7, rows: 5 });
        let unweighted = ProbeSums::new(&seen, &Array1::zeros(35), &[4, 2], &|plane, grid| target(1 - plane, grid));
        let sums =
            ProbeSums::total([&unweighted, &ProbeSums::new(&seen, &Array1::ones(35), &[4, 2], &target)]).unwrap();
        let probe = Probe::from_stored(sums.solve(1e-6).unwrap().stored(), 2).unwrap();

        let other = Grid { pose: pose.shifted(Point::new(0.3, 1.0)), columns: 4, rows: 6 };
        for (index, plane) in probe.apply(&places(other)).iter().enumerate() {
            for at in other.divided(2).centres() {
                assert!((plane.at(at) - ramp(index, at)).abs() < 0.01);
            }
        }
    }
}
