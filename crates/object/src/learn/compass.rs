//! Learns the [`Compass`] of a class that faces every way: a linear discriminant for each heading, from all objects turned
//! to it, against their photos as they stand.

use aog_numeric::par_map;
use aog_vision::{Pose, Pyramid, Rect};
use ndarray::{Array1, Array2, aview1};

use super::random::{Stream, generator};
use super::sample::Jitter;
use super::whitening::{RIDGE, Source, Whitening};
use crate::Error;
use crate::features::{CELL, CellGrid};
use crate::model::{Appearance, Compass};

const HEADINGS: usize = 16;
/// The object's length in the compass's views. Its templates then see a little of the ground around it.
const LENGTH: f32 = 40.0;
/// Views of objects for each heading, and of the photos for their statistics.
const SAMPLES: usize = 48;
const PHOTOS: usize = 24;
/// Half a step of size and of heading.
const JITTER: Jitter = Jitter { size: 0.12, turn: 180.0 / HEADINGS as f32 };

/// From at least one object: its photo, and its pose with the origin at its middle. `length` is in model pixels.
pub(super) fn learn_compass(objects: &[(&Pyramid, Pose)], length: f32, seed: u64) -> Result<Compass, Error> {
    let coarseness = (length / LENGTH).max(1.0);
    let coarse = |pose: &Pose| Pose { scale: pose.scale * coarseness, ..*pose };
    let photos = objects
        .iter()
        .cycle()
        .take(PHOTOS)
        .map(|(pyramid, pose)| Source { image: pyramid.image(), pose: Pose { angle: 0.0, ..coarse(pose) } });
    let whitening = Whitening::of_levels(&photos.collect::<Vec<_>>(), &[Compass::LEVEL], RIDGE, seed)?;
    let extractor = whitening.extractor;
    let area = Rect::default().grown((Compass::LEVEL.side() * Compass::LEVEL.spacing() + 3) as f32 * CELL / 2.0);
    let mean_patch = |heading: usize| {
        let mut sum = Array1::zeros(Compass::LEVEL.taps());
        for index in heading * SAMPLES..(heading + 1) * SAMPLES {
            let (pyramid, pose) = &objects[index % objects.len()];
            let turned = Pose { angle: -360.0 * heading as f32 / HEADINGS as f32, ..Pose::scaled(1.0) };
            let pose = JITTER.around(&coarse(pose).compose(&turned), &mut generator(seed, Stream::Compass, index));
            let view = CellGrid::covering(&pose, &area);
            let maps = view.maps(pyramid, &extractor);
            sum += &aview1(&maps.patch(Compass::LEVEL, view.pose.to_model(pose.origin))?);
        }
        Some(sum / SAMPLES as f32)
    };
    let mut means = Array2::zeros((HEADINGS, Compass::LEVEL.taps()));
    means
        .outer_iter_mut()
        .zip(par_map(0..HEADINGS, mean_patch).iter().flatten())
        .for_each(|(mut row, it)| row.assign(it));
    let templates = whitening.templates(Compass::LEVEL, &means);
    let usual = templates.iter().zip(&means).map(|(tap, mean)| tap * mean).sum::<f32>() / HEADINGS as f32;
    let templates = templates.iter().map(|tap| tap / usual.max(1.0)).collect();
    Ok(Compass { coarseness, extractor, appearance: Appearance::new(Compass::LEVEL, HEADINGS, templates)? })
}
