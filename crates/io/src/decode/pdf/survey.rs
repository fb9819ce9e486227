//! Goes through a page without drawing it, to tell a scan and its resolution.

use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{BezPath, Rect};

const POINTS_PER_INCH: f64 = 72.0;
/// For drawings: a line of a quarter millimetre is then two pixels wide, and A0 stays within the limit on pixels.
const DOTS_PER_INCH: f64 = 200.0;

pub(super) struct Survey {
    /// In points.
    page: Rect,
    pictures: Vec<Picture>,
    /// Whether there are lines or letters. The text that recognition hides in a scan does not count.
    has_marks: bool,
    /// The width and height of the picture with the most pixels.
    pub(super) largest: Option<(u32, u32)>,
}

struct Picture {
    /// Of the page's area.
    share: f64,
    pixels_per_point: f64,
}

impl Survey {
    pub(super) fn of<'a>(page: &'a Page<'a>) -> Self {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut survey = Self { page: area, pictures: Vec::new(), has_marks: false, largest: None };
        let cache = InterpreterCache::new();
        let transform = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(transform, area, &cache, page.xref(), InterpreterSettings::default());
        interpret_page(page, &mut context, &mut survey);
        survey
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

impl<'a> Device<'a> for Survey {
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let size = (image.width(), image.height());
        let pixels = |(width, height): (u32, u32)| u64::from(width) * u64::from(height);
        if pixels(size) > self.largest.map_or(0, pixels) {
            self.largest = Some(size);
        }
        let covered = props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, size.0.into(), size.1.into()));
        let [across_x, across_y, down_x, down_y, ..] = props.transform.as_coeffs();
        // The pixels of a fax are not square.
        let side = across_x.hypot(across_y).min(down_x.hypot(down_y));
        let share = covered.intersect(self.page).area() / self.page.area();
        self.pictures.extend((side > 0.0).then(|| Picture { share, pixels_per_point: side.recip() }));
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, mode: &DrawMode) {
        self.has_marks |= !matches!(mode, DrawMode::Invisible);
    }

    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, mode: &DrawMode) {
        self.has_marks |= !matches!(mode, DrawMode::Invisible);
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_transparency_group(&mut self) {}
}
