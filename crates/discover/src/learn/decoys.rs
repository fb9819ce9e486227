//! The chance model: what the images would look like if nothing in them repeated.
//!
//! An image's *decoy* is that image upside down and unevenly stretched along its rows and its columns. It keeps the
//! image's textures, its smooth contours, and its horizons, fences and frames, all of which occur in any photo. It
//! loses every particular shape. A structure is a suspicious coincidence when it fits the images better than their
//! decoys.

use aog_numeric::par_map;
use aog_vision::Image;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::random::{Stream, generator};

const MOST_DECOYS: usize = 48;
/// Each side is cut into this many bands, which are stretched and squeezed by turns.
const BANDS: usize = 5;
/// The natural logarithm of a band's stretch. Shapes survive less, and textures would not survive more.
const STRETCHES: std::ops::Range<f32> = 0.45..0.75;

/// Decoys of the first images. A few images get several each.
pub(crate) fn decoys(images: &[Image], seed: u64) -> Vec<Image> {
    let decoy = |index: usize| decoy(&images[index % images.len()], &mut generator(seed, Stream::Decoys, index));
    par_map(0..MOST_DECOYS, decoy)
}

fn decoy(image: &Image, random: &mut ChaCha8Rng) -> Image {
    let columns = uneven(image.width(), random);
    let rows: Vec<f32> = uneven(image.height(), random).into_iter().rev().collect();
    Image::from_fn(image.width(), image.height(), |x, y| {
        let (x, y) = (columns[x], rows[y]);
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| image.pixel(x as usize + i, y as usize + j));
        let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
        [0, 1, 2].map(|channel| {
            let [a, b, c, d] = corners.map(|corner| f32::from(corner[channel]));
            mix(mix(a, b, x.fract()), mix(c, d, x.fract()), y.fract()).round() as u8
        })
    })
}

/// Where each pixel along one side is read from. It rises from the first pixel to the last.
fn uneven(length: usize, random: &mut ChaCha8Rng) -> Vec<f32> {
    let phase = random.random::<f32>();
    let first = usize::from(random.random::<bool>());
    let steps: Vec<f32> =
        (0..=BANDS).map(|band| ([1.0, -1.0][(band + first) % 2] * random.random_range(STRETCHES)).exp()).collect();
    let step = |at: usize| steps[((at * BANDS) as f32 / length as f32 + phase) as usize];
    let places: Vec<f32> = (0..length).scan(0.0, |sum, at| Some(std::mem::replace(sum, *sum + step(at)))).collect();
    let factor = (length - 1) as f32 / places[length - 1].max(1.0);
    places.into_iter().map(|place| place * factor).collect()
}
