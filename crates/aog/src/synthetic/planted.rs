//! Rigid objects with markings, planted anywhere in clutter.

use aog_vision::{Annotation, Example, Point, Pose};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::canvas::{Canvas, Colour, Stroke, bounds};

const SIZE: (usize, usize) = (240, 180);
const CLUTTER_STROKES: usize = 70;
/// Pixels for each unit of a toy's own frame, in which it is about 1 long.
const SCALES: std::ops::Range<f32> = 95.0..135.0;
const COATS: [[u8; 3]; 5] = [[230, 120, 40], [235, 200, 50], [220, 70, 90], [240, 160, 190], [90, 200, 235]];
const CLUTTER: [[u8; 3]; 6] =
    [[70, 100, 60], [120, 140, 90], [150, 150, 140], [90, 80, 70], [175, 185, 160], [60, 75, 95]];

/// A kind of object to plant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Toy {
    /// A spotted body with fins and a forked tail.
    Fish,
    /// A cab with a window, a load and two wheels.
    Lorry,
    /// A round head with ears, eyes and a mouth.
    Rabbit,
}

/// From where to where, and the radius at each end.
type Bar = [f32; 6];
/// Where, the radius, and whether it is white or dark.
type Spot = (f32, f32, f32, bool);

impl Toy {
    /// The name of its class.
    pub fn label(self) -> &'static str {
        match self {
            Self::Fish => "fish",
            Self::Lorry => "lorry",
            Self::Rabbit => "rabbit",
        }
    }

    fn design(self) -> (&'static [Bar], &'static [Spot]) {
        match self {
            Self::Fish => (
                &[
                    [-0.25, 0.0, 0.3, 0.02, 0.23, 0.06],
                    [0.3, 0.02, 0.48, -0.2, 0.06, 0.04],
                    [0.3, 0.02, 0.46, 0.2, 0.06, 0.04],
                    [-0.15, -0.15, 0.02, -0.36, 0.1, 0.03],
                    [-0.12, 0.15, 0.0, 0.3, 0.06, 0.03],
                ],
                &[
                    (-0.35, -0.05, 0.06, true),
                    (-0.36, -0.05, 0.03, false),
                    (-0.17, 0.08, 0.05, false),
                    (-0.08, -0.06, 0.04, false),
                    (0.06, 0.03, 0.045, true),
                ],
            ),
            Self::Lorry => (
                &[
                    [-0.38, 0.08, 0.4, 0.08, 0.12, 0.12],
                    [-0.26, -0.22, -0.28, 0.0, 0.13, 0.16],
                    [0.1, -0.02, 0.36, -0.2, 0.07, 0.05],
                    [-0.27, 0.24, -0.27, 0.24, 0.12, 0.12],
                    [0.27, 0.24, 0.27, 0.24, 0.12, 0.12],
                ],
                &[
                    (-0.27, 0.24, 0.085, false),
                    (0.27, 0.24, 0.085, false),
                    (-0.28, -0.19, 0.07, true),
                    (-0.43, 0.05, 0.035, true),
                    (0.0, 0.08, 0.04, false),
                ],
            ),
            Self::Rabbit => (
                &[
                    [0.0, 0.16, 0.0, 0.18, 0.29, 0.29],
                    [-0.12, -0.05, -0.2, -0.42, 0.09, 0.06],
                    [0.12, -0.05, 0.36, -0.3, 0.09, 0.06],
                ],
                &[
                    (-0.12, 0.08, 0.05, false),
                    (0.12, 0.08, 0.05, false),
                    (0.0, 0.2, 0.03, false),
                    (-0.03, 0.33, 0.06, true),
                ],
            ),
        }
    }
}

/// A toy in clutter, turned by up to `turn` degrees either way; with none, clutter alone.
///
/// The seed decides the clutter and the toy's colour, size, place and turn. The picture has 240 × 180 pixels.
///
/// ```
/// use aog::synthetic::{Toy, planted};
///
/// assert_eq!(planted(7, Some(Toy::Fish), 0.0).objects[0].label, "fish");
/// ```
pub fn planted(seed: u64, toy: Option<Toy>, turn: f32) -> Example {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut canvas = Canvas::new(SIZE.0, SIZE.1);
    let ground = Colour::among(&CLUTTER, rng);
    canvas.wash(|_| (ground, 1.0));
    for index in 0..CLUTTER_STROKES {
        // Large ones first, so that all sizes stay in view.
        let radius = 2.0 + 30.0 * (1.0 - index as f32 / CLUTTER_STROKES as f32).powi(3);
        let from = Point::new(rng.random::<f32>() * SIZE.0 as f32, rng.random::<f32>() * SIZE.1 as f32);
        let to = from + Point::new(rng.random_range(-45.0..45.0), rng.random_range(-45.0..45.0)) * rng.random::<f32>();
        canvas.stroke(Stroke::new(
            from,
            to,
            (radius, radius * rng.random_range(0.4..1.0)),
            Colour::among(&CLUTTER, rng),
        ));
    }
    let objects = toy.and_then(|toy| plant(&mut canvas, toy, turn, rng)).into_iter().collect();
    Example::new(format!("planted {seed}"), canvas.develop(rng), objects)
}

fn plant(canvas: &mut Canvas, toy: Toy, turn: f32, rng: &mut ChaCha8Rng) -> Option<Annotation> {
    let (bars, spots) = toy.design();
    let coat = Colour::among(&COATS, rng);
    let bars = bars.iter().map(|&[x, y, to_x, to_y, start, end]| {
        Stroke::new(Point::new(x, y), Point::new(to_x, to_y), (start, end), coat)
    });
    let spots = spots.iter().map(|&(x, y, radius, white)| {
        Stroke::disc(Point::new(x, y), radius, if white { Colour::WHITE } else { Colour::DARK })
    });
    let strokes: Vec<Stroke> = bars.chain(spots).collect();
    let angle = if turn.is_finite() { turn * rng.random_range(-1.0..1.0) } else { 0.0 };
    let mut pose = Pose { angle, ..Pose::scaled(rng.random_range(SCALES)) };
    let room = bounds(strokes.iter().map(|stroke| stroke.placed(&pose))).grown(4.0);
    let corner = Point::new(
        (SIZE.0 as f32 - room.width) * rng.random::<f32>(),
        (SIZE.1 as f32 - room.height) * rng.random::<f32>(),
    );
    pose.origin = corner - Point::new(room.x, room.y);
    let strokes: Vec<Stroke> = strokes.iter().map(|stroke| stroke.placed(&pose)).collect();
    Annotation::from_mask(toy.label(), canvas.figure(&strokes)).ok()
}
