//! The closed-form model: means, variances and counts of the samples of each type.

use std::sync::Arc;

use aog_numeric::try_par_map;
use aog_vision::Point;
use ndarray::Array2;

use super::node::Node;
use super::sample::Sample;

use super::whitening::Whitening;
use crate::Error;
use crate::level::Level;
use crate::model::{Form, Hierarchy, Link, PartModel, PartType, Triangle, shape_distance, triangles};

/// Few examples understate how much objects vary. This much variance of a child's offset, as a share of its squared
/// length and in square pixels, is assumed with the weight of `DOUBT_PRIOR` objects.
const DOUBT_SHARE: f32 = 0.02;
const DOUBT_PIXELS: f32 = 4.0;
const DOUBT_PRIOR: f32 = 2.0;

/// Everything that the folds share.
pub(super) struct Estimator<'a> {
    pub(super) label: &'a str,
    pub(super) form: Form,
    pub(super) nodes: &'a [Node],
    pub(super) samples: &'a [Sample],
    /// The share of an object that one sample counts for.
    pub(super) sample_weight: f32,
    /// For each part, its type in each sample that has it. The samples of one type have the same children.
    pub(super) types: &'a [Vec<Option<usize>>],
    pub(super) whitening: &'a Whitening,
}

impl Estimator<'_> {
    /// The model of the objects that `keep` accepts; there must be one.
    pub(super) fn estimate(&self, keep: &dyn Fn(usize) -> bool) -> Result<Hierarchy, Error> {
        self.of_samples(&|sample| keep(self.samples[sample].object))
    }

    /// The same, by the numbers of the samples.
    pub(super) fn of_samples(&self, keep: &dyn Fn(usize) -> bool) -> Result<Hierarchy, Error> {
        let kept: Vec<usize> = (0..self.samples.len()).filter(|&sample| keep(sample)).collect();
        let parts = try_par_map(0..self.nodes.len(), |part| self.part(part, &kept))?;
        Hierarchy::new(parts, self.whitening.extractor, self.form.clone())
    }

    fn type_count(&self, part: usize) -> usize {
        self.types[part].iter().flatten().max().map_or(1, |last| last + 1)
    }

    fn part(&self, part: usize, kept: &[usize]) -> Result<PartModel, Error> {
        let node = &self.nodes[part];
        let kept: Vec<usize> = kept.iter().copied().filter(|&sample| self.types[part][sample].is_some()).collect();
        let members: Vec<Vec<usize>> = (0..self.type_count(part))
            .map(|branch| kept.iter().copied().filter(|&sample| self.types[part][sample] == Some(branch)).collect())
            // In a fold a type may have lost all its samples; it then stands for the part as a whole.
            .map(|members: Vec<usize>| if members.is_empty() { kept.clone() } else { members })
            .collect();
        let links: Vec<_> = node.children.iter().map(|&child| self.links(part, child, &members)).collect();
        let types = members.iter().enumerate().map(|(branch, own)| {
            let mut links: Vec<Link> = links.iter().filter_map(|by_type| by_type[branch].clone()).collect();
            links.sort_by_key(|link| std::cmp::Reverse(self.nodes[link.child].level));
            let shape = |slots: [usize; 3]| self.shapes(part, slots.map(|slot| links[slot].child), &members)[branch];
            let triangles = triangles(links.len()).map(shape).collect();
            PartType { name: None, silhouette: Arc::new(self.silhouette(part, own)), links, triangles }
        });
        let templates = match node.has_template {
            true => self.whitening.templates(node.level, &self.mean_patches(part, &kept, &members)),
            false => Vec::new(),
        };
        PartModel::new(self.name(part), node.level, types.collect(), templates)
    }

    /// The node's own name, or the class's label for the whole, or else the level with the part's number in it.
    fn name(&self, part: usize) -> String {
        let Node { name, level, .. } = &self.nodes[part];
        let number = self.nodes[..part].iter().filter(|other| other.level == *level && other.name.is_none()).count();
        name.clone().unwrap_or_else(|| match level {
            Level::Whole => self.label.to_owned(),
            _ => format!("{}{number}", level.noun()),
        })
    }

    fn mean_patches(&self, part: usize, kept: &[usize], members: &[Vec<usize>]) -> Array2<f32> {
        /// How many objects' worth of the whole part's mean patch each type's mean is blended with.
        const PATCH_PRIOR: f32 = 2.0;

        let mut means = Array2::zeros((members.len(), self.nodes[part].level.taps()));
        let patch = |&sample: &usize| self.samples[sample].patches[part].as_deref().map(ndarray::aview1);
        let overall = kept.iter().filter_map(patch).fold(ndarray::Array1::zeros(means.ncols()), |sum, one| sum + one)
            / kept.len() as f32;
        let prior = PATCH_PRIOR.min(kept.len() as f32 * self.sample_weight / 12.0);
        for (mut mean, members) in means.outer_iter_mut().zip(members) {
            // Only its direction matters, so the sum will do.
            mean.scaled_add(prior, &overall);
            members.iter().filter_map(patch).for_each(|patch| mean.scaled_add(self.sample_weight, &patch));
        }
        means
    }

    fn silhouette(&self, part: usize, members: &[usize]) -> Array2<u8> {
        let side = 2 * self.nodes[part].level.silhouette_radius();
        let mut sums = Array2::zeros((side, side));
        members.iter().for_each(|&sample| self.samples[sample].add_silhouette(part, &mut sums));
        sums.mapv(|sum| (sum / members.len() as f32).round() as u8)
    }

    fn offset(&self, sample: usize, part: usize, child: usize) -> Point {
        self.samples[sample].positions[child] - self.samples[sample].positions[part]
    }

    /// For each type, the mean of `value` over its members, drawn towards the mean over all types.
    fn pooled(&self, members: &[Vec<usize>], value: impl Fn(usize, usize) -> f32) -> Vec<f32> {
        /// The same for variances, which are pooled over a part's types.
        const VARIANCE_PRIOR: f32 = 5.0;

        let sums: Vec<(f32, f32)> = (members.iter().enumerate())
            .map(|(branch, members)| {
                (members.iter().map(|&sample| value(branch, sample)).sum::<f32>(), members.len() as f32)
            })
            .collect();
        let overall = sums.iter().map(|sum| sum.0).sum::<f32>() / sums.iter().map(|sum| sum.1).sum::<f32>();
        let prior = VARIANCE_PRIOR / self.sample_weight;
        sums.iter().map(|(sum, count)| (sum + prior * overall) / (count + prior)).collect()
    }

    /// The share of the assumed variance that is left after seeing these samples.
    fn doubt(&self, members: &[Vec<usize>]) -> f32 {
        let objects = members.iter().map(Vec::len).sum::<usize>() as f32 * self.sample_weight;
        DOUBT_PRIOR / (DOUBT_PRIOR + objects)
    }

    /// For each type that has this child, the link to it.
    fn links(&self, part: usize, child: usize, members: &[Vec<usize>]) -> Vec<Option<Link>> {
        /// Objects added to the count of every pair of parent and child type.
        const COUNT_PRIOR: f32 = 0.2;

        let has_child = |sample: &usize| self.types[child][*sample].is_some();
        let members: &Vec<Vec<usize>> =
            &members.iter().map(|members| members.iter().copied().filter(has_child).collect()).collect();
        let offset = |sample: usize| self.offset(sample, part, child);
        let means: Vec<Point> =
            members.iter().map(|members| Point::mean(members.iter().map(|&sample| offset(sample)))).collect();
        let across = self.pooled(members, |branch, sample| (offset(sample).x - means[branch].x).powi(2));
        let down = self.pooled(members, |branch, sample| (offset(sample).y - means[branch].y).powi(2));
        let link = |branch: usize| {
            let assumed = self.doubt(members) * (DOUBT_SHARE * means[branch].dot(means[branch]) + DOUBT_PIXELS);
            let mut counts = vec![COUNT_PRIOR; self.type_count(child)];
            let kinds = members[branch].iter().filter_map(|&sample| self.types[child][sample]);
            kinds.for_each(|kind| counts[kind] += self.sample_weight);
            let total: f32 = counts.iter().sum();
            let surprises = counts.iter().map(|count| (total / count).ln()).collect();
            Link {
                child,
                offset: means[branch],
                variance: [across[branch] + assumed, down[branch] + assumed],
                surprises,
            }
        };
        (0..members.len()).map(|branch| (!members[branch].is_empty()).then(|| link(branch))).collect()
    }

    fn shapes(&self, part: usize, children: [usize; 3], members: &[Vec<usize>]) -> Vec<Triangle> {
        /// The square pixels by which the grid of cells blurs a triangle's corners, summed over all three.
        const TRIANGLE_NOISE: f32 = 8.0;

        let mean = |members: &[usize], child: usize| {
            Point::mean(members.iter().map(|&sample| self.offset(sample, part, child)))
        };
        let means: Vec<[Point; 3]> = members.iter().map(|members| children.map(|child| mean(members, child))).collect();
        let corners = |sample: usize| children.map(|child| self.samples[sample].positions[child]);
        let spreads = self.pooled(members, |branch, sample| shape_distance(means[branch], corners(sample)));
        let triangle = |(corners, spread): ([Point; 3], f32)| {
            let size: f32 = corners.iter().map(|&corner| (corner - Point::mean(corners)).length().powi(2)).sum();
            Triangle { corners, spread: spread + TRIANGLE_NOISE / size.max(1.0) + DOUBT_SHARE * self.doubt(members) }
        };
        means.iter().copied().zip(spreads).map(triangle).collect()
    }
}
