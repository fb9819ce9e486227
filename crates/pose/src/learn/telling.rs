//! The edges that tell a template from something that it nearly fits: itself at another turn, or a twin.

use aog_numeric::sort_by_number;
use aog_vision::Pose;

use crate::features::gradients::Gradients;
use crate::model::edge::{Edge, Mark};
use crate::model::template::Template;
use crate::search::fit::likeness;

/// The weightiest of the edges that a window lacks at one of these poses.
pub(super) fn telling(template: &Template, window: &Gradients, poses: &[Pose]) -> Vec<u16> {
    /// An edge that is only lit otherwise keeps more correlation and gain than this.
    const CORRELATION: f32 = 0.55;
    const GAIN: f32 = 0.12;
    /// Those with less than this share of the vote of the best few only add noise.
    const FAINTER: f32 = 0.25;
    const FEW: usize = 4;
    /// More take time, and decide nothing more.
    const MOST: usize = 96;

    let placed: Vec<_> = poses.iter().map(|pose| window.place(pose)).collect();
    let is_absent = |edge: &Edge| {
        let mut seen = placed.iter().map(|placed| likeness(template, edge, window, placed, 0.0));
        seen.any(|it| it.correlation.abs() < CORRELATION || it.gain < GAIN)
    };
    let are_absent: Vec<bool> = template.edges.iter().map(is_absent).collect();
    let tells = |&index: &usize| are_absent[index] && !is_shadow(template, &template.edges[index], &are_absent);
    let mut absent: Vec<u16> = (0..are_absent.len()).filter(tells).map(|index| index as u16).collect();
    let vote = |index: u16| template.edges[usize::from(index)].vote();
    // Edges of one weight are taken from all around the part.
    sort_by_number(&mut absent, |&index| f32::from(index.wrapping_mul(40503)) * 1e-6 - vote(index));
    let least = absent.get(FEW - 1).map_or(0.0, |&index| FAINTER * vote(index));
    absent.into_iter().filter(|&index| vote(index) >= least).take(MOST).collect()
}

/// Whether an edge runs close beside one that is there, as a shadow or a lit bevel runs beside an outline.
fn is_shadow(template: &Template, edge: &Edge, are_absent: &[bool]) -> bool {
    /// In cells across the edge.
    const BESIDE: [f32; 4] = [-4.5, -2.5, 2.5, 4.5];
    /// The cosine of the angle up to which two edges run alike.
    const PARALLEL: f32 = 0.9;
    /// The outline has at least this share of its shadow's weight.
    const HEAVY: f32 = 0.5;

    let Mark { at, normal } = edge.mark;
    let beside = BESIDE.iter().filter_map(|cells| template.layout.nearest(at + normal * (cells * template.cell)));
    beside.filter(|&index| !are_absent[index]).map(|index| &template.edges[index]).any(|other| {
        let apart = other.mark.at - at;
        other.mark.normal.dot(normal).abs() >= PARALLEL
            && apart.dot(normal).abs() > apart.cross(normal).abs()
            && other.weight >= HEAVY * edge.weight
    })
}
