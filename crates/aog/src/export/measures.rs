//! What is measured on an object, as ImageJ and geometric morphometrics define it.

use std::ops::Range;

use aog_vision::Point;

use crate::pages::Photo;
use crate::{Detection, Mask};

/// The mean of its pixels' centres, or else of its keypoints, or else the middle of its corners or its box.
pub(super) fn centroid(object: &Detection) -> [f64; 2] {
    let of_mask = |mask: &Mask| {
        let runs = mask.runs();
        let twice_x = mean(&runs, |_, columns| (columns.len() * (columns.start + columns.end)) as u64)?;
        Some([twice_x / 2.0, mean(&runs, |y, columns| (columns.len() * y) as u64)? + 0.5])
    };
    object.mask.as_ref().and_then(of_mask).unwrap_or_else(|| {
        let points = object.keypoints.as_ref().map(|all| all.points().iter().flatten().map(|point| point.position));
        let Point { x, y } = points.map_or(object.corners.map_or(object.bounds.centre(), Point::mean), Point::mean);
        [x.into(), y.into()]
    })
}

/// The mean level of its mask, or else of its box. Colours count alike.
pub(super) fn mean_intensity(object: &Detection, Photo { image, levels }: &Photo) -> Option<f64> {
    let boxed = || Mask::from_box(image.width(), image.height(), object.bounds).runs();
    let runs = object.mask.as_ref().map_or_else(boxed, Mask::runs);
    let Some(levels) = levels else { return Some(mean(&runs, |y, columns| image.span_sum(y, columns))? / 3.0) };
    let spans = runs.into_iter().filter_map(|(y, columns)| levels.get(y * image.width()..)?.get(columns));
    // Floats mark what was not measured with NaN.
    let known = spans.flatten().filter(|it| it.is_finite());
    let (sum, count) = known.fold((0.0, 0u64), |(sum, count), &level| (sum + f64::from(level), count + 1));
    (count > 0).then(|| sum / count as f64)
}

/// The root of the points' summed squared distances from their mean. With one missing, it would compare with no other.
pub(super) fn centroid_size(points: &[Option<(f64, f64, u8)>]) -> Option<f64> {
    let points: Vec<_> = points.iter().copied().collect::<Option<_>>()?;
    let scatter = |along: fn(&(f64, f64, u8)) -> f64| {
        let middle = points.iter().map(along).sum::<f64>() / points.len() as f64;
        points.iter().map(|point| (along(point) - middle).powi(2)).sum::<f64>()
    };
    (!points.is_empty()).then(|| (scatter(|point| point.0) + scatter(|point| point.1)).sqrt())
}

/// The mean over the pixels, from the sum of each run: exact, however many they are.
fn mean(runs: &[(usize, Range<usize>)], sum: impl Fn(usize, Range<usize>) -> u64) -> Option<f64> {
    let count: usize = runs.iter().map(|(_, columns)| columns.len()).sum();
    (count > 0).then(|| runs.iter().map(|(y, columns)| sum(*y, columns.clone())).sum::<u64>() as f64 / count as f64)
}
