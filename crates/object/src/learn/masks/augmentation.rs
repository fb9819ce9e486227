//! Data augmentation: a training photo from another distance, in other light, grey, blurred, occluded, or on other ground.

use aog_vision::{Image, Mask, Point, Pose, Pyramid, Rect, luma, plane};
use ndarray::{Array2, Array3};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::features::image_area;
use crate::learn::clutter::dead_leaves;
use crate::learn::instance::Instance;

/// Model pixels around the object that are kept.
const MARGIN: f32 = 48.0;
/// Colours change by a gamma. These bound its logarithm: for one channel of an augmented copy, and for all channels and for
/// one channel of a composited object.
const TINT: f32 = 0.2;
const RELIGHT: f32 = 1.2;
const RETINT: f32 = 0.3;

/// The object and its surroundings, augmented, its mask, and whether it is covered.
pub(super) fn augment(instance: &Instance, random: &mut ChaCha8Rng) -> (Image, Mask, bool) {
    /// The shares of the copies that are grey, dark, blurred and covered.
    const GREY: f64 = 0.5;
    const DARK: f64 = 0.25;
    const BLURRED: f64 = 0.25;
    const COVERED: f64 = 0.4;

    let pyramid = Pyramid::new(instance.image);
    let zoom = random.random_range(0.9..2.0);
    let pose = Pose { angle: random.random_range(-8.0..8.0), ..Pose::scaled(instance.pose.scale / zoom) };
    let bounds = Rect::around(instance.bounds().corners().map(|corner| pose.to_model(corner)));
    let area = bounds.grown(MARGIN * zoom).intersection(&image_area(&pyramid, &pose));
    let corner = Point::new(area.x, area.y);
    let [width, height] = [area.width, area.height].map(|side| (side as usize).max(1));
    let mut pixels = pyramid.view(&pose.shifted(corner), width, height);
    let mut coverage = instance.coverage(&pose.shifted(corner), width, height);
    let is_covered = random.random_bool(COVERED);
    if is_covered {
        let object = Rect::new(bounds.x - corner.x, bounds.y - corner.y, bounds.width, bounds.height);
        cover(&mut pixels, &mut coverage, &object, instance.image, random);
    }
    if random.random_bool(BLURRED) {
        let sigma = zoom * random.random_range(0.3..0.8);
        for mut channel in pixels.outer_iter_mut() {
            let blurred = plane::blur(channel.view(), sigma);
            channel.assign(&blurred);
        }
    }
    let gain = if random.random_bool(DARK) { random.random_range(0.4..0.8) } else { 1.0 };
    let gamma = random.random_range(-0.4..0.4f32);
    let is_grey = random.random_bool(GREY);
    let gammas = [(); 3].map(|()| (gamma + TINT * random.random_range(-1.0..1.0)).exp());
    let image = Image::from_fn(width, height, |x, y| {
        let colour = [0, 1, 2].map(|channel| (255.0 * gain * pixels[[channel, y, x]].powf(gammas[channel])) as u8);
        if is_grey { [luma(colour); 3] } else { colour }
    });
    (image, Mask::from_fn(width, height, |x, y| coverage[[y, x]] >= 0.5), is_covered)
}

/// Lays a box or an ellipse on the object: of clutter, or of the photo in false colours.
fn cover(pixels: &mut Array3<f32>, coverage: &mut Array2<f32>, object: &Rect, photo: &Image, random: &mut ChaCha8Rng) {
    /// The share of the object's box that a cover hides.
    const COVER_SHARES: std::ops::Range<f32> = 0.08..0.22;

    let share = random.random_range(COVER_SHARES).sqrt();
    let aspect = random.random_range(-0.5..0.5f32).exp();
    let half = Point::new(object.width * aspect, object.height / aspect) * (share / 2.0);
    let mut within = |start: f32, side: f32, half: f32| start + half + random.random::<f32>() * (side - 2.0 * half);
    let middle = Point::new(within(object.x, object.width, half.x), within(object.y, object.height, half.y));
    let width = 2.0 * half.x + 1.0;
    let height = 2.0 * half.y + 1.0;
    let is_round = random.random_bool(0.3);
    let (texture, channels) = if random.random() {
        (dead_leaves(width as usize, height as usize, photo, random), [0, 1, 2])
    } else {
        let origin =
            Point::new(random.random::<f32>() * photo.width() as f32, random.random::<f32>() * photo.height() as f32);
        let pose = Pose {
            origin,
            angle: random.random_range(-180.0..180.0),
            ..Pose::scaled(photo.bounds().area().sqrt() / (width + height))
        };
        (
            Pyramid::new(photo).picture(&pose.shifted(half * -1.0), width as usize, height as usize),
            [(); 3].map(|()| random.random_range(0..3)),
        )
    };
    let gammas = [(); 3].map(|()| random.random_range(-0.5..0.5f32));
    let gamma = random.random_range(-1.5..0.5f32);
    for ((y, x), share) in coverage.indexed_iter_mut() {
        let (u, v) = ((x as f32 - middle.x) / half.x, (y as f32 - middle.y) / half.y);
        if (if is_round { u.hypot(v) } else { u.abs().max(v.abs()) }) < 1.0 {
            let colour = texture.pixel(((u + 1.0) * half.x) as usize, ((v + 1.0) * half.y) as usize);
            (0..3).for_each(|channel| {
                pixels[[channel, y, x]] =
                    (f32::from(colour[channels[channel]]) / 255.0).powf((gamma + gammas[channel]).exp())
            });
            *share = 0.0;
        }
    }
}

/// Gives the object in three sRGB planes another colour, and clutter in the colours of `palette` for its ground.
///
/// From one brown horse on grass, a template learns "brown on green". This leaves it the outline to learn.
pub(super) fn composite(pixels: &mut Array3<f32>, coverage: &Array2<f32>, palette: &Image, random: &mut ChaCha8Rng) {
    let ground = dead_leaves(coverage.ncols(), coverage.nrows(), palette, random);
    let lightness = random.random_range(-1.0..1.0) * RELIGHT;
    let ground_gamma = random.random_range(-0.7..0.7f32).exp();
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
