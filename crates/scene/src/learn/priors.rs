//! Counts the priors in the true parses.

use aog_rcm::Parse;
use ndarray::{Array1, Array2, Array3, Axis};

use crate::model::quadtree::{Quadtree, State};
use crate::model::template::REGIONS;
use crate::model::terms::Priors;

/// A region's classes are drawn towards those of all regions by as many nodes as this.
const UNSEEN_NODES: f32 = 100.0;

/// `areas` has each class's labelled area in each photo.
pub(super) fn count(quadtree: &Quadtree, parses: &[Parse<State>], areas: &Array2<f32>) -> Priors {
    let mut templates = Array2::<f32>::ones((quadtree.depth, quadtree.templates.len()));
    let mut placed = Array3::<f32>::zeros((quadtree.templates.len(), REGIONS, quadtree.classes));
    for Parse { node, state, .. } in parses.iter().flat_map(Parse::subtrees) {
        let template = usize::from(state.template);
        templates[[quadtree.site(*node).level, template]] += 1.0;
        quadtree.regions(state).enumerate().for_each(|(region, (_, class))| placed[[template, region, class]] += 1.0);
    }
    let anywhere: Array1<f32> = placed.sum_axis(Axis(0)).sum_axis(Axis(0)) + 1.0;
    let anywhere = &anywhere / anywhere.sum();
    for mut classes in placed.lanes_mut(Axis(2)) {
        let total = classes.sum() + UNSEEN_NODES;
        classes.zip_mut_with(&anywhere, |count, &usual| *count = -((*count / usual + UNSEEN_NODES) / total).ln());
    }
    let totals = templates.sum_axis(Axis(1)).insert_axis(Axis(1));
    Priors { templates: (totals / templates).mapv_into(f32::ln), classes: placed, pairs: pairs(areas) }
}

/// Of the photos that have the rarer of two classes, the share that have both, as a surprise.
fn pairs(areas: &Array2<f32>) -> Array2<f32> {
    let present = areas.mapv(|area| f32::from(area > 0.0));
    let both = present.t().dot(&present);
    Array2::from_shape_fn(both.dim(), |(a, b)| -((both[[a, b]] + 0.5) / (both[[a, a]].min(both[[b, b]]) + 1.0)).ln())
}
