//! Learns the stages that place keypoints below a pixel.
//!
//! For each keypoint, ridge regression predicts the way to its true place from the features near it. On held-out photos
//! that prediction is `A·way + noise`, with covariance `R`, so it is worth a precision of `AᵀR⁻¹A`. The prior is the
//! covariance of the training shapes, widened by smooth warps that few examples cannot show.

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
use crate::model::{Stage, fit_pose, local_turn};

/// Views of the positives for each stage, and places that are tried around each keypoint in each.
const SAMPLES: usize = 480;
const TRIES: usize = 8;
const JITTER: Jitter = Jitter { size: 0.08, turn: 6.0 };
const FOLDS: usize = 4;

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
    mean: &'a [Point],
    zoom: f32,
    reach: f32,
    bends: bool,
    seed: u64,
}

/// What one keypoint's features say, and how surely.
struct Regressor {
    weights: Array2<f32>,
    precision: Array2<f32>,
}

pub(super) fn learn_stages(
    positives: &[Positive],
    mean: &[Point],
    bends: bool,
    seed: u64,
    stages: &Stages,
) -> Result<Vec<Stage>, Error> {
    /// For each stage: its zoom, and the model pixels from the truth at which it learns to tell the way.
    const STAGES: [(f32, f32); 3] = [(0.9, 4.5), (1.45, 2.6), (2.2, 1.5)];

    let fitted = |positive: &Positive| {
        let points: Vec<_> = positive.in_image().into_iter().map(Some).collect();
        fit_pose(mean, &points, positive.pose.mirrored).0
    };
    let in_frame = |positive: &Positive, pose: &Pose| positive.in_image().iter().map(|&at| pose.to_model(at)).collect();
    let shapes: Vec<Vec<Point>> = positives.iter().map(|positive| in_frame(positive, &fitted(positive))).collect();
    let prior = prior(&shapes, mean);
    let stage = |(number, (zoom, reach)): (usize, (f32, f32))| {
        let samples = par_map(0..SAMPLES, |index| {
            let positive = &positives[index % positives.len()];
            let mut random = generator(seed, Stream::ShapeJitter, number * SAMPLES + index);
            let pose = JITTER.around(&fitted(positive), &mut random);
            let shape: Vec<Point> = in_frame(positive, &pose);
            let grid =
                (!bends).then(|| FeatureGrid::new((positive.pyramid, &Default::default()), &pose, zoom, &shape, reach));
            JitteredShape { positive, pose, grid, shape }
        });

        let set = TrainingSet { samples, mean, zoom, reach, bends, seed };
        let regressors = try_par_map(0..mean.len(), |point| {
            stages.advance(STAGES.len() * mean.len());
            regressor(&set, point)
        })?;
        combine(zoom, &regressors, &prior)
    };
    let learned: Result<_, NotPositiveDefinite> = STAGES.into_iter().enumerate().map(stage).collect();
    learned.map_err(|error| Error::Learning(format!("placing keypoints: {error}")))
}

/// The covariance of x and y of all keypoints.
fn prior(shapes: &[Vec<Point>], mean: &[Point]) -> Array2<f64> {
    /// The variance of the warps, in square pixels: a constant, and one that falls with the number of shapes.
    const WARPS: (f64, f64) = (0.06, 11.0);
    /// Model pixels over which a warp is smooth, and the share of it that each point adds on its own.
    const WARP_WIDTH: f32 = 11.0;
    const OWN_SHARE: f64 = 0.1;

    let along = |point: Point, axis: usize| f64::from([point.x, point.y][axis % 2]);
    let doubt = WARPS.0 + WARPS.1 / shapes.len() as f64;
    Array2::from_shape_fn((2 * mean.len(), 2 * mean.len()), |(row, column)| {
        let (a, b) = (row / 2, column / 2);
        let products = shapes.iter().map(|shape| along(shape[a] - mean[a], row) * along(shape[b] - mean[b], column));
        let seen = products.sum::<f64>() / shapes.len() as f64;
        // Shift, scale and turn are all but free.
        let turned = |point: Point| Point::new(-point.y, point.x);
        let pose =
            along(mean[a], row) * along(mean[b], column) + along(turned(mean[a]), row) * along(turned(mean[b]), column);
        let warp = f64::from((-0.5 * ((mean[a] - mean[b]).length() / WARP_WIDTH).powi(2)).exp())
            + OWN_SHARE * f64::from(a == b);
        seen + 0.04 * pose + f64::from(row % 2 == column % 2) * (100.0 + doubt * warp)
    })
}

/// The features at places around one keypoint, and the offset from each to the truth, for each fold.
fn training_rows(set: &TrainingSet, point: usize) -> Vec<[Array2<f32>; 2]> {
    let &TrainingSet { ref samples, reach, seed, .. } = set;
    let mut random = generator(seed, Stream::Regressors, point);
    // Photos that follow each other are often of one individual, and so are held out together.
    let mut folds = by_photo(samples, FOLDS);
    if folds.count() < FOLDS {
        folds = KFold::grouped(&Vec::from_iter(0..samples.len()), FOLDS);
    }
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

fn by_photo(samples: &[JitteredShape], most: usize) -> KFold {
    KFold::blocked(&samples.iter().map(|sample| sample.positive.photo).collect::<Vec<_>>(), most)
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
        return Ok(Regressor { weights: Array2::zeros((2, FEATURES)), precision: Array2::zeros((2, 2)) });
    }
    let sums: Vec<_> = folds.iter().map(|[x, y]| (lower_gram(x.t()), product(x.t(), y.view()))).collect();
    let ridge = count as f32 * (RIDGE.0 + RIDGE.1 / by_photo(samples, usize::MAX).count() as f32);
    let regress = |left_out: Option<usize>| {
        let kept = || sums.iter().enumerate().filter(|(fold, _)| Some(*fold) != left_out).map(|(_, sums)| sums);
        let gram = kept().fold(Array2::zeros((FEATURES, FEATURES)), |sum, (gram, _)| sum + gram);
        let right = kept().fold(Array2::zeros((FEATURES, 2)), |sum, (_, products)| sum + products);
        // The last feature is the constant.
        Ok(Ridge::new(gram, |index| if index + 1 < FEATURES { ridge } else { 1.0 })?.solve(right.view()))
    };
    let [mut predicted, mut both, mut truly] = [(); 3].map(|()| Array2::<f32>::zeros((2, 2)));
    for (fold, [features, offsets]) in folds.iter().enumerate() {
        let guesses = features.dot(&regress(Some(fold))?);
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
            weights: regress(None)?.reversed_axes() * precision,
            precision: Array2::eye(2) * precision,
        });
    }
    Ok(Regressor { weights: worth.dot(&regress(None)?.t()), precision })
}

/// The posterior's covariance is the inverse of the prior's precision plus the regressors'.
fn combine(zoom: f32, regressors: &[Regressor], prior: &Array2<f64>) -> Result<Stage, NotPositiveDefinite> {
    let size = 2 * regressors.len();
    let inverse = |matrix: Array2<f64>| Ok(Cholesky::new(matrix)?.solve(Array2::eye(size).view()));
    let mut precision = inverse(prior.clone())?;
    for (at, regressor) in (0..size).step_by(2).zip(regressors) {
        precision.slice_mut(s![at..at + 2, at..at + 2]).scaled_add(1.0, &regressor.precision.mapv(f64::from));
    }
    Ok(Stage {
        zoom,
        regressors: Array2::from_shape_fn((size, FEATURES), |(row, column)| {
            regressors[row / 2].weights[(row % 2, column)]
        }),
        precisions: regressors
            .iter()
            .map(|regressor| [(0, 0), (0, 1), (1, 1)].map(|at| regressor.precision[at]))
            .collect(),
        gain: inverse(precision)?.mapv(|value| value as f32),
    })
}
