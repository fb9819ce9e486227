//! From the candidates of each class to what the user sees: scored objects with masks, and near misses.

use aog_rcm::suppress;
use aog_vision::{Detection, Findings, Image, Mask, Part, Pyramid};
use rayon::prelude::*;

use crate::features::CELL;
use crate::model::{Class, Level, Term};
use crate::search::{Candidate, Placement, Range, Searcher};
use crate::segment::{Canvas, ZOOM, ensemble};
use crate::{Error, ParseSettings};

const NEAR_MISSES: usize = 10;
/// Rejected objects examined in a row before the search ends: enough to fill the near misses.
const PATIENCE: usize = 12;
/// Evidence per point of score: about its standard deviation over the objects of a class.
const SCORE_UNIT: f32 = 4.0;

struct Entry<'a> {
    class: &'a Class,
    searcher: Searcher<'a>,
    candidate: Candidate,
}

pub(crate) fn detect(classes: &[Class], image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
    let pyramid = Pyramid::new(image);
    let mut entries = Vec::new();
    for class in classes {
        let Class { hierarchy, weights, sizes, calibration, .. } = class;
        let range = Range::new(sizes, image, settings)?;
        let searcher = Searcher { exact: settings.exact, ..Searcher::new(hierarchy, weights, sizes, &pyramid, range) };
        let candidates = searcher.search(calibration.further + settings.threshold * SCORE_UNIT, PATIENCE)?;
        entries.extend(candidates.into_iter().map(|candidate| Entry { class, searcher, candidate }));
    }
    // Evidence means the same in every class, so it settles which class gets contested pixels.
    let clash = |a: &Entry, b: &Entry| a.candidate.clashes_with(&b.candidate);
    let mut entries = suppress(entries, usize::MAX, |entry| entry.candidate.handicap(), clash);
    entries.sort_by(|a, b| b.candidate.evidence.total_cmp(&a.candidate.evidence));
    let mut scored: Vec<(f32, Entry)> =
        entries.into_iter().enumerate().map(|(rank, entry)| (entry.score(rank), entry)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (accepted, rejected) = scored.split_at(scored.partition_point(|(score, _)| *score >= settings.threshold));

    let segmented: Vec<_> = accepted.par_iter().map(|(_, entry)| entry.segment(image)).collect::<Result<_, _>>()?;
    let mut findings = Findings::default();
    for ((score, entry), (placement, mask)) in accepted.iter().zip(segmented) {
        let mask = without(mask, findings.objects.iter().filter_map(|better| better.mask.as_ref()));
        findings.objects.push(entry.detection(&placement, *score, image, Some(mask)));
    }
    findings.near_misses = rejected
        .iter()
        .take(NEAR_MISSES)
        .map(|(score, entry)| entry.detection(&entry.candidate.placement, *score, image, None))
        .collect();
    Ok(findings)
}

/// The mask less the pixels that better objects have taken.
fn without<'a>(mask: Mask, better: impl Iterator<Item = &'a Mask>) -> Mask {
    let bounds = mask.bounds().unwrap_or_default();
    let better: Vec<&Mask> =
        better.filter(|other| other.bounds().is_some_and(|other| other.iou(&bounds) > 0.0)).collect();
    if better.is_empty() {
        return mask;
    }
    let [start, _, end, _] = bounds.corners();
    let (columns, rows) = (start.x as usize..end.x as usize, start.y as usize..end.y as usize);
    Mask::from_window(mask.width(), mask.height(), columns, rows, |x, y| {
        mask.get(x, y) && !better.iter().any(|other| other.get(x, y))
    })
}

impl Entry<'_> {
    fn score(&self, rank: usize) -> f32 {
        let threshold = if rank == 0 { self.class.calibration.first } else { self.class.calibration.further };
        (self.candidate.evidence - threshold) / SCORE_UNIT
    }

    /// The final parse, and its mask.
    fn segment(&self, image: &Image) -> Result<(Placement, Mask), Error> {
        let mut members = ensemble(&self.searcher, &self.candidate)?;
        let canvas = Canvas::new(&self.searcher, &members, ZOOM);
        Ok((members.swap_remove(0), self.class.segmenter.segment(&canvas).mask(image)))
    }

    fn detection(&self, placement: &Placement, score: f32, image: &Image, mask: Option<Mask>) -> Detection {
        let frame = image.bounds();
        let visible = placement.visibility(&self.class.hierarchy, &frame);
        let (mut parse, _) = part(self.class, placement, &visible, self.class.hierarchy.root());
        parse.bounds = mask.as_ref().and_then(Mask::bounds).unwrap_or(placement.bounds.intersection(&frame));
        parse.score = score;
        let mut detection = Detection::new(&self.class.label, parse);
        (detection.mirrored, detection.mask) = (placement.pose.mirrored, mask);
        detection
    }
}

/// A part and those below it, with the sum of their templates' weights. Its score is minus its energy over that sum:
/// the mean response of its templates, in standard deviations of ordinary photos, less what it pays for its shape.
fn part(class: &Class, placement: &Placement, visible: &[bool], index: usize) -> (Part, f32) {
    let (models, placed, pose) = (&class.hierarchy.parts, placement.parts[index], placement.pose);
    let (children, weights): (Vec<_>, Vec<_>) =
        placement.children(&class.hierarchy, index).map(|child| part(class, placement, visible, child)).unzip();
    let weight = class.weights[Term::Appearance.index(index)] as f32 + weights.iter().sum::<f32>();
    let margin = if models[index].level == Level::Point { 1.5 } else { 1.0 } * CELL * pose.scale;
    let bounds = placement.extent(&class.hierarchy, index).grown(margin);
    let score = placed.energy.map_or(0.0, |energy| -energy / weight.max(1e-3));
    let name = models[index].types[placed.branch].name.as_ref().unwrap_or(&models[index].name);
    let mut node = Part::new(name, bounds, score);
    (node.branch, node.position, node.visible) = (placed.branch, placement.in_image(index), visible[index]);
    (node.angle, node.scale, node.children) = (180.0 - (180.0 - pose.angle).rem_euclid(360.0), pose.scale, children);
    (node, weight)
}
