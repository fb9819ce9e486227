//! Learning a silhouette from aligned images, by EM.
//!
//! Each image's colours are split into object and ground by the silhouette, and the silhouette is the mean of the
//! splits. A horse is brown in one image and white in the next, but the places that share a colour with the middle of
//! the shape are the same in both, while patches of ground that happen to do so average out.

use aog_numeric::par_map;
use aog_vision::figure::Crop;
use aog_vision::figure::maths::sigmoid;
use aog_vision::{Point, Pose, Pyramid, plane};
use ndarray::{Array2, Zip};

use crate::model::silhouette::{PIXELS, Silhouette, grid_at};
use crate::search::mask::segment;

/// Crop pixels to a model pixel while learning.
const ZOOM: f32 = 0.7;
/// How decisively a colour that is mostly inside the silhouette is taken for the object's.
const SHARPNESS: f32 = 8.0;
/// Means of colours alone are grey. Below the first of these shares of the highest lies ground, above the second
/// object.
const GROUND_AND_OBJECT: (f32, f32) = (0.25, 0.85);

/// Improves a silhouette on objects at these poses. The first `soft_rounds` use colours alone, which lets a poor start
/// move far; the others cut each object out.
pub(crate) fn learn(
    objects: &[(&Pyramid, Pose)],
    mut silhouette: Silhouette,
    soft_rounds: usize,
    cut_rounds: usize,
) -> Silhouette {
    for round in 0..soft_rounds + cut_rounds {
        let view = |(pyramid, pose): &(&Pyramid, Pose)| {
            let crop = silhouette.crop(pyramid, pose, ZOOM);
            let prior = silhouette.prior(&crop, pose);
            let figure = if round < soft_rounds {
                // Halfway between even odds and the object's share of the crop, so that a small object can grow.
                let pivot = 0.25 + 0.5 * prior.mean().unwrap_or(0.5);
                crop.colours().palette_shares(&prior).mapv_into(|share| sigmoid(SHARPNESS * (share - pivot)))
            } else {
                segment(&crop, &prior, 2).soft().clone()
            };
            in_model_frame(&crop, pose, &figure)
        };
        let views = par_map(objects, view);
        let mean =
            views.iter().fold(Array2::zeros((PIXELS, PIXELS)), |sum, view| sum + view) / views.len().max(1) as f32;
        let mut shares = plane::blur(mean.view(), 1.0);
        if round < soft_rounds {
            let (low, high) = GROUND_AND_OBJECT;
            let top = shares.fold(0.0f32, |most, &share| most.max(share));
            shares.mapv_inplace(|share| ((share / top - low) / (high - low)).clamp(0.0, 1.0));
        }
        silhouette = Silhouette::new(shares);
    }
    silhouette
}

/// A map over a crop, on the silhouette's pixels. Beyond the crop is ground.
fn in_model_frame(crop: &Crop, pose: &Pose, map: &Array2<f32>) -> Array2<f32> {
    let seen = grid_at(pose).seen_from(&crop.frame());
    let (rows, columns) = crop.size();
    let mut view = plane::resample(map.view(), &seen, PIXELS, PIXELS);
    let [right, down] = seen.axes();
    Zip::indexed(&mut view).for_each(|(y, x), value| {
        let Point { x, y } = seen.origin + right * (x as f32 + 0.5) + down * (y as f32 + 0.5);
        *value *= f32::from((0.0..columns as f32).contains(&x) && (0.0..rows as f32).contains(&y));
    });
    view
}

/// The objects that a silhouette is learned from. More add little but time.
pub(crate) const MOST_OBJECTS: usize = 40;
