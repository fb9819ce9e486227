//! A sheet of vector graphics.

use aog_vision::{Image, Rect};
use image::RgbaImage;

use super::font::text_width;
use super::shape::{Label, Segment, Shape};
use super::style::{Align, INK, Style};
use super::{paint, svg};
use crate::Error;
use crate::raster::{opaque, png_bytes};

/// Pixels of the PNG for each unit. A drawing 900 units wide then prints at 300 dpi across a page of 19 cm.
const PRINT_DENSITY: f32 = 2.5;
/// How far the baseline lies below the middle of a line of text, as a share of its size.
const BASELINE: f64 = 0.36;

/// A white sheet to draw on. Places are (x, y) from its top-left corner, in CSS pixels.
#[derive(Debug, Clone)]
pub struct Drawing {
    size: (f64, f64),
    /// Pixels for each unit, in the PNG and in the photos of the SVG.
    density: f32,
    shapes: Vec<Shape>,
}

impl Drawing {
    /// A blank sheet.
    pub fn new(width: f64, height: f64) -> Self {
        Self { size: (width, height), density: PRINT_DENSITY, shapes: Vec::new() }
    }

    /// The same on a sheet of another size and density.
    pub(crate) fn on_sheet(self, (width, height): (f32, f32), density: f32) -> Self {
        Self { size: (width.into(), height.into()), density, ..self }
    }

    pub(crate) fn add(&mut self, shape: Shape) {
        self.shapes.push(shape);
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
    pub fn place(&mut self, other: &Self, corner: (f64, f64)) {
        self.add(Shape::Group(corner, other.shapes.clone()));
    }

    /// Straight lines through the points; with a fill, a polygon.
    pub fn line(&mut self, points: impl IntoIterator<Item = (f64, f64)>, style: Style) {
        let mut points = points.into_iter();
        let start = points.next().map(Segment::Move);
        self.path(start.into_iter().chain(points.map(Segment::Line)).collect(), style);
    }

    /// Any lines and curves.
    pub fn path(&mut self, segments: Vec<Segment>, style: Style) {
        if !segments.is_empty() {
            self.add(Shape::Path(segments, style));
        }
    }

    /// A rectangle from its top-left corner.
    pub fn rectangle(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), style: Style) {
        let [top, right, bottom] = [(x + width, y), (x + width, y + height), (x, y + height)].map(Segment::Line);
        self.path(vec![Segment::Move((x, y)), top, right, bottom, Segment::Close], style);
    }

    /// A circle around a point.
    pub fn circle(&mut self, centre: (f64, f64), radius: f64, style: Style) {
        self.add(Shape::Circle(centre, radius, style));
    }

    /// One line of text, with the middle of its height at `y`.
    pub fn text(&mut self, text: &str, (x, y): (f64, f64), size: f64, align: Align) {
        self.label(text, (x, y + BASELINE * size), size, align, false);
    }

    /// Text that reads upwards, centred on a point.
    pub fn upright_text(&mut self, text: &str, (x, y): (f64, f64), size: f64) {
        self.label(text, (x + BASELINE * size, y), size, Align::Centre, true);
    }

    fn label(&mut self, text: &str, anchor: (f64, f64), size: f64, align: Align, reads_upwards: bool) {
        self.add(Shape::Text(Label {
            text: text.to_owned(),
            anchor,
            size,
            align,
            colour: INK,
            reads_upwards,
            halo: None,
        }));
    }

    /// Text that is centred on a point, and can be read on any ground.
    pub(crate) fn haloed_text(&mut self, text: &str, (x, y): (f64, f64), size: f64, colour: [u8; 3], halo: [u8; 3]) {
        let plain = Label::new(text, (x as f32, (y + BASELINE * size) as f32), size as f32, colour);
        self.add(Shape::Text(Label { align: Align::Centre, halo: Some(halo), ..plain }));
    }

    /// An image stretched over a rectangle, and stored without loss. If its pixels come out large, they stay sharp.
    pub fn image(&mut self, image: &Image, (x, y): (f64, f64), (width, height): (f64, f64)) {
        let area = Rect::new(x as f32, y as f32, width as f32, height as f32);
        self.add(Shape::Pixels(opaque(image), area, width >= 2.0 * image.width() as f64));
    }

    /// The same, with pixels that blend however large they come out.
    pub(crate) fn smooth_image(&mut self, image: &Image, (x, y): (f64, f64), (width, height): (f64, f64)) {
        self.add(Shape::Pixels(opaque(image), Rect::new(x as f32, y as f32, width as f32, height as f32), false));
    }

    /// A self-contained SVG document.
    pub fn svg(&self) -> String {
        svg::document(&self.shapes, self.size, self.density)
    }

    /// The bytes of a PNG file, at 2.5 pixels a unit. It needs no system fonts.
    ///
    /// # Errors
    ///
    /// If the sheet has no area.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        let pixels = self.pixels().ok_or_else(|| Error::Render("it is too long, or has no area".to_owned()))?;
        png_bytes(&pixels, pixels.dimensions(), png::Filter::Adaptive)
    }

    /// Paints it on opaque pixels, a unit to each, that stand for its rows from `top` on.
    pub(crate) fn paint_on(&self, band: &mut RgbaImage, top: usize) {
        paint::onto(band, &self.shapes, top);
    }

    pub(crate) fn pixels(&self) -> Option<RgbaImage> {
        paint::pixels(&self.shapes, self.size, self.density)
    }
}
