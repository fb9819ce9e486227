//! Shapes painted into pixels, by `tiny-skia`.

use aog_vision::Rect;
use image::RgbaImage;
use tiny_skia::{
    Color, ColorU8, FillRule, FilterQuality, LineCap, LineJoin, Paint, Path, PathBuilder, Pattern, Pixmap, PixmapMut,
    SpreadMode, Stroke, StrokeDash, Transform,
};

use super::font::{outlines, text_width};
use super::shape::{Label, Segment, Shape};
use super::style::{Align, Style};

use crate::raster::shrunk;

/// A long drawing is painted less densely, to stay within this.
const MAX_PIXELS: f32 = 48e6;

/// Paints on white, at `density` pixels for each unit of the drawing.
pub(super) fn pixels(shapes: &[Shape], size: (f64, f64), density: f32) -> Option<RgbaImage> {
    let [width, height] = [size.0, size.1].map(|side| side.ceil() as f32);
    let density = density.min((MAX_PIXELS / (width * height)).sqrt());
    let mut sheet = Pixmap::new((width * density) as u32, (height * density) as u32)?;
    sheet.fill(Color::WHITE);
    paint(&mut sheet.as_mut(), shapes, Transform::from_scale(density, density));
    // The sheet is opaque, so its premultiplied pixels are the plain ones.
    RgbaImage::from_raw(sheet.width(), sheet.height(), sheet.take())
}

pub(super) fn onto(band: &mut RgbaImage, shapes: &[Shape], top: usize) {
    let (width, height) = band.dimensions();
    if let Some(mut sheet) = PixmapMut::from_bytes(band, width, height) {
        paint(&mut sheet, shapes, Transform::from_translate(0.0, -(top as f32)));
    }
}

fn paint(sheet: &mut PixmapMut, shapes: &[Shape], frame: Transform) {
    for shape in shapes {
        // What has no extent, or lies at no finite place, is left out.
        _ = match shape {
            Shape::Path(segments, style) => path(segments).map(|path| trace(sheet, &path, *style, frame)),
            &Shape::Circle((x, y), radius, style) => PathBuilder::from_circle(x as f32, y as f32, radius as f32)
                .map(|path| trace(sheet, &path, style, frame)),
            Shape::Text(label) => text(sheet, label, frame),
            Shape::Photo(image, area) => {
                let (rgb, size) = shrunk(image, (area.width.max(area.height) * frame.sx) as u32);
                let mut pixels = rgb.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
                picture(sheet, (&mut pixels, size), *area, FilterQuality::Bicubic, frame)
            }
            Shape::Pixels(image, area, is_sharp) => {
                let quality = if *is_sharp { FilterQuality::Nearest } else { FilterQuality::Bicubic };
                picture(sheet, (&mut image.pixels().map(|pixel| pixel.0), image.dimensions()), *area, quality, frame)
            }
            Shape::Group((x, y), shapes) => {
                paint(sheet, shapes, frame.pre_translate(*x as f32, *y as f32));
                continue;
            }
        };
    }
}

fn path(segments: &[Segment]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for &segment in segments {
        match segment {
            Segment::Move((x, y)) => path.move_to(x as f32, y as f32),
            Segment::Line((x, y)) => path.line_to(x as f32, y as f32),
            Segment::Cubic(points) => {
                let [first, second, end] = points.map(|(x, y)| (x as f32, y as f32));
                path.cubic_to(first.0, first.1, second.0, second.1, end.0, end.1);
            }
            Segment::Close => path.close(),
        }
    }
    path.finish()
}

fn trace(sheet: &mut PixmapMut, path: &Path, style: Style, frame: Transform) {
    let ink = |[red, green, blue]: [u8; 3], opacity: f64| {
        let mut ink = Paint::default();
        ink.set_color_rgba8(red, green, blue, (255.0 * opacity).round() as u8);
        ink
    };
    if let Some((colour, opacity)) = style.fill {
        sheet.fill_path(path, &ink(colour, opacity), FillRule::Winding, frame, None);
    }
    if let Some((colour, width)) = style.stroke {
        let dash = style.dashes.and_then(|lengths| StrokeDash::new(lengths.map(|length| length as f32).into(), 0.0));
        let mut stroke = Stroke { width: width as f32, dash, ..Stroke::default() };
        if style.is_round {
            stroke.line_cap = LineCap::Round;
            stroke.line_join = LineJoin::Round;
        }
        sheet.stroke_path(path, &ink(colour, 1.0), &stroke, frame, None);
    }
}

fn text(sheet: &mut PixmapMut, label: &Label, frame: Transform) -> Option<()> {
    let share_before = match label.align {
        Align::Left => 0.0,
        Align::Centre => 0.5,
        Align::Right => 1.0,
    };
    let frame = frame
        .pre_translate(label.anchor.0 as f32, label.anchor.1 as f32)
        .pre_rotate(if label.reads_upwards { -90.0 } else { 0.0 })
        .pre_translate(-share_before * text_width(&label.text, label.size) as f32, 0.0);
    let glyphs = outlines(&label.text, label.size)?;
    label.halo.iter().for_each(|&halo| trace(sheet, &glyphs, Style::stroke(halo, Label::HALO * label.size), frame));
    trace(sheet, &glyphs, Style::fill(label.colour, 1.0), frame);
    Some(())
}

/// RGBA pixels by rows, and their width and height.
type Raster<'a> = (&'a mut dyn Iterator<Item = [u8; 4]>, (u32, u32));

fn picture(sheet: &mut PixmapMut, raster: Raster, area: Rect, quality: FilterQuality, frame: Transform) -> Option<()> {
    let (pixels, (width, height)) = raster;
    let mut source = Pixmap::new(width, height)?;
    for (target, [red, green, blue, alpha]) in source.pixels_mut().iter_mut().zip(pixels) {
        *target = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    let stretch = Transform::from_row(area.width / width as f32, 0.0, 0.0, area.height / height as f32, area.x, area.y);
    let shader = Pattern::new(source.as_ref(), SpreadMode::Pad, quality, 1.0, stretch);
    let area = tiny_skia::Rect::from_xywh(area.x, area.y, area.width, area.height)?;
    sheet.fill_rect(area, &Paint { shader, ..Paint::default() }, frame, None);
    Some(())
}
