//! What is measured on an object, as ImageJ and geometric morphometrics define it.

use aog_vision::{Point, Rect};

use crate::pages::Photo;
use crate::{Detection, Image, Mask};

/// The mean of its pixels' centres, or else of its keypoints, or else the middle of its corners or its box.
pub(super) fn centroid(object: &Detection) -> [f64; 2] {
    let of_mask =
        |mask: &Mask| Some([mean(mask.pixels().map(|(x, _)| x))? + 0.5, mean(mask.pixels().map(|(_, y)| y))? + 0.5]);
    object.mask.as_ref().and_then(of_mask).unwrap_or_else(|| {
        let points = object.keypoints.as_ref().map(|all| all.points().iter().flatten().map(|point| point.position));
        let Point { x, y } = points.map_or(object.corners.map_or(object.bounds.centre(), Point::mean), Point::mean);
        [x.into(), y.into()]
    })
}

/// The mean level of its mask, or else of its box. Colours count alike.
pub(super) fn mean_intensity(object: &Detection, Photo { image, levels }: &Photo) -> Option<f64> {
    if object.mask.is_none() && levels.is_none() && image.is_stored_grey() {
        return mean_grey(image, object.bounds);
    }
    let boxed = object.mask.is_none().then(|| Mask::from_box(image.width(), image.height(), object.bounds));
    let pixels = object.mask.iter().chain(&boxed).flat_map(Mask::pixels);
    match levels {
        Some(levels) => {
            // Floats mark what was not measured with NaN.
            let known = pixels.filter_map(|(x, y)| levels.get(y * image.width() + x)).filter(|it| it.is_finite());
            let (sum, count) = known.fold((0.0, 0u64), |(sum, count), &level| (sum + f64::from(level), count + 1));
            (count > 0).then(|| sum / count as f64)
        }
        None => mean(pixels.flat_map(|(x, y)| image.pixel(x, y)).map(usize::from)),
    }
}

/// By rows, since a part may fill the image, and is found in less time than its pixels take one by one.
fn mean_grey(image: &Image, bounds: Rect) -> Option<f64> {
    let [start, _, end, _] = bounds.corners();
    let [left, top, right, bottom] = [start.x, start.y, end.x, end.y].map(|edge| edge.round() as usize);
    let rows = top..bottom.min(image.height());
    let count = rows.len() * (left..right.min(image.width())).len();
    let mut scratch = Vec::new();
    let sum = |y| image.grey_span(y, left..right, &mut scratch).iter().map(|&level| u64::from(level)).sum::<u64>();
    (count > 0).then(|| rows.map(sum).sum::<u64>() as f64 / count as f64)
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

/// Exact, however many they are.
fn mean(numbers: impl Iterator<Item = usize>) -> Option<f64> {
    let (sum, count) = numbers.fold((0u64, 0u64), |(sum, count), number| (sum + number as u64, count + 1));
    (count > 0).then(|| sum as f64 / count as f64)
}
