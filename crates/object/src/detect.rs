//! From the candidates of each class to what the user sees: scored objects with masks, and near misses.

use aog_rcm::suppress;
use aog_vision::conventions::wrapped;
use aog_vision::{Detection, Findings, Image, Mask, Part, Pyramid};
use rayon::prelude::*;

use crate::features::CELL;
use crate::model::{Calibration, Class, Finish, Form, Level, Term};
use crate::search::{Candidate, Placement, Range, Searcher};
use crate::segment::{Canvas, ZOOM, ensemble};
use crate::{Error, ParseSettings};

const NEAR_MISSES: usize = 10;
/// Rejected objects examined in a row before the search ends: enough to fill the near misses.
const PATIENCE: usize = 12;
/// The coarse pass ranks rigid objects well, and refining clutter would take a third of their search.
const RIGID_PATIENCE: usize = 3;
/// Evidence per point of score: about its standard deviation over the objects of a class.
const SCORE_UNIT: f32 = 4.0;

struct Entry<'a> {
    class: &'a Class,
    calibration: Calibration,
    searcher: Searcher<'a>,
    candidate: Candidate,
}

pub(crate) fn detect(classes: &[Class], image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
    let pyramid = Pyramid::new(image);
    let mut entries = Vec::new();
    for class in classes {
        let Class { hierarchy, weights, sizes, calibration, finish, .. } = class;
        let mut range = Range::new(sizes, image, settings)?;
        range.mirror &= !matches!(finish, Finish::Keypoints(landmarks) if landmarks.symmetric);
        let searcher = Searcher { exact: settings.exact, ..Searcher::new(hierarchy, weights, sizes, &pyramid, range) };
        let patience = if hierarchy.form == Form::Rigid && !settings.exact { RIGID_PATIENCE } else { PATIENCE };
        let calibration = calibration.for_image(image);
        let candidates = searcher.search(calibration.further + settings.threshold * SCORE_UNIT, patience)?;
        entries.extend(candidates.into_iter().map(|candidate| Entry { class, calibration, searcher, candidate }));
    }
    // Evidence means the same in every class, so it settles which class gets contested pixels.
    let clash = |a: &Entry, b: &Entry| a.candidate.clashes_with(&b.candidate);
    let mut entries = suppress(entries, usize::MAX, |entry| entry.candidate.handicap(), clash);
    entries.sort_by(|a, b| b.candidate.evidence.total_cmp(&a.candidate.evidence));
    let mut scored: Vec<(f32, Entry)> =
        entries.into_iter().enumerate().map(|(rank, entry)| (entry.score(rank), entry)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (accepted, rejected) = scored.split_at(scored.partition_point(|(score, _)| *score >= settings.threshold));

    let objects = accepted.par_iter().map(|(score, entry)| entry.detection(*score, Care::Full));
    let mut findings = Findings::default();
    for mut object in objects.collect::<Result<Vec<_>, _>>()? {
        if let Some(mask) = object.mask.take() {
            let mask = without(mask, findings.objects.iter().filter_map(|better| better.mask.as_ref()));
            object.bounds = mask.bounds().unwrap_or(object.bounds);
            (object.parse.bounds, object.mask) = (object.bounds, Some(mask));
        }
        findings.objects.push(object);
    }
    for (rank, (score, entry)) in rejected.iter().take(NEAR_MISSES).enumerate() {
        let care = if rank == 0 && accepted.is_empty() { Care::Keypoints } else { Care::None };
        findings.near_misses.push(entry.detection(*score, care)?);
    }
    Ok(findings)
}

/// How much work goes into a candidate once it is parsed.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    None,
    /// Its keypoints are refined. Where nothing is accepted, people still use the best guess.
    Keypoints,
    /// It gets a mask too.
    Full,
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
        let threshold = if rank == 0 { self.calibration.first } else { self.calibration.further };
        (self.candidate.evidence - threshold) / SCORE_UNIT
    }

    fn detection(&self, score: f32, care: Care) -> Result<Detection, Error> {
        let (Class { hierarchy, label, finish, .. }, image) = (self.class, self.searcher.pyramid.image());
        let (frame, mut placement) = (image.bounds(), self.candidate.placement.clone());
        let (mut mask, mut keypoints, mut bounds) = (None, None, placement.bounds);
        let visible = match finish {
            Finish::Mask(segmenter) => {
                if care == Care::Full {
                    let mut members = ensemble(&self.searcher, &self.candidate)?;
                    mask = Some(segmenter.segment(&Canvas::new(&self.searcher, &members, ZOOM)).mask(image));
                    placement = members.swap_remove(0);
                }
                bounds = placement.bounds.intersection(&frame);
                placement.visibility(hierarchy, &frame)
            }
            Finish::Keypoints(landmarks) => {
                let located = landmarks.locate(&self.searcher, &self.candidate, care != Care::None)?;
                (keypoints, bounds) = (Some(landmarks.named(&located, placement.pose.mirrored)?), located.bounds);
                landmarks.amend(&mut placement, &located, &frame)
            }
            Finish::Box => placement.seen(&frame),
        };
        let (mut parse, _) = part(self.class, &placement, &visible, hierarchy.root());
        (parse.bounds, parse.score) = (bounds, score);
        let mut detection = Detection::new(label, parse);
        (detection.mirrored, detection.mask, detection.keypoints) = (placement.pose.mirrored, mask, keypoints);
        Ok(detection)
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
    (node.angle, node.scale, node.children) = (wrapped(pose.angle), pose.scale, children);
    (node, weight)
}
