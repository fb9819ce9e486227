//! Text in the embedded DejaVu Sans, so that every machine paints the same picture.
//!
//! Glyphs are set from left to right, with kerning and without shaping: no ligatures, and no joined scripts.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the embedded font is valid"));

/// How wide a line of text of this size is.
pub fn text_width(text: &str, size: f64) -> f64 {
    size * f64::from(set(text).1) / f64::from(FACE.units_per_em())
}

/// The outlines of a line whose baseline starts at the origin; nothing if it is blank.
pub(super) fn outlines(text: &str, size: f64) -> Option<Path> {
    let mut pen = Pen { path: PathBuilder::new(), left: 0.0, scale: size as f32 / f32::from(FACE.units_per_em()) };
    for (glyph, left) in set(text).0 {
        pen.left = left;
        FACE.outline_glyph(glyph, &mut pen);
    }
    pen.path.finish()
}

/// Each glyph with its left edge, and the width of all, in the font's units.
fn set(text: &str) -> (Vec<(GlyphId, f32)>, f32) {
    let mut glyphs: Vec<(GlyphId, f32)> = Vec::new();
    let mut left = 0.0;
    for character in text.chars() {
        let shown = if character.is_control() { char::REPLACEMENT_CHARACTER } else { character };
        let glyph = FACE.glyph_index(shown).unwrap_or_default();
        left += f32::from(glyphs.last().and_then(|&(previous, _)| kerning(previous, glyph)).unwrap_or(0));
        glyphs.push((glyph, left));
        left += f32::from(FACE.glyph_hor_advance(glyph).unwrap_or(0));
    }
    (glyphs, left)
}

fn kerning(left: GlyphId, right: GlyphId) -> Option<i16> {
    FACE.tables().kern?.subtables.into_iter().find_map(|table| table.glyphs_kerning(left, right))
}

/// Takes outlines from the font's frame, whose y runs up, to the drawing's.
struct Pen {
    path: PathBuilder,
    left: f32,
    scale: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> (f32, f32) {
        ((self.left + x) * self.scale, -y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let [control, end] = [self.place(x1, y1), self.place(x, y)];
        self.path.quad_to(control.0, control.1, end.0, end.1);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let [first, second, end] = [self.place(x1, y1), self.place(x2, y2), self.place(x, y)];
        self.path.cubic_to(first.0, first.1, second.0, second.1, end.0, end.1);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
