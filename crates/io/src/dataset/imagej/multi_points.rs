//! Whether multi-point ROIs are landmarks or counts. Landmarks are as many in each image, and have the same shape there,
//! by the full Procrustes distance (Dryden and Mardia, Statistical Shape Analysis, chapter 3).

use std::collections::BTreeMap;
use std::path::Path;

use aog_vision::Point;

use super::header::CLASS;
use super::roi::{Figure, Roi};
use crate::Note;
use crate::commonest::commonest;

/// Clicks in reading order have a likeness of about 0.25, and rigid specimens over 0.9.
const LEAST_LIKENESS: f32 = 0.45;
const SURE_LIKENESS: f32 = 0.6;
/// More points than this are a count, even of cells that stay in place from frame to frame.
const MOST_LANDMARKS: usize = 200;
/// With no second image to compare, more points than this are more often a count.
const MOST_LONE_LANDMARKS: usize = 20;

struct MultiPoint<'a> {
    file: &'a Path,
    points: &'a [Point],
    /// A parse writes only keypoints as points.
    is_ours: bool,
}

/// The classes whose points are landmarks, with their number. Doubts become notes.
pub(super) fn landmark_counts<'a>(
    rois: impl Iterator<Item = &'a (&'a Path, Roi)>,
    notes: &mut Vec<Note>,
) -> BTreeMap<String, usize> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for (file, roi) in rois {
        if let Figure::Points(points) = &roi.figure {
            let is_ours = roi.property(CLASS).is_some();
            classes.entry(&roi.class).or_default().push(MultiPoint { file, points, is_ours });
        }
    }
    let agreed = |(class, mut all): (&String, Vec<MultiPoint>)| {
        let usual = commonest(all.iter().map(|roi| roi.points.len())).filter(|it| (2..=MOST_LANDMARKS).contains(it))?;
        let total = all.len();
        all.retain(|roi| roi.points.len() == usual);
        (2 * all.len() > total && are_landmarks(&all, notes)).then(|| (class.clone(), usual))
    };
    classes.into_iter().filter_map(agreed).collect()
}

/// For one or more ROIs of equally many points.
fn are_landmarks(all: &[MultiPoint], notes: &mut Vec<Note>) -> bool {
    if all.iter().any(|roi| roi.is_ours) {
        return true;
    }
    let count = all[0].points.len();
    let mut pairs: Vec<_> = all.windows(2).map(|pair| likeness(pair[0].points, pair[1].points)).collect();
    pairs.sort_by(f32::total_cmp);
    let (are_landmarks, doubt) = match pairs.get(pairs.len() / 2) {
        None => (count <= MOST_LONE_LANDMARKS, "one image cannot tell, so mark a second"),
        Some(&median) if median >= SURE_LIKENESS => return true,
        Some(&median) if median >= LEAST_LIKENESS => (true, "their shape differs much between the images"),
        Some(_) => (false, "their shape differs between the images; click landmarks in the same order in each"),
    };
    let [taken, other] = if are_landmarks { ["landmarks", "a count"] } else { ["a count", "landmarks"] };
    notes.push(Note::new(all[0].file, format!("its {count} points are read as {taken}, but may be {other}: {doubt}")));
    are_landmarks
}

/// The share of one shape's scatter that the other explains when it is moved, turned, scaled and perhaps mirrored.
fn likeness(one: &[Point], other: &[Point]) -> f32 {
    let centred = |points: &[Point], mirror: f32| -> Vec<_> {
        let middle = Point::mean(points.iter().copied());
        points.iter().map(|&point| Point::new(mirror * (point.x - middle.x), point.y - middle.y)).collect()
    };
    let sum = |one: &[Point], other: &[Point], product: fn(Point, Point) -> f32| -> f32 {
        one.iter().zip(other).map(|(&one, &other)| product(one, other)).sum()
    };
    let one = centred(one, 1.0);
    let explained = |mirror: f32| {
        let other = centred(other, mirror);
        let shared = sum(&one, &other, Point::dot).powi(2) + sum(&one, &other, Point::cross).powi(2);
        shared / (sum(&one, &one, Point::dot) * sum(&other, &other, Point::dot)).max(f32::MIN_POSITIVE)
    };
    explained(1.0).max(explained(-1.0))
}
