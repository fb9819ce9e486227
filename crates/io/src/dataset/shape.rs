//! The pixels of an object as a file gives them, before they are laid on a photo.

use std::f32::consts::TAU;

use aog_vision::{Point, Rect};

use crate::region::{Region, Run};
use crate::run_lengths::ColumnRuns;
use crate::turn::Size;

/// LabelMe's own masks give lines and points a width of 10 pixels.
pub(super) const HALF_LINE: f32 = 5.0;

#[derive(Debug, Clone)]
pub(super) enum Shape {
    /// In the units of its mark.
    Polygon(Vec<Point>),
    /// These two cover the whole photo, at a size of their own.
    Columns(ColumnRuns),
    Rows(Size, Region),
}

impl Shape {
    /// An upright ellipse.
    pub(super) fn oval(centre: Point, radii: [f32; 2]) -> Self {
        const CORNERS: usize = 96;
        let corner = |index: usize| {
            let (sine, cosine) = (TAU * index as f32 / CORNERS as f32).sin_cos();
            centre + Point::new(cosine * radii[0], sine * radii[1])
        };
        Self::Polygon((0..CORNERS).map(corner).collect())
    }

    /// An object that is marked by a point alone.
    pub(super) fn dot(centre: Point) -> Self {
        Self::oval(centre, [HALF_LINE; 2])
    }

    /// Its box in a photo that was labelled at `size`.
    pub(super) fn bounds(&self, size: Option<Size>) -> Rect {
        let (bounds, own) = match self {
            Self::Polygon(corners) => return Rect::around(corners.iter().copied()),
            Self::Columns(runs) => (runs.bounds(), runs.size),
            Self::Rows(size, region) => (region.bounds(), *size),
        };
        let (width, height) = size.unwrap_or(own);
        bounds.stretched(width as f32 / own.0 as f32, height as f32 / own.1 as f32)
    }

    /// Whether it is a polygon that only traces an upright box.
    pub(super) fn is_box(&self) -> bool {
        let Self::Polygon(corners) = self else { return false };
        let bounds = self.bounds(None);
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let centre = bounds.centre();
        let area = sides.map(|(&from, &to)| (from - centre).cross(to - centre)).sum::<f32>().abs() / 2.0;
        corners.len() <= 5 && area >= 0.999 * bounds.area()
    }
}

/// The pixels whose centres lie in a polygon by the even-odd rule, as in COCO's own tools.
pub(super) fn fill(corners: &[Point], (width, height): Size) -> Region {
    let pixel = |edge: f64, count: usize| ((edge - 0.5).ceil() as usize).min(count);
    // Each side joins at its first row and leaves after its last, so memory is the sides' and the runs' alone.
    let sides = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| {
        let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
        let [x, y, end_x, end_y] = [top.x, top.y, bottom.x, bottom.y].map(f64::from);
        (pixel(y, height)..pixel(end_y, height), [x, y, (end_x - x) / (end_y - y)])
    });
    let mut waiting: Vec<_> = sides.filter(|(rows, _)| !rows.is_empty()).collect();
    waiting.sort_by_key(|(rows, _)| std::cmp::Reverse(rows.start));
    let mut active = Vec::new();
    let mut crossings = Vec::new();
    let mut region = Region::default();
    let all = waiting.last().map_or(0, |it| it.0.start)..waiting.iter().map(|it| it.0.end).max().unwrap_or(0);
    for row in all {
        active.extend(std::iter::from_fn(|| waiting.pop_if(|(rows, _)| rows.start == row)));
        active.retain(|(rows, _)| row < rows.end);
        crossings.clear();
        crossings.extend(active.iter().map(|(_, [x, y, slope])| pixel(x + (row as f64 + 0.5 - y) * slope, width)));
        crossings.sort_unstable();
        let runs = crossings.as_chunks().0.iter().map(|&[start, end]| Run { row, columns: start..end });
        region.runs.extend(runs.filter(|run| !run.columns.is_empty()));
    }
    region
}

#[cfg(test)]
mod tests {
    use aog_vision::Mask;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn filling_equals_casting_a_ray_from_each_pixel(corners in prop::collection::vec((-8..40i32, -8..40i32), 0..8)) {
            // These offsets keep the sides off the pixels' centres.
            let corners: Vec<_> = corners.iter().map(|&(x, y)| Point::new(x as f32 + 0.0137, y as f32 + 0.25)).collect();
            let is_inside = |x: usize, y: usize| {
                let centre = Point::new(x as f32 + 0.5, y as f32 + 0.5);
                let crosses = |&(&a, &b): &(&Point, &Point)| {
                    (a.y < centre.y) != (b.y < centre.y) && ((b - a).cross(centre - a) > 0.0) == (a.y < b.y)
                };
                corners.iter().zip(corners.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
            };
            prop_assert_eq!(fill(&corners, (30, 24)).to_mask(30, 24), Mask::from_fn(30, 24, is_inside));
        }
    }
}
