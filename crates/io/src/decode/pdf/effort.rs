//! Estimates what drawing a page would cost, in *steps*: one is the time of the shortest line.
//!
//! A few bytes can ask for any amount, since forms, patterns, masks and glyphs may each draw others.

use hayro::hayro_interpret::StrokeProps;
use hayro::kurbo::{Affine, BezPath, ParamCurve, PathSeg, Rect, Shape};

/// About a minute. Eight million lines of 3 mm take as many, which is more than dense plans and maps have.
pub(super) const MOST_STEPS: f64 = 20e6;

/// Lengths and areas are in points, since the resolution is known last.
#[derive(Default)]
pub(super) struct Effort {
    steps: f64,
    /// Of the outlines, all of which the renderer holds until the page is done.
    length: f64,
    area: f64,
    /// Of the soft masks, which it holds too.
    mask_area: f64,
}

impl Effort {
    /// A form or a pattern is decoded anew each time, and starts with a clip.
    const CLIP_STEPS: f64 = 20.0;

    pub(super) fn of_steps(steps: f64) -> Self {
        Self { steps, ..Self::default() }
    }

    pub(super) fn of_fill(path: &BezPath, transform: Affine, page: Rect) -> Self {
        let shown = transform.transform_rect_bbox(path.control_box()).intersect(page);
        let sides = path.segments().map(|side| length(transform * side).min(shown.width() + shown.height()));
        let area = (path.area() * transform.determinant()).abs().min(shown.area());
        Self { length: sides.sum(), area, ..Self::of_steps(path.segments().count().max(1) as f64) }
    }

    pub(super) fn of_stroke(path: &BezPath, pen: &StrokeProps, transform: Affine, page: Rect) -> Self {
        /// In points. The renderer draws finer dashes as a plain line.
        const LEAST_PERIOD: f64 = 0.03;
        let zoom = transform.determinant().abs().sqrt();
        let width = f64::from(pen.line_width) * zoom;
        let mut effort = Self::of_fill(path, transform, page.inflate(width, width));
        effort.length = effort.length.min(effort.steps * (page.width() + page.height()));
        effort.area = (effort.length * width).min(page.area());
        let period = zoom * pen.dash_array.iter().map(|dash| f64::from(dash.abs())).sum::<f64>();
        if period >= LEAST_PERIOD && effort.length > 0.0 {
            // Dashes beyond the page are made too.
            let whole: f64 = path.segments().map(|side| length(transform * side)).sum();
            effort.steps += whole / period * pen.dash_array.len().div_ceil(2) as f64;
        }
        effort
    }

    /// It is not painted, and not kept.
    pub(super) fn of_clip(path: &BezPath, page: Rect) -> Self {
        /// In points.
        const LENGTH_OF_STEP: f64 = 100.0;
        let outline = Self::of_fill(path, Affine::IDENTITY, page);
        Self::of_steps(Self::CLIP_STEPS + outline.steps + outline.length / LENGTH_OF_STEP)
    }

    /// It is decoded anew each time, and then resampled.
    pub(super) fn of_picture(pixels: u64, shown: Rect) -> Self {
        const PIXELS_OF_STEP: f64 = 200.0;
        const SLOWER_THAN_PAINT: f64 = 10.0;
        let steps = Self::CLIP_STEPS + pixels as f64 / PIXELS_OF_STEP;
        Self { area: SLOWER_THAN_PAINT * shown.area(), ..Self::of_steps(steps) }
    }

    pub(super) fn of_letter(shown: Rect) -> Self {
        const SIDES: f64 = 8.0;
        Self { length: 2.0 * (shown.width() + shown.height()), area: shown.area(), ..Self::of_steps(SIDES) }
    }

    pub(super) fn of_mask(page: Rect) -> Self {
        Self { mask_area: page.area(), ..Self::of_picture(0, page) }
    }

    pub(super) fn add(&mut self, other: &Self, times: f64) {
        self.steps += times * other.steps;
        self.length += times * other.length;
        self.area += times * other.area;
        self.mask_area += other.mask_area;
    }

    pub(super) fn is_bearable(&self, pixels_per_point: f64) -> bool {
        /// In pixels.
        const LENGTH_OF_STEP: f64 = 16.0;
        const AREA_OF_STEP: f64 = 2000.0;
        let painting = (self.length / LENGTH_OF_STEP + self.area / AREA_OF_STEP * pixels_per_point) * pixels_per_point;
        self.steps + painting <= MOST_STEPS
    }

    /// What the renderer holds beside the page's pixels.
    pub(super) fn bytes(&self, pixels_per_point: f64) -> u64 {
        const BYTES_PER_STEP: f64 = 100.0;
        /// For a pixel of outline.
        const BYTES_PER_LENGTH: f64 = 16.0;
        let coverage = (BYTES_PER_LENGTH * self.length + self.mask_area * pixels_per_point) * pixels_per_point;
        (BYTES_PER_STEP * self.steps + coverage) as u64
    }
}

/// Through its middle, which is near enough for a curve.
fn length(side: PathSeg) -> f64 {
    let middle = side.eval(0.5);
    side.start().distance(middle) + middle.distance(side.end())
}
