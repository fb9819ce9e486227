//! The box of a symbol that was learned from crops: around its strokes, however much paper the crops showed.

use aog_vision::{Findings, Image, Rect};

use crate::model::graphs::Graphs;

/// The root's place and the corners stay those of the crop.
pub(super) fn trim(graphs: &Graphs, image: &Image, findings: &mut Findings) {
    for found in findings.objects.iter_mut().chain(&mut findings.near_misses) {
        let is_cropped = graphs.classes.iter().any(|class| class.is_cropped && class.label() == found.label);
        let strokes = Rect::around(found.parse.children.iter().flat_map(|part| part.bounds.corners()));
        let trimmed = strokes.intersection(&found.bounds);
        if is_cropped && trimmed.area() > 0.0 {
            found.bounds = trimmed;
            found.parse.bounds = trimmed;
            found.cut &= !trimmed.corners().into_iter().all(|corner| image.bounds().grown(-0.5).holds(corner));
        }
    }
}
