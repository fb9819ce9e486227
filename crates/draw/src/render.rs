//! From SVG to PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use crate::Error;

/// A long drawing is rendered less densely, to stay within this.
const MAX_PIXELS: f32 = 48e6;

/// Renders at `density` pixels for each unit of the drawing.
pub(crate) fn render_png(svg: &str, density: f32) -> Result<Vec<u8>, Error> {
    let resolvers = Resolvers { font: &EmbeddedFont, ..Resolvers::default() };
    let tree =
        Tree::from_str(svg, &Options::default(), &resolvers).map_err(|error| Error::Render(error.to_string()))?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let density = density.min((MAX_PIXELS / (width * height)).sqrt());
    let mut pixels = Pixmap::new((width * density) as u32, (height * density) as u32)
        .ok_or_else(|| Error::Render("it is too long".to_owned()))?;
    resvg::render(&tree, Transform::from_scale(density, density), &mut pixels.as_mut());
    pixels.encode_png().map_err(|error| Error::Render(error.to_string()))
}

/// DejaVu Sans for all text, so that every machine draws the same picture.
struct EmbeddedFont;

impl FontResolver for EmbeddedFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}
