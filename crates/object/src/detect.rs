//! From the parses of each class to what the user sees: scored objects with masks, and near misses.

use aog_rcm::suppress;
use aog_vision::{Detection, Findings, Image, Part, Pyramid, Rect};

use crate::features::CELL;
use crate::model::{Class, extent, part_name};
use crate::search::{Placement, Range, Searcher, coverage};
use crate::segment::{Canvas, ensemble};
use crate::{Error, ParseSettings};

const NEAR_MISSES: usize = 10;

pub(crate) fn detect(classes: &[Class], image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
    let pyramid = Pyramid::new(image);
    let mut candidates = Vec::new();
    for class in classes {
        let range = Range::new(&class.sizes, image, settings)?;
        let Class { hierarchy, weights, sizes, .. } = class;
        let searcher = Searcher { hierarchy, weights, pyramid: &pyramid, range, length: sizes.length, exact: settings.exact };
        for (rank, placement) in searcher.search(f32::NEG_INFINITY, 12)?.into_iter().enumerate() {
            let mut detection = Detection::new(&class.label, part(class, &placement, hierarchy.root()));
            detection.mirrored = placement.pose.mirrored;
            if rank == 0 {
                let canvas = Canvas::new(&searcher, &ensemble(&searcher, &placement)?);
                detection.mask = Some(class.segmenter.segment(&canvas).mask(image));
            }
            candidates.push(detection);
        }
    }
    let mut findings = Findings::default();
    let all = suppress(candidates, usize::MAX, |it| -f64::from(it.score), |a, b| coverage(&a.bounds, &b.bounds) > 0.5);
    (findings.objects, findings.near_misses) = all.into_iter().partition(|it| it.mask.is_some());
    findings.near_misses.truncate(NEAR_MISSES);
    Ok(findings)
}

fn part(class: &Class, placement: &Placement, index: usize) -> Part {
    let (models, placed, pose) = (&class.hierarchy.parts, placement.parts[index], placement.pose);
    let bounds: Rect = extent(models, index, &|point| placement.in_image(point));
    let margin = if index == class.hierarchy.root() { 0.0 } else { CELL * pose.scale };
    let score = placed.energy.map_or(0.0, |energy| -energy);
    let mut node = Part::new(part_name(&class.label, models, index), bounds.grown(margin), score);
    (node.branch, node.position, node.visible) = (placed.branch, placement.in_image(index), placed.energy.is_some());
    (node.angle, node.scale) = (pose.angle, pose.scale);
    node.children = models[index].children.iter().map(|&child| part(class, placement, child)).collect();
    node
}
