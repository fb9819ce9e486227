//! An image with its objects drawn on it, to hand over. It is painted a band at a time, so a scan is never held as RGB.

mod legend;
mod objects;

use std::io::{self, Write};
use std::ops::Range;

use aog_vision::conventions::nearest;
use aog_vision::{Findings, Image, Scene};
use image::RgbaImage;

use crate::palette::Colour;

/// Enough rows that few objects are painted twice.
const BAND: usize = 256;
/// The share of a scene's colours, out of 255, at which the photo can still be read.
const TINT: u32 = 100;

/// Writes a PNG of an image at its full size, with a legend of counts in a strip below it.
///
/// Each object has a thin outline in the colour of its class's place in `classes`, its number among the objects, its
/// class, and numbered landmarks. Many small objects of one class have only their numbers. A scene is tinted.
///
/// ```
/// use aog_draw::vision::{Findings, Image};
///
/// let mut png = Vec::new();
/// aog_draw::write_marked_up(&mut png, &Image::from_fn(90, 60, |_, _| [200; 3]), &Findings::default(), &["cell"])?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_marked_up(mut out: impl Write, image: &Image, findings: &Findings, classes: &[&str]) -> io::Result<()> {
    write(&mut out, image, findings, classes)
}

/// Not generic, so that it is compiled here, with this crate's optimisation.
fn write(out: &mut dyn Write, image: &Image, findings: &Findings, classes: &[&str]) -> io::Result<()> {
    let colour = |label: &str| Colour::of_class(classes.iter().position(|&it| it == label).unwrap_or(classes.len()));
    let marks = objects::marks(image, &findings.objects, &colour);
    let legend = legend::draw(image, findings, &colour);
    let strip = legend.size().1.ceil() as usize;

    let mut encoder = png::Encoder::new(&mut *out, image.width() as u32, (image.height() + strip) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;
    let mut add = |band: &RgbaImage| {
        let rgb: Vec<_> = band.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        stream.write_all(rgb.as_flattened())
    };
    for top in (0..image.height()).step_by(BAND) {
        let rows = top..(top + BAND).min(image.height());
        let mut band = band(image, findings.scene.as_ref(), rows.clone());
        let near = marks.iter().filter(|(area, _)| area.y < rows.end as f32 && area.y + area.height > top as f32);
        near.for_each(|(_, mark)| mark.paint_on(&mut band, top));
        add(&band)?;
    }
    let mut band = RgbaImage::from_pixel(image.width() as u32, strip as u32, [u8::MAX; 4].into());
    legend.paint_on(&mut band, 0);
    add(&band)?;
    stream.finish()?;
    writer.finish()?;
    out.flush()
}

fn band(image: &Image, scene: Option<&Scene>, rows: Range<usize>) -> RgbaImage {
    let mut band = RgbaImage::new(image.width() as u32, rows.len() as u32);
    let mut scratch = Vec::new();
    for (y, target) in rows.zip(band.as_chunks_mut::<4>().0.chunks_mut(image.width())) {
        let tint = |x: usize| {
            let Scene { classes, labels, .. } = scene?;
            let column = nearest(x, image.width(), labels.width());
            Some(classes.get(labels.get(column, nearest(y, image.height(), labels.height()))?)?.colour)
        };
        for (x, (pixel, &own)) in target.iter_mut().zip(image.rgb_row(y, &mut scratch)).enumerate() {
            let mixed = |tint: [u8; 3]| {
                [0, 1, 2].map(|at| ((u32::from(tint[at]) * TINT + u32::from(own[at]) * (255 - TINT)) / 255) as u8)
            };
            let [red, green, blue] = tint(x).map_or(own, mixed);
            *pixel = [red, green, blue, u8::MAX];
        }
    }
    band
}
