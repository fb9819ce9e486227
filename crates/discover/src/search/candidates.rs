//! Where each aspect may be, and what its models say there.

use aog_detect::{Class, Range, View};
use aog_rcm::Parse;
use aog_vision::{Pose, Pyramid, Rect, Rotation};

use super::classes::{ANGLE_STEP, USUAL_LENGTHS, classes};
use super::constellation::State;
use super::template::Fit;
use crate::error::Error;
use crate::features::edgelet_map::EdgeletMap;
use crate::features::edgelets::OBJECT_SIZE;
use crate::features::frame::Frame;
use crate::features::projection::Points;
use crate::model::Aspects;
use crate::model::aspect::Cues;
use crate::model::silhouette::placed;

/// What an aspect's models make of a pose.
#[derive(Debug, Clone)]
pub(crate) struct Measurements {
    pub(super) fit: Option<Fit>,
    pub(super) points: Option<Parse<State>>,
    pub(super) cues: Cues,
}

impl Searcher<'_> {
    /// Until all its cues are known, its evidence is that of its edgelets.
    fn proposal(&self, aspect: usize, pose: Pose, fit: Option<Fit>) -> Candidate {
        let bounds = placed(self.model.aspects[aspect].bounds, &pose);
        let evidence = fit.as_ref().map_or(0.0, |fit| fit.score);
        let parse = Measurements { fit, points: None, cues: [0.0, 0.0, evidence] };
        Candidate { class: aspect, pose, bounds, evidence, parse }
    }

    fn is_in_image(&self, candidate: &Candidate) -> bool {
        Rect::around([candidate.bounds.centre()]).grown(0.5).intersection(&self.pyramid.image().bounds()).area() > 0.0
    }

    /// It may be half a step beyond the limits.
    fn is_wanted(&self, candidate: &Candidate, limits: &Range) -> bool {
        /// Half a step between scales.
        const SLACK: f32 = 1.08;

        let Pose { scale, angle, .. } = candidate.pose;
        (limits.scales.0 / SLACK..=limits.scales.1 * SLACK).contains(&scale)
            && (self.turns_freely || limits.degrees_beyond(angle) <= ANGLE_STEP / 2.0)
            && self.is_in_image(candidate)
    }

    /// The poses that the edgelet models propose.
    pub(super) fn scan(&self, view: &View) -> Result<Vec<Candidate>, Error> {
        let count = Self::fits_of(view);
        let mut edgelet_map = None;
        let mut found = Vec::new();
        for target in &view.targets {
            let Some(template) = &self.model.aspects[target.class].template else { continue };
            let edgelet_map =
                edgelet_map.get_or_insert_with(|| EdgeletMap::of_view(self.pyramid, view, &self.model.whitening));
            let facing = edgelet_map.facing(target.mirrored);
            let fits = template.scan_within(facing, facing.window_of(view), true, count)?;
            found.extend(fits.into_iter().map(|fit| self.proposal(target.class, fit.pose, Some(fit))));
        }
        found.retain(|candidate| self.is_in_image(candidate));
        Ok(found)
    }

    /// The number of fits that a view proposes for an aspect in each facing.
    pub(super) fn fits_of(view: &View) -> usize {
        /// So many, or one for the area of so many objects.
        const FITS_PER_VIEW: usize = 4;
        const AREA_PER_FIT: f32 = 4.0;

        FITS_PER_VIEW.max((view.bounds().area() / OBJECT_SIZE.powi(2) / AREA_PER_FIT) as usize)
    }

    /// The poses that an aspect's points propose.
    pub(super) fn follow_points(&self, index: usize, limits: &Range) -> Result<Vec<Candidate>, Error> {
        /// The parses that its points propose in each facing, if it has no edgelets.
        const POINT_PARSES: usize = 3;
        /// Where edgelets scan too, a parse of the points is followed only from this evidence on.
        const LEAST_LEAD: f64 = 25.0;

        let aspect = &self.model.aspects[index];
        let mut found = Vec::new();
        let (Some(constellation), Some(points)) = (&aspect.points, &self.points) else { return Ok(found) };
        let count = if aspect.template.is_some() { 1 } else { POINT_PARSES };
        for mirrored in [false, true].into_iter().filter(|&mirrored| limits.mirror || !mirrored) {
            for parse in constellation.find(&points[usize::from(mirrored)], count)? {
                let lead = self.proposal(index, parse.state.frame.pose(mirrored), None);
                match &aspect.template {
                    None => found.push(Candidate { evidence: -parse.energy as f32, ..lead }),
                    Some(template) if -parse.energy >= LEAST_LEAD && self.is_wanted(&lead, limits) => {
                        let fit = template.polish(self.pyramid, &self.model.whitening, &lead.pose, true)?;
                        found.push(self.proposal(index, fit.pose, Some(fit)));
                    }
                    Some(_) => {}
                }
            }
        }
        found.retain(|candidate| self.is_wanted(candidate, limits));
        Ok(found)
    }

    /// Gives a proposal all its cues, and improves its pose if that may take its evidence to `promising`.
    pub(super) fn examine(&self, proposal: Candidate, limits: &Range, promising: f32) -> Result<Candidate, Error> {
        /// The most evidence that polishing is expected to add.
        const POLISH_GAIN: f32 = 0.5;

        let rough = self.complete(proposal)?;
        let template = self.model.aspects[rough.class].template.as_ref();
        let Some(template) = template.filter(|_| rough.evidence + POLISH_GAIN >= promising) else { return Ok(rough) };
        let fit = template.polish(self.pyramid, &self.model.whitening, &rough.pose, rough.pose.angle != 0.0)?;
        let polished = self.proposal(rough.class, fit.pose, Some(fit));
        if self.is_wanted(&polished, limits) { self.complete(polished) } else { Ok(rough) }
    }

    /// The cues of the points and the mask at a given pose.
    pub(crate) fn cues_at(&self, aspect: usize, pose: Pose) -> Result<Cues, Error> {
        Ok(self.complete(self.proposal(aspect, pose, None))?.parse.cues)
    }

    fn complete(&self, mut candidate: Candidate) -> Result<Candidate, Error> {
        let aspect = &self.model.aspects[candidate.class];
        let pose = candidate.pose;
        let measurements = &mut candidate.parse;
        if let (Some(constellation), Some(points)) = (&aspect.points, &self.points) {
            measurements.points = constellation.fit(&points[usize::from(pose.mirrored)], Frame::of(&pose))?;
            measurements.cues[0] = measurements.points.as_ref().map_or(0.0, |parse| -parse.energy as f32);
        }
        if let Some(silhouette) = &aspect.silhouette {
            measurements.cues[1] = silhouette.distinctness(self.pyramid, &pose);
        }
        candidate.evidence = aspect.scoring.evidence(measurements.cues);
        Ok(candidate)
    }
}

pub(super) type Candidate = aog_detect::Candidate<Measurements>;

pub(crate) struct Searcher<'a> {
    pub(super) model: &'a Aspects,
    pub(super) pyramid: &'a Pyramid<'a>,
    pub(super) classes: Vec<Class>,
    /// As they are, and mirrored.
    points: Option<[Points; 2]>,
    /// Whether points may show an object at any turn.
    turns_freely: bool,
    /// Whether candidates for the same pixels compete.
    pub(super) suppresses: bool,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(model: &'a Aspects, pyramid: &'a Pyramid<'a>, rotation: Rotation) -> Self {
        let points = model.projection.as_ref().map(|projection| {
            let blobs = projection.blob_detector.find(pyramid);
            [false, true].map(|mirrored| projection.apply(&blobs, mirrored))
        });
        let turns_freely = rotation == Rotation::AsTrained;
        // All aspects share their edgelet maps, and the levels follow the frame, so that its resolution changes no
        // view.
        let mut classes = classes(model);
        let frame = pyramid.image().bounds();
        let shortest = classes.iter().map(|class| class.length).fold(f32::INFINITY, f32::min);
        let anchor = USUAL_LENGTHS.1 * frame.width.max(frame.height) / shortest;
        classes.iter_mut().for_each(|class| class.sampling.anchor = Some(anchor));
        Self { model, pyramid, classes, points, turns_freely, suppresses: true }
    }
}
