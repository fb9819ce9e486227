//! The covariance of shapes, widened by smooth warps that few examples cannot show.

use aog_numeric::{Cholesky, KFold, NotPositiveDefinite, median};
use aog_vision::Point;
use ndarray::Array2;

use crate::Error;
use crate::model::{UsualShape, frame_of};

/// With fewer held-out objects, their median says too little.
const FEWEST_HELD_OUT: usize = 4;

pub(super) fn mean_shape(shapes: &[Vec<Point>]) -> Vec<Point> {
    (0..shapes[0].len()).map(|point| Point::mean(shapes.iter().map(|shape| shape[point]))).collect()
}

/// Points of an image, in the frame that lays `mean` best on them.
pub(super) fn aligned(mean: &[Point], points: &[Point], mirrored: bool) -> Vec<Point> {
    let pose = frame_of(mean, points, mirrored);
    points.iter().map(|&point| pose.to_model(point)).collect()
}

/// From at least one aligned shape. `noise` is the variance with which a point is found, in square model pixels.
pub(super) fn usual_shape(shapes: &[Vec<Point>], noise: f64) -> Result<UsualShape, Error> {
    /// Less than shape regression allows: that must reach every shape, and this must notice one that is off.
    const WARPS: f64 = 2.5;

    /// Limbs stray much further than that. So each point also gets this share of the mean variance, where there is one shape.
    const SHRINKAGE: f32 = 2.0;

    let mean = mean_shape(shapes);
    let squares =
        shapes.iter().flat_map(|shape| shape.iter().zip(&mean).map(|(&at, &usual)| (at - usual).dot(at - usual)));
    let noise = noise + f64::from(SHRINKAGE * aog_numeric::mean(squares) / 2.0 / shapes.len() as f32);
    let identity = Array2::eye(2 * mean.len());
    let factor = Cholesky::new(covariance(shapes, &mean, WARPS) + &identity * noise)
        .map_err(|error: NotPositiveDefinite| Error::Learning(format!("measuring shapes: {error}")))?;
    Ok(UsualShape { precision: factor.solve(identity.view()).mapv(|value| value as f32), mean, usual_distance: None })
}

/// From the outlines of held-out parses in their own frames, and the group of each; `None` if those are too few.
pub(super) fn usual_outline(outlines: &[&[Point]], groups: &[usize]) -> Result<Option<UsualShape>, Error> {
    /// A parse has its points on cells, and they slide along the outline.
    const NOISE: f64 = 4.0;
    const FOLDS: usize = 5;

    let folds = KFold::grouped(groups, FOLDS);
    if folds.count() < FEWEST_HELD_OUT {
        return Ok(None);
    }
    let centred = |outline: &&[Point]| {
        let middle = Point::mean(outline.iter().copied());
        outline.iter().map(|&point| point - middle).collect()
    };
    let mean = mean_shape(&outlines.iter().map(centred).collect::<Vec<_>>());
    let shapes: Vec<_> = outlines.iter().map(|outline| aligned(&mean, outline, false)).collect();
    let mut distances = Vec::new();
    for fold in 0..folds.count() {
        let (kept, held_out): (Vec<_>, Vec<_>) = (0..shapes.len()).partition(|&at| folds.trains_on(at, fold));
        let usual = usual_shape(&kept.iter().map(|&at| shapes[at].clone()).collect::<Vec<_>>(), NOISE)?;
        distances.extend(held_out.iter().map(|&at| usual.distance(&shapes[at], false)));
    }
    Ok(Some(UsualShape { usual_distance: Some(median(distances)), ..usual_shape(&shapes, NOISE)? }))
}

/// Of x and y of all points. `warps` is the variance of the warps in square pixels, where there is one shape.
pub(super) fn covariance(shapes: &[Vec<Point>], mean: &[Point], warps: f64) -> Array2<f64> {
    /// What is left of that variance however many there are.
    const LEAST_WARPS: f64 = 0.06;
    /// Model pixels over which a warp is smooth, and the share of it that each point adds on its own.
    const WARP_WIDTH: f32 = 11.0;
    const OWN_SHARE: f64 = 0.1;

    let along = |point: Point, axis: usize| f64::from([point.x, point.y][axis % 2]);
    let doubt = LEAST_WARPS + warps / shapes.len() as f64;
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
