//! The shape prior: each part's silhouette pasted where it was found, averaged over several parses.

use aog_vision::{Point, Pose, Rect, plane};
use fearless_simd::dispatch;
use ndarray::{Array2, Zip};

use crate::level::Level;
use crate::model::Hierarchy;
use crate::search::Placement;

/// A parse whose evidence is this share below the best one's counts for 1/e of it.
const TEMPERATURE: f32 = 0.1;
/// One that counts for less is not worth pasting.
const LEAST_VOTE: f32 = 0.02;
/// Small parts know the outline best; larger ones fill in where no small one reaches.
const LEVEL_WEIGHTS: [f32; 4] = [1.0, 0.3, 0.05, 0.005];
/// A silhouette fades with a Gaussian of this share of its radius.
const FADE: f32 = 0.4;

/// The probability of the object at each pixel of an upright frame: by all parts, and if two are asked for, by the large
/// parts alone.
pub(super) fn shape_prior<const PRIORS: usize>(
    hierarchy: &Hierarchy,
    members: &[Placement],
    frame: &Pose,
    size: (usize, usize),
) -> [Array2<f32>; PRIORS] {
    let best = members.iter().map(|member| member.energy).fold(f32::INFINITY, f32::min);
    let vote = |member: &Placement| ((best - member.energy) / (TEMPERATURE * best.abs().max(1.0))).exp();
    let members = members.iter().filter(|member| vote(member) > LEAST_VOTE);
    let total: f32 = members.clone().map(vote).sum();
    let mut means = [(); PRIORS].map(|()| Array2::zeros(size));
    for member in members {
        let area = Rect::around(member.parts.iter().map(|placed| placed.position)).grown(24.0);
        let corner = Point::new(area.x.floor(), area.y.floor());
        let pasted = dispatch!(fearless_simd::Level::new(), _simd => paste(hierarchy, member, corner, (area.height as usize, area.width as usize)));
        let within = frame.seen_from(&member.pose.shifted(corner));
        for (mean, map) in means.iter_mut().zip(pasted) {
            mean.scaled_add(vote(member) / total, &plane::resample(map.view(), &within, size.1, size.0));
        }
    }
    means
}

#[inline(always)]
fn paste(hierarchy: &Hierarchy, placement: &Placement, corner: Point, size: (usize, usize)) -> [Array2<f32>; 2] {
    let mut sums = vec![0.0; size.0 * size.1];
    let mut weights = vec![1e-6; size.0 * size.1];
    let mut maps = [Array2::zeros(size), Array2::zeros(size)];
    for level in Level::ALL.into_iter().rev() {
        let radius = level.silhouette_radius();
        let fade = |at: usize| (-0.5 * ((at as f32 + 0.5 - radius as f32) / (FADE * radius as f32)).powi(2)).exp();
        let fade: Vec<f32> = (0..2 * radius).map(fade).collect();
        for (model, placed) in hierarchy.parts.iter().zip(&placement.parts).filter(|(model, _)| model.level == level) {
            let at = placed.position - corner;
            let [left, top] = [at.x, at.y].map(|at| at.round() as isize - radius as isize);
            let silhouette = &model.types[placed.branch].silhouette;
            let [columns, rows] = [(left, size.1), (top, size.0)].map(|(first, side)| {
                (-first).clamp(0, 2 * radius as isize) as usize
                    ..(side as isize - first).clamp(0, 2 * radius as isize) as usize
            });
            let shares = silhouette.as_slice().unwrap_or_default();
            for y in rows.filter(|_| !columns.is_empty()) {
                let start = y.wrapping_add_signed(top) * size.1 + columns.start.wrapping_add_signed(left);
                let down = LEVEL_WEIGHTS[level as usize] * fade[y];
                let (sums, weights) = (&mut sums[start..][..columns.len()], &mut weights[start..][..columns.len()]);
                add_row(sums, weights, &shares[y * 2 * radius..][columns.clone()], &fade[columns.clone()], down);
            }
        }
        if let Level::Group | Level::Point = level {
            let map = &mut maps[usize::from(level == Level::Group)];
            for (share, (sum, weight)) in
                map.as_slice_mut().unwrap_or_default().iter_mut().zip(sums.iter().zip(&weights))
            {
                *share = sum / (255.0 * weight);
            }
        }
    }
    // Resampling repeats the border, which must therefore be ground.
    for map in &mut maps {
        for (row, column) in [(0, 0), (size.0 - 1, size.1 - 1)] {
            map.row_mut(row).fill(0.0);
            Zip::from(map.column_mut(column)).for_each(|share| *share = 0.0);
        }
    }
    maps
}

#[inline(always)]
fn add_row(sums: &mut [f32], weights: &mut [f32], shares: &[u8], across: &[f32], down: f32) {
    for ((sum, weight), (&share, across)) in sums.iter_mut().zip(weights).zip(shares.iter().zip(across)) {
        *sum += down * across * f32::from(share);
        *weight += down * across;
    }
}
