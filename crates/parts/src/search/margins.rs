//! The box of a symbol that was learned from crops: around its strokes, however much paper the crops showed.

use aog_vision::{Findings, Image, Rect};

use crate::model::graphs::Graphs;

/// Whether a crop shows paper on every side of its strokes.
pub(crate) fn is_loose(strokes: &Rect, crop: &Rect) -> bool {
    /// A crop whose strokes span this share of it either way was cut on purpose, leads and all.
    const TIGHT: f32 = 0.92;

    strokes.width < TIGHT * crop.width && strokes.height < TIGHT * crop.height
}

/// The root's place and the corners stay those of the crop.
pub(super) fn trim(graphs: &Graphs, image: &Image, findings: &mut Findings) {
    let is_cropped = |label: &str| graphs.classes.iter().any(|class| class.is_cropped && class.label() == label);
    for found in findings.objects.iter_mut().chain(&mut findings.near_misses).filter(|it| is_cropped(&it.label)) {
        let edges = Rect::around(found.parse.children.iter().flat_map(|part| part.bounds.corners()));
        let edges = edges.intersection(&found.bounds);
        // The outer edges of a stroke lie a cell beyond it.
        let trimmed = edges.grown(-found.parse.scale);
        if is_loose(&edges, &found.bounds) && trimmed.width.min(trimmed.height) > 0.0 {
            found.bounds = trimmed;
            found.parse.bounds = trimmed;
            found.cut &= aog_detect::is_cut(&trimmed, &image.bounds());
        }
    }
}
