//! A training photo as it might have been: from another distance, or in other light.

use aog_vision::{Image, Mask, Point, Pose, Pyramid, Rect};
use ndarray::{Array2, Array3};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::specimen::Specimen;
use crate::features::image_area;
use crate::learn::clutter::dead_leaves;

/// Model pixels around the object that are kept.
const MARGIN: f32 = 48.0;
/// Colours change by a gamma. These bound its logarithm: for one channel of a disguise, and for all channels and for
/// one channel of a restaged object.
const TINT: f32 = 0.2;
const RELIGHT: f32 = 1.2;
const RETINT: f32 = 0.3;

/// The object and its surroundings in disguise, and its mask.
pub(super) fn disguise(specimen: &Specimen, random: &mut ChaCha8Rng) -> (Image, Mask) {
    let pyramid = Pyramid::new(specimen.image);
    let zoom = random.random_range(0.9..2.0);
    let pose = Pose { angle: random.random_range(-8.0..8.0), ..Pose::scaled(specimen.pose.scale / zoom) };
    let bounds = Rect::around(specimen.bounds().corners().map(|corner| pose.to_model(corner)));
    let area = bounds.grown(MARGIN * zoom).intersection(&image_area(&pyramid, &pose));
    let corner = Point::new(area.x, area.y);
    let [width, height] = [area.width, area.height].map(|side| (side as usize).max(1));
    let pixels = pyramid.view(&pose.shifted(corner), width, height);
    let coverage = specimen.coverage(&pose.shifted(corner), width, height);

    let gamma = random.random_range(-0.4..0.4f32);
    let gammas = [(); 3].map(|()| (gamma + TINT * random.random_range(-1.0..1.0)).exp());
    let image = Image::from_fn(width, height, |x, y| {
        [0, 1, 2].map(|channel| (255.0 * pixels[[channel, y, x]].powf(gammas[channel])) as u8)
    });
    (image, Mask::from_fn(width, height, |x, y| coverage[[y, x]] >= 0.5))
}

/// Gives the object in three sRGB planes another colour, and clutter in the colours of `palette` for its ground.
///
/// From one brown horse on grass, a template learns "brown on green". This leaves it the outline to learn.
pub(super) fn restage(pixels: &mut Array3<f32>, coverage: &Array2<f32>, palette: &Image, random: &mut ChaCha8Rng) {
    let ground = dead_leaves(coverage.ncols(), coverage.nrows(), palette, random);
    let (lightness, ground_gamma) = (random.random_range(-1.0..1.0) * RELIGHT, random.random_range(-0.7..0.7f32).exp());
    let calm = random.random_range(0.0..1.0);
    for (channel, mut plane) in pixels.outer_iter_mut().enumerate() {
        let gamma = (lightness + RETINT * random.random_range(-1.0..1.0)).exp();
        let plain = f32::from(ground.pixel(0, 0)[channel]);
        for ((y, x), value) in plane.indexed_iter_mut() {
            let behind =
                (((1.0 - calm) * f32::from(ground.pixel(x, y)[channel]) + calm * plain) / 255.0).powf(ground_gamma);
            *value = behind + (value.powf(gamma) - behind) * coverage[[y, x]];
        }
    }
}
