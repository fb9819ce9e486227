//! From a parse to what the user sees: a tree of parts, with a mask or keypoints.
//!
//! The parts of an accepted outline score higher than those of a near miss, since it is parsed again with its own colours.

use aog_detect::Detail;
use aog_vision::conventions::wrapped;
use aog_vision::{Detection, Part};

use crate::Error;
use crate::features::CELL;
use crate::level::Level;
use crate::model::{Class, Output, Term};
use crate::search::{Canvas, ensemble};
use crate::search::{Hypothesis, Placement, Searcher};

pub(crate) fn detection(
    class: &Class,
    searcher: &Searcher,
    hypothesis: &Hypothesis,
    detail: Detail,
) -> Result<Detection, Error> {
    let Class { hierarchy, label, output, .. } = class;
    let image = searcher.pyramid.image();
    let frame = image.bounds();
    let mut placement = hypothesis.placement.clone();
    let mut mask = None;
    let mut keypoints = None;
    let mut oddness = None;
    let mut bounds = placement.bounds;
    let visible = match output {
        Output::Mask(_, segmenter) => {
            if detail == Detail::Full {
                let mut members = ensemble(searcher, hypothesis)?;
                mask = Some(segmenter.segment(&Canvas::for_mask(searcher, &members, segmenter.zoom)).mask(image));
                placement = members.swap_remove(0);
                oddness = class.outline.as_ref().and_then(|usual| usual.oddness(&placement.outline(hierarchy), false));
            }
            bounds = placement.bounds.intersection(&frame);
            placement.visibility(hierarchy, &frame)
        }
        Output::Keypoints(landmarks) => {
            let located = landmarks.locate(searcher, hypothesis, detail != Detail::Parse)?;
            keypoints = Some(landmarks.named(&located, placement.pose.mirrored)?);
            bounds = located.bounds;
            oddness = located.oddness;
            landmarks.amend(&mut placement, &located, &frame)
        }
        Output::Box => placement.seen(&frame),
    };
    let (mut parse, _) = part(class, &placement, &visible, hierarchy.root());
    parse.bounds = bounds;
    let mut detection = Detection::new(label, parse);
    detection.mirrored = placement.pose.mirrored;
    detection.mask = mask;
    detection.keypoints = keypoints;
    detection.oddness = oddness;
    Ok(detection)
}

/// A part and those below it, with the sum of their templates' weights. Its score is minus its energy over that sum:
/// the mean response of its templates, in standard deviations of ordinary photos, less what it pays for its shape.
fn part(class: &Class, placement: &Placement, visible: &[bool], index: usize) -> (Part, f32) {
    let models = &class.hierarchy.parts;
    let placed = placement.parts[index];
    let pose = placement.pose;
    let (children, weights): (Vec<_>, Vec<_>) =
        placement.children(&class.hierarchy, index).map(|child| part(class, placement, visible, child)).unzip();
    let weight = class.weights[Term::Appearance.index(index)] as f32 + weights.iter().sum::<f32>();
    let margin = if models[index].level == Level::Point { 1.5 } else { 1.0 } * CELL * pose.scale;
    let bounds = placement.extent(&class.hierarchy, index).grown(margin);
    let score = placed.energy.map_or(0.0, |energy| -energy / weight.max(1e-3));
    let name = models[index].types[placed.branch].name.as_ref().unwrap_or(&models[index].name);
    let mut node = Part::new(name, bounds, score);
    node.branch = placed.branch;
    node.position = placement.in_image(index);
    node.visible = visible[index];
    node.angle = wrapped(pose.angle);
    node.scale = pose.scale;
    node.children = children;
    (node, weight)
}
