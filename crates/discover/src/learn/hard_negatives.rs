//! Hard-negative mining: turns the mean of the members into a template that also rejects what fooled it in chance
//! photos.
//!
//! This is ridge regression from patches to 1 for a member and less for a negative. It is solved in the dual, where the
//! leave-one-out score of each member comes in closed form. It makes a data term, and not the weights of an energy, so
//! it does not go through `aog-structured`.

use aog_numeric::{Ridge, lower_gram};
use ndarray::{Array2, Array3};

use super::congealing::Alignment;
use super::instance::Instance;
use crate::error::Error;
use crate::features::edgelet_map::SIDE;
use crate::features::edgelets::CHANNELS;
use crate::model::template::Template;

/// What a negative should score. It is not 0, since negatives are chosen for being like the object.
const NEGATIVE_TARGET: f32 = 0.2;
/// The ridge for each patch of a side, as a share of a patch's energy.
const RIDGE: f32 = 0.03;

/// The template, and the held-out score of each of the alignment's [ranked](Alignment::ranked) members.
pub(crate) fn train_against_negatives(
    alignment: &Alignment,
    negatives: &[Instance],
) -> Result<(Template, Vec<f32>), Error> {
    let members: Vec<&Instance> = alignment.ranked().map(|(_, member)| member).collect();
    let pooled = alignment.pool();
    // Tiles that the mean has no use for stay out.
    let used = pooled.template(None)?.weights.mapv(|weight| f32::from(weight != 0.0));
    let root = used * pooled.reliability.mapv(f32::sqrt);
    let count = members.len() + negatives.len();
    let length = CHANNELS * SIDE * SIDE;
    let values = members.iter().copied().chain(negatives).flat_map(|one| (&one.patch * &root).into_iter()).collect();
    let patches = Array2::from_shape_vec((count, length), values)
        .map_err(|_| Error::Learning("a patch has the wrong size".into()))?;
    let kernel = lower_gram(patches.view());

    let is_member = |index: usize| index < members.len();
    let target = |index: usize| if is_member(index) { 1.0 } else { NEGATIVE_TARGET };
    // Each side weighs the same, however many patches it has.
    let unit = RIDGE * kernel.diag().mean().unwrap_or(0.0) + 1e-3;
    let ridge = |index: usize| unit * if is_member(index) { members.len() } else { negatives.len() } as f32;
    let system = Ridge::new(kernel, ridge).map_err(|_| Error::Learning("patches have no discriminant".into()))?;
    let targets = Array2::from_shape_fn((count, 1), |(index, _)| target(index));
    let duals = system.solve(targets.view());
    let left_out = system.leave_one_out(targets.view());

    let weights =
        Array3::from_shape_vec(root.dim(), duals.column(0).dot(&patches).to_vec()).unwrap_or_default() * &root;
    let norm = weights.fold(0.0, |sum, weight| sum + weight * weight).sqrt().max(1e-9);
    let held_out = |(index, member): (usize, &&Instance)| left_out[[index, 0]] / norm - member.stretch;
    Ok((Template::of(weights / norm)?, members.iter().enumerate().map(held_out).collect()))
}
