//! A box as the network's first channels hold it, as in CenterNet (Zhou, Wang and Krähenbühl): the way from a cell to
//! its middle, in cells, and the logarithms of its sides.

use aog_vision::{Point, Rect};

use crate::network::CELL;

pub(crate) const BOX: usize = 4;
/// The side whose logarithm is zero, in model pixels.
const USUAL_SIDE: f32 = 16.0;

/// In model pixels.
pub(crate) fn middle([x, y]: [usize; 2]) -> Point {
    Point::new(x as f32 + 0.5, y as f32 + 0.5) * CELL as f32
}

pub(crate) fn encoded(bounds: Rect, cell: [usize; 2]) -> [f32; BOX] {
    let way = (bounds.centre() - middle(cell)) * (CELL as f32).recip();
    [way.x, way.y, (bounds.width / USUAL_SIDE).ln(), (bounds.height / USUAL_SIDE).ln()]
}

pub(crate) fn decoded(responses: &[f32], cell: [usize; 2]) -> Rect {
    // Whatever the weights say, a box is near its cell, and of a size that the network can see.
    let [right, down, wide, high] = [0, 1, 2, 3].map(|channel| responses[channel].clamp(-2.5, 2.5));
    let centre = middle(cell) + Point::new(right, down) * CELL as f32;
    let half = Point::new(wide.exp(), high.exp()) * (0.5 * USUAL_SIDE);
    Rect::around([centre - half, centre + half])
}

/// The mean of each corner.
pub(crate) fn weighted_mean(boxes: impl Iterator<Item = (Rect, f32)> + Clone) -> Rect {
    let total: f32 = boxes.clone().map(|(_, weight)| weight).sum();
    let add =
        |corner: usize| move |sum: Point, (own, weight): (Rect, f32)| sum + own.corners()[corner] * (weight / total);
    Rect::around([0, 2].map(|corner| boxes.clone().fold(Point::default(), add(corner))))
}
