//! Soft regions: how much each segment belongs with another.

use aog_numeric::{argmax, product};
use aog_vision::Point;
use aog_vision::figure::maths::exp;
use ndarray::{Array2, ArrayView2, Axis};

use super::parameters::Neighbourhood;
use super::photo::SegmentedPhoto;

/// Each segment's membership in the region around each, which is 1 in its own.
pub(crate) fn memberships(
    photo: &SegmentedPhoto,
    beliefs: Option<ArrayView2<f32>>,
    reach: Neighbourhood,
) -> Array2<f32> {
    let mut penalties = square_distances(photo.tones.view()) * reach.tone;
    if let Some(beliefs) = beliefs.filter(|_| reach.kinship > 0.0) {
        penalties.scaled_add(reach.kinship, &square_distances(beliefs.mapv(f32::sqrt).view()));
    }
    for ((one, other), penalty) in penalties.indexed_iter_mut() {
        *penalty = fade(*penalty + stretch(photo.centres[one] - photo.centres[other], reach.radius));
    }
    penalties
}

fn square_distances(rows: ArrayView2<f32>) -> Array2<f32> {
    let products = product(rows, rows.t());
    let square = |(a, b): (usize, usize)| (products[[a, a]] + products[[b, b]] - 2.0 * products[[a, b]]).max(0.0);
    Array2::from_shape_fn(products.dim(), square)
}

fn stretch(offset: Point, radius: f32) -> f32 {
    offset.dot(offset) / (2.0 * radius * radius)
}

/// The floor keeps every sum of memberships above zero, and clear of subnormal numbers.
fn fade(penalty: f32) -> f32 {
    exp(-penalty.min(20.0))
}

/// For each segment, the weights of the segments that lie around an offset from it, to either side.
pub(crate) fn window(photo: &SegmentedPhoto, offset: Point, radius: f32) -> Array2<f32> {
    let mut weights = Array2::zeros((photo.segments(), photo.segments()));
    for (row, &from) in weights.as_slice_mut().unwrap_or_default().chunks_mut(photo.segments()).zip(&photo.centres) {
        for (weight, to) in row.iter_mut().zip(&photo.centres) {
            *weight = fade(stretch(Point::new((to.x - from.x).abs(), to.y - from.y) - offset, radius));
        }
    }
    weights
}

/// The mean of the segments' rows in each region, by area.
pub(crate) fn means(photo: &SegmentedPhoto, regions: &Array2<f32>, rows: ArrayView2<f32>) -> Array2<f32> {
    let weights = regions * &photo.areas;
    product(weights.view(), rows) / weights.sum_axis(Axis(1)).insert_axis(Axis(1))
}

/// Up to `count` of the regions, each around the segment that those before it cover least.
pub(crate) fn covering(memberships: &Array2<f32>, count: usize) -> Array2<f32> {
    let mut cover = ndarray::Array1::<f32>::zeros(memberships.nrows());
    let mut chosen = Vec::new();
    for _ in 0..count.min(memberships.nrows()) {
        let next = argmax(cover.iter().map(|cover| -cover));
        cover += &memberships.row(next);
        cover[next] = f32::INFINITY;
        chosen.push(next);
    }
    memberships.select(Axis(0), &chosen)
}

/// Each segment's mean of the rows of the regions that it belongs to, the closest first.
pub(crate) fn spread(regions: &Array2<f32>, rows: ArrayView2<f32>) -> Array2<f32> {
    let weights = regions.mapv(|membership| membership * membership);
    product(weights.t(), rows) / weights.sum_axis(Axis(0)).insert_axis(Axis(1))
}
