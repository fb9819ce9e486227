//! Moves the borders between classes from the cells of the tree to the edges of the image.
//!
//! This is mean-field inference among the classes of the leaves. It weighs the tree's blurred labels, the evidence, and
//! each class's share of the pixels that can be reached without crossing an edge, which a recursive edge-aware filter
//! gives (as in Gastal and Oliveira's domain transform). Joint bilateral upsampling then brings the result to the
//! image's size. The paper stops at the leaves, whose borders are straight.

use aog_numeric::{argmax, softmax};
use aog_vision::conventions::nearest;
use aog_vision::plane::blur;
use aog_vision::{Image, LabelMap};
use ndarray::{Array2, Array3, ArrayView3, Axis, Zip};

use crate::evidence::Evidence;
use crate::model::snapping::Snapping;

const ROUNDS: usize = 3;

/// A label for each pixel of the image, among the classes of the leaves.
pub(crate) fn snap(
    leaves: &LabelMap,
    evidence: &Evidence,
    lab: ArrayView3<f32>,
    image: &Image,
    snapping: Snapping,
) -> LabelMap {
    let Snapping { doubt, reach, step, weights: [of_tree, of_evidence, of_share], least_probability, unlike } =
        snapping;
    let classes: Vec<usize> = (0..).zip(leaves.areas()).filter(|&(_, area)| area > 0).map(|(class, _)| class).collect();
    let (_, height, width) = lab.dim();
    let leaves = leaves.resized(width, height);
    let size = ((width * height) as f32).sqrt();
    let mut odds = Array3::zeros((height, width, classes.len()));
    for (mut plane, &class) in odds.axis_iter_mut(Axis(2)).zip(&classes) {
        let own = Array2::from_shape_fn((height, width), |(y, x)| f32::from(leaves.get(x, y) == Some(class)));
        Zip::indexed(&mut plane).and(&blur(own.view(), doubt * size)).for_each(|place, odds, &near| {
            let seen = evidence.at(place, (height, width))[class];
            *odds = of_tree * (near + least_probability).ln() + of_evidence * (seen + least_probability).ln();
        });
    }
    let gates = gates(lab, reach * size, step);
    let mut shares = odds.clone();
    for round in 0..=ROUNDS {
        if round > 0 {
            (0..2).for_each(|axis| recursive_filter(&mut shares, &gates[axis], Axis(axis)));
            shares = shares * of_share + &odds;
        }
        shares.lanes_mut(Axis(2)).into_iter().for_each(softmax);
    }
    enlarged(&shares, &classes, image, unlike)
}

/// For each axis, how much of a pixel's value the one before it along that axis may give.
fn gates(lab: ArrayView3<f32>, reach: f32, step: f32) -> [Array2<f32>; 2] {
    let planes: Vec<_> = lab.outer_iter().map(|plane| blur(plane, 0.8)).collect();
    [(1, 0), (0, 1)].map(|(up, left)| {
        Array2::from_shape_fn(planes[0].dim(), |(y, x)| {
            let square =
                |plane: &Array2<f32>| (plane[[y, x]] - plane[[y.saturating_sub(up), x.saturating_sub(left)]]).powi(2);
            (-reach.recip() - planes.iter().map(square).sum::<f32>().sqrt() / step).exp()
        })
    })
}

/// A recursive filter, forth and back along one axis, that edges hold up.
fn recursive_filter(shares: &mut Array3<f32>, gates: &Array2<f32>, axis: Axis) {
    let (_, width, classes) = shares.dim();
    let (Some(shares), Some(gates)) = (shares.as_slice_mut(), gates.as_slice()) else { return };
    let step = if axis == Axis(0) { width } else { 1 };
    let pairs = (step..gates.len()).filter(|later| axis == Axis(0) || later % width != 0);
    let mut pull = |to: usize, from: usize, gate: f32| {
        for class in 0..classes {
            shares[to * classes + class] += gate * (shares[from * classes + class] - shares[to * classes + class]);
        }
    };
    pairs.clone().for_each(|later| pull(later, later - step, gates[later]));
    pairs.rev().for_each(|later| pull(later - step, later, gates[later]));
}

/// Where the four nearest places differ, each has a say by how near it is and how alike its colour.
fn enlarged(shares: &Array3<f32>, classes: &[usize], image: &Image, unlike: f32) -> LabelMap {
    let (height, width, _) = shares.dim();
    let best = shares.map_axis(Axis(2), |own| argmax(own.iter().copied()));
    let between = |place: usize, from: usize, to: usize| {
        let at = ((place as f64 + 0.5) * to as f64 / from as f64 - 0.5).max(0.0);
        [(at as usize, 1.0 - at.fract() as f32), ((at as usize + 1).min(to - 1), at.fract() as f32)]
    };
    LabelMap::from_fn(image.width(), image.height(), |x, y| {
        let (columns, rows) = (between(x, image.width(), width), between(y, image.height(), height));
        let corners = [0, 1, 2, 3].map(|corner| (rows[corner / 2], columns[corner % 2]));
        let candidates = corners.map(|((row, _), (column, _))| best[[row, column]]);
        if candidates == [candidates[0]; 4] {
            return Some(classes[candidates[0]]);
        }
        let weights = corners.map(|((row, down), (column, across))| {
            let theirs = image.pixel(nearest(column, width, image.width()), nearest(row, height, image.height()));
            let steps = image.pixel(x, y).into_iter().zip(theirs).map(|(own, theirs)| f32::from(own.abs_diff(theirs)));
            ([row, column], down * across / (1.0 + steps.map(|step| (step / unlike).powi(2)).sum::<f32>()))
        });
        let support = |candidate: usize| {
            weights.iter().map(|&([row, column], weight)| weight * shares[[row, column, candidate]]).sum()
        };
        Some(classes[candidates[argmax(candidates.map(support))]])
    })
}
