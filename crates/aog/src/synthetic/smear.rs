//! Stained cells on a slide.

use aog_vision::{Annotation, Example, Mask, Point};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::canvas::{Canvas, Colour, Stroke};

const SIDE: usize = 160;

/// About thirty cells, dark on light, in a picture of 160 pixels a side. Many touch, and some are cut by its edge.
///
/// ```
/// let smear = aog::synthetic::smear(0);
/// assert!(smear.objects.len() > 20 && smear.objects[0].label == "cell");
/// ```
pub fn smear(seed: u64) -> Example {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut canvas = Canvas::new(SIDE, SIDE);
    let ground = Colour::among(&[[226, 214, 220]], rng);
    canvas.wash(|_| (ground, 1.0));
    let mut discs = Vec::<(Point, f32)>::new();
    let mut masks = Vec::<Mask>::new();
    for _ in 0..60 {
        let radius = rng.random_range(5.0..8.0);
        let (sin, cos) = rng.random_range(0.0..std::f32::consts::TAU).sin_cos();
        let anywhere = Point::new(rng.random(), rng.random()) * SIDE as f32;
        let beside = discs
            .last()
            .filter(|_| rng.random())
            .map(|&(at, other)| at + Point::new(cos, sin) * (0.9 * (radius + other)));
        let centre = beside.unwrap_or(anywhere);
        let is_within = centre.x.min(centre.y) > 0.0 && centre.x.max(centre.y) < SIDE as f32;
        if is_within
            && discs.len() < 30
            && discs.iter().all(|&(at, other)| (at - centre).length() > 0.85 * (radius + other))
        {
            let along = Point::new(-sin, cos) * rng.random_range(0.0..2.0);
            let colour = Colour::among(&[[118, 74, 150], [140, 92, 160]], rng);
            masks.push(canvas.figure(&[Stroke::new(centre - along, centre + along, (radius, radius), colour)]));
            discs.push((centre, radius));
        }
    }
    let seen = |(index, mask): (usize, &Mask)| {
        let is_seen = |x, y| mask.get(x, y) && !masks[index + 1..].iter().any(|later| later.get(x, y));
        Annotation::from_mask("cell", Mask::from_fn(SIDE, SIDE, is_seen)).ok()
    };
    Example::new(format!("smear {seed}"), canvas.develop(rng), masks.iter().enumerate().filter_map(seen).collect())
}
