//! Trains the probe on a pretrained network's features, in folds, so that the tree learns from held-out evidence.

use std::sync::Arc;

use aog_numeric::{KFold, par_map, try_par_map};
use aog_vision::conventions::nearest;
use aog_vision::{CellFeatures, FeatureMap, FeatureSlot, Grid, Point, ProbeSums, Pyramid};
use ndarray::{Array1, Array2};

use super::training_set::{LabelledPhoto, TrainingSet};
use crate::error::Error;
use crate::evidence::Evidence;
use crate::model::pretrained::Pretrained;

const CELLS: usize = 500;
const RIDGE: f32 = 0.05;
const SHARPNESS: f32 = 8.0;
const FOLDS: usize = 5;

/// Also gives each photo's held-out evidence. `advance` is called for each photo.
pub(super) fn learn(
    training_set: &TrainingSet,
    map: &Arc<dyn FeatureMap>,
    advance: &(dyn Fn() + Sync),
) -> Result<(Pretrained, Vec<Evidence>), Error> {
    let TrainingSet { photos, areas, balance, .. } = training_set;
    let features = par_map(photos, |photo| {
        advance();
        CellFeatures::of_image(&**map, &Pyramid::new(photo.image), CELLS)
    });
    let shown = areas.mapv(|area| usize::from(area > 0.0)).sum_axis(ndarray::Axis(0));
    let rarest = |photo: usize| (0..shown.len()).filter(|&it| areas[[photo, it]] > 0.0).map(|it| (shown[it], it)).min();
    let folds = KFold::stratified((0..photos.len()).collect(), rarest, FOLDS);
    let of_folds = par_map(0..folds.count(), |fold| {
        let own = (0..photos.len()).filter(|&photo| folds.fold(photo) == fold);
        let each = own.map(|photo| sums(&photos[photo], &features[photo], balance));
        each.fold(None, |total, more| ProbeSums::total(total.iter().chain([&more])))
    });
    let without = |fold: Option<usize>| {
        let kept = of_folds.iter().enumerate().filter(|it| Some(it.0) != fold || folds.count() == 1);
        let total = ProbeSums::total(kept.flat_map(|(_, sums)| sums)).ok_or(Error::NoLabels)?;
        let probe = total.solve(RIDGE).map_err(|error| Error::Learning(error.to_string()))?;
        Ok::<_, Error>(Pretrained {
            features: FeatureSlot::new(map.clone()),
            cells: CELLS,
            probe,
            sharpness: SHARPNESS,
        })
    };
    let held_out = try_par_map(0..folds.count(), |fold| without(Some(fold)))?;
    let evidence = par_map(0..photos.len(), |at| held_out[folds.fold(at)].read(&features[at], photos[at].image));
    Ok((without(None)?, evidence))
}

fn sums(
    LabelledPhoto { image, labels, .. }: &LabelledPhoto,
    features: &CellFeatures,
    balance: &Array1<f32>,
) -> ProbeSums {
    const FINENESS: usize = 2;
    /// Labels are read at so many places along a side of a sample.
    const FINER: usize = 2;

    let label = |Point { x, y }: Point| {
        let place = |at: f32, side: usize, own: usize| nearest((at as usize).min(side - 1), side, own);
        labels.get(place(x, image.width(), labels.width()), place(y, image.height(), labels.height()))
    };
    let grid = features.grid.divided(FINENESS).grown(FINENESS / 2);
    let counts = |grid: &Grid, parts: usize| {
        let mut counts = Array2::<f32>::zeros((grid.rows * grid.columns, balance.len()));
        for at in grid.divided(parts).centres() {
            grid.cell_at(at).zip(label(at)).into_iter().for_each(|place| counts[place] += 1.0);
        }
        counts
    };
    let (of_cells, mut shares) = (counts(&features.grid, FINENESS * FINER), counts(&grid, FINER));
    for (mut own, at) in shares.outer_iter_mut().zip(grid.centres()) {
        // Void has no class, so it is given that of its cell.
        if let Some(cell) = features.grid.cell_at(at).filter(|_| own.sum() == 0.0) {
            own.assign(&of_cells.row(cell));
        }
        own /= own.sum().max(1.0);
    }
    let weights = of_cells.dot(balance) / (FINENESS * FINER).pow(2) as f32;
    let target = |class: usize, grid: &Grid| {
        Array2::from_shape_fn((grid.rows, grid.columns), |(row, column)| shares[[row * grid.columns + column, class]])
    };
    ProbeSums::new(features, &weights, &vec![FINENESS; balance.len()], &target)
}
