//! Synthetic negatives from the dead leaves model, for when the user has no backgrounds.

use aog_vision::{Image, Point};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

const SHAPES: usize = 1500;

/// A "dead leaves" image: ellipses and bars of all sizes heaped on each other, in colours taken from `palette`. With
/// sizes drawn by a power law, its edges have about the statistics of photos.
pub(super) fn dead_leaves(width: usize, height: usize, palette: &Image, random: &mut ChaCha8Rng) -> Image {
    let any_colour = |random: &mut ChaCha8Rng| {
        palette.pixel(random.random_range(0..palette.width()), random.random_range(0..palette.height()))
    };
    let mut pixels = vec![any_colour(random); width * height];
    let (least, greatest) = (random.random_range(2.0..8.0f32), width.max(height) as f32 / 2.0);
    for _ in 0..random.random_range(SHAPES / 10..SHAPES) {
        let radius = (least / random.random::<f32>().powf(0.7)).min(greatest);
        let thinness = random.random_range(0.0..2.0f32).exp();
        let middle = Point::new(random.random::<f32>() * width as f32, random.random::<f32>() * height as f32);
        // Built things are mostly upright.
        let is_bar = random.random_bool(0.4);
        let turn = if is_bar && random.random() {
            90.0 * f32::from(random.random::<bool>())
        } else {
            random.random_range(0.0..180.0)
        };
        let along = Point::new(f32::to_radians(turn).cos(), f32::to_radians(turn).sin()) * radius.recip();
        let colour = if random.random_bool(0.8) { any_colour(random) } else { random.random() };
        let span = |at: f32, side: usize| (at - 1.5 * radius) as usize..((at + 1.5 * radius) as usize).min(side);
        for y in span(middle.y, height) {
            for x in span(middle.x, width) {
                let offset = Point::new(x as f32, y as f32) - middle;
                let (u, v) = (along.dot(offset), along.cross(offset) * thinness);
                if (if is_bar { u.abs().max(v.abs()) } else { u * u + v * v }) < 1.0 {
                    pixels[y * width + x] = colour;
                }
            }
        }
    }
    Image::from_fn(width, height, |x, y| {
        let grain = random.random_range(-6..=6i8);
        pixels[y * width + x].map(|value| value.saturating_add_signed(grain))
    })
}
