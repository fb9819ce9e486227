//! A jointed person, seen from the front, with the places of its joints.
//!
//! The figure is about one unit high, with its pelvis at the origin. Headings are as for the animals.

use std::sync::Arc;

use aog_vision::{Annotation, Example, Keypoint, Keypoints, Point, Pose, Rect, Skeleton};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::animals::step;
use super::canvas::{self, Canvas, Colour, Stroke};
use super::{MARGIN, landscape};

const SIDE: usize = 200;
const SCALES: std::ops::Range<f32> = 115.0..145.0;
const NAMES: [&str; 14] =
    ["lank", "lkne", "lhip", "rhip", "rkne", "rank", "lwr", "lelb", "lsho", "rsho", "relb", "rwr", "hbot", "htop"];
const BONES: [[usize; 2]; 13] =
    [[0, 1], [1, 2], [3, 4], [4, 5], [6, 7], [7, 8], [9, 10], [10, 11], [12, 13], [2, 8], [3, 9], [8, 12], [9, 12]];

const SHIRTS: [[u8; 3]; 5] = [[206, 58, 52], [244, 240, 232], [52, 88, 178], [240, 196, 58], [128, 62, 150]];
const TROUSERS: [[u8; 3]; 4] = [[44, 54, 96], [52, 50, 54], [226, 220, 204], [120, 52, 48]];
const SKINS: [[u8; 3]; 3] = [[238, 194, 160], [198, 142, 102], [128, 84, 58]];

/// A person in a cluttered landscape of 200 by 200 pixels, labelled with 14 joints and the box around them.
///
/// The seed decides pose, clothes, size and place. Now and then a ball hides a wrist or an ankle, or one is left
/// unlabelled. The joints are named as in this crate's `examples/body.toml`.
///
/// ```
/// let keypoints = aog::synthetic::person(7).objects.remove(0).keypoints.unwrap();
/// assert_eq!(keypoints.skeleton().names()[13], "htop");
/// ```
pub fn person(seed: u64) -> Example {
    /// The ankles and wrists, which are what a ball covers and what labels leave out.
    const ENDS: [usize; 4] = [0, 5, 6, 11];
    const BALL_ODDS: f64 = 0.25;
    const BALL_RADIUS: f32 = 0.085;
    const UNLABELLED_ODDS: f64 = 0.15;

    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut canvas = Canvas::new(SIDE, SIDE);
    landscape::paint(&mut canvas, rng);
    let joints = joints(rng);
    let mut strokes = flesh(&joints, rng);
    let mut end = |odds| rng.random_bool(odds).then(|| ENDS[rng.random_range(0..4)]);
    let covered = end(BALL_ODDS).map(|end| joints[end]);
    let unlabelled = end(UNLABELLED_ODDS);
    strokes.extend(covered.map(|centre| Stroke::disc(centre, BALL_RADIUS, Colour::among(&SHIRTS, rng))));

    let mut pose = Pose { angle: rng.random_range(-5.0..5.0), ..Pose::scaled(rng.random_range(SCALES)) };
    let bounds = canvas::bounds(strokes.iter().map(|stroke| stroke.placed(&pose))).grown(MARGIN / 2.0);
    let free = Point::new(SIDE as f32 - bounds.width, SIDE as f32 - bounds.height);
    pose.origin = Point::new(free.x * rng.random::<f32>() - bounds.x, free.y * rng.random_range(0.5..1.0) - bounds.y);
    canvas.figure(&strokes.iter().map(|stroke| stroke.placed(&pose)).collect::<Vec<_>>());

    let label = |(index, &joint): (usize, &Point)| {
        let is_visible = covered.is_none_or(|centre| (joint - centre).length() > BALL_RADIUS);
        (Some(index) != unlabelled).then(|| Keypoint::new(pose.to_image(joint), is_visible))
    };
    let bounds = Rect::around(joints.map(|joint| pose.to_image(joint)));
    let object = annotation(bounds, joints.iter().enumerate().map(label).collect());
    Example::new(format!("person {seed}"), canvas.develop(rng), object.into_iter().collect())
}

fn annotation(bounds: Rect, points: Vec<Option<Keypoint>>) -> Result<Annotation, aog_vision::Error> {
    let skeleton = Skeleton::new(NAMES.map(String::from).into(), BONES.into())?;
    let mut object = Annotation::from_box("person", bounds)?;
    object.keypoints = Some(Keypoints::new(Arc::new(skeleton), points)?);
    Ok(object)
}

fn joints(rng: &mut ChaCha8Rng) -> [Point; 14] {
    let lean = rng.random_range(-7.0..7.0);
    let chest = step(Point::default(), 270.0 + lean, 0.3);
    let neck = step(Point::default(), 270.0 + lean, 0.35);
    // The person's left is on the right of the picture. `spread` turns a hanging limb outwards.
    let limb = |top: Point, side: f32, spread: f32, bend: f32, length: f32| {
        let middle = step(top, 90.0 - side * spread, length);
        [top, middle, step(middle, 90.0 - side * (spread + bend), length)]
    };
    let [[lsho, lelb, lwr], [rsho, relb, rwr]] = [1.0, -1.0].map(|side| {
        let (spread, bend) = [(20.0, 0.0), (75.0, 15.0), (85.0, 80.0)][rng.random_range(0..3)];
        let [spread, bend] = [spread, bend].map(|angle: f32| angle + rng.random_range(-10.0..10.0));
        limb(step(chest, lean, 0.1 * side), side, spread, bend, 0.165)
    });
    let [[lhip, lkne, lank], [rhip, rkne, rank]] = [1.0, -1.0].map(|side| {
        let (spread, bend) = [(6.0, 0.0), (24.0, 0.0), (42.0, -48.0)][rng.random_range(0..3)];
        let [spread, bend] = [spread, bend].map(|angle: f32| angle + rng.random_range(-6.0..6.0));
        limb(Point::new(0.06 * side, 0.0), side, spread, bend, 0.235)
    });
    let crown = step(neck, 270.0 + lean + rng.random_range(-10.0..10.0), 0.16);
    [lank, lkne, lhip, rhip, rkne, rank, lwr, lelb, lsho, rsho, relb, rwr, neck, crown]
}

fn flesh(joints: &[Point; 14], rng: &mut ChaCha8Rng) -> Vec<Stroke> {
    let [lank, lkne, lhip, rhip, rkne, rank, lwr, lelb, lsho, rsho, relb, rwr, neck, crown] = *joints;
    let [shirt, trousers, skin] = [&SHIRTS[..], &TROUSERS, &SKINS].map(|colours| Colour::among(colours, rng));
    let head = Point::mean([neck, crown]);
    let mut strokes = Vec::new();
    for (hip, knee, ankle) in [(lhip, lkne, lank), (rhip, rkne, rank)] {
        strokes.push(Stroke::new(hip, knee, (0.052, 0.04), trousers));
        strokes.push(Stroke::new(knee, ankle, (0.04, 0.028), trousers));
        strokes.push(Stroke::disc(ankle + Point::new(0.0, 0.02), 0.036, Colour::DARK));
    }
    let chest = Point::mean([lsho, rsho]);
    let pelvis = Point::mean([lhip, rhip]);
    strokes.push(Stroke::new(chest * 0.8, pelvis + chest * 0.2, (0.1, 0.095), shirt));
    strokes.push(Stroke::new(lsho, rsho, (0.038, 0.038), shirt));
    for (shoulder, elbow, wrist) in [(lsho, lelb, lwr), (rsho, relb, rwr)] {
        strokes.push(Stroke::new(elbow, wrist, (0.027, 0.022), skin));
        strokes.push(Stroke::new(shoulder, elbow, (0.038, 0.031), shirt));
        strokes.push(Stroke::disc(wrist, 0.031, skin));
    }
    strokes.push(Stroke::disc(head + (crown - neck) * 0.08, 0.07, Colour::DARK));
    strokes.push(Stroke::new(head - (crown - neck) * 0.05, head - (crown - neck) * 0.2, (0.062, 0.055), skin));
    strokes.extend([-0.024, 0.024].map(|aside| Stroke::disc(head + Point::new(aside, 0.005), 0.009, Colour::DARK)));
    strokes
}
