//! Interest points: the determinant-of-Hessian blob detector (Lindeberg), on the Gaussian scale space of the lightness.
//!
//! Peaks over place and size are refined by parabolas. We penalise peaks along edges, and favour large blobs.

use aog_numeric::sort_by_number;
use aog_vision::{Point, Pose, Pyramid, plane};
use ndarray::{Array2, Axis};

use super::frame::Frame;
use super::sift::{RAW, describe, directions, parabola_peak};

/// The sizes tried in each octave.
const LAYERS: usize = 3;
/// The blur of an octave's first layer, in its own pixels.
const FIRST_BLUR: f32 = 1.4;
/// No octave is smaller than this.
const LEAST_SIDE: usize = 8;

/// Which blobs are found, and how they are described. A model stores it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BlobDetector {
    /// Blobs are sought in the image at this mean side,
    pub(crate) working_side: f32,
    /// and so many are kept, each in up to two directions.
    pub(crate) count: usize,
    /// Weaker peaks are noise. It is about what a spot of 2% contrast gives.
    pub(crate) faintest: f32,
    /// Takes out the peaks along edges, whose place is uncertain.
    pub(crate) edge_penalty: f32,
    /// A second direction is kept if it has this share of the first one's weight.
    pub(crate) second: f32,
    /// How many of its sizes around a blob decide its direction.
    pub(crate) direction_reach: f32,
    /// How many are described. Objects of one class share their layout more than their details, so it is wide.
    pub(crate) descriptor_reach: f32,
}

impl Default for BlobDetector {
    fn default() -> Self {
        Self {
            working_side: 180.0,
            count: 200,
            faintest: 0.004,
            edge_penalty: 0.1,
            second: 0.7,
            direction_reach: 5.0,
            descriptor_reach: 9.0,
        }
    }
}

impl BlobDetector {
    pub(crate) fn find(&self, pyramid: &Pyramid) -> Vec<Blob> {
        blobs(pyramid, (pyramid.image().bounds().area().sqrt() / self.working_side).max(0.5), self)
    }
}

/// An interest point. Its frame's size is its blur, in image pixels.
#[derive(Debug, Clone)]
pub(crate) struct Blob {
    pub(crate) frame: Frame,
    pub(crate) descriptor: [f32; RAW],
}

struct Peak {
    octave: usize,
    layer: usize,
    /// In the octave's pixels.
    at: Point,
    blur: f32,
    strength: f32,
}

/// The strongest blobs. The finest octave has `scale` image pixels to one.
fn blobs(pyramid: &Pyramid, scale: f32, blob_detector: &BlobDetector) -> Vec<Blob> {
    let image = pyramid.image();
    let [width, height] = [image.width(), image.height()].map(|side| (side as f32 / scale).round() as usize);
    let lightness =
        pyramid.view(&Pose::scaled(scale), width, height).sum_axis(Axis(0)).mapv_into(|sum| (sum / 3.0).sqrt());
    let mut octaves = Vec::new();
    let mut peaks = Vec::new();
    let mut first = plane::blur(lightness.view(), (FIRST_BLUR.powi(2) - 0.25).sqrt());
    while first.nrows().min(first.ncols()) >= LEAST_SIDE {
        let mut layers = vec![first];
        for layer in 1..LAYERS + 2 {
            let added = (blur(layer as f32).powi(2) - blur(layer as f32 - 1.0).powi(2)).sqrt();
            layers.push(plane::blur(layers[layer - 1].view(), added));
        }
        let (rows, columns) = layers[LAYERS].dim();
        first = plane::resample(layers[LAYERS].view(), &Pose::scaled(2.0), columns / 2, rows / 2);
        peaks.extend(find_peaks(&layers, octaves.len(), blob_detector));
        octaves.push(layers);
    }
    // Large blobs are few and say more about the whole, so they need less contrast.
    let merit = |peak: &Peak| peak.strength * (peak.blur * (peak.octave as f32).exp2()).sqrt();
    sort_by_number(&mut peaks, |peak| -merit(peak));
    let described = peaks.iter().take(blob_detector.count).flat_map(|peak| {
        let layer = &octaves[peak.octave][peak.layer];
        let factor = scale * (peak.octave as f32).exp2();
        directions(layer, peak.at, peak.blur, blob_detector.direction_reach, blob_detector.second).into_iter().map(
            move |direction| {
                let frame = Frame { at: peak.at, axis: direction * peak.blur };
                Blob {
                    frame: Frame { at: frame.at * factor, axis: frame.axis * factor },
                    descriptor: describe(layer, frame, blob_detector.descriptor_reach),
                }
            },
        )
    });
    described.collect()
}

pub(super) fn blur(layer: f32) -> f32 {
    FIRST_BLUR * (layer / LAYERS as f32).exp2()
}

/// The root of the Hessian's determinant, in units that do not depend on the blur.
fn strengths(layer: &Array2<f32>, blur: f32, edge_penalty: f32) -> Array2<f32> {
    let (rows, columns) = layer.dim();
    let values = layer.as_slice().unwrap_or_default();
    let mut result = vec![0.0; values.len()];
    for (y, out) in result.chunks_exact_mut(columns).enumerate().take(rows - 1).skip(1) {
        let [above, here, below] = [y - 1, y, y + 1].map(|y| values[y * columns..][..columns].windows(3));
        for (out, ((a, h), b)) in out[1..].iter_mut().zip(above.zip(here).zip(below)) {
            let xx = h[0] + h[2] - 2.0 * h[1];
            let yy = a[1] + b[1] - 2.0 * h[1];
            let xy = 0.25 * (a[0] + b[2] - a[2] - b[0]);
            let determinant = xx * yy - xy * xy;
            let square = xx * xx + yy * yy + 2.0 * xy * xy;
            *out = (determinant - edge_penalty * square).max(0.0).sqrt() * blur * blur;
        }
    }
    Array2::from_shape_vec((rows, columns), result).unwrap_or_default()
}

fn find_peaks(layers: &[Array2<f32>], octave: usize, blob_detector: &BlobDetector) -> Vec<Peak> {
    let maps: Vec<_> = layers
        .iter()
        .enumerate()
        .map(|(layer, plane)| strengths(plane, blur(layer as f32), blob_detector.edge_penalty))
        .collect();
    let (rows, columns) = maps[0].dim();
    let mut peaks = Vec::new();
    for layer in 1..=LAYERS {
        for (y, x) in (2..rows - 2).flat_map(|y| (2..columns - 2).map(move |x| (y, x))) {
            let here = &maps[layer];
            let strength = maps[layer][[y, x]];
            let beats = |map: &Array2<f32>| (0..9).all(|step| map[[y + step / 3 - 1, x + step % 3 - 1]] <= strength);
            if strength > blob_detector.faintest && beats(here) && beats(&maps[layer - 1]) && beats(&maps[layer + 1]) {
                let shift = |before: f32, after: f32| parabola_peak(before, strength, after);
                let at = Point::new(
                    x as f32 + 0.5 + shift(here[[y, x - 1]], here[[y, x + 1]]),
                    y as f32 + 0.5 + shift(here[[y - 1, x]], here[[y + 1, x]]),
                );
                let blur = blur(layer as f32 + shift(maps[layer - 1][[y, x]], maps[layer + 1][[y, x]]));
                peaks.push(Peak { octave, layer, at, blur, strength });
            }
        }
    }
    peaks
}

#[cfg(test)]
mod tests {
    use aog_vision::Image;

    use super::*;
    use crate::features::sift::reflected;

    /// A dark spot of deviation 5 at (50, 70), with a fainter one beside it to give it a direction.
    fn spots(x: usize, y: usize) -> [u8; 3] {
        let spot = |middle: Point, deviation: f32| {
            (-0.5 * ((Point::new(x as f32 + 0.5, y as f32 + 0.5) - middle).length() / deviation).powi(2)).exp()
        };
        let root = 0.9 - 0.7 * spot(Point::new(50.0, 70.0), 5.0) - 0.3 * spot(Point::new(70.0, 62.0), 4.0);
        [(255.0 * root * root) as u8; 3]
    }

    fn strongest(image: &Image) -> Vec<Blob> {
        blobs(&Pyramid::new(image), 1.0, &BlobDetector { count: 1, ..BlobDetector::default() })
    }

    #[test]
    fn a_spot_is_found_at_its_place_and_size() {
        let frame = strongest(&Image::from_fn(128, 128, spots))[0].frame;
        assert!((frame.at - Point::new(50.0, 70.0)).length() < 0.5 && (frame.size() - 5.0).abs() < 0.7, "{frame:?}");
    }

    #[test]
    fn a_descriptor_survives_a_turn_and_is_permuted_by_a_mirror() {
        let own = &strongest(&Image::from_fn(128, 128, spots))[0];
        let likeness = |wanted: [f32; RAW], image: Image| {
            let likeness = |blob: &Blob| blob.descriptor.iter().zip(wanted).map(|(a, b)| a * b).sum();
            strongest(&image).iter().map(likeness).fold(0.0, f32::max)
        };
        assert!(likeness(own.descriptor, Image::from_fn(128, 128, |x, y| spots(y, 127 - x))) > 0.99);
        assert!(likeness(reflected(&own.descriptor), Image::from_fn(128, 128, |x, y| spots(127 - x, y))) > 0.99);
    }
}
