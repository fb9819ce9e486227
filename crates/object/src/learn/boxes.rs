//! Learning a class from boxes alone. Its parts, their places and each object's facing are latent.

mod aspects;
mod parts;
mod plan;
mod turning;

use aog_vision::{Image, Point, Pose, Pyramid, Rect};
use rand::RngExt;
use rayon::prelude::*;

use plan::Plan;

use super::estimate::Evidence;
use super::joint::{Effort, Grounds, Lesson, Negatives, Subject, Weighted, held_out_share, shots};
use super::random::{Stream, generator};
use super::sample::Jitter;
use super::whitening::RIDGE;
use super::{ClassReport, LabelKind, Labelled};
use crate::features::{CELL, View};
use crate::model::{Class, Finish, Form, Level, OBJECT_SIZE, Sizes};
use crate::{Error, TrainSettings};

/// Few objects are seen from more poses each, up to about this many in all.
const SHOTS: usize = 200;
/// About the errors that the search leaves.
const JITTER: Jitter = Jitter { size: 0.06, turn: 3.0 };
/// Model pixels around the box that templates see, so that they learn its outline.
const CONTEXT: f32 = 8.0;
/// Boxes do not show how parts move, so a detail and a region start with these variances, in square pixels.
const VARIANCES: [f32; 2] = [6.0, 4.0];
/// Details overlap each other and the regions, so they start with less weight.
const APPEARANCE: [f64; 4] = [0.5, 1.0, 0.0, 0.0];
/// Views in which hard negatives are mined: without objects, and of pieces of objects.
const EMPTY_VIEWS: usize = 1000;
const PIECES: usize = 200;
/// Model pixels by which those views are larger than the object.
const ROOM: f32 = 64.0;
/// The length of a piece, as a share of its object's. No box in it reaches an IoU of 0.4.
const PIECE_SHARES: std::ops::Range<f32> = 0.4..0.62;
const EFFORT: Effort = Effort { passes: 4, boldness: 0.3 };

/// Learns a class from at least one object, and calls `begin` with each stage.
pub(super) fn learn(
    label: &str,
    objects: &[Labelled],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    begin: &dyn Fn(&'static str),
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    begin("measuring features");
    let mut subjects: Vec<Subject> = objects.iter().map(subject).collect();
    let grounds = Grounds::new(backgrounds, &subjects, seed);
    let whitening = grounds.whitening(&subjects, &[Level::Point, Level::Triplet, Level::Group], RIDGE)?;

    begin("aligning objects");
    let (aspects, boxes, turn) = match turning::straighten(&mut subjects, &whitening) {
        Some(size) => (vec![0; subjects.len()], vec![size], 180.0),
        None => {
            let (aspects, boxes) = aspects::aspects(&subjects.iter().map(|one| one.bounds).collect::<Vec<_>>(), seed);
            (aspects, boxes, 0.0)
        }
    };
    let sizes = Sizes { turn, ..Subject::sizes(&subjects) };

    begin("finding parts");
    // Crops show nothing around the box, and a template must not learn their edge.
    let context = if sizes.shares.is_none() { 0.0 } else { 2.0 * CONTEXT };
    let areas: Vec<Point> = boxes.iter().map(|&size| size + Point::new(context, context)).collect();
    let plan = Plan::new(&mut subjects, &aspects, &areas, &whitening);
    let shots = shots(&subjects, &plan.nodes, SHOTS, JITTER, seed);
    let aspects: Vec<usize> = aspects.into_iter().cycle().take(shots.len()).collect();
    let room = Rect::around(boxes.iter().copied()).corners()[2] + Point::new(ROOM, ROOM);
    let nodes = &plan.nodes;
    let whitening = &whitening;
    let samples = &shots.par_iter().map(|shot| shot.sample(nodes, &whitening.extractor)).collect::<Vec<_>>();
    let kinds = |part: usize| aspects.iter().map(|&aspect| plan.kind(part, aspect)).collect();
    let types = &(0..nodes.len()).map(kinds).collect::<Vec<_>>();
    let sample_weight = objects.len() as f32 / shots.len() as f32;
    let evidence = Evidence { label, form: Form::Boxed(boxes), nodes, samples, sample_weight, types, whitening };
    let start = closed_form(&evidence, &|_| true)?;

    begin("training weights");
    let pyramids = grounds.pyramids();
    let negatives = Negatives::new(&pyramids, &start, &shots, room, turn)?;
    let present = shots
        .iter()
        .zip(aspects)
        .map(|(shot, aspect)| Lesson::Present(shot.subject.pyramid, plan.readings(shot, aspect)));
    let pieces = (0..PIECES).map(|index| piece(&subjects[index % subjects.len()], room, seed, index));
    let absent = negatives.views(0..EMPTY_VIEWS).into_iter().chain(pieces);
    let lessons: Vec<Lesson> = present.chain(absent.map(|(pyramid, view)| Lesson::Absent(pyramid, view))).collect();
    let mut model = start.trained(&lessons, EFFORT, whitening, settings)?;

    begin("setting the threshold");
    let held_out = held_out_share(&shots, &negatives, |keep| closed_form(&evidence, keep))?;
    let (calibration, false_alarms) = model.calibrate(&lessons, &negatives, objects.len(), held_out)?;
    let Weighted { hierarchy, weights } = model;
    let class = Class { label: label.to_owned(), hierarchy, weights, finish: Finish::Box, calibration, sizes };
    let mirrored = subjects.iter().filter(|subject| subject.pose.mirrored).count();
    let report = ClassReport { mirrored, false_alarms, ..ClassReport::new(&class, LabelKind::Boxes, objects.len()) };
    Ok((class, report))
}

fn subject<'a>(object: &Labelled<'a>) -> Subject<'a> {
    let bounds = object.annotation.bounds;
    let size = bounds.area().sqrt().max(bounds.width.max(bounds.height) / aspects::LONGEST.sqrt());
    let pose = Pose { origin: bounds.centre(), ..Pose::scaled(size / OBJECT_SIZE) };
    Subject { pyramid: object.pyramid, photo: object.photo, pose, bounds, points: Vec::new(), sights: Vec::new() }
}

/// The model in which every part of every shot that is kept lies where it rests.
fn closed_form(evidence: &Evidence, keep: &dyn Fn(usize) -> bool) -> Result<Weighted, Error> {
    let mut hierarchy = evidence.estimate(keep)?;
    for link in hierarchy.parts.iter_mut().flat_map(|part| &mut part.types).flat_map(|kind| &mut kind.links) {
        link.variance = [VARIANCES[usize::from(evidence.nodes[link.child].level != Level::Point)]; 2];
    }
    Ok(Weighted::new(hierarchy, APPEARANCE, 1.0))
}

/// A view of part of an object, so much enlarged that no box in it is the object's.
fn piece<'a>(subject: &Subject<'a>, room: Point, seed: u64, index: usize) -> (&'a Pyramid<'a>, View) {
    let mut random = generator(seed, Stream::Lessons, index);
    let pose = Pose { scale: subject.pose.scale * random.random_range(PIECE_SHARES), ..subject.pose };
    let own = Rect::around(subject.bounds.corners().map(|corner| pose.to_model(corner)));
    let mut within = |side: f32, room: f32| (side - room).max(0.0) * (random.random::<f32>() - 0.5);
    let middle = Point::new(within(own.width, room.x), within(own.height, room.y));
    let area = Rect::around([middle - room * 0.5, middle + room * 0.5]).intersection(&own.grown(2.0 * CELL));
    (subject.pyramid, View::covering(&pose, &area))
}
