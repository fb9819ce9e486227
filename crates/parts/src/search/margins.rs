//! The box of a symbol that was learned from crops: around its strokes, however much paper the crops showed.

use aog_vision::{Findings, Image, Rect};

use crate::model::graphs::Graphs;

/// The root's place and the corners stay those of the crop.
pub(super) fn trim(graphs: &Graphs, image: &Image, findings: &mut Findings) {
    /// A crop whose strokes span this share of it either way was cut on purpose, leads and all.
    const TIGHT: f32 = 0.92;

    for found in findings.objects.iter_mut().chain(&mut findings.near_misses) {
        let is_cropped = graphs.classes.iter().any(|class| class.is_cropped && class.label() == found.label);
        let strokes = Rect::around(found.parse.children.iter().flat_map(|part| part.bounds.corners()));
        let trimmed = strokes.intersection(&found.bounds);
        let is_loose = trimmed.width < TIGHT * found.bounds.width && trimmed.height < TIGHT * found.bounds.height;
        // The outer edges of a stroke lie a cell beyond it.
        let trimmed = trimmed.grown(-found.parse.scale);
        if is_cropped && is_loose && trimmed.width.min(trimmed.height) > 0.0 {
            found.bounds = trimmed;
            found.parse.bounds = trimmed;
            found.cut &= !trimmed.corners().into_iter().all(|corner| image.bounds().grown(-0.5).holds(corner));
        }
    }
}
