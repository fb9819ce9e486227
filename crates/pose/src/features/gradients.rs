//! The gradient of an upright window, by Scharr's filter.

use aog_vision::{Point, Pose, Rect};

use super::greys::Greys;
use super::placed::{Placed, tangent};
use super::vectorised;

pub(crate) struct Gradients {
    /// Places its cells in the image.
    pub(crate) grid: Pose,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// By rows, in grey levels a cell. They are zero outside the image.
    pub(crate) values: Vec<Point>,
}

impl Gradients {
    pub(crate) fn new(greys: &Greys, corner: Point, cell: f32, width: usize, height: usize) -> Self {
        let levels = greys.window(corner - Point::new(cell, cell), cell, width + 2, height + 2);
        let [start, _, end, _] = greys.frame.corners().map(|at| (at - corner) * cell.recip());
        let columns = (start.x.round() as usize).min(width)..(end.x.round() as usize).min(width);
        let mut values = vec![Point::default(); width * height];
        for y in start.y.round() as usize..(end.y.round() as usize).min(height) {
            let rows = [0, 1, 2].map(|down| &levels[(y + down) * (width + 2) + columns.start..]);
            vectorised!(scharr(rows, &mut values[y * width..][columns.clone()]));
        }
        Self { grid: Pose { origin: corner, ..Pose::scaled(cell) }, width, height, values }
    }

    /// Of the cells that cover an area.
    pub(crate) fn over(greys: &Greys, area: Rect, cell: f32) -> Self {
        let [width, height] = [area.width, area.height].map(|side| (side / cell) as usize + 1);
        Self::new(greys, Point::new(area.x, area.y), cell, width, height)
    }

    /// A pose in the image, as one in cells.
    pub(crate) fn place(&self, pose: &Pose) -> Placed {
        Placed::new(&pose.seen_from(&self.grid))
    }

    /// At a point in cells, by bilinear interpolation; zero outside.
    #[inline(always)]
    pub(crate) fn at(&self, point: Point) -> Point {
        let Point { x, y } = point - Point::new(0.5, 0.5);
        let column = x as i32;
        let row = y as i32;
        if x < 0.0 || y < 0.0 || column as usize + 1 >= self.width || row as usize + 1 >= self.height {
            return Point::default();
        }
        let near = &self.values[row as usize * self.width + column as usize..][..self.width + 2];
        let across = |at: usize| near[at] + (near[at + 1] - near[at]) * (x - column as f32);
        across(0) + (across(self.width) - across(0)) * (y - row as f32)
    }

    /// The gradient across an edge and along it, at `N` steps of `spacing` across it. The edge is in a template's frame.
    #[inline]
    pub(crate) fn profile<const N: usize>(
        &self,
        placed: &Placed,
        at: Point,
        normal: Point,
        spacing: f32,
    ) -> [Point; N] {
        let across = placed.direction(normal);
        let along = placed.direction(tangent(normal));
        let step = across * (spacing * placed.scale);
        let first = placed.point(at) - step * (N / 2) as f32;
        std::array::from_fn(|index| {
            let gradient = self.at(first + step * index as f32);
            Point::new(gradient.dot(across), gradient.dot(along))
        })
    }
}

#[inline(always)]
fn scharr(rows: [&[f32]; 3], out: &mut [Point]) {
    let count = out.len();
    let [above, own, below] = [&rows[0][..count + 2], &rows[1][..count + 2], &rows[2][..count + 2]];
    for x in 0..count {
        let falling = below[x + 2] - above[x];
        let rising = above[x + 2] - below[x];
        out[x].x = (3.0 * (falling + rising) + 10.0 * (own[x + 2] - own[x])) / 32.0;
        out[x].y = (3.0 * (falling - rising) + 10.0 * (below[x + 1] - above[x + 1])) / 32.0;
    }
}
