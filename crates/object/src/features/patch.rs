//! The grey values close around a keypoint, which show what HOG is too coarse and too normalised for: whether anything is
//! there at all.

use std::sync::LazyLock;

use aog_numeric::normalised;
use aog_vision::{Point, Pose, Pyramid};
use ndarray::{Array1, Axis};

/// Samples along each side, and the model pixels between them.
const SIDE: usize = 17;
const PITCH: f32 = 0.5;
pub(crate) const PATCH_VALUES: usize = SIDE * SIDE;
/// About one grey level: a patch with less contrast is flat, whatever it shows.
const NOISE: f32 = 0.6 / 255.0;

/// The Gaussian windows of the pattern and of the contrast, of unit length.
static WINDOWS: LazyLock<[Array1<f32>; 2]> = LazyLock::new(|| {
    /// Their standard deviations, in model pixels.
    const WIDTHS: [f32; 2] = [2.7, 0.9];

    WIDTHS.map(|width| {
        let fade = |at: usize| (-0.25 * ((at as f32 + 0.5 - SIDE as f32 / 2.0) * PITCH / width).powi(2)).exp();
        normalised(Array1::from_shape_fn(PATCH_VALUES, |at| fade(at / SIDE) * fade(at % SIDE)))
    })
});

pub(crate) struct Patch {
    /// Less their mean, fading outwards, and of about unit length.
    pub(crate) pattern: Array1<f32>,
    /// The logarithm of the standard deviation in its very middle.
    pub(crate) contrast: f32,
}

impl Patch {
    /// No contrast is lower: the logarithm of the noise.
    pub(crate) const FLAT: f32 = -6.06;

    /// Around the origin of a frame of model pixels.
    pub(crate) fn new(pyramid: &Pyramid, frame: &Pose) -> Self {
        let half = SIDE as f32 / 2.0;
        let pose = Pose { scale: frame.scale * PITCH, ..*frame }.shifted(Point::new(-half, -half));
        // The square root, as in HOG, so that a shadow takes less of the contrast.
        let grey = pyramid.view(&pose, SIDE, SIDE).sum_axis(Axis(0)).mapv_into(|sum| (sum / 3.0).sqrt()).into_flat();
        let [(pattern, _), (_, contrast)] = WINDOWS.each_ref().map(|window| {
            let centred = (&grey - (&grey * window).dot(window)) * window;
            let deviation = centred.dot(&centred).sqrt() + NOISE;
            (centred / deviation, deviation.ln())
        });
        Self { pattern, contrast }
    }
}
