//! Ridge regression in its dual form, for more features than rows. All folds share one Gram matrix.
//!
//! It makes data terms, and not the weights of an energy, so it does not go through `aog-structured`.

use aog_numeric::{KFold, Ridge, par_map, product, try_par_map};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, s};

use crate::error::Error;
use crate::features::matrix::{side_by_side, stacked};

/// Rows that one thread takes at a time. It is fixed, so that the sums are.
const BAND: usize = 256;

/// For each fold, the (feature, output) weights that fit the rows of the other folds. `photos` has each row's.
///
/// The features come in blocks of columns, each made when it is needed, since all of them would take hundreds of megabytes.
pub(super) fn fit(
    (blocks, columns): (usize, &dyn Fn(usize) -> Array2<f32>),
    targets: ArrayView2<f32>,
    (photos, folds): (&[usize], &KFold),
    ridge: f32,
) -> Result<Vec<Array2<f32>>, Error> {
    let (count, outputs) = targets.dim();
    let band = |start: usize| start..(start + BAND).min(count);
    let mut gram: Vec<_> =
        (0..count).step_by(BAND).map(|start| Array2::zeros((band(start).len(), band(start).end))).collect();
    for rows in (0..blocks).map(columns) {
        par_map((0..count).step_by(BAND).zip(&mut gram), |(start, lower)| {
            general_mat_mul(
                1.0,
                &rows.slice(s![band(start), ..]),
                &rows.slice(s![..band(start).end, ..]).t(),
                1.0,
                lower,
            );
        });
    }

    let multipliers = |fold: usize| {
        let training_rows: Vec<usize> = (0..count).filter(|&row| folds.trains_on(photos[row], fold)).collect();
        let entry = |(i, j): (usize, usize)| {
            if i < j { 0.0 } else { gram[training_rows[i] / BAND][[training_rows[i] % BAND, training_rows[j]]] }
        };
        let system = Ridge::new(Array2::from_shape_fn([training_rows.len(); 2], entry), |_| ridge)
            .map_err(|_| Error::Learning("the regions' features are not finite".into()))?;
        let solved = system.solve(targets.select(Axis(0), &training_rows).view());
        let mut all = Array2::zeros((count, outputs));
        training_rows.iter().zip(solved.outer_iter()).for_each(|(&row, own)| all.row_mut(row).assign(&own));
        Ok::<_, Error>(all)
    };
    let multipliers = try_par_map(0..folds.count(), multipliers)?;
    let multipliers = side_by_side(&multipliers);
    let weights = stacked((0..blocks).map(|block| product(columns(block).t(), multipliers.view())).collect());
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
        let half = |block: usize| rows.slice(s![.., 10 * block..10 * (block + 1)]).to_owned();
        let folds = KFold::grouped(&[0, 1, 1], 2);
        for (fold, weights) in fit((2, &half), targets.view(), (&photos, &folds), 3.0).unwrap().iter().enumerate() {
            let training_rows: Vec<usize> = (0..600).filter(|row| folds.fold(row % 3) != fold).collect();
            let rows = rows.select(Axis(0), &training_rows);
            let targets = targets.select(Axis(0), &training_rows);
            let gradient = rows.t().dot(&(rows.dot(weights) - targets)) + weights * 3.0;
            assert!(gradient.iter().all(|slope| slope.abs() < 0.02), "{gradient}");
        }
    }
}
