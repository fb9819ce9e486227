//! What the network reads: brightness as it is, and contrast and colour against the image's own ground.

use aog_numeric::network::Map;
use aog_numeric::{mean, quantile};
use aog_vision::{Pose, Pyramid};

use crate::network::INPUTS;

/// How one class's images are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Extractor {
    /// 1 if the objects are brighter than their ground, and -1 if darker.
    pub(crate) polarity: f32,
    /// An image with less contrast is not stretched further, or its noise would pass for objects.
    pub(crate) least_contrast: f32,
    /// This share of the pixels lies on the far side of the ground, which allows for a crowded image.
    pub(crate) ground_share: f32,
    /// Nor is one with less than this many times its noise, at half the resolution.
    pub(crate) noise_floor: f32,
    /// The contrast is this quantile of the [`peaks`].
    pub(crate) peak_share: f32,
    /// From this share of the image's contrast on, it is compressed, so that dim objects show beside bright ones.
    pub(crate) knee: f32,
    /// Colours differ by a tenth where brightness does by a half.
    pub(crate) colour_gain: f32,
}

/// How one image was lit and exposed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Exposure {
    /// In [`opponent`] colours.
    pub(crate) ground: [f32; 3],
    /// From the ground to the most intense objects, in brightness. It has the sign of the polarity.
    pub(crate) contrast: f32,
}

impl Extractor {
    pub(crate) fn new(polarity: f32) -> Self {
        Self {
            polarity,
            least_contrast: 2.0 / 255.0,
            ground_share: 0.15,
            noise_floor: 24.0,
            peak_share: 0.85,
            knee: 0.15,
            colour_gain: 8.0,
        }
    }

    /// `scale` is the image's pixels to one of the model.
    pub(crate) fn exposure(&self, pyramid: &Pyramid, scale: f32) -> Exposure {
        /// Pixels that are looked at, at most about; and those that the quantiles of the whole image come from.
        const MOST_PIXELS: f32 = 1e6;
        const SAMPLE: usize = 5000;
        /// The lower quartile of the difference between two pixels, in standard deviations of their noise.
        const NOISE_QUARTILE: f32 = 0.45;

        let frame = pyramid.image().bounds();
        // Half the model's resolution still shows every object, and no hot pixel.
        let scale = (2.0 * scale).max((frame.area() / MOST_PIXELS).sqrt()).max(1.0);
        let [width, height] = [frame.width, frame.height].map(|side| ((side / scale) as usize).max(1));
        let colours =
            Exposure { ground: [0.0; 3], contrast: 1.0 }.differences(pyramid, &Pose::scaled(scale), width, height);
        let levels: Vec<f32> = colours.iter().map(|it| self.polarity * it[0]).collect();
        // Odd, so that it does not keep to a few columns.
        let step = (levels.len() / SAMPLE) | 1;
        let ground = quantile(levels.iter().step_by(step).copied(), self.ground_share);
        let plain = colours.iter().step_by(step).filter(|it| self.polarity * it[0] <= ground);
        let tint = |channel: usize| mean(plain.clone().map(|it| it[channel]));
        let noise = quantile(levels.windows(2).step_by(step).map(|it| (it[1] - it[0]).abs()), 0.25) / NOISE_QUARTILE;
        let least = self.least_contrast.max(self.noise_floor * noise);
        let peaks = peaks(&levels, width, least / 4.0);
        let contrast = quantile(peaks.into_iter().map(|peak| peak - ground), self.peak_share).max(least);
        Exposure { ground: [self.polarity * ground, tint(1), tint(2)], contrast: self.polarity * contrast }
    }

    /// The network's input, from rows of [`differences`](Exposure::differences).
    pub(crate) fn inputs(&self, exposure: &Exposure, differences: &[[f32; 3]], width: usize) -> Map {
        let stretch = (self.knee * exposure.contrast).recip();
        Map::from_fn::<INPUTS>(width, differences.len() / width, |x, y| {
            let [brightness, red, blue] = differences[y * width + x];
            let contrast = brightness * stretch;
            let compressed = contrast / (1.0 + contrast.abs()).sqrt();
            [compressed, exposure.ground[0] + brightness - 0.5, self.colour_gain * red, self.colour_gain * blue]
        })
    }
}

impl Exposure {
    /// The opponent colours of a view, less those of the ground.
    pub(crate) fn differences(&self, pyramid: &Pyramid, pose: &Pose, width: usize, height: usize) -> Vec<[f32; 3]> {
        let view = pyramid.view(pose, width, height);
        let planes = view.as_slice().unwrap_or_default();
        let area = width * height;
        let difference = |at: usize| {
            let colour = opponent([0, 1, 2].map(|channel| planes[channel * area + at]));
            [0, 1, 2].map(|channel| colour[channel] - self.ground[channel])
        };
        (0..area).map(difference).collect()
    }
}

/// The highest level of each square that holds more than ground. So neither a wide empty field nor one bright speck
/// decides the contrast.
fn peaks(levels: &[f32], width: usize, least_relief: f32) -> Vec<f32> {
    /// Two or three objects.
    const SIDE: usize = 16;

    let mut peaks = Vec::new();
    for band in levels.chunks(SIDE * width) {
        for left in (0..width).step_by(SIDE) {
            let square = band.chunks(width).flat_map(|row| &row[left..width.min(left + SIDE)]);
            let peak = square.clone().fold(f32::NEG_INFINITY, |peak, &level| peak.max(level));
            peaks.extend((peak - mean(square.copied()) > least_relief).then_some(peak));
        }
    }
    peaks
}

/// Brightness, red against green, and blue against yellow. Channels count alike, since a stain may lie in any one.
fn opponent([red, green, blue]: [f32; 3]) -> [f32; 3] {
    [(red + green + blue) / 3.0, (red - green) / 2.0, (2.0 * blue - red - green) / 4.0]
}
