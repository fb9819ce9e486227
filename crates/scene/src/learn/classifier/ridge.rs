//! Ridge regression in its dual form, for more features than rows. All folds share one Gram matrix.

use faer::linalg::solvers::Solve;
use faer::{Mat, Side};
use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use super::Folds;
use crate::Error;
use crate::algebra::{product, side_by_side};

/// Rows that one thread takes at a time. It is fixed, so that the sums are.
const BAND: usize = 512;

/// For each fold, the (feature, output) weights that fit the rows of the other folds. `photos` has each row's.
pub(super) fn fit(
    rows: ArrayView2<f32>,
    targets: ArrayView2<f32>,
    (photos, folds): (&[usize], &Folds),
    ridge: f32,
) -> Result<Vec<Array2<f32>>, Error> {
    let (count, outputs) = targets.dim();
    let band = |start: usize| start..(start + BAND).min(count);
    let starts: Vec<usize> = (0..count).step_by(BAND).collect();
    let lower = |&start: &usize| product(rows.slice(s![band(start), ..]), rows.slice(s![..band(start).end, ..]).t());
    let gram: Vec<Array2<f32>> = starts.par_iter().with_max_len(1).map(lower).collect();

    let multipliers = |fold: usize| {
        let taught: Vec<usize> = (0..count).filter(|&row| folds.teaches(photos[row], fold)).collect();
        let entry = |i: usize, j: usize| match i.cmp(&j) {
            std::cmp::Ordering::Less => 0.0,
            order => gram[taught[i] / BAND][[taught[i] % BAND, taught[j]]] + ridge * f32::from(order.is_eq()),
        };
        let factor = Mat::from_fn(taught.len(), taught.len(), entry).llt(Side::Lower);
        let factor = factor.map_err(|_| Error::Learning("the regions' features are not finite".into()))?;
        let solved = factor.solve(Mat::from_fn(taught.len(), outputs, |row, output| targets[[taught[row], output]]));
        let mut all = Array2::zeros((count, outputs));
        for (index, &row) in taught.iter().enumerate() {
            all.row_mut(row).iter_mut().enumerate().for_each(|(output, value)| *value = solved[(index, output)]);
        }
        Ok(all)
    };
    let multipliers = (0..folds.count).into_par_iter().map(multipliers).collect::<Result<Vec<_>, Error>>()?;
    let weights = product(rows.t(), side_by_side(&multipliers).view());
    Ok(weights.axis_chunks_iter(Axis(1), outputs).map(|own| own.as_standard_layout().into_owned()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fold_is_the_optimum_on_the_other_folds() {
        let wave = |(row, column): (usize, usize)| ((row * row % 89 + 5 * column * row) as f32).sin();
        let rows = Array2::from_shape_fn((600, 20), wave);
        let targets = Array2::from_shape_fn((600, 2), wave) + 0.5;
        let photos: Vec<usize> = (0..600).map(|row| row % 3).collect();
        let folds = Folds { count: 2, of: vec![0, 1, 1] };
        for (fold, weights) in fit(rows.view(), targets.view(), (&photos, &folds), 3.0).unwrap().iter().enumerate() {
            let taught: Vec<usize> = (0..600).filter(|row| folds.of[row % 3] != fold).collect();
            let rows = rows.select(Axis(0), &taught);
            let targets = targets.select(Axis(0), &taught);
            let gradient = rows.t().dot(&(rows.dot(weights) - targets)) + weights * 3.0;
            assert!(gradient.iter().all(|slope| slope.abs() < 0.02), "{gradient}");
        }
    }
}
