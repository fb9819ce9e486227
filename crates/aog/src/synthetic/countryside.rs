//! Scenes in which every pixel's class is known, and colour alone does not tell it.

use aog_vision::{Example, Image, LabelMap, Scene, SceneClass};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each class with its colour in label images, and its usual colour in pictures.
const CLASSES: [(&str, [u8; 3], [f32; 3]); 6] = [
    ("sky", [135, 200, 245], [150.0, 180.0, 215.0]),
    ("grass", [130, 200, 90], [100.0, 140.0, 75.0]),
    ("water", [40, 100, 200], [135.0, 165.0, 200.0]),
    ("tree", [20, 105, 60], [85.0, 120.0, 70.0]),
    ("house", [215, 95, 60], [170.0, 140.0, 120.0]),
    ("boat", [245, 205, 70], [175.0, 140.0, 115.0]),
];
const SKY: usize = 0;
const GRASS: usize = 1;
const WATER: usize = 2;
const TREE: usize = 3;
const HOUSE: usize = 4;
const BOAT: usize = 5;

/// Sky over a meadow with a house and trees, and half of the time a lake with a boat. The picture is two thirds as high
/// as it is wide. Water has the colour of the sky, trees that of grass, and boats that of houses. A strip at the foot of
/// its labels is void.
///
/// ```
/// let example = aog::synthetic::countryside(7, 96);
/// assert_eq!(example.scene.unwrap().labels.get(0, 0), Some(0));
/// ```
pub fn countryside(seed: u64, width: usize) -> Example {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let height = width * 2 / 3;
    let unit = width as f32 / 1.5;
    let class = layout(seed % 2 == 1, rng);
    let class = |x: usize, y: usize| class((x as f32 + 0.5) / unit, (y as f32 + 0.5) / unit);
    let tints = CLASSES.map(|(_, _, usual)| {
        let light = rng.random_range(-25.0..25.0);
        usual.map(|level| level + light + rng.random_range(-12.0..12.0))
    });
    let image = Image::from_fn(width, height, |x, y| {
        let u = 96.0 * x as f32 / unit;
        let v = 96.0 * y as f32 / unit;
        let noise = rng.random_range(-1.0..1.0);
        let texture = match class(x, y) {
            SKY => 0.2 * v,
            GRASS => 14.0 * noise,
            WATER => 7.0 * (1.3 * v + (0.2 * u).sin()).sin(),
            TREE => 16.0 * (0.9 * u + (0.7 * v).sin()).sin() * (0.8 * v).sin(),
            _ => 10.0 * (1.1 * v).sin().signum(),
        };
        tints[class(x, y)].map(|level| (level + texture + 6.0 * noise) as u8)
    });
    let labels = LabelMap::from_fn(width, height, |x, y| (y < height - height / 20).then(|| class(x, y)));
    let classes = CLASSES.iter().map(|&(name, colour, _)| SceneClass::new(name, colour)).collect();
    Example::from_scene(format!("countryside {seed}"), image, Scene::new(classes, labels))
}

/// The class at each point of a picture of 1.5 × 1.
fn layout(has_lake: bool, rng: &mut ChaCha8Rng) -> impl Fn(f32, f32) -> usize + use<> {
    let horizon = rng.random_range(0.35..0.5);
    let shore = rng.random_range(0.6..0.7);
    let phase = rng.random_range(0.0..6.0);
    let trees = [(); 2].map(|()| (rng.random_range(0.3..1.4), rng.random_range(0.13..0.2)));
    let house = rng.random_range(0.25..1.25);
    let boat = rng.random_range(0.25..1.25);
    move |x: f32, y: f32| {
        let swell = 0.04 * (3.0 * x + phase).sin();
        let roof = horizon - 0.22 + 0.7 * (x - house).abs();
        if has_lake && (0.74..0.88).contains(&y) && (x - boat).abs() < 0.97 - y {
            BOAT
        } else if (x - house).abs() < 0.17 && (roof..horizon + 0.1).contains(&y) {
            HOUSE
        } else if trees.iter().any(|&(middle, radius)| (x - middle).hypot(y - horizon + 0.5 * radius) < radius) {
            TREE
        } else if y < horizon + swell {
            SKY
        } else if has_lake && y > shore - swell {
            WATER
        } else {
            GRASS
        }
    }
}
