//! The edges of the strokes in a small area, each to a fraction of a pixel.
//!
//! As in Devernay's detector, an edge lies where the slope peaks along a row or a column, at the top of the parabola
//! through three slopes.

use aog_vision::terminals::Terminals;
use aog_vision::{Point, Pose, Rect};
use ndarray::Array2;

/// A point on the edge of a stroke.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) at: Point,
    /// The unit vector towards the ink.
    pub(crate) normal: Point,
}

impl Edge {
    /// The nearest channel of sketch terminals.
    pub(crate) fn channel(&self) -> u8 {
        /// The sine of half a channel.
        const HALF: f32 = 0.383;
        const CHANNELS: [[u8; 3]; 3] = [[5, 6, 7], [4, 0, 0], [3, 2, 1]];

        let side = |share: f32| usize::from(share > -HALF) + usize::from(share > HALF);
        CHANNELS[side(self.normal.y)][side(self.normal.x)]
    }
}

/// Edges and lengths are in the patch's own pixels, of which a cell has one or two.
pub(crate) struct Patch {
    /// Places those pixels in the image. It is upright.
    pub(crate) pose: Pose,
    /// 0 for paper and 1 for ink.
    pub(crate) ink: Array2<f32>,
    pub(crate) edges: Vec<Edge>,
    /// For each pixel, the place of its edge counted from 1, or 0.
    numbers: Vec<u32>,
}

/// No search reaches further from its pixel.
const MOST_REACH: usize = 5;

impl Patch {
    /// An area of the image in which a cell is `scale` pixels wide, and `cell` at the resolution of the examples.
    pub(crate) fn read(sheet: &Terminals, area: Rect, scale: f32, cell: f32, blur: f32) -> Self {
        /// Within this factor of a whole number, blocks of whole pixels are read, which blurs less.
        const NEARLY_WHOLE: f32 = 1.2;

        let ideal = scale / cell.clamp(1.0, 2.0);
        let whole = ideal.round().max(1.0);
        let pixel = if (ideal / whole).max(whole / ideal) < NEARLY_WHOLE { whole } else { ideal };
        let area = area.grown(MOST_REACH as f32 * pixel);
        let pose = Pose { origin: Point::new(area.x.floor(), area.y.floor()), ..Pose::scaled(pixel) };
        let size = [area.width, area.height].map(|side| (side / pixel) as usize + 2);
        let zoom = if pixel == whole && cell <= 2.0 { whole } else { scale / cell };
        let (ink, least) = sheet.smoothed(&pose, zoom, blur, size.into());
        let (edges, numbers) = ridges(ink.as_slice().unwrap_or_default(), size[0], least);
        Self { pose, ink, edges, numbers }
    }

    /// The part of the image in which searches find every edge.
    pub(crate) fn area(&self) -> Rect {
        let own = Rect::new(0.0, 0.0, self.ink.ncols() as f32, self.ink.nrows() as f32).grown(-(MOST_REACH as f32));
        Rect::around(own.corners().map(|corner| self.pose.to_image(corner)))
    }

    /// The nearest edge that faces the same way, within `reach` pixels along the row or column that crosses `edge`.
    #[inline]
    pub(crate) fn across(&self, edge: Edge, reach: usize) -> Option<Edge> {
        /// The cosine of 40°.
        const SAME_WAY: f32 = 0.77;

        let middle = self.pixel(edge.at)?;
        let step = if edge.normal.x.abs() > edge.normal.y.abs() { 1 } else { self.ink.ncols() };
        // The bits say which steps to either side have an edge at all, so that blank ones cost no branch.
        let mut steps = u32::from(self.numbers[middle] != 0);
        for far in 1..=reach {
            let [before, after] = [middle - far * step, middle + far * step].map(|at| u32::from(self.numbers[at] != 0));
            steps |= (before | after << 1) << (2 * far - 1);
        }
        while steps != 0 {
            let index = steps.trailing_zeros() as usize;
            let far = index.div_ceil(2) * step;
            let other = self.edges[self.numbers[if index % 2 == 1 { middle - far } else { middle + far }] as usize - 1];
            if other.normal.dot(edge.normal) > SAME_WAY {
                return Some(other);
            }
            steps &= steps - 1;
        }
        None
    }

    /// Whether the row or the column of an edge still has such an edge where it leaves a box, at either end. One that
    /// follows neither is taken to run on.
    pub(crate) fn runs_out(&self, Edge { at, normal }: Edge, bounds: Rect) -> bool {
        /// The cosine of 30°.
        const UPRIGHT: f32 = 0.87;

        let [start, _, end, _] = bounds.corners();
        // Two places at each end, since another line may cross at one.
        let mut ends = [0.0, 3.0].into_iter().flat_map(|inset| match normal.x.abs() > normal.y.abs() {
            true => [start.y + inset, end.y - inset].map(|y| Point::new(at.x, y)),
            false => [start.x + inset, end.x - inset].map(|x| Point::new(x, at.y)),
        });
        normal.x.abs().max(normal.y.abs()) < UPRIGHT || ends.any(|at| self.across(Edge { at, normal }, 1).is_some())
    }

    /// The slope of the ink at an edge.
    pub(crate) fn slope(&self, Edge { at, normal }: Edge) -> f32 {
        let ink = |x: f32, y: f32| self.ink.get(((at.y + y) as usize, (at.x + x) as usize)).copied().unwrap_or(0.0);
        0.5 * Point::new(ink(1.0, 0.0) - ink(-1.0, 0.0), ink(0.0, 1.0) - ink(0.0, -1.0)).dot(normal)
    }

    /// Whether a point lies in ink.
    pub(crate) fn is_inked(&self, point: Point) -> bool {
        self.ink.get((point.y as usize, point.x as usize)).is_some_and(|&level| level > 0.5)
    }

    /// Visits the edges within two pixels of a point along both axes, with their places.
    #[inline]
    pub(crate) fn around(&self, point: Point, mut visit: impl FnMut(usize, Edge)) {
        let Some(middle) = self.pixel(point) else { return };
        let width = self.ink.ncols();
        let mut near = [0; 26];
        let mut count = 0;
        for row in 0..5 {
            for &number in &self.numbers[middle + row * width - 2 * width - 2..][..5] {
                // Without a branch: a blank pixel is overwritten.
                near[count] = number;
                count += usize::from(number != 0);
            }
        }
        near[..count].iter().map(|&number| number as usize - 1).for_each(|index| visit(index, self.edges[index]));
    }

    #[inline]
    fn pixel(&self, point: Point) -> Option<usize> {
        let (height, width) = self.ink.dim();
        let (x, y) = (point.x as usize, point.y as usize);
        let is_inside = |at: usize, side: usize| (MOST_REACH..side - MOST_REACH).contains(&at);
        (is_inside(x, width) && is_inside(y, height)).then(|| y * width + x)
    }
}

/// The edges whose slope is at least `least`, and the number of each pixel's.
fn ridges(ink: &[f32], width: usize, least: f32) -> (Vec<Edge>, Vec<u32>) {
    /// An edge that has this share of its slope along an axis is looked for along it, so that no scan slips through.
    const ALONG: f32 = 0.55;

    let gradient = |at: usize| Point::new(ink[at + 1] - ink[at - 1], ink[at + width] - ink[at - width]) * 0.5;
    let mut slopes = vec![0.0; ink.len()];
    let count = ink.len() - 2 * width;
    let [up, left, right, down] = [0, width - 1, width + 1, 2 * width].map(|start| &ink[start..][..count]);
    for (at, slope) in slopes[width..][..count].iter_mut().enumerate() {
        *slope = 0.5 * ((right[at] - left[at]).powi(2) + (down[at] - up[at]).powi(2)).sqrt();
    }
    let mut edges = Vec::new();
    let mut numbers = vec![0; ink.len()];
    for y in 2..ink.len() / width - 2 {
        for x in (2..width - 2).filter(|x| slopes[y * width + x] >= least) {
            let at = y * width + x;
            let normal = gradient(at) * slopes[at].recip();
            let peak = |share: f32, step: usize| {
                if share.abs() < ALONG {
                    return None;
                }
                // The far side of a thin stroke slopes the other way, and must not hide this one.
                let [before, after] = [at - step, at + step].map(|beside| gradient(beside).dot(normal));
                let own = slopes[at];
                (own > before && own >= after).then(|| 0.5 * (before - after) / (before + after - 2.0 * own))
            };
            let shift = peak(normal.x, 1).map(|right| Point::new(right, 0.0));
            if let Some(shift) = shift.or_else(|| peak(normal.y, width).map(|down| Point::new(0.0, down))) {
                edges.push(Edge { at: Point::new(x as f32 + 0.5, y as f32 + 0.5) + shift, normal });
                numbers[at] = edges.len() as u32;
            }
        }
    }
    (edges, numbers)
}
