//! What was found in a photo, as a set for ImageJ's ROI Manager.

use std::path::Path;

use aog_vision::{Detection, Point, Rect};

use super::archive;
use super::header::*;
use crate::Error;
use crate::decode::stack_of;
use crate::encode::write_unsettled;
use crate::outlines::traced;
use crate::paths::seen_from;

/// That of the format in ImageJ 1.52 and later.
const FORMAT_VERSION: u16 = 227;

/// Writes objects as a ZIP file of ImageJ's ROIs, replacing any file of that name. The file's folder must exist.
///
/// Each object is one ROI, named by its class and number: its keypoints, or else the exact outline of its mask, or else
/// its box. `page` is that of `photo`, from 1, or 0 if it has no others. A prediction is read as labels only once
/// ImageJ has saved it.
pub fn write_rois(
    path: impl AsRef<Path>,
    photo: impl AsRef<Path>,
    page: usize,
    objects: &[Detection],
    is_prediction: bool,
) -> Result<(), Error> {
    // ImageJ counts every channel of a page.
    let position = page.checked_sub(1).map_or(0, |before| before * stack_of(photo.as_ref()).channels + 1);
    // A backslash would be an escape in Java's properties.
    let photo = seen_from(path.as_ref(), photo.as_ref()).to_string_lossy().replace('\\', "/");
    let member = |(object, number): (&Detection, usize)| {
        let name = format!("{}-{number}", object.label);
        let mut roi = figure(object);
        roi.set(POSITION, (position as u32).to_be_bytes());
        roi.describe(&name, &format!("{CLASS}{}\n{PHOTO}{photo}\n", object.label));
        (name.replace(['/', '\\'], "-") + ".roi", roi.0)
    };
    let archive = archive::write(&objects.iter().zip(1..).map(member).collect::<Vec<_>>(), is_prediction);
    write_unsettled(path.as_ref(), &archive.map_err(|error| Error::new(&path, error))?)
}

/// Whether a file is a prediction just as [`write_rois`] left it, so that replacing it loses no one's work.
pub fn is_untouched_rois(path: &Path) -> bool {
    let is_small = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= archive::MOST_BYTES);
    is_small && std::fs::read(path).is_ok_and(|bytes| archive::is_sealed(&bytes))
}

fn figure(object: &Detection) -> Encoder {
    /// Whole coordinates, and their count, have 16 bits with a sign.
    const MOST: f32 = i16::MAX as f32;
    if let Some(keypoints) = &object.keypoints {
        let points: Vec<_> = keypoints.points().iter().flatten().map(|it| it.position - POINT_ORIGIN).collect();
        let mut roi = Encoder::with_corners(POINTS, &points);
        roi.set(OPTIONS, SUB_PIXEL.to_be_bytes());
        roi.add_floats(points.iter().map(|point| point.x).chain(points.iter().map(|point| point.y)));
        return roi;
    }
    let fits = |corners: &[Point]| corners.len() as f32 <= MOST && corners.iter().all(|it| it.x.max(it.y) <= MOST);
    match &object.mask.as_ref().map(traced).unwrap_or_default()[..] {
        [] => {
            let Rect { x, y, width, height } = object.bounds;
            let mut roi = Encoder::new(RECTANGLE, object.bounds);
            roi.set(OPTIONS, SUB_PIXEL.to_be_bytes());
            roi.set(FINE_BOX, [x, y, width, height].map(f32::to_be_bytes).as_flattened());
            roi
        }
        [corners] if fits(corners) => Encoder::with_corners(TRACED, corners),
        loops => {
            let mut roi = Encoder::new(RECTANGLE, Rect::around(loops.iter().flatten().copied()));
            for corners in loops {
                let step =
                    |(at, corner): (usize, &Point)| [if at == 0 { MOVE } else { LINE }.into(), corner.x, corner.y];
                roi.add_floats(corners.iter().enumerate().flat_map(step).chain([CLOSE.into()]));
            }
            let floats = (roi.0.len() - LENGTH) / size_of::<f32>();
            roi.set(PATH_LENGTH, (floats as u32).to_be_bytes());
            roi
        }
    }
}

struct Encoder(Vec<u8>);

impl Encoder {
    fn new(kind: u8, Rect { x, y, width, height }: Rect) -> Self {
        let mut roi = Self(vec![0; LENGTH]);
        roi.set(0, MAGIC);
        roi.set(VERSION, FORMAT_VERSION.to_be_bytes());
        roi.set(TYPE, [kind]);
        roi.set(EDGES, [y, x, (y + height).ceil(), (x + width).ceil()].map(short).as_flattened());
        roi
    }

    fn with_corners(kind: u8, corners: &[Point]) -> Self {
        let bounds = Rect::around(corners.iter().copied());
        let mut roi = Self::new(kind, bounds);
        roi.set(COUNT, (corners.len() as u16).to_be_bytes());
        roi.0.extend(corners.iter().flat_map(|corner| short(corner.x - bounds.x.floor())));
        roi.0.extend(corners.iter().flat_map(|corner| short(corner.y - bounds.y.floor())));
        roi
    }

    fn set(&mut self, at: usize, bytes: impl AsRef<[u8]>) {
        self.0[at..][..bytes.as_ref().len()].copy_from_slice(bytes.as_ref());
    }

    fn add_floats(&mut self, numbers: impl Iterator<Item = f32>) {
        self.0.extend(numbers.flat_map(f32::to_be_bytes));
    }

    /// Adds the second header, and its texts.
    fn describe(&mut self, name: &str, properties: &str) {
        let second = self.0.len();
        self.set(SECOND_HEADER, (second as u32).to_be_bytes());
        self.0.resize(second + LENGTH, 0);
        for (at, text) in [(NAME, name), (PROPERTIES, properties)] {
            let place = [self.0.len(), text.encode_utf16().count()].map(|number| (number as u32).to_be_bytes());
            self.set(second + at, place.as_flattened());
            self.0.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        }
    }
}

fn short(coordinate: f32) -> [u8; 2] {
    (coordinate.floor() as i32 as u16).to_be_bytes()
}
