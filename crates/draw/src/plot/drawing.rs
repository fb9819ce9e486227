//! A sheet of vector graphics.

use aog_vision::Image;
use image::{Rgba, RgbaImage};

use super::style::{Align, Attributes, INK, Style};
use crate::Error;
use crate::markup::{Text, put};
use crate::palette::Colour;
use crate::raster::png_address;
use crate::render::render_png;

/// Pixels of the PNG for each unit. A drawing 900 units wide then prints at 300 dpi across a page of 19 cm.
const DENSITY: f32 = 2.5;

/// A white sheet to draw on. Places are (x, y) from its top-left corner, in CSS pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct Drawing {
    size: (f64, f64),
    body: String,
}

impl Drawing {
    /// A blank sheet.
    pub fn new(width: f64, height: f64) -> Self {
        Self { size: (width, height), body: String::new() }
    }

    /// Drawings in rows of so many, in reading order, with a gap between them and around the whole. A column is as wide
    /// as its widest and a row as high as its highest; each drawing is centred at the top of its cell.
    pub fn grid(drawings: &[Self], columns: usize, gap: f64) -> Self {
        let columns = columns.clamp(1, drawings.len().max(1));
        let widest = |column| drawings.iter().skip(column).step_by(columns).map(|one| one.size.0).fold(0.0, f64::max);
        let widths: Vec<f64> = (0..columns).map(widest).collect();
        let mut sheet = Self::new(widths.iter().map(|width| width + gap).sum::<f64>() + gap, gap);
        for row in drawings.chunks(columns) {
            let mut left = gap;
            for (drawing, width) in row.iter().zip(&widths) {
                sheet.place(drawing, (left + (width - drawing.size.0) / 2.0, sheet.size.1));
                left += width + gap;
            }
            sheet.size.1 += row.iter().map(|one| one.size.1).fold(0.0, f64::max) + gap;
        }
        sheet
    }

    /// The drawing with a line of text centred above it.
    #[must_use]
    pub fn titled(&self, title: &str) -> Self {
        const SIZE: f64 = 13.0;
        let width = self.size.0.max(text_width(title, SIZE));
        let mut sheet = Self::new(width, self.size.1 + 1.7 * SIZE);
        sheet.text(title, (width / 2.0, 0.7 * SIZE), SIZE, Align::Centre);
        sheet.place(self, ((width - self.size.0) / 2.0, 1.7 * SIZE));
        sheet
    }

    /// Its width and height.
    pub fn size(&self) -> (f64, f64) {
        self.size
    }

    /// Copies another drawing onto it, without that one's white sheet.
    pub fn place(&mut self, other: &Self, (x, y): (f64, f64)) {
        put!(self.body, r#"<g transform="translate({x:.2} {y:.2})">{}</g>"#, other.body);
    }

    /// Straight lines through the points; with a fill, a polygon.
    pub fn line(&mut self, points: impl IntoIterator<Item = (f64, f64)>, style: Style) {
        let mut path = String::new();
        for (x, y) in points {
            let command = if path.is_empty() { 'M' } else { 'L' };
            put!(path, "{command}{x:.2} {y:.2}");
        }
        self.path(&path, style);
    }

    /// A shape given as SVG path data, such as `M0 0q5 5 10 0`.
    pub fn path(&mut self, data: &str, style: Style) {
        if !data.is_empty() {
            put!(self.body, r#"<path d="{}" {}/>"#, Text(data), Attributes(style));
        }
    }

    /// A rectangle from its top-left corner.
    pub fn rectangle(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), style: Style) {
        self.path(&format!("M{x:.2} {y:.2}h{width:.2}v{height:.2}h{:.2}z", -width), style);
    }

    /// A circle around a point.
    pub fn circle(&mut self, (x, y): (f64, f64), radius: f64, style: Style) {
        put!(self.body, r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" {}/>"#, Attributes(style));
    }

    /// One line of text, with the middle of its height at `y`.
    pub fn text(&mut self, text: &str, (x, y): (f64, f64), size: f64, align: Align) {
        let anchor = match align {
            Align::Left => "start",
            Align::Centre => "middle",
            Align::Right => "end",
        };
        put!(self.body, r#"<text x="{x:.2}" y="{:.2}" font-size="{size}" "#, y + 0.36 * size);
        put!(self.body, r#"text-anchor="{anchor}">{}</text>"#, Text(text));
    }

    /// Text that reads upwards, centred on a point.
    pub(super) fn upright_text(&mut self, text: &str, (x, y): (f64, f64), size: f64) {
        put!(self.body, r#"<g transform="translate({x:.2} {y:.2}) rotate(-90)">"#);
        self.text(text, (0.0, 0.0), size, Align::Centre);
        self.body.push_str("</g>");
    }

    /// An image stretched over a rectangle, and stored without loss. If its pixels come out large, they stay sharp.
    pub fn image(&mut self, image: &Image, (x, y): (f64, f64), (width, height): (f64, f64)) {
        let pixels = RgbaImage::from_fn(image.width() as u32, image.height() as u32, |x, y| {
            let [red, green, blue] = image.pixel(x as usize, y as usize);
            Rgba([red, green, blue, u8::MAX])
        });
        put!(self.body, r#"<image x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" "#);
        if width >= 2.0 * image.width() as f64 {
            self.body.push_str(r#"image-rendering="optimizeSpeed" "#);
        }
        put!(self.body, r#"preserveAspectRatio="none" href="{}"/>"#, png_address(&pixels));
    }

    /// A self-contained SVG document.
    pub fn svg(&self) -> String {
        let (width, height) = (self.size.0.ceil(), self.size.1.ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"'DejaVu Sans', Verdana, sans-serif\" fill=\"{}\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>{}</svg>\n",
            Colour(INK),
            self.body
        )
    }

    /// The bytes of a PNG file, at 2.5 pixels a unit. It needs no system fonts.
    ///
    /// # Errors
    ///
    /// If the sheet has no area.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        render_png(&self.svg(), DENSITY)
    }
}

/// About how wide DejaVu Sans sets a text, which is enough to make room for it.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let ems = |character: char| match character {
        'i' | 'j' | 'l' | ' ' | '.' | ',' | ':' | ';' | '\'' => 0.31,
        'f' | 'r' | 't' | '(' | ')' | '-' | '/' | '⁰'..='⁻' | '¹' | '²' | '³' => 0.41,
        'm' | 'w' | 'M' | 'W' | '%' | '=' | '+' => 0.92,
        _ => 0.64,
    };
    size * text.chars().map(ems).sum::<f64>()
}
