//! The OR branches: poses and views, clustered by where a part's parent and children lie.

use std::collections::BTreeMap;

use aog_numeric::kmeans;
use ndarray::Array2;

use super::preset::Preset;
use super::structure::Plan;
use crate::learn::joint::{Visibility, Warp};
use crate::level::Level;

const STARTS: usize = 6;

/// The types of all parts.
pub(super) struct Types {
    /// For each part, its type in each warp that has it.
    pub(super) of_warps: Vec<Vec<Option<usize>>>,
    /// For each part and type, the branch of the user's that it belongs to.
    pub(super) branches: Vec<Vec<usize>>,
}

/// Gives each part of a level up to the preset's number of types, shared among its branches.
pub(super) fn assign_types(plan: &Plan, warps: &[Warp], preset: &Preset, seed: u64) -> Types {
    let parts = plan.nodes.len();
    let mut types = Types { of_warps: vec![vec![None; warps.len()]; parts], branches: vec![Vec::new(); parts] };
    let mut users = vec![Vec::new(); parts];
    users[parts - 1] = (0..warps.len()).collect();
    for part in (0..parts).rev() {
        let cluster = |members: &[usize], count: usize| {
            clusters(&surroundings(plan, part, warps, members, preset.bends), members, count, seed)
        };
        let by_branch = share_out(plan, part, warps, &users[part], &cluster);
        let count = preset.types[plan.nodes[part].level as usize].div_ceil(by_branch.len());
        for (branch, members) in by_branch.into_iter().enumerate() {
            for members in cluster(&members, count) {
                members.iter().for_each(|&warp| types.of_warps[part][warp] = Some(types.branches[part].len()));
                types.branches[part].push(branch);
            }
            let children = plan.branches[part].get(branch).map_or(&plan.nodes[part].children, |it| &it.children);
            children.iter().for_each(|&child| users[child].extend(&members));
        }
    }
    types
}

/// Removes the parts that no warp has, and gives the names of the branches that none takes.
pub(super) fn prune(plan: &mut Plan, types: &mut Types, warps: &mut [Warp]) -> Vec<String> {
    let used: Vec<bool> = types.branches.iter().map(|branches| !branches.is_empty()).collect();
    let renumber = |children: &mut Vec<usize>| {
        children.retain(|&child| used[child]);
        children.iter_mut().for_each(|child| *child = used[..*child].iter().filter(|&&used| used).count());
    };
    let mut idle = Vec::new();
    for part in (0..used.len()).filter(|&part| used[part]) {
        renumber(&mut plan.nodes[part].children);
        for (index, branch) in plan.branches[part].iter_mut().enumerate() {
            renumber(&mut branch.children);
            idle.extend((!types.branches[part].contains(&index)).then(|| branch.name.clone()));
        }
    }
    fn keep<T>(all: &mut Vec<T>, used: &[bool]) {
        let mut used = used.iter();
        all.retain(|_| used.next() == Some(&true));
    }
    keep(&mut plan.nodes, &used);
    keep(&mut plan.keypoints, &used);
    keep(&mut plan.branches, &used);
    keep(&mut types.of_warps, &used);
    keep(&mut types.branches, &used);
    warps.iter_mut().for_each(|warp| keep(&mut warp.positions, &used));
    idle
}

/// The warps of each branch. A warp goes to the branch that has its labelled points, and where several do, by shape.
fn share_out(
    plan: &Plan,
    part: usize,
    warps: &[Warp],
    members: &[usize],
    cluster: &impl Fn(&[usize], usize) -> Vec<Vec<usize>>,
) -> Vec<Vec<usize>> {
    let branches = &plan.branches[part];
    if branches.len() < 2 {
        return vec![members.to_vec()];
    }
    let mut by_choice = BTreeMap::<Vec<usize>, Vec<usize>>::new();
    for &warp in members {
        let misfits: Vec<i32> =
            (0..branches.len()).map(|branch| misfit(plan, part, branch, &warps[warp].positive.visibilities)).collect();
        let best = (0..branches.len()).filter(|&branch| Some(&misfits[branch]) == misfits.iter().min());
        by_choice.entry(best.collect()).or_default().push(warp);
    }
    let mut by_branch = vec![Vec::new(); branches.len()];
    for (choice, members) in by_choice {
        choice
            .iter()
            .zip(cluster(&members, choice.len()))
            .for_each(|(&branch, members)| by_branch[branch].extend(members));
    }
    by_branch
}

/// A branch's keypoints that are unlabelled, less those that are seen.
fn misfit(plan: &Plan, part: usize, branch: usize, visibilities: &[Visibility]) -> i32 {
    let of_child = |&child: &usize| match plan.keypoints[child].map(|point| visibilities[point]) {
        Some(Visibility::Unlabelled) => 1,
        Some(Visibility::Hidden) => 0,
        Some(Visibility::Visible) => -1,
        None => {
            (0..plan.branches[child].len()).map(|branch| misfit(plan, child, branch, visibilities)).min().unwrap_or(0)
        }
    };
    plan.branches[part][branch].children.iter().map(of_child).sum()
}

/// For each member, the offsets of the parts that decide this one's type: its parent and children, or in a body that
/// `bends` all others, the nearest counting most.
fn surroundings(plan: &Plan, part: usize, warps: &[Warp], members: &[usize], bends: bool) -> Array2<f32> {
    /// Model pixels beyond which a part counts by its direction alone.
    const NEAR: f32 = 15.0;

    let node = &plan.nodes[part];
    let parent = plan.nodes.iter().position(|other| other.children.contains(&part) && other.level != Level::Whole);
    let is_local = bends && node.level != Level::Whole;
    let others: Vec<usize> = match node.level {
        Level::Whole => (0..part).collect(),
        _ if bends => (0..plan.nodes.len()).filter(|&other| plan.keypoints[other].is_some()).collect(),
        _ => node.children.iter().copied().chain(parent).collect(),
    };
    Array2::from_shape_fn((members.len(), 2 * others.len()), |(member, column)| {
        let positions = &warps[members[member]].positions;
        let offset = positions[others[column / 2]] - positions[part];
        [offset.x, offset.y][column % 2] / if is_local { NEAR + offset.length() } else { 1.0 }
    })
}

/// At most `count` clusters of the members, which have a row each, the largest first.
fn clusters(rows: &Array2<f32>, members: &[usize], count: usize, seed: u64) -> Vec<Vec<usize>> {
    let mut clusters = Vec::new();
    for (&member, cluster) in members.iter().zip(kmeans(rows.view(), count, STARTS, seed)) {
        clusters.resize(clusters.len().max(cluster + 1), Vec::new());
        clusters[cluster].push(member);
    }
    clusters
}
