//! Goes through a page without drawing it, to tell what it holds and whether it can be drawn within the limits.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::pattern::Pattern;
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, Paint, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Rect};

use super::document::unreadable;
use super::effort::{Effort, MOST_STEPS};
use super::pictures;
use super::resolution::Contents;
use crate::Cause;

/// For forms that are long and draw nothing, which no count here sees. The most steps take a fraction of it.
const MOST_TIME: Duration = Duration::from_secs(120);

pub(super) struct Survey {
    /// In points.
    page: Rect,
    max_pixels: u64,
    start: Instant,
    contents: Contents,
    effort: Effort,
    /// Within a pattern, a mask or a glyph: how often the renderer draws it.
    repeats: Option<f64>,
    /// The soft masks that the renderer has drawn, and keeps.
    masks: HashSet<u128>,
}

/// What drawing a page takes.
pub(super) struct Needs {
    pub(super) pixels_per_point: f64,
    /// Beside the pixels.
    pub(super) bytes: u64,
}

impl Survey {
    pub(super) fn of<'a>(page: &'a Page<'a>, max_pixels: u64) -> Result<Needs, Cause> {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut survey = Self {
            page: area,
            max_pixels,
            start: Instant::now(),
            contents: Contents::default(),
            effort: Effort::default(),
            repeats: None,
            masks: HashSet::new(),
        };
        let cache = InterpreterCache::new();
        let transform = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(transform, area, &cache, page.xref(), InterpreterSettings::default());
        catch_unwind(AssertUnwindSafe(|| interpret_page(page, &mut context, &mut survey)))
            .map_err(|thrown| *thrown.downcast::<Cause>().unwrap_or_else(|panic| resume_unwind(panic)))?;
        let pixels_per_point = survey.contents.pixels_per_point();
        let needs = Needs { pixels_per_point, bytes: survey.effort.bytes(pixels_per_point) };
        survey.effort.is_bearable(pixels_per_point).then_some(needs).ok_or_else(too_much)
    }

    fn spend(&mut self, effort: &Effort) {
        self.effort.add(effort, self.repeats.unwrap_or(1.0));
        // The resolution is not yet known, and hardly any is lower.
        if !self.effort.is_bearable(1.0) {
            stop(too_much());
        }
        if self.start.elapsed() > MOST_TIME {
            stop(unreadable(&format!("this page takes longer to read than the limit of {MOST_TIME:?}")));
        }
    }

    fn inside(&mut self, times: f64, interpret: impl FnOnce(&mut Self)) {
        let outer = self.repeats.replace(times * self.repeats.unwrap_or(1.0));
        interpret(self);
        self.repeats = outer;
    }

    fn note_mark(&mut self, mode: &DrawMode) {
        self.contents.has_marks |= self.repeats.is_none() && !matches!(mode, DrawMode::Invisible);
    }

    /// The renderer draws a pattern anew for each shape, with all the cells that overlap one.
    fn paint(&mut self, paint: &Paint, shape: impl FnOnce() -> Rect) {
        let Paint::Pattern(pattern) = paint else { return };
        self.spend(&Effort::of_picture(0, shape().intersect(self.page)));
        if let Pattern::Tiling(tiling) = &**pattern {
            let overlaps = |side: f64, step: f32| (side / f64::from(step)).abs().ceil();
            let copies = overlaps(tiling.bbox.width(), tiling.x_step) * overlaps(tiling.bbox.height(), tiling.y_step);
            let onto_page = Affine::translate(-tiling.matrix.transform_rect_bbox(tiling.bbox).origin().to_vec2());
            self.inside(copies, |survey| _ = tiling.interpret(survey, onto_page * tiling.matrix));
        }
    }

    fn mask(&mut self, mask: Option<&SoftMask>) {
        if let Some(mask) = mask.filter(|mask| self.masks.insert(mask.cache_key())) {
            self.spend(&Effort::of_mask(self.page));
            let outer = std::mem::take(&mut self.masks);
            self.inside(1.0, |survey| mask.interpret(survey));
            self.masks = outer;
        }
    }
}

/// The interpreter has no other way to be stopped. Unlike a panic, this prints nothing.
fn stop(cause: Cause) -> ! {
    resume_unwind(Box::new(cause))
}

fn too_much() -> Cause {
    unreadable(&format!("this page has more to draw than the limit of {} million lines", MOST_STEPS / 1e6))
}

impl<'a> Device<'a> for Survey {
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let pixels = pictures::checked_pixels(&image, self.max_pixels).unwrap_or_else(|cause| stop(cause));
        let whole = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let shown = props.transform.transform_rect_bbox(whole).intersect(self.page);
        if self.repeats.is_none() {
            self.contents.add_picture(props.transform, shown, self.page);
        }
        self.spend(&Effort::of_picture(pixels, shown));
        self.mask(props.soft_mask.as_ref());
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.note_mark(mode);
        self.spend(&match mode {
            DrawMode::Stroke(pen) => Effort::of_stroke(path, pen, props.transform, self.page),
            _ => Effort::of_fill(path, props.transform, self.page),
        });
        if let DrawMode::FillAndStroke(_, pen) = mode {
            self.spend(&Effort::of_stroke(path, pen, props.transform, self.page));
        }
        self.paint(&props.paint, || props.transform.transform_rect_bbox(path.control_box()));
        self.mask(props.soft_mask.as_ref());
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        /// About what a letter covers, in thousandths of its size.
        const LETTER: Rect = Rect::new(0.0, 0.0, 500.0, 700.0);
        self.note_mark(mode);
        for glyph in run.glyphs() {
            let letter = (props.transform * glyph.transform()).transform_rect_bbox(LETTER).intersect(self.page);
            self.spend(&Effort::of_letter(letter));
            match &**glyph {
                Glyph::Outline(_) => self.paint(&props.paint, || letter),
                Glyph::Type3(drawing) => {
                    self.inside(1.0, |it| drawing.interpret(it, props.transform, glyph.transform(), &props.paint));
                }
            }
        }
        self.mask(props.soft_mask.as_ref());
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.spend(&Effort::of_clip(&clip.path, self.page));
    }

    fn push_clip_rect(&mut self, _: &Rect) {
        self.spend(&Effort::of_steps(1.0));
    }

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, mask: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {
        self.mask(mask.as_ref());
    }

    fn pop_transparency_group(&mut self) {}
}
