//! A model of aspects at work on one image, in the form that `aog-detect` searches.

mod candidates;
mod parts;

use aog_detect::{Class, Detail, Detector, Range, Sampling, Seen, View};
use aog_vision::{Detection, Image, ParseSettings, Pyramid, Rotation};

use candidates::Reading;

use crate::Error;
use crate::edgelets::{LEAST_SCALE, SCALES_PER_OCTAVE};
use crate::model::{Aspect, Aspects, Cues};
use crate::points::Points;

/// Learning looks at objects from a quarter of the image's mean side up to all of it, and keeps no sizes. The first
/// pass of a search reaches a little below that from these shares.
const SHARES: (f32, f32) = (0.33, 1.0);
/// The least length of that pass as a share of the mean side, and the greatest that is worth it as one of the longer side.
const USUAL_LENGTHS: (f32, f32) = (0.22, 1.2);
/// Templates and springs bear half of this many degrees.
const ANGLE_STEP: f32 = 15.0;
/// Model pixels along a side of a tile. Each is read with a margin of half a template, so small ones would waste time.
const TILE: usize = 1024;
/// Rejected objects that are examined in a row: of all aspects together, enough to fill the near misses, and at least
/// this many of each.
const PATIENCE: (usize, usize) = (10, 3);
/// Boxes that share more than this of the smaller one claim the same evidence.
const OVERLAP: f32 = 0.6;
/// A proposal whose box overlaps an object's by more than this is that object again.
const SAME_OBJECT: f32 = 0.4;

type Candidate = aog_detect::Candidate<Reading>;

/// The settings, with the sizes that learning looked at unless they have their own.
pub(crate) fn with_usual_sizes(image: &Image, settings: &ParseSettings) -> ParseSettings {
    let frame = image.bounds();
    let mut settings = settings.clone();
    let least = (USUAL_LENGTHS.0 * frame.area().sqrt()).max(1.0);
    settings.size.get_or_insert((least, USUAL_LENGTHS.1 * frame.width.max(frame.height)));
    settings
}

/// The sizes and poses of [`with_usual_sizes`], in words.
pub(crate) fn describe_usual(settings: &ParseSettings) -> String {
    let sizes = match settings.size {
        Some((least, greatest)) => format!("{least} to {greatest} pixels long"),
        None => format!("from {:.0}% of the image's mean side up to the whole image", 100.0 * USUAL_LENGTHS.0),
    };
    let facing = if settings.mirror { "facing either way" } else { "not mirrored" };
    match settings.rotation {
        aog_vision::Rotation::Within(degrees) => format!("{sizes}; {facing}; turned up to {degrees}° either way"),
        aog_vision::Rotation::Quarters => format!("{sizes}; {facing}; at the four right angles"),
        _ => format!("{sizes}; {facing}; upright"),
    }
}

/// What the search must know of each aspect.
pub(crate) fn classes(model: &Aspects) -> Vec<Class> {
    let class = |aspect: &Aspect| Class {
        label: aspect.label.clone(),
        length: aspect.bounds.width.max(aspect.bounds.height),
        seen: Seen { shares: Some(SHARES), ..Seen::UPRIGHT },
        symmetric: false,
        other_turns: Rotation::None,
        sampling: Sampling {
            scale_step: SCALES_PER_OCTAVE.recip().exp2(),
            anchor: None,
            least_scale: LEAST_SCALE,
            angle_step: ANGLE_STEP,
            turns_itself: false,
            tile: (TILE, TILE),
            patience: Some(PATIENCE.0.div_ceil(model.aspects.len()).max(PATIENCE.1)),
        },
        calibration: model.calibration,
    };
    model.aspects.iter().map(class).collect()
}

pub(crate) struct Searcher<'a> {
    model: &'a Aspects,
    pyramid: &'a Pyramid<'a>,
    classes: Vec<Class>,
    /// As they are, and mirrored.
    points: Option<[Points; 2]>,
    /// Whether points may show an object at any turn.
    turns_freely: bool,
    /// Whether candidates for the same pixels compete.
    is_contest: bool,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(model: &'a Aspects, pyramid: &'a Pyramid<'a>, rotation: Rotation) -> Self {
        let points = model.projection.as_ref().map(|projection| {
            let blobs = projection.finder.find(pyramid);
            [false, true].map(|mirrored| projection.apply(&blobs, mirrored))
        });
        let turns_freely = rotation == Rotation::AsTrained;
        // All aspects share their sheets, and the levels follow the frame, so that its resolution changes no view.
        let mut classes = classes(model);
        let frame = pyramid.image().bounds();
        let shortest = classes.iter().map(|class| class.length).fold(f32::INFINITY, f32::min);
        let anchor = USUAL_LENGTHS.1 * frame.width.max(frame.height) / shortest;
        classes.iter_mut().for_each(|class| class.sampling.anchor = Some(anchor));
        Self { model, pyramid, classes, points, turns_freely, is_contest: true }
    }

    /// The cues of each aspect's best proposal, which need no weights yet.
    pub(crate) fn best_cues(mut self) -> Result<Vec<Option<Cues>>, Error> {
        self.is_contest = false;
        self.classes.iter_mut().for_each(|class| class.sampling.patience = Some(1));
        let mut settings = with_usual_sizes(self.image(), &ParseSettings::default());
        settings.threshold = f32::MAX;
        let mut cues = vec![None; self.classes.len()];
        for best in aog_detect::rank(&self, &settings, &aog_detect::unobserved)? {
            cues[best.candidate.class] = Some(best.candidate.parse.cues);
        }
        Ok(cues)
    }
}

impl Detector for Searcher<'_> {
    type Parse = Reading;
    type Error = Error;

    fn image(&self) -> &Image {
        self.pyramid.image()
    }

    fn classes(&self) -> &[Class] {
        &self.classes
    }

    fn propose(&self, view: &View) -> Result<Vec<Candidate>, Error> {
        self.scan(view)
    }

    fn propose_anywhere(&self, aspect: usize, limits: &Range) -> Result<Vec<Candidate>, Error> {
        self.follow_points(aspect, limits)
    }

    fn refine(&self, proposals: Vec<Candidate>, limits: &Range, promising: f32) -> Result<Option<Candidate>, Error> {
        proposals.into_iter().next().map(|best| self.examine(best, limits, promising)).transpose()
    }

    fn clashes(&self, a: &Candidate, b: &Candidate) -> bool {
        self.is_contest && a.bounds.intersection(&b.bounds).area() > OVERLAP * a.bounds.area().min(b.bounds.area())
    }

    /// A whole covers its pieces, but a piece must not hide its whole.
    fn covers(&self, object: &Candidate, proposal: &Candidate) -> bool {
        object.bounds.intersection(&proposal.bounds).area() > OVERLAP * proposal.bounds.area()
            || object.bounds.iou(&proposal.bounds) > SAME_OBJECT
    }

    fn finish(&self, candidate: &Candidate, detail: Detail) -> Result<Detection, Error> {
        let aspect = &self.model.aspects[candidate.class];
        let is_accepted = detail == Detail::Full;
        let mut parse = parts::tree(self, candidate, is_accepted)?;
        parse.bounds = candidate.bounds.intersection(&self.image().bounds());
        let mut detection = Detection::new(&aspect.label, parse);
        detection.mirrored = candidate.pose.mirrored;
        detection.mask =
            aspect.silhouette.as_ref().filter(|_| is_accepted).map(|it| it.mask(self.pyramid, &candidate.pose));
        Ok(detection)
    }
}
