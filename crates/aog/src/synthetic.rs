//! Generated data for demonstrations and tests: jointed animals with exact masks, people and mice with keypoints,
//! drawings and handwriting with boxed symbols, stained cells, toys in clutter, and labelled scenes.

mod animals;
mod canvas;
mod countryside;
mod drawing;
mod landscape;
mod mouse;
mod notes;
mod person;
mod planted;
mod smear;
mod symbols;

use aog_vision::{Annotation, Example, Point, Pose};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::canvas::{Canvas, MARGIN};
pub use self::countryside::countryside;
pub use self::drawing::{DrawingSettings, drawing};
pub use self::mouse::mouse;
pub use self::notes::notes;
pub use self::person::person;
pub use self::planted::{Toy, planted};
pub use self::smear::smear;
pub use self::symbols::Symbol;

/// The width and height that each animal has to itself.
const PLOT: (usize, usize) = (360, 270);
/// Pixels for each unit of an animal's own frame, in which it is about 1.3 long.
const SCALES: std::ops::Range<f32> = 115.0..160.0;
/// A kind of animal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animal {
    /// Four legs, a neck, a head and a tail, each with its joints.
    Deer,
    /// A plump body on two legs, with a long, bending neck.
    Goose,
}

impl Animal {
    /// The name of its class.
    pub fn label(self) -> &'static str {
        match self {
            Self::Deer => "deer",
            Self::Goose => "goose",
        }
    }
}

/// The animals side by side in a cluttered landscape; with none, a background.
///
/// The seed decides the landscape and each animal's pose, coat, size, place and facing. The picture is 270 pixels
/// high, and 360 wide for each animal.
///
/// ```
/// use aog::synthetic::{Animal, example};
///
/// let pair = example(7, &[Animal::Deer, Animal::Goose]);
/// assert_eq!((pair.image.width(), pair.objects[1].label.as_str()), (720, "goose"));
/// ```
pub fn example(seed: u64, animals: &[Animal]) -> Example {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut canvas = Canvas::new(PLOT.0 * animals.len().max(1), PLOT.1);
    landscape::paint(&mut canvas, rng);
    let objects =
        animals.iter().enumerate().filter_map(|(plot, &animal)| place(&mut canvas, animal, plot, rng)).collect();
    Example::new(format!("synthetic {seed}"), canvas.develop(rng), objects)
}

fn place(canvas: &mut Canvas, animal: Animal, plot: usize, rng: &mut ChaCha8Rng) -> Option<Annotation> {
    let limbs = match animal {
        Animal::Deer => animals::deer(rng),
        Animal::Goose => animals::goose(rng),
    };
    let scale = rng.random_range(SCALES);
    let angle = rng.random_range(-4.0..4.0);
    let mirrored = rng.random();
    let mut pose = Pose { origin: Point::default(), scale, angle, mirrored };
    let bounds = canvas::bounds(limbs.iter().map(|limb| limb.placed(&pose))).grown(MARGIN);
    let free = Point::new(PLOT.0 as f32 - bounds.width, PLOT.1 as f32 - bounds.height);
    // Low in the picture, so that its feet are on the ground.
    let corner = Point::new((plot * PLOT.0) as f32 + free.x * rng.random::<f32>(), free.y * rng.random_range(0.6..1.0));
    pose.origin = corner - Point::new(bounds.x, bounds.y);
    canvas.shadow(Point::new(pose.origin.x, corner.y + bounds.height - MARGIN - 3.0), Point::new(0.55, 0.07) * scale);
    let limbs: Vec<_> = limbs.iter().map(|limb| limb.placed(&pose)).collect();
    Annotation::from_mask(animal.label(), canvas.figure(&limbs)).ok()
}
