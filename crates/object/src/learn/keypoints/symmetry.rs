//! Flip pairs, or twins: which keypoint becomes which in a mirror, by name or by the symmetry of the mean shape.

use std::collections::BTreeSet;

use aog_numeric::{par_map, sort_by_number};
use aog_vision::{Point, Pose, Skeleton};
use ndarray::{Array1, aview1};

use crate::features::Extractor;
use crate::learn::joint::{Positive, Visibility};
use crate::learn::node::Node;
use crate::level::Level;
use crate::model::fit_pose;

/// The share of the mean shape's spread that its mirror image may fail to explain.
const GREATEST_MISFIT: f32 = 0.12;
const MOST_GUESSES: usize = 12;
const SWEEPS: usize = 8;

/// Twins by name: those that differ only in `left` and `right`, or in a first or last `l` and `r`.
pub(in crate::learn) fn twins_by_name(skeleton: &Skeleton) -> Vec<usize> {
    let names: Vec<String> = skeleton.names().iter().map(|name| name.to_lowercase()).collect();
    let mut twins: Vec<usize> = (0..names.len()).collect();
    for (left, name) in names.iter().enumerate() {
        let spellings = [
            name.contains("left").then(|| name.replace("left", "right")),
            name.strip_prefix('l').map(|rest| format!("r{rest}")),
            name.strip_suffix('l').map(|rest| format!("{rest}r")),
            name.contains("_l_").then(|| name.replace("_l_", "_r_")),
        ];
        let right = spellings.into_iter().flatten().find_map(|wanted| names.iter().position(|name| *name == wanted));
        if let Some(right) = right.filter(|&right| twins[right] == right && twins[left] == left) {
            twins.swap(left, right);
        }
    }
    twins
}

/// The twins across an axis of symmetry, which stands upright unless the shapes `may_lean`. The first shape is the mean.
/// It is lopsided when few objects are, so each of the others gets a say too, and the bones decide.
pub(super) fn twins_by_shape(shapes: &[&[Point]], skeleton: &Skeleton, may_lean: bool) -> Option<Vec<usize>> {
    let bones: BTreeSet<[usize; 2]> = skeleton.bones().iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    let guesses = shapes.iter().take(MOST_GUESSES).map(|shape| {
        let angles = if may_lean { -45..45 } else { -8..9 }.map(|step| 2.0 * step as f32);
        let leanings = angles.map(|angle| turned(shape, angle)).map(|shape| (nearest_misfit(&shape), shape));
        leanings.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, shape)| pair_off(&shape)).unwrap_or_default()
    });
    let judged = [twins_by_name(skeleton)].into_iter().chain(guesses).filter_map(|twins| {
        let broken = bones.iter().filter(|bone| !bones.contains(&bone.map(|point| twins[point]))).count();
        let swapped: Vec<_> = twins.iter().map(|&twin| Some(shapes[0][twin])).collect();
        let (pose, misfit) = fit_pose(shapes[0], &swapped, true);
        let swaps = twins.iter().enumerate().any(|(point, &twin)| point != twin);
        let stands = may_lean || pose.angle.abs() < 45.0;
        (swaps && stands && misfit <= GREATEST_MISFIT && 5 * broken <= bones.len()).then_some((broken, misfit, twins))
    });
    judged.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., twins)| twins)
}

/// The shape around its middle, turned.
fn turned(shape: &[Point], angle: f32) -> Vec<Point> {
    let frame = Pose { origin: Point::mean(shape.iter().copied()), angle, ..Pose::scaled(1.0) };
    shape.iter().map(|&point| frame.to_model(point)).collect()
}

/// The squared distance from one point to the mirror image of another.
fn misfit(a: Point, b: Point) -> f32 {
    (a.x + b.x).powi(2) + (a.y - b.y).powi(2)
}

fn nearest_misfit(points: &[Point]) -> f32 {
    points.iter().map(|&a| points.iter().map(|&b| misfit(a, b)).fold(f32::INFINITY, f32::min)).sum()
}

/// Pairs each point with one near its mirror image, which may be itself: greedily, and then by exchanges.
fn pair_off(points: &[Point]) -> Vec<usize> {
    let cost = |a: usize, b: usize| misfit(points[a], points[b]) * if a == b { 1.0 } else { 2.0 };
    let mut pairs: Vec<_> = (0..points.len()).flat_map(|b| (0..=b).map(move |a| (a, b))).collect();
    sort_by_number(&mut pairs, |&(a, b)| misfit(points[a], points[b]));
    let mut twins = vec![usize::MAX; points.len()];
    for &(a, b) in &pairs {
        if twins[a] == usize::MAX && twins[b] == usize::MAX {
            twins[a] = b;
            twins[b] = a;
        }
    }
    for _ in 0..SWEEPS {
        for &(a, b) in &pairs {
            let c = twins[a];
            let d = twins[b];
            // The points that joining `a` and `b` leaves over are joined too.
            let (old, rest) = match (c == a, d == b) {
                _ if c == b => continue,
                _ if a == b => (cost(a, c), Some((c, c))),
                (true, true) => (cost(a, a) + cost(b, b), None),
                (true, false) => (cost(a, a) + cost(b, d), Some((d, d))),
                (false, true) => (cost(a, c) + cost(b, b), Some((c, c))),
                (false, false) => (cost(a, c) + cost(b, d), Some((c, d))),
            };
            if cost(a, b) + rest.map_or(0.0, |(c, d)| cost(c, d)) < old {
                rest.into_iter().chain([(a, b)]).for_each(|(a, b)| (twins[a], twins[b]) = (b, a));
            }
        }
    }
    twins
}

/// Whether positives and their mirror images look alike around the keypoints, on average. The back and the belly of a
/// fish lie symmetrically, but do not.
pub(super) fn look_alike(positives: &[Positive], mirrored: &[Positive]) -> bool {
    /// The correlation that the patches of twins must reach.
    const LEAST_LIKENESS: f32 = 0.5;
    const MOST_COMPARED: usize = 40;

    let node = |point: usize| Node { level: Level::Triplet, ..Node::point(point) };
    let nodes: Vec<Node> = (0..positives[0].points.len()).map(node).collect();
    let mean_patches = |positives: &[Positive]| {
        let sample = |one: &Positive| one.warp(&nodes, &one.pose).sample(&nodes, &Extractor::default()).patches;
        let patches = par_map(positives.iter().take(MOST_COMPARED), sample);
        let usual = |point: usize| {
            let seen = patches.iter().zip(positives).filter(|(_, one)| one.visibilities[point] == Visibility::Visible);
            let seen: Vec<_> = seen.filter_map(|(patches, _)| patches[point].as_deref().map(aview1)).collect();
            let mut mean =
                seen.iter().fold(Array1::zeros(Level::Triplet.taps()), |sum, one| sum + one) / seen.len().max(1) as f32;
            // Only the pattern within each channel counts.
            for mut taps in mean.exact_chunks_mut(Level::Triplet.side().pow(2)) {
                taps -= taps.mean().unwrap_or(0.0);
            }
            mean
        };
        Array1::from_iter((0..nodes.len()).flat_map(usual))
    };
    let ours = mean_patches(positives);
    let theirs = mean_patches(mirrored);
    let likeness = ours.dot(&theirs) / (ours.dot(&ours) * theirs.dot(&theirs)).sqrt();
    likeness >= LEAST_LIKENESS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skeleton(names: &[&str], bones: &[[usize; 2]]) -> Skeleton {
        Skeleton::new(names.iter().map(|&name| name.to_owned()).collect(), bones.to_vec()).unwrap()
    }

    #[test]
    fn names_pair_off_however_they_spell_their_side() {
        let names = ["nose", "Left Ear", "lank", "Right Ear", "rank", "wing_R", "tail", "wing_L", "lip"];
        assert_eq!(twins_by_name(&skeleton(&names, &[])), [0, 3, 4, 1, 2, 7, 6, 5, 8]);
    }

    #[test]
    fn points_pair_off_across_the_axis_unless_the_bones_forbid_it() {
        let points = [(0.0, -10.0), (-6.0, 1.0), (6.2, 1.3), (0.1, 8.0)].map(|(x, y)| Point::new(x, y));
        let names = ["a", "b", "c", "d"];
        assert_eq!(twins_by_shape(&[&points], &skeleton(&names, &[[0, 1], [0, 2]]), false), Some(vec![0, 2, 1, 3]));
        assert_eq!(twins_by_shape(&[&points], &skeleton(&names, &[[0, 1], [2, 3]]), false), None);
        let leaning = turned(&points, 70.0);
        assert_eq!(twins_by_shape(&[&leaning], &skeleton(&names, &[]), true), Some(vec![0, 2, 1, 3]));
    }
}
