//! True states from masks: which way each object faces, and where on its outline each point of the model lies.

use aog_vision::Point;
use ndarray::Array2;
use rayon::prelude::*;

use super::matching::{ANCHORS, Descriptors, Matching};
use super::specimen::Specimen;

/// The model's outline points.
pub(super) const POINTS: usize = ANCHORS / 3;
/// The reference is chosen among this many objects, since each is compared with all.
const MOST_CONTENDERS: usize = 100;
/// An object is mirrored only if that lowers its matching cost to this share, so that symmetric ones stay as they are.
const MIRROR_MARGIN: f32 = 0.95;
const ROUNDS: usize = 2;

/// A specimen that faces the model's way.
pub(super) struct Aligned<'a> {
    pub(super) specimen: Specimen<'a>,
    /// In the specimen's frame.
    pub(super) points: Vec<Point>,
}

/// Aligns at least one specimen. The model faces the way that most of them do.
pub(super) fn align<'a>(specimens: &[Specimen<'a>]) -> Vec<Aligned<'a>> {
    let reference = &specimens[most_typical(specimens)];
    let aligned = align_to(reference, specimens);
    let mirrored = aligned.iter().filter(|one| one.specimen.pose.mirrored).count();
    if 2 * mirrored > aligned.len() { align_to(&reference.mirrored(), specimens) } else { aligned }
}

/// Matches each specimen to the reference, and then again to the mean of what that found.
fn align_to<'a>(reference: &Specimen, specimens: &[Specimen<'a>]) -> Vec<Aligned<'a>> {
    let mut anchors = Descriptors::new(&reference.outline).anchors();
    let mut aligned = Vec::new();
    for _ in 0..ROUNDS {
        let matched: Vec<Descriptors>;
        (aligned, matched) = specimens.par_iter().map(|specimen| best_facing(&anchors, specimen)).unzip();
        anchors = Descriptors::mean(&matched);
    }
    aligned
}

fn best_facing<'a>(anchors: &Descriptors, specimen: &Specimen<'a>) -> (Aligned<'a>, Descriptors) {
    let [plain, mirrored] = [specimen.clone(), specimen.mirrored()].map(|specimen| {
        let descriptors = Descriptors::new(&specimen.outline);
        (anchors.match_to(&descriptors), descriptors, specimen)
    });
    let (Matching { points, .. }, descriptors, specimen) =
        if mirrored.0.cost < MIRROR_MARGIN * plain.0.cost { mirrored } else { plain };
    let on_outline = points.iter().step_by(ANCHORS / POINTS).map(|&point| specimen.outline[point]).collect();
    (Aligned { specimen, points: on_outline }, descriptors.select(&points))
}

/// The specimen whose mask overlaps the others' most, with centroids aligned and each facing its better way.
fn most_typical(specimens: &[Specimen]) -> usize {
    const SIDE: usize = 64;
    const COARSENESS: f32 = 4.0;
    let thumbnail = |specimen: &Specimen| {
        let coarse = aog_vision::Pose { scale: specimen.pose.scale * COARSENESS, ..specimen.pose };
        specimen.coverage(&coarse.shifted(Point::new(-0.5, -0.5) * SIDE as f32), SIDE, SIDE)
    };
    let contenders = specimens.iter().take(MOST_CONTENDERS);
    let thumbnails: Vec<[Array2<f32>; 2]> =
        contenders.map(|one| [thumbnail(one), thumbnail(&one.mirrored())]).collect();
    let overlap = |a: &Array2<f32>, b: &Array2<f32>| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let typicality = |[own, _]: &[Array2<f32>; 2]| {
        thumbnails.iter().map(|[plain, mirrored]| overlap(own, plain).max(overlap(own, mirrored))).sum::<f32>()
    };
    thumbnails.iter().map(typicality).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}
