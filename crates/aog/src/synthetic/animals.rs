//! Skeletons with random joint angles, fleshed out as strokes from back to front.
//!
//! An animal faces left, with the middle of its body at the origin. Headings are degrees clockwise from the right:
//! 90 is down, 180 forward and 270 up. The numbers are proportions that look right.

use aog_vision::Point;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::canvas::{Colour, Stroke};

const COATS: [[u8; 3]; 6] =
    [[186, 116, 62], [152, 86, 48], [208, 158, 98], [112, 76, 56], [150, 132, 118], [226, 206, 176]];
const PLUMAGES: [[u8; 3]; 4] = [[238, 236, 228], [150, 146, 144], [140, 112, 88], [72, 72, 82]];
const BILL: Colour = Colour([232.0, 134.0, 44.0]);

pub(super) fn step(from: Point, heading: f32, length: f32) -> Point {
    let (sin, cos) = heading.to_radians().sin_cos();
    from + Point::new(cos, sin) * length
}

pub(super) fn deer(rng: &mut ChaCha8Rng) -> Vec<Stroke> {
    let coat = Colour::among(&COATS, rng);
    let pale = coat.mixed(Colour::WHITE, 0.55);
    let girth = rng.random_range(0.155..0.185);
    let shoulder = Point::new(-0.25, 0.0);
    let hip = Point::new(rng.random_range(0.23..0.29), -0.005);
    let front_stride = rng.random_range(-24.0..24.0);
    let hind_stride = rng.random_range(-20.0..20.0);
    let mut strokes = Vec::new();
    strokes.extend(deer_leg(shoulder, 92.0 - front_stride, -rng.random_range(0.0..22.0), 0.07, coat.shaded(0.78)));
    strokes.extend(deer_leg(hip, 76.0 - hind_stride, rng.random_range(10.0..28.0), 0.09, coat.shaded(0.78)));
    let dock = hip + Point::new(0.12, -0.08);
    strokes.push(Stroke::new(dock, step(dock, rng.random_range(-60.0..35.0), 0.15), (0.045, 0.022), pale));
    strokes.push(Stroke::new(shoulder, hip, (girth, girth - 0.015), coat));
    let belly = girth - 0.03;
    let underside = coat.mixed(Colour::WHITE, 0.22);
    strokes.push(Stroke::new(Point::new(-0.22, belly), Point::new(0.2, belly - 0.022), (0.045, 0.04), underside));
    strokes.extend(deer_leg(shoulder, 92.0 + front_stride, -rng.random_range(0.0..22.0), 0.085, coat));
    strokes.extend(deer_leg(hip, 76.0 + hind_stride, rng.random_range(10.0..28.0), 0.125, coat));
    strokes.extend(deer_head(shoulder + Point::new(-0.05, -0.04), coat, rng));
    let spots = if rng.random() { 12 } else { 0 };
    for spot in 0..spots {
        let place =
            Point::new(-0.17 + 0.04 * spot as f32, -0.1 + 0.055 * (spot % 2) as f32 + rng.random_range(-0.015..0.015));
        strokes.push(Stroke::disc(place, rng.random_range(0.009..0.016), pale));
    }
    strokes
}

fn deer_leg(top: Point, heading: f32, bend: f32, thigh: f32, coat: Colour) -> [Stroke; 3] {
    let top = top + Point::new(0.0, 0.03);
    let knee = step(top, heading, 0.31);
    let ankle = step(knee, heading + bend, 0.25);
    [
        Stroke::new(top, knee, (thigh, 0.037), coat),
        Stroke::new(knee, ankle, (0.035, 0.026), coat),
        Stroke::new(ankle, step(ankle, heading + bend + 25.0, 0.025), (0.026, 0.028), coat.mixed(Colour::DARK, 0.75)),
    ]
}

fn deer_head(withers: Point, coat: Colour, rng: &mut ChaCha8Rng) -> [Stroke; 7] {
    let raised = rng.random_range(208.0..255.0);
    let skull = step(withers, raised, rng.random_range(0.3..0.36));
    let gaze = raised - rng.random_range(58.0..80.0);
    let muzzle = step(skull, gaze, 0.17);
    let crown = step(skull, gaze + 140.0, 0.06);
    let ear = |heading: f32, colour| Stroke::new(crown, step(crown, gaze + heading, 0.13), (0.036, 0.012), colour);
    [
        ear(rng.random_range(100.0..120.0), coat.shaded(0.78)),
        Stroke::new(withers, skull, (0.105, 0.06), coat),
        Stroke::new(skull, muzzle, (0.08, 0.036), coat),
        ear(rng.random_range(145.0..170.0), coat),
        Stroke::disc(step(muzzle, gaze + 20.0, 0.02), 0.02, Colour::DARK),
        Stroke::disc(step(skull, gaze + 35.0, 0.04), 0.015, Colour::DARK),
        Stroke::disc(step(skull, gaze + 42.0, 0.044), 0.004, Colour::WHITE),
    ]
}

pub(super) fn goose(rng: &mut ChaCha8Rng) -> Vec<Stroke> {
    let plumage = Colour::among(&PLUMAGES, rng);
    let breast = Point::new(-0.12, 0.0);
    let rump = Point::new(0.2, 0.0);
    let stride = rng.random_range(-25.0..25.0);
    let mut strokes = Vec::new();
    for (heading, colour) in [(90.0 - stride, BILL.shaded(0.8)), (90.0 + stride, BILL)] {
        let hip = Point::new(0.03, 0.16);
        let foot = step(hip, heading, 0.27);
        strokes.push(Stroke::new(hip, foot, (0.032, 0.022), colour));
        strokes.push(Stroke::new(foot, step(foot, 178.0, 0.1), (0.022, 0.018), colour));
    }
    let throat = breast + Point::new(-0.11, -0.08);
    let raised = rng.random_range(235.0..270.0);
    let bend = step(throat, raised, 0.22);
    let skull = step(bend, raised + rng.random_range(5.0..25.0), 0.24);
    let gaze = rng.random_range(160.0..190.0);
    strokes.extend([
        Stroke::new(rump, step(rump, rng.random_range(-35.0..-10.0), 0.31), (0.15, 0.02), plumage),
        Stroke::new(breast, rump, (rng.random_range(0.21..0.24), 0.165), plumage),
        Stroke::new(Point::new(-0.04, -0.02), Point::new(0.33, -0.06), (0.125, 0.03), plumage.shaded(0.8)),
        Stroke::new(throat, bend, (0.09, 0.055), plumage),
        Stroke::new(bend, skull, (0.055, 0.05), plumage),
        Stroke::new(skull, step(skull, gaze, 0.19), (0.05, 0.014), BILL),
        Stroke::disc(skull, 0.076, plumage),
        Stroke::disc(step(skull, gaze + 35.0, 0.035), 0.014, Colour::DARK),
    ]);
    strokes
}
