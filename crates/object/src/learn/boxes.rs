//! Learning a class from boxes alone, as a DPM does: one component for each aspect ratio, with the parts, their places and
//! each object's facing latent. Regions that cover the box stand in for a root filter.

mod aspects;
mod congealing;
mod parts;
mod plan;

use aog_detect::Calibration;
use aog_numeric::{KFold, par_map};
use aog_vision::{Image, Point, Pose, Pyramid, Rect};
use rand::RngExt;

use plan::Plan;

use super::estimate::Estimator;
use super::joint::{
    Constraint, NegativeImages, Negatives, POOR_SHARE, Positive, StepSettings, WeightedHierarchy, held_out_share,
    trains_jointly, warps,
};
use super::progress::Stages;
use super::random::{Stream, generator};
use super::sample::Jitter;
use super::selection::Labelled;
use super::terminals::{Subjects, learn_terminals};
use super::whitening::RIDGE;
use super::{ClassReport, LabelKind};
use crate::features::{CELL, CellGrid};
use crate::level::{Level, OBJECT_SIZE};
use crate::model::{Class, Form, Output, Sizes};
use crate::{Error, TrainSettings};

/// Few objects are seen from more poses each, up to about this many in all.
const WARPS: usize = 200;
/// About the errors that the search leaves.
const JITTER: Jitter = Jitter { size: 0.06, turn: 3.0 };
/// Model pixels around the box that templates see, so that they learn its outline.
const CONTEXT: f32 = 8.0;
/// Views in which hard negatives are mined: without objects, and of pieces of objects.
const EMPTY_VIEWS: usize = 1000;
const PIECES: usize = 200;
/// Model pixels by which those views are larger than the object.
const ROOM: f32 = 64.0;
/// The length of a piece, as a share of its object's. No box in it reaches an IoU of 0.4.
const PIECE_SHARES: std::ops::Range<f32> = 0.4..0.62;
const STEPS: StepSettings = StepSettings { passes: 4, step_size: 0.3 };

/// Learns a class from at least one object.
pub(super) fn learn(
    label: &str,
    objects: &[Labelled],
    backgrounds: &[&Image],
    settings: &TrainSettings,
    stages: &Stages,
) -> Result<(Class, ClassReport), Error> {
    let seed = settings.seed;
    stages.begin("measuring features");
    let mut positives: Vec<Positive> = objects.iter().map(positive).collect();
    let images = NegativeImages::new(backgrounds, &positives, seed);
    let whitening = images.whitening(&positives, &[Level::Point, Level::Triplet, Level::Group], RIDGE)?;

    stages.begin("aligning objects");
    let (aspects, boxes, turn) = match congealing::straighten(&mut positives, &whitening) {
        Some(size) => (vec![0; positives.len()], vec![size], 180.0),
        None => {
            let (aspects, boxes) = aspects::aspects(&positives.iter().map(|one| one.bounds).collect::<Vec<_>>(), seed);
            (aspects, boxes, 0.0)
        }
    };
    let sizes = Sizes { turn, ..Positive::sizes(&positives) };

    stages.begin("finding parts");
    // Crops show nothing around the box, and a template must not learn their edge.
    let context = if sizes.shares.is_none() { 0.0 } else { 2.0 * CONTEXT };
    let areas: Vec<Point> = boxes.iter().map(|&size| size + Point::new(context, context)).collect();
    let plan = Plan::new(&mut positives, &aspects, &areas, &whitening);
    let warps = warps(&positives, &plan.nodes, WARPS, JITTER, seed);
    let aspects: Vec<usize> = aspects.into_iter().cycle().take(warps.len()).collect();
    let room = Rect::around(boxes.iter().copied()).corners()[2] + Point::new(ROOM, ROOM);
    let nodes = &plan.nodes;
    let whitening = &whitening;
    let samples = &par_map(&warps, |warp| warp.sample(nodes, &whitening.extractor));
    let kinds = |part: usize| aspects.iter().map(|&aspect| plan.kind(part, aspect)).collect();
    let types = &(0..nodes.len()).map(kinds).collect::<Vec<_>>();
    let sample_weight = objects.len() as f32 / warps.len() as f32;
    let estimator = Estimator { label, form: Form::Boxed(boxes), nodes, samples, sample_weight, types, whitening };
    let start = closed_form(&estimator, &|_| true)?;

    let (mut model, mut calibration, mut false_alarms) = (start, Calibration::RAW, 0.0);
    let mut validates_poorly = false;
    if trains_jointly(settings) {
        stages.begin("training weights");
        let pyramids = images.pyramids();
        let negatives = Negatives::new(&pyramids, &model, &warps, room, turn)?;
        let present = warps
            .iter()
            .zip(aspects)
            .map(|(warp, aspect)| Constraint::Positive(warp.positive.pyramid, plan.truths(warp, aspect)));
        let pieces = (0..PIECES).map(|index| piece(&positives[index % positives.len()], room, seed, index));
        let absent = negatives.views(0..EMPTY_VIEWS).into_iter().chain(pieces);
        let constraints: Vec<Constraint> =
            present.chain(absent.map(|(pyramid, view)| Constraint::Negative(pyramid, view))).collect();
        model = model.trained(&constraints, STEPS, whitening, settings, stages)?;

        if settings.features.is_none() {
            stages.begin("setting the threshold");
            let held_out = held_out_share(&warps, &negatives, &[], |keep| closed_form(&estimator, keep))?;
            validates_poorly = held_out < POOR_SHARE;
            (calibration, false_alarms) = model.calibrate(&constraints, &negatives, objects.len(), held_out, 1.0)?;
        }
    }
    let WeightedHierarchy { hierarchy, weights } = model;
    let (label, output) = (label.to_owned(), Output::Box);
    let mut class =
        Class { label, hierarchy, weights, output, calibration, sizes, compass: None, outline: None, terminals: None };
    if let Some(map) = settings.features.as_deref() {
        stages.begin("training terminals");
        let folds = &KFold::grouped(&positives.iter().map(|one| one.photo).collect::<Vec<_>>(), 3);
        let all = positives.iter().map(|one| one.subject(nodes)).collect();
        let subjects = Subjects { all, folds, symmetric: false, turn, is_loose: false };
        let learned = learn_terminals(map, &class.hierarchy, &subjects, backgrounds, seed, stages)?;
        false_alarms = learned.install(&mut class, map, backgrounds)?;
    }
    let mirrored = positives.iter().filter(|positive| positive.pose.mirrored).count();
    let report = ClassReport {
        mirrored,
        false_alarms,
        validates_poorly,
        ..ClassReport::new(&class, LabelKind::Boxes, objects.len())
    };
    Ok((class, report))
}

fn positive<'a>(object: &Labelled<'a>) -> Positive<'a> {
    let bounds = object.annotation.bounds;
    let size = bounds.area().sqrt().max(bounds.width.max(bounds.height) / aspects::LONGEST.sqrt());
    let pose = Pose { origin: bounds.centre(), ..Pose::scaled(size / OBJECT_SIZE) };
    Positive {
        pyramid: object.pyramid,
        photo: object.photo,
        pose,
        bounds,
        points: Vec::new(),
        visibilities: Vec::new(),
    }
}

/// The model in which every part of every warp that is kept lies where it rests.
fn closed_form(estimator: &Estimator, keep: &dyn Fn(usize) -> bool) -> Result<WeightedHierarchy, Error> {
    /// Boxes do not show how parts move, so a detail and a region start with these variances, in square pixels.
    const VARIANCES: [f32; 2] = [6.0, 4.0];
    /// Details overlap each other and the regions, so they start with less weight.
    const APPEARANCE: [f64; 4] = [0.5, 1.0, 0.0, 0.0];

    let mut hierarchy = estimator.estimate(keep)?;
    for link in hierarchy.parts.iter_mut().flat_map(|part| &mut part.types).flat_map(|kind| &mut kind.links) {
        link.variance = [VARIANCES[usize::from(estimator.nodes[link.child].level != Level::Point)]; 2];
    }
    Ok(WeightedHierarchy::new(hierarchy, APPEARANCE, 1.0))
}

/// A view of part of an object, so much enlarged that no box in it is the object's.
fn piece<'a>(positive: &Positive<'a>, room: Point, seed: u64, index: usize) -> (&'a Pyramid<'a>, CellGrid) {
    let mut random = generator(seed, Stream::TrainingViews, index);
    let pose = Pose { scale: positive.pose.scale * random.random_range(PIECE_SHARES), ..positive.pose };
    let own = Rect::around(positive.bounds.corners().map(|corner| pose.to_model(corner)));
    let mut within = |side: f32, room: f32| (side - room).max(0.0) * (random.random::<f32>() - 0.5);
    let middle = Point::new(within(own.width, room.x), within(own.height, room.y));
    let area = Rect::around([middle - room * 0.5, middle + room * 0.5]).intersection(&own.grown(2.0 * CELL));
    (positive.pyramid, CellGrid::covering(&pose, &area))
}
