//! What the network reads: brightness as it is, and contrast and colour against the image's own ground.

use aog_numeric::quantile;
use aog_vision::{Image, Pose, Pyramid};

use crate::network::{INPUTS, Map};

/// How one class's images are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Extractor {
    /// 1 if the objects are brighter than their ground, and -1 if darker.
    pub(crate) polarity: f32,
    /// An image with less contrast is not stretched further, or its noise would pass for objects.
    pub(crate) least_contrast: f32,
    /// This share of the pixels lies on the far side of the ground, which allows for a crowded image.
    pub(crate) ground_share: f32,
    /// The contrast is that of this quantile, which passes over a few hot pixels.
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
            peak_share: 0.998,
            knee: 0.15,
            colour_gain: 8.0,
        }
    }

    pub(crate) fn exposure(&self, image: &Image) -> Exposure {
        /// Pixels that are looked at, at most about.
        const SAMPLE: usize = 10_000;

        let pixels = image.rgb().as_chunks::<3>().0;
        // Odd, so that it does not keep to a few columns.
        let step = (pixels.len() / SAMPLE) | 1;
        let colours: Vec<_> =
            pixels.iter().step_by(step).map(|it| opponent(it.map(|byte| f32::from(byte) / 255.0))).collect();
        let [ground, peak] = [self.ground_share, self.peak_share]
            .map(|share| quantile(colours.iter().map(|it| self.polarity * it[0]), share));
        let plain: Vec<_> = colours.iter().filter(|it| self.polarity * it[0] <= ground).collect();
        let tint = |channel: usize| aog_numeric::mean(plain.iter().map(|it| it[channel]));
        let contrast = self.polarity * (peak - ground).max(self.least_contrast);
        Exposure { ground: [self.polarity * ground, tint(1), tint(2)], contrast }
    }

    /// The network's input, from rows of [`differences`](Exposure::differences).
    pub(crate) fn inputs(&self, exposure: &Exposure, differences: &[[f32; 3]], width: usize) -> Map<INPUTS> {
        let stretch = (self.knee * exposure.contrast).recip();
        Map::from_fn(width, differences.len() / width, |x, y| {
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

/// Brightness, red against green, and blue against yellow. Channels count alike, since a stain may lie in any one.
fn opponent([red, green, blue]: [f32; 3]) -> [f32; 3] {
    [(red + green + blue) / 3.0, (red - green) / 2.0, (2.0 * blue - red - green) / 4.0]
}
