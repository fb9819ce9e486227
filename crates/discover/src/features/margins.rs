//! Blank margins around a photo, such as the bars that pad it to a size.
//!
//! Their straight borders repeat from image to image better than any object does, and they tell the photo's size. So
//! they are cut off before anything is measured. A plain background is no margin: nothing straight ends it. Nor is it
//! around objects with straight sides, which only a set of images can tell.

use std::borrow::Cow;

use aog_numeric::{normalised, par_map};
use aog_vision::{Findings, Image, Mask, Part, Point, Pose, Pyramid, Rect};
use ndarray::{Array1, Array2, Axis};

/// The photo within an image.
pub(crate) struct Trimmed<'a> {
    pub(crate) image: Cow<'a, Image>,
    /// Its first column and row in the whole image.
    corner: [usize; 2],
    whole: [usize; 2],
}

/// Columns and rows.
type Area = [std::ops::Range<usize>; 2];

/// A margin ends where this share of a line has another colour.
const SOLID: f32 = 0.75;
/// The pixels over which a margin's border may be blurred.
const BLUR: usize = 4;
/// A photo with margins all round fills at least this share of its image.
const LEAST_PHOTO: f32 = 0.4;
/// No side is cut shorter than this.
const LEAST_SIDE: usize = 32;

/// The area without the margins that have the colour of one of its corners.
fn without_margins(image: &Image, area: &Area, colour: [u8; 3]) -> Area {
    let content = content(image, area, colour);
    let share = |axis: usize| content[axis].len() as f32 / area[axis].len() as f32;
    [0, 1].map(|axis| {
        // A small thing with a straight side is an object on a plain ground.
        if share(1 - axis) < 0.95 && share(0) * share(1) < LEAST_PHOTO {
            return area[axis].clone();
        }
        let all = area[axis].clone();
        let lines = content[axis].clone();
        let is_solid = |line: &usize| filled(image, &content, colour, axis, *line) > SOLID;
        // One more line goes, since it is part margin.
        let start =
            lines.clone().take(2 * BLUR).find(is_solid).filter(|_| lines.start > all.start).map(|line| line + 1);
        let end = lines.clone().rev().take(2 * BLUR).find(is_solid).filter(|_| lines.end < all.end);
        Some(start.unwrap_or(all.start)..end.unwrap_or(all.end)).filter(|kept| kept.len() >= LEAST_SIDE).unwrap_or(all)
    })
}

/// Whether what looks like margins is the plain ground of an object with straight sides: in most images it lies all round
/// something that looks the same each time. A frame around the photos of one fixed camera is thinner.
pub(crate) fn are_ground(images: &[&Image]) -> bool {
    /// The side of a thumbnail, and the mean correlation from which on those are of one object.
    const SIDE: usize = 12;
    const ALIKE: f32 = 0.5;
    const GREATEST_OBJECT: f32 = 0.85;

    let thumbnail = |image: &&Image| {
        let whole = [image.width(), image.height()];
        let [columns, rows] = content(image, &whole.map(|side| 0..side), image.pixel(0, 0));
        let is_inset = columns.start > 0 && rows.start > 0 && columns.end < whole[0] && rows.end < whole[1];
        let share = (columns.len() * rows.len()) as f32 / (whole[0] * whole[1]) as f32;
        (is_inset && share < GREATEST_OBJECT && matches!(Trimmed::new(image).image, Cow::Owned(_))).then(|| {
            let at = |lines: &std::ops::Range<usize>, step: usize| lines.start + step * lines.len() / (4 * SIDE);
            let square = Image::from_fn(4 * SIDE, 4 * SIDE, |x, y| image.pixel(at(&columns, x), at(&rows, y)));
            let grey: Array2<f32> = Pyramid::new(&square).view(&Pose::scaled(4.0), SIDE, SIDE).sum_axis(Axis(0));
            // Less each row's mean, since any two landscapes are bright above, and folded, so that facing does not count.
            let detail = &grey - &grey.sum_axis(Axis(1)).insert_axis(Axis(1)) / SIDE as f32;
            normalised((&detail + &detail.slice(ndarray::s![.., ..;-1])).into_flat())
        })
    };
    let thumbnails: Vec<Array1<f32>> = par_map(images, thumbnail).into_iter().flatten().collect();
    let count = thumbnails.len() as f32;
    let sum = thumbnails.into_iter().reduce(|sum, next| sum + next).unwrap_or_default();
    2.0 * count > images.len() as f32 && sum.dot(&sum) - count > ALIKE * count * (count - 1.0)
}

impl<'a> Trimmed<'a> {
    /// Without its margins, or as it is.
    pub(crate) fn when(trims: bool, image: &'a Image) -> Self {
        let whole = [image.width(), image.height()];
        if trims { Self::new(image) } else { Self { image: Cow::Borrowed(image), corner: [0; 2], whole } }
    }

    pub(crate) fn new(image: &'a Image) -> Self {
        let whole = [image.width(), image.height()];
        let mut area = whole.map(|side| 0..side);
        // A padded photo may have a frame of its own, and a margin may lie on one side only.
        for last in [false, true, false, true] {
            let [x, y] = area.clone().map(|lines| if last { lines.end - 1 } else { lines.start });
            area = without_margins(image, &area, image.pixel(x, y));
        }
        let corner = area.clone().map(|lines| lines.start);
        let size = area.map(|lines| lines.len());
        let cut = || Image::from_fn(size[0], size[1], |x, y| image.pixel(corner[0] + x, corner[1] + y));
        Self { image: if size == whole { Cow::Borrowed(image) } else { Cow::Owned(cut()) }, corner, whole }
    }

    /// Moves what was found in the photo into the whole image.
    pub(crate) fn restore(&self, mut findings: Findings) -> Findings {
        let [left, top] = self.corner;
        let [width, height] = self.whole;
        let by = Point::new(left as f32, top as f32);
        for found in findings.objects.iter_mut().chain(&mut findings.near_misses) {
            found.bounds = moved(found.bounds, by);
            shift(&mut found.parse, by);
            if let Some(mask) = found.mask.as_mut().filter(|_| matches!(self.image, Cow::Owned(_))) {
                let [start, _, end, _] = moved(mask.bounds().unwrap_or_default(), by).corners();
                let (columns, rows) = (start.x as usize..end.x as usize, start.y as usize..end.y as usize);
                *mask = Mask::from_window(width, height, columns, rows, |x, y| mask.get(x - left, y - top));
            }
        }
        findings
    }
}

fn moved(bounds: Rect, by: Point) -> Rect {
    Rect::new(bounds.x + by.x, bounds.y + by.y, bounds.width, bounds.height)
}

fn shift(part: &mut Part, by: Point) {
    part.position = part.position + by;
    part.bounds = moved(part.bounds, by);
    part.children.iter_mut().for_each(|child| shift(child, by));
}

/// Compression moves a margin's channels by up to this much.
const TOLERANCE: u8 = 12;

/// The share of a column (axis 0) or a row (axis 1) of an area that has another colour.
fn filled(image: &Image, area: &Area, colour: [u8; 3], axis: usize, line: usize) -> f32 {
    let pixel = |along: usize| if axis == 0 { image.pixel(line, along) } else { image.pixel(along, line) };
    let differs = |along: &usize| pixel(*along).into_iter().zip(colour).any(|(a, b)| a.abs_diff(b) > TOLERANCE);
    area[1 - axis].clone().filter(differs).count() as f32 / area[1 - axis].len().max(1) as f32
}

/// A line is blank if no more than this share of it has another colour.
const SPECKS: f32 = 0.02;

/// The area from the first line to the last that is not blank.
fn content(image: &Image, area: &Area, colour: [u8; 3]) -> Area {
    [0, 1].map(|axis| {
        let mut lines = area[axis].clone().filter(|&line| filled(image, area, colour, axis, line) > SPECKS);
        let first = lines.next().unwrap_or(area[axis].start);
        first..lines.next_back().map_or(area[axis].end, |last| last + 1)
    })
}
#[cfg(test)]
mod tests {
    use aog_vision::Detection;

    use super::*;

    #[test]
    fn a_set_tells_boards_on_a_plain_ground_from_padded_photos() {
        let are_ground_of = |inside: fn(usize, usize, usize) -> bool| {
            let image = |index: usize| {
                Image::from_fn(160, 120, |x, y| match (x.wrapping_sub(10 + 3 * index), y.wrapping_sub(20 - index)) {
                    (x @ ..120, y @ ..90) => [if inside(index, x, y) { 20 } else { 130 }; 3],
                    _ => [240; 3],
                })
            };
            are_ground(&(0..8).map(image).collect::<Vec<_>>().iter().collect::<Vec<_>>())
        };
        assert!(are_ground_of(|index, x, y| x.abs_diff(30 + index).max(y.abs_diff(40)) < 18));
        assert!(!are_ground_of(|index, x, y| x.abs_diff(14 * index + 10).max(y.abs_diff(index * 37 % 80)) < 18));
    }

    #[test]
    fn bars_and_frames_go_but_a_plain_background_stays() {
        let framed = Image::from_fn(120, 100, |x, y| match (x, y) {
            (_, ..15 | 85..) => [128; 3],
            (..10 | 100.., _) => [255; 3],
            _ => [(x * 2) as u8, 20, y as u8],
        });
        let photo = Trimmed::new(&framed);
        assert_eq!((photo.corner, photo.image.width(), photo.image.height()), ([11, 16], 88, 68));
        let disc = Image::from_fn(120, 100, |x, y| {
            [if x.abs_diff(60).pow(2) + y.abs_diff(50).pow(2) < 1200 { 0 } else { 255 }; 3]
        });
        assert_eq!(*Trimmed::new(&disc).image, disc);

        let bounds = Rect::new(2.0, 3.0, 4.0, 5.0);
        let mut findings = Findings::default();
        findings.objects.push(Detection::new("object", Part::new("object", bounds, 1.0)));
        findings.objects[0].mask = Some(Mask::from_window(88, 68, 2..6, 3..8, |_, _| true));
        let found = &photo.restore(findings).objects[0];
        let wanted = Rect::new(13.0, 19.0, 4.0, 5.0);
        assert_eq!([found.bounds, found.parse.bounds, found.mask.as_ref().unwrap().bounds().unwrap()], [wanted; 3]);
    }
}
