//! Data augmentation for a body that bends: its photo, warped so that it bends more, or less, than it did.
//!
//! A few dozen frames seldom hold the strongest bends of a film.

use aog_numeric::par_map;
use aog_vision::{Annotation, Image, Keypoint, Keypoints, Point, Pose, Rect};

use crate::learn::selection::Labelled;

/// A warped photo and its object.
pub(super) struct BentCopy {
    pub(super) image: Image,
    /// Which object it comes from.
    pub(super) object: usize,
    pub(super) annotation: Annotation,
}

/// Copies that bend either way in turn.
pub(super) fn bent_copies(objects: &[Labelled]) -> Vec<BentCopy> {
    /// Each holds a whole photo.
    const MOST_COPIES: usize = 40;
    /// The degrees by which the ends swing about the middle. Their own headings turn twice as far.
    const SWING: f32 = 13.0;

    let copies = (0..objects.len()).flat_map(|object| [(object, SWING), (object, -SWING)]).take(MOST_COPIES);
    par_map(copies, |(object, swing)| bent_copy(&objects[object], object, swing)).into_iter().flatten().collect()
}

fn bent_copy(object: &Labelled, number: usize, swing: f32) -> Option<BentCopy> {
    /// Pixels are warped up to this many half lengths from the middle, which is as far as the templates see.
    const REACH: f32 = 2.2;
    /// Rounds of the fixed-point iteration that finds where a keypoint goes.
    const ROUNDS: usize = 8;

    let keypoints = object.annotation.keypoints.as_ref()?;
    let labelled = || keypoints.points().iter().flatten().map(|point| point.position);
    let farthest = |from: Point| labelled().max_by(|a, b| (*a - from).length().total_cmp(&(*b - from).length()));
    let end = farthest(Point::mean(labelled()))?;
    let middle = Point::mean([end, farthest(end)?]);
    let half = Some(end - middle).filter(|half| half.length() >= 1.0)?;
    let frame = |at: Point| {
        let along = (at - middle).dot(half) / half.dot(half);
        Pose { origin: middle, angle: swing * along.clamp(-1.3, 1.3), ..Pose::scaled(1.0) }
    };
    let photo = object.pyramid.image();
    let image = Image::from_fn(photo.width(), photo.height(), |x, y| {
        let at = Point::new(x as f32 + 0.5, y as f32 + 0.5);
        let is_near = (at - middle).length() < REACH * half.length();
        if is_near { interpolated(photo, middle + frame(at).to_model(at)) } else { photo.pixel(x, y) }
    });
    let moved = |point: Keypoint| {
        let position = (0..ROUNDS).fold(point.position, |at, _| frame(at).to_image(point.position - middle));
        Keypoint::new(position, point.visible)
    };
    let points: Vec<_> = keypoints.points().iter().map(|point| point.map(moved)).collect();
    let [before, after] =
        [keypoints.points(), &points].map(|all| Rect::around(all.iter().flatten().map(|it| it.position)).corners());
    let mut annotation = object.annotation.clone();
    // The box keeps its margins.
    annotation.bounds = Rect::around([0, 2].map(|at| annotation.bounds.corners()[at] + after[at] - before[at]));
    annotation.keypoints = Some(Keypoints::new(keypoints.skeleton().clone(), points).ok()?);
    Some(BentCopy { image, object: number, annotation })
}

/// The colour between the four nearest pixels.
fn interpolated(image: &Image, at: Point) -> [u8; 3] {
    let x = (at.x - 0.5).clamp(0.0, image.width() as f32 - 1.0);
    let y = (at.y - 0.5).clamp(0.0, image.height() as f32 - 1.0);
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let corners = [y.floor(), y.ceil()].map(|y| [x.floor(), x.ceil()].map(|x| image.pixel(x as usize, y as usize)));
    [0, 1, 2].map(|channel| {
        let [upper, lower] = corners.map(|[left, right]| mix(left[channel].into(), right[channel].into(), x.fract()));
        mix(upper, lower, y.fract()).round() as u8
    })
}
