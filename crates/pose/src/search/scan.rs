//! The top level: every turn of a template's coarse marks at every cell, by adding rows of bytes.

use std::f32::consts::PI;

use aog_numeric::sort_by_number;
use aog_vision::{Point, Pose, Rect};

use crate::features::greys::Greys;
use crate::features::orientations::{FULL, Orientations, orientation};
use crate::features::placed::Placed;
use crate::features::vectorised;
use crate::model::edge::Mark;
use crate::model::template::Template;

/// The cells whose sums stay in registers.
const BLOCK: usize = 128;

/// A template's coarse marks at one angle and facing.
pub(crate) struct Turn {
    pub(crate) angle: f32,
    pub(crate) mirrored: bool,
    /// The column and row of each mark from the origin, and its orientation.
    marks: Vec<(isize, isize, usize)>,
}

impl Turn {
    pub(crate) fn new(template: &Template, angle: f32, mirrored: bool) -> Self {
        let placed = Placed::new(&Pose { angle, mirrored, ..Pose::scaled(template.coarse.cell.recip()) });
        let turned = |mark: &Mark| {
            let at = placed.point(mark.at);
            let normal = placed.vector(mark.normal);
            (at.x.round() as isize, at.y.round() as isize, orientation(normal.y.atan2(normal.x)))
        };
        Self { angle, mirrored, marks: template.coarse.marks.iter().map(turned).collect() }
    }
}

/// The degrees from one turn to the next. They divide a right angle.
pub(crate) fn angle_step(template: &Template) -> f32 {
    /// The cells by which a step moves the furthest edge. Pooling bears half of that.
    const STRIDE: f32 = 1.9;

    90.0 / (0.5 * PI * template.layout.radius / template.coarse.cell / STRIDE).ceil()
}

/// A place where a part may be.
pub(crate) struct Peak {
    /// The share of the marks that agree.
    pub(crate) share: f32,
    /// The turns that do about as well there, best first.
    pub(crate) poses: Vec<Pose>,
}

/// The responses that are read from a grid of *anchors*, where a template's origin may lie.
pub(crate) struct Responses {
    /// The template's pose at the first anchor.
    first: Pose,
    cell: f32,
    columns: usize,
    rows: usize,
    /// The cells around the anchors, on each side.
    margin: usize,
    planes: Vec<u8>,
}

impl Responses {
    /// For anchors all over an area.
    pub(crate) fn new(template: &Template, greys: &Greys, area: Rect, scale: f32) -> Self {
        let cell = template.coarse.cell * scale;
        let [columns, rows] = [area.width, area.height].map(|side| ((side / cell).round() as usize).max(1));
        let margin = (template.layout.radius / template.coarse.cell) as usize + 2;
        let corner = Point::new(area.x, area.y);
        let start = corner - Point::new(cell, cell) * margin as f32;
        let planes =
            Orientations::new(greys, start, cell, [columns, rows].map(|count| count + 2 * margin), template.contrast())
                .responses(2 * BLOCK);
        let first = Pose { origin: corner + Point::new(cell, cell) * 0.5, ..Pose::scaled(scale) };
        Self { first, cell, columns, rows, margin, planes }
    }

    /// For the anchors up to `reach` cells from a point.
    pub(crate) fn around(template: &Template, greys: &Greys, point: Point, scale: f32, reach: usize) -> Self {
        let area = Rect::around([point]).grown((reach as f32 + 0.5) * template.coarse.cell * scale);
        Self::new(template, greys, area, scale)
    }

    fn stride(&self) -> usize {
        self.columns + 2 * self.margin
    }

    /// Where each mark reads at the first anchor.
    fn offsets(&self, turn: &Turn) -> Vec<usize> {
        let plane = self.stride() * (self.rows + 2 * self.margin);
        let cell = |step: isize| self.margin.saturating_add_signed(step);
        turn.marks.iter().map(|&(x, y, orientation)| orientation * plane + cell(y) * self.stride() + cell(x)).collect()
    }

    /// The local maxima that reach a share, best first.
    pub(crate) fn peaks(&self, turns: &[Turn], least: f32) -> Vec<Peak> {
        /// A turn is kept if it has this much of the best one's sum.
        const RIVAL: f32 = 0.88;

        let full = f32::from(FULL) * turns.first().map_or(0, |turn| turn.marks.len()) as f32;
        let offsets: Vec<_> = turns.iter().map(|turn| self.offsets(turn)).collect();
        let best = vectorised!(best_sums(&self.planes, &offsets, self.rows * self.stride()));
        let peak = |(x, y): (usize, usize)| {
            let at = y * self.stride() + x;
            let sum =
                |offsets: &Vec<usize>| offsets.iter().map(|offset| u32::from(self.planes[at + offset])).sum::<u32>();
            let mut rivals: Vec<_> = offsets.iter().map(|offsets| sum(offsets) as f32).zip(turns).collect();
            rivals.retain(|rival| rival.0 >= RIVAL * f32::from(best[at]));
            sort_by_number(&mut rivals, |rival| -rival.0);
            let origin = self.first.origin + Point::new(x as f32, y as f32) * self.cell;
            let pose =
                |(_, turn): (f32, &Turn)| Pose { origin, angle: turn.angle, mirrored: turn.mirrored, ..self.first };
            Peak { share: f32::from(best[at]) / full, poses: rivals.into_iter().map(pose).collect() }
        };
        let mut maxima = self.maxima(&best, ((least * full) as u8).max(1));
        sort_by_number(&mut maxima, |&(x, y)| -f32::from(best[y * self.stride() + x]));
        maxima.into_iter().map(peak).collect()
    }

    fn maxima(&self, best: &[u8], least: u8) -> Vec<(usize, usize)> {
        let sum = |(x, y): (usize, usize)| best[y * self.stride() + x];
        let near = |(x, y): (usize, usize)| {
            let columns = x.saturating_sub(1)..(x + 2).min(self.columns);
            (y.saturating_sub(1)..(y + 2).min(self.rows)).flat_map(move |y| columns.clone().map(move |x| (x, y)))
        };
        // A clean image has plateaus, whose middle has the highest neighbours.
        let height = |at| (near(at).map(|other| u32::from(sum(other))).sum::<u32>(), at);
        let is_above = |at, other| sum(at) > sum(other) || (sum(at) == sum(other) && height(at) >= height(other));
        let anchors = (0..self.rows).flat_map(|y| (0..self.columns).map(move |x| (x, y)));
        anchors.filter(|&at| sum(at) >= least && near(at).all(|other| other == at || is_above(at, other))).collect()
    }
}

/// For each of `count` cells, the greatest sum of responses over the turns.
#[inline(always)]
fn best_sums(planes: &[u8], turns: &[Vec<usize>], count: usize) -> Vec<u8> {
    let mut best = vec![0; count.next_multiple_of(BLOCK)];
    for (block, best) in best.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let planes = &planes[block * BLOCK..];
        for offsets in turns {
            let mut sums = [0u8; BLOCK];
            for &offset in offsets {
                let Some(responses) = planes.get(offset..).and_then(<[u8]>::first_chunk::<BLOCK>) else { continue };
                for lane in 0..BLOCK {
                    sums[lane] = sums[lane].wrapping_add(responses[lane]);
                }
            }
            for lane in 0..BLOCK {
                best[lane] = best[lane].max(sums[lane]);
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_give_the_plain_sums() {
        let planes: Vec<u8> = (0..900usize).map(|at| (at * at / 7 % 5) as u8).collect();
        let turns: Vec<Vec<usize>> = (1..4).map(|turn| (0..63).map(|mark| mark * turn * 37 % 400).collect()).collect();
        for count in [1, BLOCK, 2 * BLOCK + 5] {
            let plain = |at: usize| turns.iter().map(|turn| turn.iter().map(|by| planes[at + by]).sum::<u8>()).max();
            let best = vectorised!(best_sums(&planes, &turns, count));
            assert!((0..count).all(|at| Some(best[at]) == plain(at)));
        }
    }
}
