//! Straight lines that come into a window from outside.

use aog_vision::Point;
use aog_vision::terminals::TerminalMap;

use crate::model::{Cell, point};

/// Degrees between the lines that are tried: one of them stays within a cell of any line across a symbol.
const ANGLE_STEP: f32 = 3.0;
/// A channel holds edges up to so many of those steps from its own direction.
const STEPS_A_CHANNEL: i32 = 10;
/// Where two lines cross, their edges break off for up to so many cells. Ink does not.
const EDGE_GAP: i32 = 3;
/// A shorter line ends before it reaches the box.
const LEAST_LENGTH: usize = 4;

/// The terminals on straight lines that start at the map's rim; empty if there are none.
pub(super) fn crossing(map: &TerminalMap) -> Vec<u8> {
    let (width, height) = (map.width() as i32, map.height() as i32);
    let rim = (0..width).flat_map(|x| [((x, 0), (0, 1)), ((x, height - 1), (0, -1))]);
    let rim = rim.chain((0..height).flat_map(|y| [((0, y), (1, 0)), ((width - 1, y), (-1, 0))]));
    let mut crossing = Vec::new();
    for (start, inwards) in rim.filter(|&((x, y), _)| map.cell(x as isize, y as isize) != 0) {
        let index = |(x, y): Cell| (y * width + x) as usize;
        for channel in 0..map.kind().channels() {
            let bit = 1 << channel;
            if map.cells()[index(start)] & !crossing.get(index(start)).unwrap_or(&0) & bit == 0 {
                continue;
            }
            let rays = directions(map, channel, point(inwards)).map(|step| Ray::cast(map, bit, start, step));
            let Some(ray) = rays.max_by_key(|ray| ray.hits).filter(|ray| ray.length >= LEAST_LENGTH) else { continue };
            crossing.resize(map.cells().len(), 0);
            for (x, y) in (0..ray.length).flat_map(|distance| ray.across(distance)) {
                if map.cell(x as isize, y as isize) & bit != 0 {
                    crossing[index((x, y))] |= bit;
                }
            }
        }
    }
    crossing
}

/// The ways in which a line of this channel may go on, each scaled to one cell along its longer axis.
fn directions(map: &TerminalMap, channel: usize, inwards: Point) -> impl Iterator<Item = Point> {
    let (middle, steps) = match map.kind().normal(channel) {
        Some(normal) => (Point::new(-normal.y, normal.x), STEPS_A_CHANNEL),
        None => (inwards, (90.0 / ANGLE_STEP) as i32),
    };
    (-steps..=steps).map(move |step| {
        let (sin, cos) = (step as f32 * ANGLE_STEP).to_radians().sin_cos();
        let way = middle * cos + Point::new(-middle.y, middle.x) * sin;
        way * way.x.abs().max(way.y.abs()).recip().copysign(way.dot(inwards))
    })
}

struct Ray {
    start: Point,
    step: Point,
    /// The steps up to its last terminal.
    length: usize,
    /// Two for a terminal on it, and one for a terminal beside it.
    hits: usize,
}

impl Ray {
    fn cast(map: &TerminalMap, bit: u8, start: Cell, step: Point) -> Self {
        let mut ray = Self { start: point(start), step, length: 0, hits: 0 };
        let gap = if map.kind().channels() == 1 { 0 } else { EDGE_GAP as usize };
        let mut distance = 0;
        while distance <= ray.length + gap {
            let [on, before, after] = ray.across(distance).map(|(x, y)| map.cell(x as isize, y as isize) & bit != 0);
            distance += 1;
            if on || before || after {
                (ray.length, ray.hits) = (distance, ray.hits + 1 + usize::from(on));
            }
        }
        ray
    }

    /// Its cell after so many steps, and the two beside that.
    #[inline]
    fn across(&self, distance: usize) -> [Cell; 3] {
        // Truncation is quicker than rounding, and equals it to the right of −1.5.
        let at = self.start + self.step * distance as f32;
        let (x, y) = ((at.x + 1.5) as i32 - 1, (at.y + 1.5) as i32 - 1);
        if self.step.x.abs() > self.step.y.abs() {
            [(x, y), (x, y - 1), (x, y + 1)]
        } else {
            [(x, y), (x - 1, y), (x + 1, y)]
        }
    }
}

#[cfg(test)]
mod tests {
    use aog_vision::terminals::TerminalKind;

    use super::*;

    #[test]
    fn a_broken_line_from_the_rim_is_followed_and_a_stroke_near_it_is_not() {
        let is_line = |x: usize, y: usize| y == 10 + x / 5 && !(14..17).contains(&x) && x < 30;
        let is_stroke = |x: usize, y: usize| (y == 18 && (8..22).contains(&x)) || (y == 17 && x >= 36 && x < 39);
        for (kind, bit, reach) in [(TerminalKind::Sketch, 1 << 2, 30), (TerminalKind::Ink, 1, 14)] {
            let map = TerminalMap::from_fn(kind, 40, 30, |x, y| if is_line(x, y) || is_stroke(x, y) { bit } else { 0 });
            let wanted = TerminalMap::from_fn(kind, 40, 30, |x, y| if is_line(x, y) && x < reach { bit } else { 0 });
            assert_eq!(crossing(&map), wanted.cells(), "{kind}");
        }
    }
}
