//! The input of the MLPs for each superpixel: bags of visual words nearby, colour and roughness in windows around it,
//! and its place in the frame.

use aog_vision::Point;
use ndarray::{Array2, ArrayView2, Axis};

use super::dense_sift::KINDS;
use super::matrix::side_by_side;
use super::parameters::{COUNTED, WINDOWS};
use super::photo::{SegmentedPhoto, TONES};
use super::regions::{means, memberships, window};
use super::vocabulary::WORDS;

const PLACES: usize = 2;

pub(crate) const CUES: usize = COUNTED * KINDS.len() * WORDS + (WINDOWS + 1) * TONES + PLACES;

/// Words, tones and their layout, and the place in the frame.
pub(crate) fn cues(photo: &SegmentedPhoto) -> Array2<f32> {
    let shares = photo.word_shares();
    let words = photo
        .parameters
        .counted
        .map(|reach| means(photo, &memberships(photo, None, reach), shares.view()).mapv_into(f32::sqrt));
    side_by_side(&[side_by_side(&words), layout(photo, photo.tones.view()), places(photo)])
}

fn layout(photo: &SegmentedPhoto, rows: ArrayView2<f32>) -> Array2<f32> {
    let around =
        photo.parameters.layout.map(|(x, y, radius)| means(photo, &window(photo, Point::new(x, y), radius), rows));
    side_by_side(&[rows.to_owned(), side_by_side(&around)])
}

/// The height in the frame and the distance from its middle line, as shares of its sides.
fn places(photo: &SegmentedPhoto) -> Array2<f32> {
    let aspect = (photo.owners.len_of(Axis(1)) as f32 / photo.owners.len_of(Axis(0)) as f32).sqrt();
    photo.centres.iter().map(|centre| [centre.x.abs() / aspect, centre.y * aspect]).collect::<Vec<_>>().into()
}
