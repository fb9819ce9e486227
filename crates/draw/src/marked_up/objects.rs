//! The outline, landmarks and tag of each object. Tags are placed greedily, where they hide the least.

use aog_numeric::{argmax, mean, median};
use aog_vision::{ByPlace, Detection, Image, Point, Rect, luma};

use crate::canvas::{Drawing, Segment, Style, place, text_width};
use crate::contours::contours;
use crate::crowd::are_crowd;
use crate::landmarks;
use crate::palette::Colour;

/// Drawings in the image's frame, each with a box that holds it. Tags come last, and so lie on top.
pub(super) fn marks(image: &Image, objects: &[Detection], colour: &dyn Fn(&str) -> Colour) -> Vec<(Rect, Drawing)> {
    /// A tag leaves its usual place only for one that is clearly better.
    const RANK_COST: f32 = 0.004;
    let size = text_size(image, objects);
    let is_crowd = are_crowd(image, objects);
    let is_named = !is_crowd || objects.iter().any(|object| object.label != objects[0].label);
    let words = |(object, number): (&Detection, usize)| match is_named {
        true => format!("#{number} {}", object.label),
        false => number.to_string(),
    };
    let words: Vec<_> = objects.iter().zip(1..).map(words).collect();
    let extents: Vec<_> = words.iter().map(|words| Point::new(text_width(words, size.into()) as f32, size)).collect();

    let mut taken: Vec<Rect> = objects.iter().map(|object| object.bounds).collect();
    let mut by_place =
        ByPlace::new(taken.iter().copied().chain(extents.iter().map(|it| Rect::new(0.0, 0.0, it.x, it.y))));
    taken.iter().enumerate().for_each(|(index, bounds)| by_place.insert(bounds, index));
    let mut marks = Vec::new();
    let mut tags = Vec::new();
    for ((object, words), extent) in objects.iter().zip(&words).zip(extents) {
        let colour = colour(&object.label);
        marks.push(outline(image, object, colour, size));
        let hidden = |tag: &Rect| {
            let covered: f32 = by_place.near(tag).map(|other| taken[other].intersection(tag).area()).sum();
            covered / tag.area() + detail(image, *tag)
        };
        let area = match is_crowd && object.mask.is_some() {
            // Among touching cells, only a number on the cell says whose it is.
            true => within(image, object.bounds.centre() - extent * 0.5, extent),
            false => {
                let corners = corners_around(framed(object, size), extent);
                let places: Vec<_> = corners.into_iter().map(|corner| within(image, corner, extent)).collect();
                places[argmax(places.iter().zip(0u8..).map(|(tag, rank)| -hidden(tag) - RANK_COST * f32::from(rank)))]
            }
        };
        by_place.insert(&area, taken.len());
        taken.push(area);
        let [ink, halo] = colour.legible_on(lightness(image, area));
        let mut tag = Drawing::new(0.0, 0.0);
        tag.haloed_text(words, place(area.centre()), size.into(), ink, halo);
        tags.push((area.grown(size), tag));
    }
    marks.extend(tags);
    marks
}

/// In step with the objects, but legible, and never large beside the image.
fn text_size(image: &Image, objects: &[Detection]) -> f32 {
    const LEAST: f32 = 8.0;
    const OBJECT_SHARE: f32 = 0.35;
    const IMAGE_SHARE: f32 = 0.018;
    const MOST_IN_SMALL_IMAGES: f32 = 12.0;
    let side = median(objects.iter().map(|object| object.bounds.area().sqrt()));
    let most = (IMAGE_SHARE * image.width().max(image.height()) as f32).max(MOST_IN_SMALL_IMAGES);
    (OBJECT_SHARE * side).min(most).max(LEAST).round()
}

fn outline(image: &Image, object: &Detection, colour: Colour, size: f32) -> (Rect, Drawing) {
    let mut drawing = Drawing::new(0.0, 0.0);
    let width = f64::from(size / 9.0).max(1.0);
    let pen = Style::stroke(colour.0, width);
    let mut reached = object.corners.unwrap_or(object.bounds.corners()).to_vec();
    if let Some(mask) = &object.mask {
        let across = image.width() as f64 / mask.width() as f64;
        let down = image.height() as f64 / mask.height() as f64;
        for corners in contours(mask) {
            drawing.path(closed(corners.iter().map(|&[x, y]| (x as f64 * across, y as f64 * down))), pen);
        }
        reached.extend(mask.bounds().iter().flat_map(|it| it.stretched(across as f32, down as f32).corners()));
    } else if object.keypoints.is_none() {
        drawing.path(closed(reached.iter().copied().map(place)), pen);
    } else {
        reached = framed(object, size).corners().to_vec();
        drawing.path(closed(reached.iter().copied().map(place)), Style::stroke(colour.0, 0.6 * width));
    }
    if let Some(keypoints) = &object.keypoints {
        let [ink, halo] = colour.legible_on(lightness(image, object.bounds));
        landmarks::draw(&mut drawing, keypoints, ink, halo, size);
        reached.extend(keypoints.points().iter().flatten().map(|point| point.position));
    }
    (Rect::around(reached).grown(2.0 * size), drawing)
}

/// Its box, or one that keeps clear of its landmarks and their numbers.
fn framed(object: &Detection, size: f32) -> Rect {
    object.bounds.grown(if object.keypoints.is_some() { 2.0 * size } else { 0.0 })
}

fn closed(points: impl Iterator<Item = (f64, f64)>) -> Vec<Segment> {
    let step = |(index, point)| if index == 0 { Segment::Move(point) } else { Segment::Line(point) };
    points.enumerate().map(step).chain([Segment::Close]).collect()
}

/// The top-left corners that a tag may have, from the most usual on.
fn corners_around(bounds: Rect, extent: Point) -> Vec<Point> {
    let [start, _, end, _] = bounds.grown(0.2 * extent.y).corners();
    let [above, below] = [start.y - extent.y, end.y];
    let [left, right] = [start.x - extent.x, end.x];
    let ends = [bounds.x, bounds.x + bounds.width - extent.x];
    let sides = [bounds.y, bounds.y + bounds.height - extent.y];
    let level = ends.into_iter().flat_map(|x| [above, below].map(|y| Point::new(x, y)));
    level.chain([right, left].into_iter().flat_map(|x| sides.map(|y| Point::new(x, y)))).collect()
}

fn within(image: &Image, corner: Point, extent: Point) -> Rect {
    let x = corner.x.min(image.width() as f32 - extent.x).max(0.0);
    let y = corner.y.min(image.height() as f32 - extent.y).max(0.0);
    Rect::new(x, y, extent.x, extent.y)
}

/// The grey levels of a grid of pixels in a box.
fn levels(image: &Image, area: Rect) -> impl Iterator<Item = f32> {
    /// Dense enough to meet the strokes of any lettering under a tag.
    const GRID: [usize; 2] = [48, 8];
    (0..GRID[0] * GRID[1]).map(move |index| {
        let across = ((index % GRID[0]) as f32 + 0.5) / GRID[0] as f32;
        let down = ((index / GRID[0]) as f32 + 0.5) / GRID[1] as f32;
        let x = ((area.x + across * area.width) as usize).min(image.width() - 1);
        let y = ((area.y + down * area.height) as usize).min(image.height() - 1);
        f32::from(luma(image.pixel(x, y)))
    })
}

fn lightness(image: &Image, area: Rect) -> u8 {
    mean(levels(image, area)) as u8
}

/// How much there is to see in a box: the mean deviation of its grey levels, from 0 to a half.
fn detail(image: &Image, area: Rect) -> f32 {
    let usual = mean(levels(image, area));
    mean(levels(image, area).map(|level| (level - usual).abs())) / 255.0
}
