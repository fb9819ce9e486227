//! What the networks see of each segment.

use aog_vision::Point;
use ndarray::{Array2, ArrayView2, Axis};

use super::descriptors::KINDS;
use super::photo::{Photo, TONES};
use super::regions::{Reach, means, memberships, window};
use super::vocabulary::WORDS;
use crate::algebra::side_by_side;

/// The regions whose words are counted.
const COUNTED: [Reach; 2] =
    [Reach { radius: 0.05, tone: 0.7, kinship: 0.0 }, Reach { radius: 0.15, tone: 0.3, kinship: 0.0 }];
/// Windows around the segment, above, below and beside it, and all of the photo: x, y and radius.
const LAYOUT: [(f32, f32, f32); 8] = [
    (0.0, 0.0, 0.08),
    (0.0, -0.12, 0.06),
    (0.0, 0.12, 0.06),
    (0.12, 0.0, 0.06),
    (0.0, -0.3, 0.14),
    (0.0, 0.3, 0.14),
    (0.3, 0.0, 0.14),
    (0.0, 0.0, f32::INFINITY),
];
const PLACES: usize = 2;

pub(crate) const CUES: usize = COUNTED.len() * KINDS.len() * WORDS + (LAYOUT.len() + 1) * TONES + PLACES;

/// Words, tones and their layout, and the place in the frame.
pub(crate) fn cues(photo: &Photo) -> Array2<f32> {
    let shares = photo.word_shares();
    let words = COUNTED.map(|reach| means(photo, &memberships(photo, None, reach), shares.view()).mapv_into(f32::sqrt));
    side_by_side(&[side_by_side(&words), layout(photo, photo.tones.view()), places(photo)])
}

fn layout(photo: &Photo, rows: ArrayView2<f32>) -> Array2<f32> {
    let around = LAYOUT.map(|(x, y, radius)| means(photo, &window(photo, Point::new(x, y), radius), rows));
    side_by_side(&[rows.to_owned(), side_by_side(&around)])
}

/// The height in the frame and the distance from its middle line, as shares of its sides.
fn places(photo: &Photo) -> Array2<f32> {
    let aspect = (photo.owners.len_of(Axis(1)) as f32 / photo.owners.len_of(Axis(0)) as f32).sqrt();
    photo.centres.iter().map(|centre| [centre.x.abs() / aspect, centre.y * aspect]).collect::<Vec<_>>().into()
}
