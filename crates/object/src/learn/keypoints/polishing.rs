//! Learns the stages that place keypoints below a pixel.
//!
//! For each keypoint, ridge regression predicts the way to its true place from the features near it. On held-out photos
//! that prediction is `A·way + noise`, with covariance `R`, so it is worth a precision of `AᵀR⁻¹A`. The prior is the
//! covariance of the training shapes, widened by smooth warps that few examples cannot show.

use aog_vision::{Point, Pose};
use faer::linalg::solvers::{DenseSolveCore, Solve};
use faer::{Mat, MatRef, Side};
use ndarray::Array2;
use rand::RngExt;
use rayon::prelude::*;

use crate::Error;
use crate::learn::joint::{Sight, Subject};
use crate::learn::random::{Stream, generator};
use crate::learn::sample::Jitter;
use crate::model::{Stage, fit_pose};
use crate::polish::{FEATURES, Surface};

/// For each stage: its zoom, and the model pixels from the truth at which it learns to tell the way.
const STAGES: [(f32, f32); 3] = [(0.9, 4.5), (1.45, 2.6), (2.2, 1.5)];
/// Views of the subjects for each stage, and places that are tried around each keypoint in each.
const SIGHTINGS: usize = 480;
const TRIES: usize = 8;
const JITTER: Jitter = Jitter { size: 0.08, turn: 6.0 };
const FOLDS: usize = 4;
/// The ridge for each place tried: a constant, and one that falls with the number of photos.
const RIDGE: (f32, f32) = (0.002, 0.1);
/// Neighbouring keypoints see the same pixels, so their hints are not independent, and each counts this much.
const TRUST: f64 = 0.5;
/// The variance of the warps, in square pixels: a constant, and one that falls with the number of shapes.
const WARPS: (f64, f64) = (0.06, 11.0);
/// Model pixels over which a warp is smooth, and the share of it that each point adds on its own.
const WARP_WIDTH: f32 = 11.0;
const OWN_SHARE: f64 = 0.1;

/// A subject from one pose, and its true shape in that frame.
struct Sighting<'a> {
    subject: &'a Subject<'a>,
    surface: Surface,
    shape: Vec<Point>,
}

/// What one keypoint's features say, and how surely.
struct Hint {
    weights: Mat<f32>,
    precision: Mat<f32>,
}

pub(super) fn learn_stages(subjects: &[Subject], mean: &[Point], seed: u64) -> Result<Vec<Stage>, Error> {
    let fitted = |subject: &Subject| {
        let points: Vec<_> = subject.in_image().into_iter().map(Some).collect();
        fit_pose(mean, &points, subject.pose.mirrored).0
    };
    let in_frame = |subject: &Subject, pose: &Pose| subject.in_image().iter().map(|&at| pose.to_model(at)).collect();
    let shapes: Vec<Vec<Point>> = subjects.iter().map(|subject| in_frame(subject, &fitted(subject))).collect();
    let prior = prior(&shapes, mean);
    let stage = |(number, (zoom, reach)): (usize, (f32, f32))| {
        let sightings = (0..SIGHTINGS).into_par_iter().map(|index| {
            let subject = &subjects[index % subjects.len()];
            let mut random = generator(seed, Stream::Polish, number * SIGHTINGS + index);
            let pose = JITTER.around(&fitted(subject), &mut random);
            let shape: Vec<Point> = in_frame(subject, &pose);
            Sighting {
                subject,
                surface: Surface::new((subject.pyramid, &Default::default()), &pose, zoom, &shape, reach),
                shape,
            }
        });
        let sightings: Vec<Sighting> = sightings.collect();
        let hints = (0..mean.len()).into_par_iter().map(|point| hint(&sightings, point, reach, seed));
        Ok(combine(zoom, &hints.collect::<Result<Vec<_>, Error>>()?, &prior))
    };
    STAGES.into_iter().enumerate().map(stage).collect()
}

/// The covariance of x and y of all keypoints.
fn prior(shapes: &[Vec<Point>], mean: &[Point]) -> Mat<f64> {
    let along = |point: Point, axis: usize| f64::from([point.x, point.y][axis % 2]);
    let doubt = WARPS.0 + WARPS.1 / shapes.len() as f64;
    Mat::from_fn(2 * mean.len(), 2 * mean.len(), |row, column| {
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

fn hint(sightings: &[Sighting], point: usize, reach: f32, seed: u64) -> Result<Hint, Error> {
    let mut random = generator(seed, Stream::Hints, point);
    let mut folds: [(Vec<f32>, Vec<f32>); FOLDS] = Default::default();
    let mut photos: Vec<usize> = sightings.iter().map(|sighting| sighting.subject.photo).collect();
    photos.sort_unstable();
    photos.dedup();

    for (index, sighting) in sightings.iter().enumerate().filter(|(_, it)| it.subject.sights[point] == Sight::Seen) {
        // Photos that follow each other are often of one individual, and so are held out together.
        let rank = photos.partition_point(|&photo| photo < sighting.subject.photo);
        let (features, ways) =
            &mut folds[if photos.len() < FOLDS { index % FOLDS } else { rank * FOLDS / photos.len() }];
        for _ in 0..TRIES {
            let mut spread = || reach * (random.random::<f32>() - random.random::<f32>());
            let way = Point::new(spread(), spread());
            let start = features.len();
            features.resize(start + FEATURES, 0.0);
            sighting.surface.read(sighting.shape[point] - way, &mut features[start..]);
            ways.extend([way.x, way.y]);
        }
    }
    let folds = folds.each_ref().map(|(features, ways)| {
        let count = ways.len() / 2;
        (MatRef::from_column_major_slice(features, FEATURES, count), MatRef::from_column_major_slice(ways, 2, count))
    });
    let count: usize = folds.iter().map(|(_, ways)| ways.ncols()).sum();
    if count == 0 {
        return Ok(Hint { weights: Mat::zeros(2, FEATURES), precision: Mat::zeros(2, 2) });
    }
    let sums = folds.map(|(features, ways)| (gram(features), features * ways.transpose()));
    let ridge = count as f32 * (RIDGE.0 + RIDGE.1 / photos.len() as f32);
    let regress = |left_out: Option<usize>| {
        let kept = || sums.iter().enumerate().filter(|(fold, _)| Some(*fold) != left_out).map(|(_, sums)| sums);
        let mut gram = kept().fold(Mat::<f32>::zeros(FEATURES, FEATURES), |sum, (gram, _)| sum + gram);
        (0..FEATURES).for_each(|index| gram[(index, index)] += if index + 1 < FEATURES { ridge } else { 1.0 });
        let factors = gram.llt(Side::Lower).map_err(|error| Error::Learning(format!("placing keypoints: {error}")))?;
        Ok::<_, Error>(factors.solve(kept().fold(Mat::zeros(FEATURES, 2), |sum, (_, products)| sum + products)))
    };
    let mut said = Mat::<f32>::zeros(2, 2);
    let mut both = Mat::<f32>::zeros(2, 2);
    let mut truly = Mat::<f32>::zeros(2, 2);
    for (fold, (features, ways)) in folds.into_iter().enumerate() {
        let guesses = regress(Some(fold))?.transpose() * features;
        said += &guesses * guesses.transpose();
        both += &guesses * ways.transpose();
        truly += ways * ways.transpose();
    }
    let floor = Mat::<f32>::identity(2, 2) * f64::from(1e-3 * reach * reach);
    let slope = &both * (truly + &floor).partial_piv_lu().inverse();
    let noise = (said - &slope * both.transpose()) / count as f64 + floor;
    let worth = slope.transpose() * noise.partial_piv_lu().inverse() * TRUST;
    Ok(Hint { weights: &worth * regress(None)?.transpose(), precision: worth * slope })
}

/// The lower half of the features times their transpose.
fn gram(features: MatRef<f32>) -> Mat<f32> {
    use faer::linalg::matmul::triangular::{BlockStructure, matmul};
    let mut gram = Mat::zeros(FEATURES, FEATURES);
    let full = BlockStructure::Rectangular;
    let lower = BlockStructure::TriangularLower;
    let replace = faer::Accum::Replace;
    matmul(&mut gram, lower, replace, features, full, features.transpose(), full, 1.0, faer::Par::Seq);
    gram
}

fn combine(zoom: f32, hints: &[Hint], prior: &Mat<f64>) -> Stage {
    let size = 2 * hints.len();
    let precision = Mat::from_fn(size, size, |row, column| match row / 2 == column / 2 {
        true => f64::from(hints[row / 2].precision[(row % 2, column % 2)]),
        false => 0.0,
    });
    let gain = (Mat::<f64>::identity(size, size) + prior * precision).partial_piv_lu().solve(prior);
    Stage {
        zoom,
        hints: Array2::from_shape_fn((size, FEATURES), |(row, column)| hints[row / 2].weights[(row % 2, column)]),
        precisions: hints.iter().map(|hint| [(0, 0), (0, 1), (1, 1)].map(|at| hint.precision[at])).collect(),
        gain: Array2::from_shape_fn((size, size), |at| gain[at] as f32),
    }
}
