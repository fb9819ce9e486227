//! A mouse in an open field, filmed from above.
//!
//! The animal is about one unit long from snout to tail base, and heads along x. Headings are as for the other animals.

use aog_vision::{Annotation, Example, Keypoint, Keypoints, Point, Pose, Rect, Skeleton};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::animals::step;
use super::canvas::{self, Canvas, Colour, Stroke};

const FRAME: (usize, usize) = (640, 480);
/// The width of the walls, as the camera sees them.
const WALL: f32 = 34.0;
const NAMES: [&str; 4] = ["snout", "left ear", "right ear", "tail base"];

/// A dark mouse of about 100 pixels in a grey arena of 640 by 480, labelled with its snout, ears and tail base.
///
/// The seed decides where it is and which way it heads, and how it stretches, bends and turns its head. It keeps to the
/// walls more often than not.
///
/// ```
/// let keypoints = aog::synthetic::mouse(7).objects.remove(0).keypoints.unwrap();
/// assert_eq!(keypoints.skeleton().names()[3], "tail base");
/// ```
pub fn mouse(seed: u64) -> Example {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut canvas = arena(rng);
    let (body, points) = body(rng);
    let mut pose = Pose { angle: rng.random_range(-180.0..180.0), ..Pose::scaled(rng.random_range(96.0..108.0)) };
    let bounds = canvas::bounds(body.iter().map(|stroke| stroke.placed(&pose)));
    // Its head may reach half-way up a wall.
    let mut along = |side: usize, start: f32, length: f32| {
        WALL / 2.0 - start + (side as f32 - WALL - length) * rng.random_range(-0.3..1.3f32).clamp(0.0, 1.0)
    };
    pose.origin = Point::new(along(FRAME.0, bounds.x, bounds.width), along(FRAME.1, bounds.y, bounds.height));
    // The lamp hangs over the middle.
    let aside = (pose.origin - Point::new(FRAME.0 as f32, FRAME.1 as f32) * 0.5) * 0.04;
    for stroke in body.iter().step_by(3).map(|stroke| stroke.placed(&pose)) {
        canvas.shadow(stroke.from + aside, Point::new(1.5, 1.5) * stroke.radii.0);
    }
    let strokes = tail(body[0], points[3], rng).into_iter().chain(body);
    canvas.figure(&strokes.map(|stroke| stroke.placed(&pose)).collect::<Vec<_>>());
    let object = annotation(points.map(|point| pose.to_image(point)));
    Example::new(format!("mouse {seed}"), canvas.develop(rng), object.into_iter().collect())
}

fn annotation(points: [Point; 4]) -> Result<Annotation, aog_vision::Error> {
    let skeleton = Skeleton::new(NAMES.map(String::from).into(), Vec::new())?;
    let mut object = Annotation::from_box("mouse", Rect::around(points))?;
    object.keypoints = Some(Keypoints::new(skeleton.into(), points.map(|at| Some(Keypoint::new(at, true))).into())?);
    Ok(object)
}

fn grey(level: f32) -> Colour {
    Colour([level; 3])
}

/// A floor that darkens outwards, walls, a dark rim, stains and droppings.
fn arena(rng: &mut ChaCha8Rng) -> Canvas {
    let mut canvas = Canvas::new(FRAME.0, FRAME.1);
    let half = Point::new(FRAME.0 as f32, FRAME.1 as f32) * 0.5;
    let light = rng.random_range(185.0..215.0);
    canvas.wash(|at| {
        let off = at - half;
        let across = half.x - off.x.abs();
        let down = half.y - off.y.abs();
        let shade = match across.min(down) {
            ..9.0 => 0.25,
            ..WALL if across < down => 0.55,
            ..WALL => 0.7,
            depth => 1.0 - 0.2 * (-(depth - WALL) / 12.0).exp(),
        };
        (grey(light * shade * (1.0 - 0.25 * off.dot(off) / half.dot(half))), 1.0)
    });
    for corner in Rect::around([Point::default(), half * 2.0]).grown(-WALL).corners() {
        canvas.shadow(corner, Point::new(55.0, 45.0));
    }
    for _ in 0..10 {
        let at = Point::new(rng.random_range(0.15..1.85) * half.x, rng.random_range(0.15..1.85) * half.y);
        if rng.random_bool(0.3) {
            canvas.shadow(at, Point::new(rng.random_range(15.0..50.0), rng.random_range(15.0..50.0)));
        } else {
            canvas.stroke(Stroke::new(at, step(at, rng.random_range(0.0..360.0), 6.0), (2.5, 2.0), grey(50.0)));
        }
    }
    canvas
}

/// The strokes from the rump to the head, and the keypoints.
fn body(rng: &mut ChaCha8Rng) -> (Vec<Stroke>, [Point; 4]) {
    /// The half width of the trunk, from the rump to the neck.
    const GIRTHS: [f32; 7] = [0.15, 0.195, 0.205, 0.19, 0.165, 0.14, 0.115];

    let coat = rng.random_range(24.0..40.0);
    let stretch = rng.random_range(0.55..1.25f32);
    let bend = rng.random_range(-50.0..50.0) + rng.random_range(-50.0..50.0);
    let girth = |joint: usize| GIRTHS[joint] * stretch.powf(-0.35);
    let mut strokes = Vec::new();
    let mut neck = Point::default();
    for joint in 0..6 {
        let next = step(neck, bend * joint as f32 / 6.0, 0.09 * stretch);
        strokes.push(Stroke::new(neck, next, (girth(joint), girth(joint + 1)), grey(coat)));
        neck = next;
    }
    let gaze = bend + rng.random_range(-30.0..30.0);
    let skull = step(neck, gaze, 0.07);
    // A head that is raised or lowered looks shorter.
    let muzzle = step(skull, gaze, rng.random_range(0.1..0.2));
    strokes.push(Stroke::new(neck, skull, (girth(6), 0.095), grey(coat)));
    strokes.push(Stroke::new(skull, muzzle, (0.095, 0.025), grey(coat + 6.0)));
    let [left, right] = [-1.0, 1.0].map(|side| step(skull, gaze + side * rng.random_range(90.0..115.0), 0.095));
    for ear in [left, right] {
        strokes.push(Stroke::disc(ear, rng.random_range(0.03..0.05), grey(coat + rng.random_range(5.0..40.0))));
    }
    (strokes, [step(muzzle, gaze, 0.02), left, right, step(Point::default(), 180.0, girth(0))])
}

fn tail(rump: Stroke, base: Point, rng: &mut ChaCha8Rng) -> Vec<Stroke> {
    let colour = rump.colour.mixed(Colour::WHITE, rng.random_range(0.15..0.4));
    let start = rng.random_range(145.0..215.0);
    let curl = rng.random_range(-16.0..16.0);
    let radius = |joint: usize| 0.025 - 0.002 * joint as f32;
    let mut from = base;
    let link = |joint: usize| {
        let to = step(from, start + curl * joint as f32, 0.09);
        Stroke::new(std::mem::replace(&mut from, to), to, (radius(joint), radius(joint + 1)), colour)
    };
    (0..9).map(link).collect()
}
