//! The rows of `objects.csv` and `keypoints.csv`.

use std::borrow::Cow;
use std::fs::File;
use std::io::Write;

use aog_io::Scale;

use super::json::{ImageLine, LENGTH_DECIMALS, Object};
use super::measures::centroid_size;
use super::rounded;
use crate::classes::Classes;

/// The headings of every table, and then those of one in which some image has a scale.
pub(crate) type Headings = [&'static str; 2];

pub(crate) const OF_OBJECTS: Headings = [
    "image,page,object,label,score,x,y,width,height,area,angle,mirrored,\
     cut,centroid_x,centroid_y,mean_intensity,centroid_size,oddness",
    ",unit,scale,real_width,real_height,real_area,real_centroid_size",
];
pub(crate) const OF_KEYPOINTS: Headings =
    ["image,page,object,label,point,x,y,visible,score,error", ",unit,real_x,real_y"];

/// What a table must know before its first row.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Whether a name that it may come to hold is not ASCII.
    pub(crate) has_accents: bool,
    pub(crate) has_scales: bool,
    /// Whether its rows come with a [`Review`].
    pub(crate) has_reviews: bool,
}

/// What a person did to the objects of an image.
#[derive(Default)]
pub(crate) struct Review {
    /// Whether anyone has gone over it.
    pub(crate) is_reviewed: bool,
    /// For the objects that were there to be seen, which come first. A later model has found any others.
    pub(crate) changes: Vec<Change>,
}

#[derive(Clone, Default)]
pub(crate) struct Change {
    /// Whether a person drew or changed it.
    pub(crate) is_corrected: bool,
    /// The keypoints that are still the model's, all the same.
    pub(crate) kept_points: Vec<usize>,
}

impl Review {
    fn covers(&self, object: usize) -> bool {
        self.is_reviewed && object < self.changes.len()
    }

    fn is_corrected(&self, object: usize, point: Option<usize>) -> bool {
        self.changes
            .get(object)
            .is_some_and(|it| it.is_corrected && point.is_none_or(|at| !it.kept_points.contains(&at)))
    }
}

pub(crate) struct Table {
    rows: csv::Writer<File>,
    style: Style,
}

impl Table {
    pub(crate) fn begin(mut file: File, [usual, real]: Headings, style: Style) -> csv::Result<Self> {
        file.write_all(byte_order_mark(style.has_accents))?;
        let reviews = if style.has_reviews { ",reviewed,corrected" } else { "" };
        writeln!(file, "{usual}{}{reviews}", if style.has_scales { real } else { "" })?;
        Ok(Self { rows: csv::WriterBuilder::new().has_headers(false).from_writer(file), style })
    }

    pub(crate) fn add_objects(&mut self, line: &ImageLine, review: &Review, scale: Option<Scale>) -> csv::Result<()> {
        for (object, number) in line.objects().iter().zip(1..) {
            let size = centroid_size(&object.keypoints);
            let is_corrected = review.is_corrected(number - 1, None);
            // What only a model can say does not hold for what a person has changed.
            let own = Some(object).filter(|_| !is_corrected);
            let pose = (own.map(|it| it.parse.angle), own.map(|it| it.mirrored));
            let found = (own.map(|it| it.score), object.bounds, object.area, pose, object.cut);
            let centroid = [0, 1].map(|axis| object.centroid.map(|place| place[axis]));
            let measured = (centroid, object.mean_intensity, size.map(|size| rounded(size, LENGTH_DECIMALS)));
            let [.., width, height] = object.bounds;
            // An area takes the scale twice.
            let area = object.area.zip(scale).map(|(area, scale)| area as f64 * scale.length());
            let real = self.real(scale, &[Some(1.0), Some(width), Some(height), area, size]);
            self.rows.serialize((
                key(line, object, number),
                found,
                measured,
                object.oddness,
                real,
                self.reviews(review.covers(number - 1), is_corrected),
            ))?;
        }
        Ok(self.rows.flush()?)
    }

    pub(crate) fn add_keypoints(
        &mut self,
        line: &ImageLine,
        review: &Review,
        classes: &Classes,
        scale: Option<Scale>,
    ) -> csv::Result<()> {
        for (object, number) in line.objects().iter().zip(1..) {
            let names = classes.skeletons.get(&object.label).into_iter().flat_map(|skeleton| skeleton.names());
            for (at, (name, &point)) in names.zip(&object.keypoints).enumerate() {
                let is_corrected = review.is_corrected(number - 1, Some(at));
                let [x, y] = [point.map(|it| it.0), point.map(|it| it.1)];
                let placed = (as_text(name), x, y, point.map(|it| it.2 > 0));
                let doubt = (
                    object.keypoint_scores.get(at).filter(|_| !is_corrected),
                    object.keypoint_errors.get(at).copied().flatten(),
                );
                let rest = (self.real(scale, &[x, y]), self.reviews(review.covers(number - 1), is_corrected));
                self.rows.serialize((key(line, object, number), placed, doubt, rest))?;
            }
        }
        Ok(self.rows.flush()?)
    }

    fn reviews(&self, is_reviewed: bool, is_corrected: bool) -> Vec<bool> {
        if self.style.has_reviews { vec![is_reviewed, is_corrected] } else { Vec::new() }
    }

    /// The unit, and lengths in it, if the table has columns for them. Single precision spares them long tails.
    fn real(&self, scale: Option<Scale>, pixels: &[Option<f64>]) -> Vec<(&'static str, Vec<Option<f32>>)> {
        let lengths = pixels.iter().map(|&pixels| Some((pixels? * scale?.length()) as f32)).collect();
        self.style.has_scales.then_some((scale.map_or("", Scale::unit), lengths)).into_iter().collect()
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
