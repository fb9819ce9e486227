//! An object model at work on one image, as a [`Detector`].

use aog_detect::{Candidate, Detail, Detector, Headings, Range, Sampling, Scored, Sighting, View, rank_within};
use aog_vision::{Detection, Image, ParseSettings, Point, Pyramid, Rect, Rotation};

use super::detection::detection;
use crate::Error;
use crate::features::Sight;
use crate::model::{Class, Form, Output};
use crate::search::{ANGLE_STEP, Hypothesis, Placement, Reading, Searcher};

/// Sizes an octave. The large parts bear wider steps than the small ones, and refinement climbs from there.
const COARSE_STEPS: f32 = 3.0;
const EXACT_STEPS: f32 = 6.0;
/// Of two outlines for the same pixels, the one that is e times as large gets this much score more. It explains more of
/// the image, and had fewer places to get lucky in. With much more, rejected clutter suppresses a small object within it.
const LARGER_FAVOUR: f32 = 0.4;

/// What the search must know of a class.
pub(crate) fn search_class(class: &Class, exact: bool) -> aog_detect::Class {
    /// Below an eighth of the model's resolution there is nothing left of the parts to see.
    const LEAST_SCALE: f32 = 0.125;
    /// Model pixels along a side of a tile.
    const TILE: usize = 600;
    /// Rejected objects examined in a row before the search ends: enough to fill the near misses.
    const PATIENCE: usize = 12;
    /// The coarse pass ranks rigid objects well, and any with terminals. Refining clutter would take a third of their
    /// search.
    const SHORT_PATIENCE: usize = 3;

    let Class { label, hierarchy, output, calibration, sizes, .. } = class;
    let ranks_well = hierarchy.form == Form::Rigid || class.terminals.is_some();
    aog_detect::Class {
        label: label.clone(),
        length: sizes.length,
        seen: sizes.seen(),
        symmetric: matches!(output, Output::Keypoints(landmarks) if landmarks.symmetric),
        // A specimen lies on its slide any way round. Limbs bear small turns by themselves.
        other_turns: match hierarchy.form {
            Form::Rigid => Rotation::Within(180.0),
            Form::Jointed => Rotation::Quarters,
            Form::Outline | Form::Boxed(_) => Rotation::None,
        },
        sampling: Sampling {
            scale_step: if exact { EXACT_STEPS } else { COARSE_STEPS }.recip().exp2(),
            anchor: None,
            least_scale: LEAST_SCALE,
            angle_step: ANGLE_STEP,
            turns_itself: false,
            tile: (TILE, TILE),
            patience: Some(if ranks_well && !exact { SHORT_PATIENCE } else { PATIENCE }),
        },
        calibration: *calibration,
    }
}

pub(crate) struct ObjectDetector<'a> {
    models: &'a [Class],
    pub(crate) classes: Vec<aog_detect::Class>,
    pyramid: &'a Pyramid<'a>,
    exact: bool,
    sight: Option<&'a Sight<'a>>,
    /// For each class with terminals, what they read at a glance.
    glances: Vec<Option<Reading>>,
}

impl<'a> ObjectDetector<'a> {
    pub(crate) fn new(models: &'a [Class], pyramid: &'a Pyramid<'a>, exact: bool) -> Self {
        let classes = models.iter().map(|class| search_class(class, exact)).collect();
        Self { models, classes, pyramid, exact, sight: None, glances: Vec::new() }
    }

    /// With the views that the terminals of its classes read.
    pub(crate) fn with(self, sight: Option<&'a Sight<'a>>) -> Self {
        let read = |class: &Class| Some(Reading::new(class.terminals.as_ref()?, sight?.map, sight?.glance.clone()));
        Self { sight, glances: self.models.iter().map(read).collect(), ..self }
    }

    pub(crate) fn searcher(&self, class: usize) -> Searcher<'_> {
        let Class { hierarchy, weights, sizes, output, .. } = &self.models[class];
        let verifier = if let Output::Mask(verifier, _) = output { Some(verifier) } else { None };
        Searcher {
            hierarchy,
            weights,
            verifier,
            pyramid: self.pyramid,
            length: sizes.length,
            turns: sizes.turn >= 180.0,
            exact: self.exact,
            figure: None,
            sight: self.sight,
            reading: self.glances.get(class).and_then(Option::as_ref),
        }
    }

    fn candidate(&self, class: usize, mut hypothesis: Hypothesis) -> Candidate<Hypothesis> {
        let Placement { pose, bounds, .. } = &mut hypothesis.placement;
        if self.models[class].compass.is_some() {
            *bounds = widened(*bounds);
        }
        Candidate { class, pose: *pose, bounds: *bounds, evidence: hypothesis.evidence, parse: hypothesis }
    }

    /// Whether much of what the terminals see of one candidate lies on another. A network finds a horse in any piece of
    /// a horse, so that parses of pieces would pass for further objects.
    fn rests_on(&self, one: &Candidate<Hypothesis>, other: &Candidate<Hypothesis>) -> bool {
        /// Less than half, since a parse may join the ends of two objects.
        const MOST: f32 = 0.4;

        let Some(Some(glance)) = self.glances.get(one.class) else { return false };
        let seen = |(part, at)| Some((glance.value(part, at)?, at));
        let is_box = matches!(self.models[other.class].output, Output::Box);
        let holds = |at: Point| if is_box { other.bounds.holds(at) } else { other.parse.holds(at) };
        let vote = |(value, at): (f32, Point)| value * (f32::from(holds(at)) - MOST);
        one.parse.placement.used().filter_map(seen).map(vote).sum::<f32>() > 0.0
    }

    /// For training: the best few parses in a range, whatever the threshold. About so many are refined.
    pub(crate) fn best_within(&mut self, range: &Range, count: usize) -> Result<Vec<Hypothesis>, Error> {
        self.classes.iter_mut().for_each(|class| class.sampling.patience = Some(count));
        let mut settings = ParseSettings::default();
        settings.threshold = f32::INFINITY;
        Ok(rank_within(&*self, range, &settings)?.into_iter().map(|scored| scored.candidate.parse).collect())
    }
}

/// Points along an animal have a box so thin that two parses of it would hardly overlap.
fn widened(bounds: Rect) -> Rect {
    /// The least ratio of the shorter side to the longer.
    const THINNEST: f32 = 0.5;

    let least = THINNEST * bounds.width.max(bounds.height);
    let half = Point::new(bounds.width.max(least), bounds.height.max(least)) * 0.5;
    Rect::around([bounds.centre() - half, bounds.centre() + half])
}

impl Detector for ObjectDetector<'_> {
    type Parse = Hypothesis;
    type Error = Error;

    fn image(&self) -> &Image {
        self.pyramid.image()
    }

    fn classes(&self) -> &[aog_detect::Class] {
        &self.classes
    }

    fn propose(&self, view: &View) -> Result<Vec<Candidate<Hypothesis>>, Error> {
        let mut proposals = Vec::new();
        for targets in view.targets.chunk_by(|a, b| a.class == b.class) {
            let class = targets[0].class;
            let facings = targets.iter().map(|target| target.mirrored);
            let found = self.searcher(class).scan(view, facings)?;
            proposals
                .extend(found.into_iter().map(|placement| self.candidate(class, Hypothesis::unverified(placement))));
        }
        Ok(proposals)
    }

    fn headings(&self, class: usize) -> Option<Headings> {
        let Class { compass, terminals, .. } = &self.models[class];
        if compass.is_some() {
            return Some(Headings { least_turn: 180.0, places: 3, strong: 0.5 });
        }
        // Terminals have no form for the sparse grid.
        terminals.is_none().then_some(Headings::STEERED)
    }

    fn sight(&self, view: &View, angles: &[f32]) -> Result<Vec<Sighting>, Error> {
        let Some(target) = view.targets.first() else { return Ok(Vec::new()) };
        match &self.models[target.class].compass {
            Some(compass) => Ok(compass.sight(self.pyramid, view)),
            None => self.searcher(target.class).sight_turns(view, angles),
        }
    }

    fn refine(
        &self,
        proposals: Vec<Candidate<Hypothesis>>,
        limits: &Range,
        promising: f32,
    ) -> Result<Option<Candidate<Hypothesis>>, Error> {
        let class = proposals[0].class;
        let placements: Vec<_> = proposals.into_iter().map(|proposal| proposal.parse.placement).collect();
        Ok(self
            .searcher(class)
            .refine(&placements, limits, promising)?
            .map(|hypothesis| self.candidate(class, hypothesis)))
    }

    fn refines_in_turn(&self) -> bool {
        // Neighbours share close-ups.
        self.sight.is_some()
    }

    fn clashes(&self, a: &Candidate<Hypothesis>, b: &Candidate<Hypothesis>) -> bool {
        /// A bent body holds a second, straight parse of one of its ends, whose box hardly meets its own. So the middles
        /// of two must lie this share of their length apart: if both fit, and if one is much the weaker.
        const APART: [f32; 2] = [0.42, 0.8];
        /// That is, if it has less than this share of the other's evidence.
        const WEAKER: f32 = 0.6;

        let model = &self.models[a.class];
        let bends = matches!(&model.output, Output::Keypoints(landmarks) if landmarks.bends);
        let is_alike = model.label == self.models[b.class].label;
        let apart =
            APART[usize::from(b.evidence < WEAKER * a.evidence)] * model.sizes.length * a.pose.scale.max(b.pose.scale);
        let shares_terminals = self.rests_on(a, b) || self.rests_on(b, a);
        shares_terminals
            || a.parse.clashes_with(&b.parse)
            || bends && is_alike && (a.bounds.centre() - b.bounds.centre()).length() < apart
    }

    fn covers(&self, object: &Candidate<Hypothesis>, proposal: &Candidate<Hypothesis>) -> bool {
        self.rests_on(proposal, object) || object.parse.covers(&proposal.parse.placement)
    }

    fn precedence(&self, Scored { candidate, .. }: &Scored<Hypothesis>) -> f32 {
        // Against the frame, so that the image's resolution favours no kind of class.
        let share = candidate.pose.scale * self.classes[candidate.class].length / self.image().bounds().area().sqrt();
        if candidate.parse.region.is_some() { LARGER_FAVOUR * share.ln() } else { 0.0 }
    }

    fn finish(&self, candidate: &Candidate<Hypothesis>, detail: Detail) -> Result<Detection, Error> {
        let class = &self.models[candidate.class];
        let mut detection =
            detection(class, &self.searcher(candidate.class).upon(&candidate.parse), &candidate.parse, detail)?;
        let earlier_looks = self.models[..candidate.class].iter().filter(|look| look.label == class.label);
        detection.parse.branch += earlier_looks.map(|look| look.hierarchy.surprises.len()).sum::<usize>();
        Ok(detection)
    }
}
