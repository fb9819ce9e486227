//! Copy-paste augmentation (Ghiasi and others): copies of labelled objects are laid against others. Touching objects are
//! the hard ones, and few labelled images show many.

use aog_vision::{Point, Pose};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::photo::Photo;
use super::shape::Shape;
use crate::features::Exposure;

/// A copy of an object in a crop.
pub(super) struct Pasted<'a> {
    pub(super) shape: &'a Shape<'a>,
    /// Where the crop would lie in the photo, to show the original there.
    pub(super) pose: Pose,
}

/// Adds a few neighbours to the square `colours` of a crop at `pose`.
pub(super) fn paste<'a>(
    photo: &'a Photo<'a>,
    exposure: &Exposure,
    pose: &Pose,
    colours: &mut [[f32; 3]],
    random: &mut ChaCha8Rng,
) -> Vec<Pasted<'a>> {
    /// More do no better.
    const MOST_TRIES: usize = 4;
    /// Two discs touch when their centres are 0.56 times the sum of their sizes apart. Copies lie so near.
    const DISTANCES: std::ops::Range<f32> = 0.42..0.58;

    let side = colours.len().isqrt();
    let middle = Point::new(0.5, 0.5) * side as f32;
    let disc = |shape: &Shape| (pose.to_model(shape.bounds.centre()), shape.size / pose.scale);
    let all = photo.objects.iter().chain(&photo.others).chain(&photo.unlabelled);
    let mut discs: Vec<_> = all.map(disc).filter(|it| (it.0 - middle).length() < 0.7 * side as f32).collect();
    let mut pasted = Vec::new();
    let inner = photo.frame().grown(-1.0);
    for _ in 0..random.random_range(0..=MOST_TRIES) {
        let (Some(shape), Some(&(beside, other))) = (photo.objects.choose(random), discs.choose(random)) else { break };
        let size = shape.size / pose.scale;
        let (sin, cos) = random.random_range(0.0..std::f32::consts::TAU).sin_cos();
        let centre = beside + Point::new(cos, sin) * (random.random_range(DISTANCES) * (size + other));
        let is_free = discs.iter().all(|&(at, other)| (at - centre).length() >= DISTANCES.start * (size + other));
        if !(is_free && shape.is_mask() && shape.bounds.corners().iter().all(|&corner| inner.holds(corner))) {
            continue;
        }
        let turned = Pose { origin: shape.bounds.centre(), angle: random.random_range(0.0..360.0), ..*pose };
        let pose = turned.shifted(centre * -1.0);
        let source = exposure.differences(&photo.pyramid, &pose, side, side);
        let reach = shape.bounds.width.max(shape.bounds.height) / pose.scale;
        for (at, (own, new)) in colours.iter_mut().zip(source).enumerate() {
            let point = Point::new((at % side) as f32 + 0.5, (at / side) as f32 + 0.5);
            if (point - centre).length() < reach {
                // Its glow fades beyond its mask.
                let nearer = |share: f32| f32::from(shape.holds(pose.to_image(centre + (point - centre) * share)));
                let new = new.map(|value| value * (nearer(0.9) + nearer(0.8) + nearer(0.7)) / 3.0);
                *own = if (new[0] - own[0]) * exposure.contrast > 0.0 && new != [0.0; 3] { new } else { *own };
            }
        }
        discs.push((centre, size));
        pasted.push(Pasted { shape, pose });
    }
    pasted
}
