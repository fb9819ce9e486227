//! The scale at which each class is read. Long symbols are read an octave or more coarser, by the same network.

use std::collections::BTreeMap;

use aog_numeric::{median, quantile};
use aog_vision::{Point, Pose, Rect};

use super::pages::MarkedPage;
use crate::error::Error;
use crate::features::{Ink, PAPER_BLOCK};
use crate::model::{Class, Level, MOST_CLASSES};

/// The least side of a square with the area of the usual class's box, and of the smallest's, in model pixels.
const USUAL_SIZE: f32 = 17.0;
const LEAST_SIZE: f32 = 11.0;
/// A root and its parts see no more of a symbol.
const MOST_LENGTH: f32 = 42.0;
/// Enlarging a page more than twice shows nothing new.
const LEAST_SCALE: f32 = 0.5;

/// In the order of their labels, and without pictures.
pub(super) fn measure(pages: &[MarkedPage], inks: &[Ink]) -> Result<Vec<Class>, Error> {
    let mut by_label = BTreeMap::<&str, Vec<(&Ink, Rect)>>::new();
    for (page, ink) in pages.iter().zip(inks) {
        let mut counts = BTreeMap::new();
        for (label, bounds) in page.symbols() {
            // A corrected page has most of the boxes, and its writer's sizes are not everyone's.
            if *counts.entry(label).and_modify(|count| *count += 1).or_insert(0) < 3 || !page.is_complete {
                by_label.entry(label).or_default().push((ink, bounds));
            }
        }
    }
    match by_label.len() {
        0 => return Err(Error::NoSymbols),
        count if count > MOST_CLASSES => return Err(Error::TooManyClasses(count)),
        _ => {}
    }
    let usual = |boxes: &Vec<(&Ink, Rect)>| {
        Point::new(median(boxes.iter().map(|it| it.1.width)), median(boxes.iter().map(|it| it.1.height)))
    };
    let sizes: Vec<Point> = by_label.values().map(usual).collect();
    let sides = sizes.iter().map(|size| (size.x * size.y).sqrt());
    let finest = (median(sides.clone()) / USUAL_SIZE).min(quantile(sides, 0.0) / LEAST_SIZE).max(LEAST_SCALE);
    let scale = |size: &Point| finest * (size.x.max(size.y) / finest / MOST_LENGTH).log2().ceil().max(0.0).exp2();
    let class = |(label, size): (&&str, &Point)| {
        let alike = by_label.values().zip(&sizes).filter(|(_, other)| scale(other) == scale(size));
        let scale = scale(size);
        let level = Level { scale, gain: gain(alike.flat_map(|(boxes, _)| boxes.iter().take(MEASURED)), scale) };
        Class { label: (*label).to_owned(), level, size: *size * scale.recip(), pictures: Vec::new() }
    };
    Ok(by_label.keys().zip(&sizes).map(class).collect())
}

/// So many boxes of each class tell how dark a stroke is.
const MEASURED: usize = 8;

fn gain<'a>(boxes: impl Iterator<Item = &'a (&'a Ink<'a>, Rect)>, scale: f32) -> f32 {
    /// The middles of its strokes cover more than the rest of a symbol's surroundings.
    const PAPER_SHARE: f32 = 0.98;
    /// Beyond this, the paper's grain would be ink.
    const MOST_GAIN: f32 = 8.0;

    let darkest = |(ink, bounds): &(&Ink, Rect)| {
        let half = 0.5 * PAPER_BLOCK as f32;
        let pose = Pose { origin: bounds.centre(), ..Pose::scaled(scale) }.shifted(Point::new(-half, -half));
        quantile(ink.read(&pose, PAPER_BLOCK, PAPER_BLOCK, PAPER_BLOCK), PAPER_SHARE)
    };
    median(boxes.map(darkest)).clamp(MOST_GAIN.recip(), 1.0).recip()
}
