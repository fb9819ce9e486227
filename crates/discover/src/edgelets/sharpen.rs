//! Turns the mean of the members into a template that also rejects what fooled it in chance photos.
//!
//! This is ridge regression from patches to 1 for a member and less for a rival, solved in the dual, where the score
//! that each member would have had if left out comes in closed form.

use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, Side};
use ndarray::{Array1, Array2, Array3};

use super::{Alignment, CHANNELS, SIDE, Sighting, Template};
use crate::Error;

/// What a rival should score. It is not 0, since rivals are chosen for being like the object.
const RIVAL_TARGET: f32 = 0.2;
/// The ridge for each patch of a side, as a share of a patch's energy.
const RIDGE: f32 = 0.03;

/// The template, and the held-out score of each of the alignment's [ranked](Alignment::ranked) members.
pub(crate) fn sharpen(alignment: &Alignment, rivals: &[Sighting]) -> Result<(Template, Vec<f32>), Error> {
    let members: Vec<&Sighting> = alignment.ranked().map(|(_, member)| member).collect();
    let pooled = alignment.pool();
    // Tiles that the mean has no use for stay out.
    let used = pooled.template(None)?.weights.mapv(|weight| f32::from(weight != 0.0));
    let root = used * pooled.trust.mapv(f32::sqrt);
    let count = members.len() + rivals.len();
    let length = CHANNELS * SIDE * SIDE;
    let values = members.iter().copied().chain(rivals).flat_map(|one| (&one.patch * &root).into_iter()).collect();
    let patches = Array2::from_shape_vec((count, length), values)
        .map_err(|_| Error::Learning("a patch has the wrong size".into()))?;
    let kernel = patches.dot(&patches.t());

    let is_member = |index: usize| index < members.len();
    let target = |index: usize| if is_member(index) { 1.0 } else { RIVAL_TARGET };
    // Each side weighs the same, however many patches it has.
    let unit = RIDGE * kernel.diag().mean().unwrap_or(0.0) + 1e-3;
    let ridge = |index: usize| unit * if is_member(index) { members.len() } else { rivals.len() } as f32;
    let system = Mat::from_fn(count, count, |a, b| f64::from(kernel[[a, b]] + if a == b { ridge(a) } else { 0.0 }));
    let inverse =
        system.llt(Side::Lower).map_err(|_| Error::Learning("patches have no discriminant".into()))?.inverse();
    let duals = Array1::from_shape_fn(count, |a| (0..count).map(|b| inverse[(a, b)] as f32 * target(b)).sum::<f32>());

    let weights = Array3::from_shape_vec(root.dim(), duals.dot(&patches).to_vec()).unwrap_or_default() * &root;
    let norm = weights.fold(0.0, |sum, weight| sum + weight * weight).sqrt().max(1e-9);
    let held_out = |(index, member): (usize, &&Sighting)| {
        (1.0 - duals[index] / inverse[(index, index)] as f32) / norm - member.stretch
    };
    Ok((Template::of(weights / norm)?, members.iter().enumerate().map(held_out).collect()))
}
