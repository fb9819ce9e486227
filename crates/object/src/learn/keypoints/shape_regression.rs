//! Learns the stages that place keypoints below a pixel.
//!
//! For each keypoint, ridge regression predicts the way to its true place from the features near it. On held-out photos
//! that prediction is `A·way + noise`, with covariance `R`, so it is worth a precision of `AᵀR⁻¹A`. The prior is the
//! [covariance] of the training shapes.

use std::collections::BTreeSet;

use aog_numeric::{Cholesky, KFold, NotPositiveDefinite, Ridge, lower_gram, par_map, product, try_par_map};
use aog_vision::{Point, Pose};
use ndarray::{Array2, Axis, aview1, s};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::Error;
use crate::features::{FEATURES, FeatureGrid};
use crate::learn::joint::{Positive, Visibility};
use crate::learn::progress::Stages;
use crate::learn::random::{Stream, generator};
use crate::learn::sample::Jitter;
use crate::learn::usual_shape::{aligned, covariance, mean_shape};
use crate::model::{Stage, frame_of, local_turn};

/// Views of the positives for each stage, and places that are tried around each keypoint in each.
const SAMPLES: usize = 480;
const TRIES: usize = 8;
const JITTER: Jitter = Jitter { size: 0.08, turn: 6.0 };
pub(super) const FOLDS: usize = 4;

/// A positive from one pose, and its true shape in that frame.
struct JitteredShape<'a> {
    positive: &'a Positive<'a>,
    pose: Pose,
    /// Around all points, unless the body bends.
    grid: Option<FeatureGrid>,
    shape: Vec<Point>,
}

/// What the regressors of one stage learn from.
struct TrainingSet<'a> {
    samples: Vec<JitteredShape<'a>>,
    /// Of the samples.
    folds: &'a KFold,
    mean: &'a [Point],
    zoom: f32,
    reach: f32,
    bends: bool,
    seed: u64,
}

/// What one keypoint's features say, and how surely.
struct Regressor {
    /// From all photos, and then from those outside each fold.
    weights: Vec<Array2<f32>>,
    precision: Array2<f32>,
}

/// A cascade, and the mean shape of its prior.
#[derive(Clone, Default)]
pub(super) struct Cascade {
    pub(super) mean: Vec<Point>,
    pub(super) stages: Vec<Stage>,
}

/// The cascade of all positives. If those lie in [`FOLDS`] `folds`, it is followed by one that has not seen each.
pub(super) fn learn_cascades(
    positives: &[Positive],
    folds: &KFold,
    mean: &[Point],
    bends: bool,
    seed: u64,
    stages: &Stages,
) -> Result<Vec<Cascade>, Error> {
    /// For each stage: its zoom, and the model pixels from the truth at which it learns to tell the way.
    const STAGES: [(f32, f32); 3] = [(0.9, 4.5), (1.45, 2.6), (2.2, 1.5)];

    /// The variance of the prior's warps, in square pixels.
    const WARPS: f64 = 11.0;

    let fitted = |positive: &Positive| frame_of(mean, &positive.in_image(), positive.pose.mirrored);
    let in_frame = |positive: &Positive, pose: &Pose| positive.in_image().iter().map(|&at| pose.to_model(at)).collect();
    let shapes: Vec<_> = positives.iter().map(|one| aligned(mean, &one.in_image(), one.pose.mirrored)).collect();
    let mut priors = vec![(mean.to_vec(), covariance(&shapes, mean, WARPS))];
    for fold in (0..FOLDS).filter(|_| folds.count() == FOLDS) {
        let kept: Vec<_> =
            (0..shapes.len()).filter(|&at| folds.trains_on(at, fold)).map(|at| shapes[at].clone()).collect();
        let mean = mean_shape(&kept);
        priors.push((mean.clone(), covariance(&kept, &mean, WARPS)));
    }
    // Each in turn, or some from all over if they are many.
    let source = |index: usize| index * positives.len().max(SAMPLES) / SAMPLES % positives.len();
    let group = |index: usize| if folds.count() == FOLDS { folds.fold(source(index)) } else { index };
    let folds = &KFold::grouped(&Vec::from_iter((0..SAMPLES).map(group)), FOLDS);
    let stage = |(number, (zoom, reach)): (usize, (f32, f32))| {
        let samples = par_map(0..SAMPLES, |index| {
            let positive = &positives[source(index)];
            let mut random = generator(seed, Stream::ShapeJitter, number * SAMPLES + index);
            let pose = JITTER.around(&fitted(positive), &mut random);
            let shape: Vec<Point> = in_frame(positive, &pose);
            let grid =
                (!bends).then(|| FeatureGrid::new((positive.pyramid, &Default::default()), &pose, zoom, &shape, reach));
            JitteredShape { positive, pose, grid, shape }
        });

        let set = TrainingSet { samples, folds, mean, zoom, reach, bends, seed };
        let regressors = try_par_map(0..mean.len(), |point| {
            stages.advance(STAGES.len() * mean.len());
            regressor(&set, point)
        })?;
        try_par_map(priors.iter().enumerate(), |(which, (_, prior))| combine(zoom, &regressors, which, prior))
    };
    let learned: Result<Vec<Vec<Stage>>, NotPositiveDefinite> = STAGES.into_iter().enumerate().map(stage).collect();
    let mut cascades: Vec<_> = priors.into_iter().map(|(mean, _)| Cascade { mean, stages: Vec::new() }).collect();
    for stages in learned.map_err(|error| Error::Learning(format!("placing keypoints: {error}")))? {
        cascades.iter_mut().zip(stages).for_each(|(cascade, stage)| cascade.stages.push(stage));
    }
    Ok(cascades)
}

/// The features at places around one keypoint, and the offset from each to the truth, for each fold.
fn training_rows(set: &TrainingSet, point: usize) -> Vec<[Array2<f32>; 2]> {
    let &TrainingSet { ref samples, folds, reach, seed, .. } = set;
    let mut random = generator(seed, Stream::Regressors, point);

    let mut rows = vec![[FEATURES, 2].map(|columns| Array2::zeros((0, columns))); FOLDS];
    let mut features = [0.0; FEATURES];
    for (index, sample) in
        samples.iter().enumerate().filter(|(_, it)| it.positive.visibilities[point] == Visibility::Visible)
    {
        let own;
        let (grid, truth) = match &sample.grid {
            Some(grid) => (grid, sample.shape[point]),
            None => {
                own = local_grid(set, sample, point, &mut random);
                (&own, Point::default())
            }
        };
        for _ in 0..TRIES {
            let offset = [(); 2].map(|()| reach * (random.random::<f32>() - random.random::<f32>()));
            grid.read(truth - Point::new(offset[0], offset[1]), &mut features);
            for (table, row) in rows[folds.fold(index)].iter_mut().zip([&features[..], &offset]) {
                // The lengths agree.
                _ = table.push(Axis(0), aview1(row));
            }
        }
    }
    rows
}

/// The features around one keypoint, which lies at the origin, turned with its neighbours.
fn local_grid(set: &TrainingSet, sample: &JitteredShape, point: usize, random: &mut ChaCha8Rng) -> FeatureGrid {
    /// A few close points tell their turn less surely than all tell that of the whole.
    const LOCAL_JITTER: Jitter = Jitter { size: 0.12, turn: 12.0 };

    let angle = local_turn(set.mean, &sample.shape, point);
    let pose = sample.pose.compose(&Pose { origin: sample.shape[point], angle, ..Pose::scaled(1.0) });
    let jittered = LOCAL_JITTER.around(&Pose { scale: sample.positive.pose.scale, ..pose }, random);
    let photo = (sample.positive.pyramid, &Default::default());
    FeatureGrid::new(photo, &Pose { origin: pose.origin, ..jittered }, set.zoom, &[Point::default()], set.reach)
}

fn regressor(set: &TrainingSet, point: usize) -> Result<Regressor, NotPositiveDefinite> {
    /// The ridge for each place tried: a constant, and one that falls with the number of photos.
    const RIDGE: (f32, f32) = (0.002, 0.1);
    /// Neighbouring keypoints see the same pixels, so their predictions are not independent, and each counts this much.
    const TRUST: f32 = 0.5;

    let &TrainingSet { ref samples, reach, .. } = set;
    let folds = training_rows(set, point);
    let count: usize = folds.iter().map(|[features, _]| features.nrows()).sum();
    if count == 0 {
        return Ok(Regressor {
            weights: vec![Array2::zeros((2, FEATURES)); 1 + FOLDS],
            precision: Array2::zeros((2, 2)),
        });
    }
    let sums: Vec<_> = folds.iter().map(|[x, y]| (lower_gram(x.t()), product(x.t(), y.view()))).collect();
    let photos: BTreeSet<usize> = samples.iter().map(|sample| sample.positive.photo).collect();
    let ridge = count as f32 * (RIDGE.0 + RIDGE.1 / photos.len() as f32);
    let regress = |left_out: Option<usize>| {
        let kept = || sums.iter().enumerate().filter(|(fold, _)| Some(*fold) != left_out).map(|(_, sums)| sums);
        let gram = kept().fold(Array2::zeros((FEATURES, FEATURES)), |sum, (gram, _)| sum + gram);
        let right = kept().fold(Array2::zeros((FEATURES, 2)), |sum, (_, products)| sum + products);
        // The last feature is the constant.
        Ok(Ridge::new(gram, |index| if index + 1 < FEATURES { ridge } else { 1.0 })?.solve(right.view()))
    };
    let [mut predicted, mut both, mut truly] = [(); 3].map(|()| Array2::<f32>::zeros((2, 2)));
    let fits: Vec<Array2<f32>> =
        [None].into_iter().chain((0..FOLDS).map(Some)).map(regress).collect::<Result<_, _>>()?;
    for ([features, offsets], fit) in folds.iter().zip(&fits[1..]) {
        let guesses = features.dot(fit);
        predicted += &guesses.t().dot(&guesses);
        both += &guesses.t().dot(offsets);
        truly += &offsets.t().dot(offsets);
    }
    let floor = Array2::<f32>::eye(2) * (1e-3 * reach * reach);
    let slope = Cholesky::new(truly + &floor)?.solve(both.t()).reversed_axes();
    let noise = (predicted - slope.dot(&both.t())) / count as f32 + floor;
    let worth = Cholesky::new(noise)?.solve(slope.view()).reversed_axes() * TRUST;
    let precision = worth.dot(&slope);
    if set.bends {
        // Its frame turns against that of the prior, so it must be as sure one way as another.
        let precision = precision.diag().sum() / 2.0;
        return Ok(Regressor {
            weights: fits.into_iter().map(|fit| fit.reversed_axes() * precision).collect(),
            precision: Array2::eye(2) * precision,
        });
    }
    Ok(Regressor { weights: fits.iter().map(|fit| worth.dot(&fit.t())).collect(), precision })
}

/// The posterior's covariance is the inverse of the prior's precision plus the regressors', with `which` of their weights.
fn combine(
    zoom: f32,
    regressors: &[Regressor],
    which: usize,
    prior: &Array2<f64>,
) -> Result<Stage, NotPositiveDefinite> {
    let size = 2 * regressors.len();
    let inverse = |matrix: Array2<f64>| Ok(Cholesky::new(matrix)?.solve(Array2::eye(size).view()));
    let mut precision = inverse(prior.clone())?;
    for (at, regressor) in (0..size).step_by(2).zip(regressors) {
        precision.slice_mut(s![at..at + 2, at..at + 2]).scaled_add(1.0, &regressor.precision.mapv(f64::from));
    }
    Ok(Stage {
        zoom,
        regressors: Array2::from_shape_fn((size, FEATURES), |(row, column)| {
            regressors[row / 2].weights[which][(row % 2, column)]
        }),
        precisions: regressors
            .iter()
            .map(|regressor| [(0, 0), (0, 1), (1, 1)].map(|at| regressor.precision[at]))
            .collect(),
        gain: inverse(precision)?.mapv(|value| value as f32),
    })
}
