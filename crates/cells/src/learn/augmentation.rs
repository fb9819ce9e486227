//! Random crops of the training images: turned, resized, and lit and stained otherwise.

use aog_numeric::network::Map;
use aog_vision::{Point, Pose, Rect};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::pasting::{Pasted, paste};
use super::photo::{Photo, objects};
use crate::features::{Exposure, Extractor};

/// In model pixels: about four objects.
pub(super) const SIDE: usize = 56;

/// Draws the crops of one class.
pub(super) struct Sampler {
    extractor: Extractor,
    exposures: Vec<Exposure>,
    /// The running sum of the photos' weights.
    weights: Vec<f32>,
    /// The share of the crops that show an object. The others lie in any photo.
    on_object: f32,
    /// In the pixels of a photo as it was taken.
    scale: f32,
}

pub(super) struct Crop<'a> {
    pub(super) photo: &'a Photo<'a>,
    /// Places its top-left corner.
    pub(super) pose: Pose,
    pub(super) inputs: Map,
    pub(super) pasted: Vec<Pasted<'a>>,
}

impl Sampler {
    pub(super) fn new(photos: &[Photo], extractor: Extractor, scale: f32) -> Self {
        let exposures =
            aog_numeric::par_map(photos, |photo| extractor.exposure(&photo.pyramid, scale / photo.shrunk_by));
        // A crowded photo has more to teach, but its objects are all alike.
        let mut sum = 0.0;
        let add = |photo: &Photo| {
            sum += (photo.objects.len() as f32).sqrt();
            sum
        };
        // The crops around rare objects show little of what else there is.
        let count = |photo: &Photo| photo.frame().area() * (photo.shrunk_by / scale / SIDE as f32).powi(2);
        let per_crop = objects(photos).count() as f32 / photos.iter().map(count).sum::<f32>();
        Self {
            extractor,
            exposures,
            on_object: (0.4 + 0.4 * per_crop).min(0.8),
            weights: photos.iter().map(add).collect(),
            scale,
        }
    }

    pub(super) fn draw<'a>(&self, photos: &'a [Photo<'a>], random: &mut ChaCha8Rng) -> Crop<'a> {
        /// This share of the other crops lies on an object of another class.
        const ON_OTHER: f32 = 0.3;

        let (index, object) = if random.random::<f32>() < self.on_object {
            let place = random.random::<f32>() * self.weights[photos.len() - 1];
            let index = self.weights.partition_point(|&sum| sum <= place).min(photos.len() - 1);
            (index, photos[index].objects.choose(random))
        } else {
            let index = random.random_range(0..photos.len());
            (index, photos[index].others.choose(random).filter(|_| random.random::<f32>() < ON_OTHER))
        };
        let photo = &photos[index];
        let pose = pose(&photo.frame(), object.map(|it| it.bounds.centre()), self.scale / photo.shrunk_by, random);
        let mut colours = self.exposures[index].differences(&photo.pyramid, &pose, SIDE, SIDE);
        let pasted = paste(photo, &self.exposures[index], &pose, &mut colours, random);
        let exposure = relight(&mut colours, self.exposures[index], random);
        if !photo.pyramid.is_grey() {
            restain(&mut colours, random);
        }
        Crop { photo, pose, pasted, inputs: self.extractor.inputs(&exposure, &colours, SIDE) }
    }
}

fn within(most: f32, random: &mut ChaCha8Rng) -> f32 {
    most * random.random_range(-1.0..1.0f32)
}

fn pose(frame: &Rect, shown: Option<Point>, scale: f32, random: &mut ChaCha8Rng) -> Pose {
    /// With more, the network is less sure of every object.
    const OCTAVES: f32 = 0.6;

    let scale = scale * within(OCTAVES, random).exp2();
    let reach = scale * SIDE as f32 / 2.0;
    let mut place = |shown: Option<f32>, length: f32| {
        let at = shown.map_or(random.random_range(0.0..=length), |at| at + within(0.9 * reach, random));
        let inset = reach.min(length / 2.0);
        at.clamp(inset, length - inset)
    };
    let origin = Point::new(place(shown.map(|it| it.x), frame.width), place(shown.map(|it| it.y), frame.height));
    // Only right angles keep a box tight, and a photo's edge on the crop's.
    let angle = if random.random() { random.random_range(0.0..360.0) } else { 90.0 * random.random_range(0..4) as f32 };
    Pose { origin, scale, angle, mirrored: random.random() }.shifted(Point::new(-0.5, -0.5) * SIDE as f32)
}

/// Changes the brightness, and gives the exposure that the image would then have.
fn relight(colours: &mut [[f32; 3]], Exposure { ground, contrast }: Exposure, random: &mut ChaCha8Rng) -> Exposure {
    /// In octaves: of the whole image, of these objects against its brightest, and of gamma.
    const OCTAVES: [f32; 3] = [1.5, 1.0, 0.4];
    /// In shares of the contrast: uneven light, and the noise of half of the crops.
    const UNEVEN: f32 = 0.06;
    const NOISE: f32 = 0.08;
    /// In shares of white.
    const GROUND: f32 = 0.1;

    let [light, gain, gamma] = OCTAVES.map(|most| within(most, random).exp2());
    let [offset, across, down] = [UNEVEN; 3].map(|most| within(most, random));
    let noise = within(NOISE, random).max(0.0);
    for (at, [brightness, ..]) in colours.iter_mut().enumerate() {
        let [x, y] = [at % SIDE, at / SIDE].map(|place| place as f32 / SIDE as f32 - 0.5);
        let share = *brightness / contrast;
        let curved = if share > 0.0 { share.powf(gamma) } else { share };
        *brightness = light * gain * contrast * (curved + offset + across * x + down * y + within(noise, random));
    }
    Exposure { ground: [ground[0] + within(GROUND, random), ground[1], ground[2]], contrast: contrast * light }
}

fn restain(colours: &mut [[f32; 3]], random: &mut ChaCha8Rng) {
    /// Stains differ so much from slide to slide: in octaves of saturation, radians of hue, and shares of white.
    const SATURATION: f32 = 0.5;
    const HUE: f32 = 0.2;
    const TINT: f32 = 0.015;
    /// This share of the crops is grey, for the images that are.
    const GREY: f32 = 0.05;

    let saturation = if random.random::<f32>() < GREY { 0.0 } else { within(SATURATION, random).exp2() };
    let (sin, cos) = within(HUE, random).sin_cos();
    let tint = [TINT; 2].map(|most| within(most, random));
    for [_, red, blue] in colours {
        [*red, *blue] =
            [cos * *red - sin * *blue + tint[0], sin * *red + cos * *blue + tint[1]].map(|it| saturation * it);
    }
}
