//! The resolution at which a page is drawn: a scan's own, or a fixed one.

use hayro::kurbo::{Affine, Rect};

const POINTS_PER_INCH: f64 = 72.0;
/// For drawings: a line of a quarter millimetre is then two pixels wide, and A0 stays within the limit on pixels.
const DOTS_PER_INCH: f64 = 200.0;

#[derive(Default)]
pub(super) struct Contents {
    pictures: Vec<Picture>,
    /// Whether there are lines or letters. The text that recognition hides in a scan does not count.
    pub(super) has_marks: bool,
}

struct Picture {
    /// Of the page's area.
    share: f64,
    pixels_per_point: f64,
}

impl Contents {
    /// `transform` takes its pixels to the page.
    pub(super) fn add_picture(&mut self, transform: Affine, shown: Rect, page: Rect) {
        let [across_x, across_y, down_x, down_y, ..] = transform.as_coeffs();
        // The pixels of a fax are not square.
        let side = across_x.hypot(across_y).min(down_x.hypot(down_y));
        let share = shown.area() / page.area();
        self.pictures.extend((side > 0.0).then(|| Picture { share, pixels_per_point: side.recip() }));
    }

    pub(super) fn pixels_per_point(&self) -> f64 {
        self.of_scan().unwrap_or(DOTS_PER_INCH / POINTS_PER_INCH)
    }

    /// A scan may be cut into strips, or into a coarse ground and a fine layer of ink.
    fn of_scan(&self) -> Option<f64> {
        /// Pictures that are alone on a page may have wide margins.
        const LEAST_SHARE_ALONE: f64 = 0.1;
        /// Under a stamp or notes, a scan still fills the page, and is finer than the backdrop of a drawing.
        const LEAST_SHARE: f64 = 0.8;
        const LEAST_DOTS_PER_INCH: f64 = 95.0;
        /// A picture that is so much smaller than the largest is a logo.
        const LOGO: f64 = 0.1;
        let shares = || self.pictures.iter().map(|picture| picture.share);
        let most = shares().fold(0.0, f64::max);
        let layers = self.pictures.iter().filter(|picture| picture.share >= LOGO * most);
        let finest = layers.map(|picture| picture.pixels_per_point).reduce(f64::max)?;
        let is_scan = match self.has_marks {
            true => shares().sum::<f64>() >= LEAST_SHARE && finest * POINTS_PER_INCH >= LEAST_DOTS_PER_INCH,
            false => shares().sum::<f64>() >= LEAST_SHARE_ALONE,
        };
        is_scan.then_some(finest)
    }
}
