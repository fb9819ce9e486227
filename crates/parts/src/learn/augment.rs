//! Data augmentation: stretched, bent and grainy copies of an example, which stand in for new objects where none can be
//! held out.

use aog_vision::{Image, Point, Pose};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::clutter::grey_at;
use super::objects::Object;

/// The most by which a copy differs: in its width and its height as shares, in degrees, and in grey levels.
const STRETCH: f32 = 0.07;
const DEGREES: f32 = 4.0;
const GRAIN: f32 = 10.0;
/// The cells around its box.
const SURROUND: f32 = 10.0;

/// The object a little stretched, turned, bent and grainy. A cell is `cell` pixels wide in its image, and `scale` in
/// the copy.
pub(super) fn copy(object: &Object, cell: f32, scale: f32, random: &mut ChaCha8Rng) -> Image {
    let mut within = |most: f32| random.random_range(-most..=most);
    let pose = Pose { origin: object.bounds.centre(), angle: within(DEGREES), ..Pose::scaled(cell) };
    let wider = 1.0 + within(STRETCH);
    let taller = 1.0 + within(STRETCH);
    let phases = [within(4.0), within(4.0)];
    let size = Point::new(object.bounds.width / cell + 2.0 * SURROUND, object.bounds.height / cell + 2.0 * SURROUND);
    Image::from_fn((size.x * scale) as usize, (size.y * scale) as usize, |x, y| {
        let at = Point::new(x as f32 + 0.5, y as f32 + 0.5) * scale.recip() - size * 0.5;

        let source = pose.to_image(Point::new(at.x * wider, at.y * taller) + ripple(at, phases));
        [(grey_at(&object.example.image, source, cell / scale) + within(GRAIN)) as u8; 3]
    })
}

/// How far a ripple moves a point, in cells, and over how many cells that changes by a radian.
const RIPPLE: f32 = 0.8;
const RIPPLE_LENGTH: f32 = 5.0;

fn ripple(at: Point, phases: [f32; 2]) -> Point {
    Point::new((at.y / RIPPLE_LENGTH + phases[0]).sin(), (at.x / RIPPLE_LENGTH + phases[1]).sin()) * RIPPLE
}
