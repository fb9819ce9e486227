//! The tree of parts, from the keypoints and their skeleton.

use aog_numeric::{mean, sort_by_number};
use aog_vision::{Point, Skeleton};

use super::bending::trunk;
use crate::learn::joint::Positive;
use crate::learn::node::{Node, group, looseness};
use crate::level::Level;

const GROUPS: usize = 5;

/// Parts, and what each stands for.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) nodes: Vec<Node>,
    /// For each part, its keypoint.
    pub(super) keypoints: Vec<Option<usize>>,
    /// For each part, the branches that the user gave it; none if all its types have all its children.
    pub(super) branches: Vec<Vec<Branch>>,
}

pub(super) struct Branch {
    pub(super) name: String,
    pub(super) children: Vec<usize>,
}

impl Plan {
    pub(super) fn add(&mut self, node: Node, keypoint: Option<usize>) -> usize {
        self.nodes.push(node);
        self.keypoints.push(keypoint);
        self.branches.push(Vec::new());
        self.nodes.len() - 1
    }

    pub(super) fn add_keypoint(&mut self, point: usize, skeleton: &Skeleton, children: Vec<usize>) -> usize {
        self.add(Node { name: Some(skeleton.names()[point].clone()), children, ..Node::point(point) }, Some(point))
    }
}

fn shapes<'a>(positives: &'a [Positive]) -> Vec<&'a [Point]> {
    positives.iter().map(|positive| &positive.points[..]).collect()
}

/// Each point's neighbours in the tree that joins all points: along the bones, and else those that keep their distance.
fn spanning_tree(positives: &[Positive], skeleton: &Skeleton) -> Vec<Vec<usize>> {
    /// Added to the cost of joining two points that no bone joins.
    const NO_BONE: f32 = 1e6;

    let count = skeleton.names().len();
    let cost = |a: usize, b: usize| {
        let lengths: Vec<f32> = positives.iter().map(|one| (one.points[a] - one.points[b]).length()).collect();
        let usual = mean(lengths.iter().copied());
        let variance = mean(lengths.iter().map(|length| (length - usual).powi(2)));
        let is_bone = skeleton.bones().iter().any(|&bone| bone == [a, b] || bone == [b, a]);
        f64::from(variance + 0.03 * usual * usual) + if is_bone { 0.0 } else { f64::from(NO_BONE) }
    };
    let mut neighbours = vec![Vec::new(); count];
    let mut waiting: Vec<(usize, usize, f64)> = (1..count).map(|point| (point, 0, cost(0, point))).collect();
    while let Some(next) = (0..waiting.len()).min_by(|&a, &b| waiting[a].2.total_cmp(&waiting[b].2)) {
        let (point, to, _) = waiting.swap_remove(next);
        neighbours[point].push(to);
        neighbours[to].push(point);
        for entry in &mut waiting {
            let cost = cost(point, entry.0);
            if cost < entry.2 {
                *entry = (entry.0, point, cost);
            }
        }
    }
    neighbours
}

/// Whether the bones swing against each other, as limbs do, and do not just turn with the whole.
pub(super) fn is_jointed(positives: &[Positive], skeleton: &Skeleton) -> bool {
    /// A class is jointed if its bones swing this far against each other, in radians.
    const LEAST_SWING: f32 = 0.33;

    let tree = spanning_tree(positives, skeleton);
    let bones: Vec<(usize, usize)> =
        tree.iter().enumerate().flat_map(|(a, others)| others.iter().map(move |&b| (a, b))).collect();
    let bone = |one: &Positive, &(a, b): &(usize, usize)| one.points[b] - one.points[a];
    let usual: Vec<Point> = bones.iter().map(|ends| Point::mean(positives.iter().map(|one| bone(one, ends)))).collect();
    let mut agreement = 0.0;
    let mut total = f32::MIN_POSITIVE;
    for positive in positives {
        let pairs = || bones.iter().map(|ends| bone(positive, ends)).zip(&usual);
        let sum = |term: fn(Point, Point) -> f32| pairs().map(|(own, &usual)| term(own, usual)).sum::<f32>();
        agreement += sum(Point::dot).hypot(sum(Point::cross));
        total += sum(|own, usual| own.length() * usual.length());
    }
    !bones.is_empty() && agreement / total < LEAST_SWING.cos()
}

/// Points, triplets of neighbours along the skeleton, groups of triplets that move together, and the whole. A body that
/// `bends` fits no one template, so it gets parts between points that lie far apart.
pub(super) fn nested(positives: &[Positive], skeleton: &Skeleton, bends: bool) -> Plan {
    let mut plan = Plan::default();
    let shapes = shapes(positives);
    let count = skeleton.names().len();
    (0..count).for_each(|point| _ = plan.add_keypoint(point, skeleton, Vec::new()));
    let tree = spanning_tree(positives, skeleton);
    for points in triplets(&plan.nodes, &tree, &shapes) {
        plan.add(Node::over(Level::Triplet, points, &plan.nodes), None);
    }
    if bends {
        trunk(&tree, positives, skeleton).into_iter().for_each(|node| _ = plan.add(node, None));
    }
    let mut top = count..plan.nodes.len();
    if top.len() > GROUPS {
        for triplets in group(&plan.nodes, top.clone(), &shapes, GROUPS) {
            plan.add(Node::over(Level::Group, triplets, &plan.nodes), None);
        }
        top = top.end..plan.nodes.len();
    }
    plan.add(Node::over(Level::Whole, top.collect(), &plan.nodes), None);
    plan
}

/// Joins neighbours in the tree, the closest first, into sets of at most three.
fn triplets(points: &[Node], tree: &[Vec<usize>], shapes: &[&[Point]]) -> Vec<Vec<usize>> {
    let edges =
        tree.iter().enumerate().flat_map(|(a, others)| others.iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
    let mut edges: Vec<_> = edges.map(|(a, b)| (looseness(&points[a], &points[b], shapes), a, b)).collect();
    sort_by_number(&mut edges, |it| it.0);
    let mut sets: Vec<Vec<usize>> = (0..points.len()).map(|point| vec![point]).collect();
    for (_, a, b) in edges {
        let [a, b] = [a, b].map(|point| sets.iter().position(|set| set.contains(&point)).unwrap_or(0));
        if sets[a].len() + sets[b].len() <= 3 {
            let merged = std::mem::take(&mut sets[a.max(b)]);
            sets[a.min(b)].extend(merged);
        }
    }
    sets.retain(|set| !set.is_empty());
    sets
}

/// Each joint hangs from the next one inwards, with more parts along each long bone; the innermost hangs from the
/// whole. `None` if a chain is too long for a graph.
pub(super) fn chained(positives: &[Positive], skeleton: &Skeleton) -> Option<Plan> {
    /// The graph has two levels for each part, and a limit of 64.
    const MOST_DEPTH: usize = 30;

    let tree = spanning_tree(positives, skeleton);
    let middle = (0..tree.len()).min_by_key(|&point| depth(point, point, &|point| tree[point].clone()))?;
    let mut plan = Plan::default();
    let top = hang(&mut plan, (middle, middle), &tree, positives, skeleton);
    let whole = Node { level: Level::Whole, children: vec![top], points: (0..tree.len()).collect(), ..Node::point(0) };
    let whole = plan.add(whole, None);
    (depth(whole, whole, &|part| plan.nodes[part].children.clone()) <= MOST_DEPTH).then_some(plan)
}

fn depth(at: usize, from: usize, next: &dyn Fn(usize) -> Vec<usize>) -> usize {
    1 + next(at).into_iter().filter(|&other| other != from).map(|other| depth(other, at, next)).max().unwrap_or(0)
}

/// Adds a joint and everything beyond it, and gives its part.
fn hang(
    plan: &mut Plan,
    (joint, from): (usize, usize),
    tree: &[Vec<usize>],
    positives: &[Positive],
    skeleton: &Skeleton,
) -> usize {
    /// Model pixels between the parts along a bone.
    const SPACING: f32 = 16.0;

    let mut children = Vec::new();
    for &next in tree[joint].iter().filter(|&&next| next != from) {
        let mut child = hang(plan, (next, joint), tree, positives, skeleton);
        let length = mean(positives.iter().map(|one| (one.points[next] - one.points[joint]).length()));
        let steps = ((length / SPACING).round() as usize).clamp(1, 3);
        for step in (1..steps).rev() {
            let name = format!("{} to {} {step}/{steps}", skeleton.names()[joint], skeleton.names()[next]);
            let points = [vec![joint; steps - step], vec![next; step]].concat();
            // A coarser template than a joint's: it sees both edges of the limb, and the joints at its ends.
            let level = Level::Triplet;
            child = plan.add(Node { name: Some(name), level, has_template: true, children: vec![child], points }, None);
        }
        children.push(child);
    }
    plan.add_keypoint(joint, skeleton, children)
}
