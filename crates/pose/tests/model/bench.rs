//! Parts that are drawn from their signed distances, under uneven light and noise.

use aog_pose::detect::unobserved;
use aog_pose::vision::{Image, ParseSettings, Point, Pose, Rotation};
use aog_pose::{Match, PoseModel, Sample, looks, train};

/// How deep a point lies in a part, which reaches at most 50 pixels from its origin.
pub(crate) type Shape = fn(Point) -> f32;

fn disc(at: Point, x: f32, y: f32, radius: f32) -> f32 {
    radius - (at - Point::new(x, y)).length()
}

/// It fills a box of 80 × 60, and differs from its mirror image.
pub(crate) fn bracket(at: Point) -> f32 {
    (40.0 - at.x.abs()).min(30.0 - at.y.abs()).min((-15.0 - at.x).max(-8.0 - at.y))
}

pub(crate) fn drilled(at: Point) -> f32 {
    bracket(at).min(-disc(at, 25.0, -19.0, 3.5))
}

pub(crate) fn washer(at: Point) -> f32 {
    disc(at, 0.0, 0.0, 40.0).min(-disc(at, 0.0, 0.0, 24.0))
}

pub(crate) fn notched(at: Point) -> f32 {
    washer(at).min(-disc(at, 39.0, 0.0, 6.0))
}

/// With eight teeth.
pub(crate) fn gear(at: Point) -> f32 {
    (0.8 * disc(at, 0.0, 0.0, 35.0 + 5.0 * (8.0 * at.y.atan2(at.x)).cos())).min(-disc(at, 0.0, 0.0, 12.0))
}

pub(crate) fn at(x: f32, y: f32, angle: f32) -> Pose {
    Pose { origin: Point::new(x, y), angle, ..Pose::scaled(1.0) }
}

pub(crate) fn bench(width: usize, height: usize, parts: &[(Shape, Pose)]) -> Image {
    let mut state = width as u32;
    Image::from_fn(width, height, |x, y| {
        let place = Point::new(x as f32 + 0.5, y as f32 + 0.5);
        let near = parts.iter().filter(|(_, pose)| (place - pose.origin).length() < 55.0 * pose.scale);
        let depth = near.map(|(shape, pose)| shape(pose.to_model(place)) * pose.scale).fold(-9.0, f32::max);
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        [((120.0 - 80.0 * depth.tanh()) * (1.0 - 0.0005 * x as f32) + (state >> 29) as f32) as u8; 3]
    })
}

/// From a crop of each part, of this size.
pub(crate) fn model(classes: &[(&str, Shape)], width: usize, height: usize) -> PoseModel {
    let learn = |&(label, shape): &(&str, Shape)| {
        let crop = bench(width, height, &[(shape, at(0.5 * width as f32, 0.5 * height as f32, 0.0))]);
        looks(label, &[Sample { image: &crop, bounds: crop.bounds(), mask: None }], 1)
    };
    train(&classes.iter().flat_map(learn).collect::<Vec<_>>(), &[])
}

/// The accepted matches at any turn, from left to right.
pub(crate) fn find<'a>(model: &'a PoseModel, image: &Image) -> Vec<Match<'a>> {
    let mut settings = ParseSettings::default();
    settings.rotation = Rotation::Within(180.0);
    let mut found = model.find(image, &settings, &unobserved).unwrap();
    found.retain(|it| it.score >= 0.0);
    found.sort_by(|a, b| a.pose.origin.x.total_cmp(&b.pose.origin.x));
    found
}

/// Within so many pixels, degrees and percent.
#[track_caller]
pub(crate) fn assert_at(found: &[Match], poses: &[Pose], tolerance: f32) {
    let is_at = |(found, pose): (&Match, &Pose)| {
        let off = found.pose.seen_from(pose);
        !off.mirrored && off.origin.length().max(off.angle.abs()).max(100.0 * (off.scale - 1.0).abs()) < tolerance
    };
    let seen: Vec<_> = found.iter().map(|it| it.pose).collect();
    assert!(found.len() == poses.len() && found.iter().zip(poses).all(is_at), "{seen:?}");
}
