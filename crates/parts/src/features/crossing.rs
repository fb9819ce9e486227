//! Straight lines that come into a window from outside.

use std::sync::LazyLock;

use aog_vision::Point;
use aog_vision::terminals::TerminalMap;

use super::cells::{Cell, minus, plus, point};

/// Degrees between the lines that are tried: one of them stays within a cell of any line across a symbol.
const ANGLE_STEP: f32 = 3.0;
/// Where two lines cross, their edges break off for up to so many cells. Ink does not.
const EDGE_GAP: usize = 3;

/// The sine and cosine of each step, up to a right angle.
static TURNS: LazyLock<[(f32, f32); 31]> =
    LazyLock::new(|| std::array::from_fn(|step| (step as f32 * ANGLE_STEP).to_radians().sin_cos()));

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
            let Some(ray) = best_ray(map, channel, start, inwards) else { continue };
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

/// A channel holds edges up to so many of those steps from its own direction.
const STEPS_A_CHANNEL: usize = 10;
/// A shorter line ends before it reaches the box.
const LEAST_LENGTH: usize = 4;

/// The line through the most terminals of a channel, if it is long enough.
fn best_ray(map: &TerminalMap, channel: usize, start: Cell, inwards: Cell) -> Option<Ray> {
    let (middle, steps) = match map.kind().normal(channel) {
        Some(normal) => (Point::new(-normal.y, normal.x), STEPS_A_CHANNEL),
        None => (point(inwards), TURNS.len() - 1),
    };
    let mut best: Option<Ray> = None;
    for (sin, cos) in TURNS[..=steps].iter().flat_map(|&(sin, cos)| [(sin, cos), (-sin, cos)]).skip(1) {
        let way = middle * cos + Point::new(-middle.y, middle.x) * sin;
        let ray = Ray::cast(map, 1 << channel, start, if way.dot(point(inwards)) < 0.0 { way * -1.0 } else { way });
        // Most lines follow an axis, and so are tried first.
        if ray.length >= map.width().min(map.height()) && 10 * ray.hits >= 17 * ray.length {
            return Some(ray);
        }
        best = best.filter(|best| best.hits >= ray.hits).or(Some(ray));
    }
    best.filter(|ray| ray.length >= LEAST_LENGTH)
}

#[derive(Clone, Copy)]
struct Ray {
    start: Cell,
    /// One cell along the longer axis, in 65,536ths.
    step: Cell,
    /// One cell along the other axis.
    aside: Cell,
    /// The steps up to its last terminal.
    length: usize,
    /// Two for a terminal on it, and one for a terminal beside it.
    hits: usize,
}

impl Ray {
    fn cast(map: &TerminalMap, bit: u8, start: Cell, way: Point) -> Self {
        /// A line may bridge such a gap once it has these hits: three cells' worth.
        const ROOTED: usize = 6;

        let step = way * (65_536.0 / way.x.abs().max(way.y.abs()));
        let aside = if way.x.abs() > way.y.abs() { (0, 1) } else { (1, 0) };
        let mut ray = Self { start, step: (step.x as i32, step.y as i32), aside, length: 0, hits: 0 };
        let gap = if map.kind().channels() == 1 { 0 } else { EDGE_GAP };
        let mut distance = 0;
        let cell = |(x, y): Cell| map.cell(x as isize, y as isize) & bit;
        // A speck at the rim must not claim a stroke of the symbol that lies in line with it.
        while distance <= ray.length + if ray.hits < ROOTED { gap.min(1) } else { gap } {
            let [on, before, after] = ray.across(distance);
            let on = cell(on);
            let beside = cell(before) | cell(after);
            distance += 1;
            ray.length = if on | beside == 0 { ray.length } else { distance };
            ray.hits += usize::from(on | beside != 0) + usize::from(on != 0);
        }
        ray
    }

    /// Its cell after so many steps, and the two beside that.
    #[inline(always)]
    fn across(&self, distance: usize) -> [Cell; 3] {
        let along = |step: i32| (step * distance as i32 + 32_768) >> 16;
        let at = plus(self.start, (along(self.step.0), along(self.step.1)));
        [at, minus(at, self.aside), plus(at, self.aside)]
    }
}

#[cfg(test)]
mod tests {
    use aog_vision::terminals::TerminalKind;

    use super::*;

    #[test]
    fn a_speck_at_the_rim_starts_no_line() {
        let is_on = |x: usize, y: usize| y == 9 && (x == 0 || (4..30).contains(&x));
        assert!(
            crossing(&TerminalMap::from_fn(TerminalKind::Sketch, 40, 30, |x, y| u8::from(is_on(x, y)) << 2)).is_empty()
        );
    }

    #[test]
    fn a_broken_line_from_the_rim_is_followed_and_a_stroke_near_it_is_not() {
        let is_line = |x: usize, y: usize| y == 10 + x / 5 && !(14..17).contains(&x) && x < 30;
        let is_stroke = |x: usize, y: usize| (y == 18 && (8..22).contains(&x)) || (y == 17 && (36..39).contains(&x));
        for (kind, bit, reach) in [(TerminalKind::Sketch, 1 << 2, 30), (TerminalKind::Ink, 1, 14)] {
            let map = TerminalMap::from_fn(kind, 40, 30, |x, y| if is_line(x, y) || is_stroke(x, y) { bit } else { 0 });
            let wanted = TerminalMap::from_fn(kind, 40, 30, |x, y| if is_line(x, y) && x < reach { bit } else { 0 });
            assert_eq!(crossing(&map), wanted.cells(), "{kind}");
        }
    }
}
