//! The rows of `objects.csv` and `keypoints.csv`.

use std::borrow::Cow;
use std::fs::File;
use std::io::Write;

use aog_io::Scale;

use super::json::{ImageLine, LENGTH_DECIMALS, Object};
use super::measures::centroid_size;
use super::rounded;
use crate::Model;

/// The headings of every table, and then those of one in which some image has a scale.
pub(crate) type Headings = [&'static str; 2];

pub(crate) const OF_OBJECTS: Headings = [
    "image,page,object,label,score,x,y,width,height,area,angle,mirrored,\
     cut,centroid_x,centroid_y,mean_intensity,centroid_size",
    ",unit,scale,real_width,real_height,real_area,real_centroid_size",
];
pub(crate) const OF_KEYPOINTS: Headings = ["image,page,object,label,point,x,y,visible,score", ",unit,real_x,real_y"];

/// What a table must know before its first row.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Whether a name that it may come to hold is not ASCII.
    pub(crate) has_accents: bool,
    pub(crate) has_scales: bool,
}

pub(crate) struct Table {
    rows: csv::Writer<File>,
    has_scales: bool,
}

impl Table {
    pub(crate) fn begin(mut file: File, [usual, real]: Headings, style: Style) -> csv::Result<Self> {
        file.write_all(byte_order_mark(style.has_accents))?;
        writeln!(file, "{usual}{}", if style.has_scales { real } else { "" })?;
        Ok(Self { rows: csv::WriterBuilder::new().has_headers(false).from_writer(file), has_scales: style.has_scales })
    }

    pub(crate) fn add_objects(&mut self, line: &ImageLine, scale: Option<Scale>) -> csv::Result<()> {
        for (object, number) in line.objects().iter().zip(1..) {
            let size = centroid_size(&object.keypoints);
            let found = (object.score, object.bounds, object.area, object.parse.angle, object.mirrored, object.cut);
            let centroid = [0, 1].map(|axis| object.centroid.map(|place| place[axis]));
            let measured = (centroid, object.mean_intensity, size.map(|size| rounded(size, LENGTH_DECIMALS)));
            let [.., width, height] = object.bounds;
            // An area takes the scale twice.
            let area = object.area.zip(scale).map(|(area, scale)| area as f64 * scale.length());
            let real = self.real(scale, &[Some(1.0), Some(width), Some(height), area, size]);
            self.rows.serialize((key(line, object, number), found, measured, real))?;
        }
        Ok(self.rows.flush()?)
    }

    pub(crate) fn add_keypoints(&mut self, line: &ImageLine, model: &Model, scale: Option<Scale>) -> csv::Result<()> {
        for (object, number) in line.objects().iter().zip(1..) {
            let names = model.skeleton(&object.label).into_iter().flat_map(|skeleton| skeleton.names());
            for ((name, &(x, y, visible)), score) in names.zip(&object.keypoints).zip(&object.keypoint_scores) {
                let real = self.real(scale, &[Some(x), Some(y)]);
                self.rows.serialize((key(line, object, number), as_text(name), x, y, visible > 0, score, real))?;
            }
        }
        Ok(self.rows.flush()?)
    }

    /// The unit, and lengths in it, if the table has columns for them. Single precision spares them long tails.
    fn real(&self, scale: Option<Scale>, pixels: &[Option<f64>]) -> Vec<(&'static str, Vec<Option<f32>>)> {
        let lengths = pixels.iter().map(|&pixels| Some((pixels? * scale?.length()) as f32)).collect();
        self.has_scales.then_some((scale.map_or("", Scale::unit), lengths)).into_iter().collect()
    }
}

/// The first cells of a row.
fn key<'a>(line: &'a ImageLine, object: &'a Object, number: usize) -> (Cow<'a, str>, usize, usize, Cow<'a, str>) {
    (as_text(&line.image), line.page, number, as_text(&object.label))
}

/// Excel garbles accents without the mark, while some programs take it for a part of the first heading.
pub(crate) fn byte_order_mark(has_accents: bool) -> &'static [u8] {
    if has_accents { "\u{feff}".as_bytes() } else { b"" }
}

/// Keeps a spreadsheet from taking a name for a formula.
pub(crate) fn as_text(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}").into() } else { name.into() }
}
