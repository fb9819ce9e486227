//! Where each aspect may be, and what its models say there.

use aog_rcm::{Parse, suppress};
use aog_vision::{Pose, Pyramid, Rect};
use rayon::prelude::*;

use super::Range;
use crate::Error;
use crate::edgelets::{Fit, Sheet};
use crate::grammar::{State, find_blobs};
use crate::mask::placed;
use crate::model::{Aspect, Aspects, Cues};
use crate::points::{Frame, Points};

/// The fits that each sheet proposes for an aspect, and the parses that its points propose in each facing.
const FITS_PER_SHEET: usize = 4;
const POINT_PARSES: usize = 3;
/// Larger views are scanned one at a time, so that memory does not grow with the threads.
const SHARED_MEGAPIXELS: f32 = 4.0;
/// Boxes that share more than this of the smaller one are taken for one object.
const OVERLAP: f32 = 0.6;
/// Where edgelets scan too, a parse of the points is followed only from this evidence on.
const LEAST_LEAD: f64 = 25.0;

#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub(crate) aspect: usize,
    pub(crate) pose: Pose,
    pub(super) fit: Option<Fit>,
    pub(super) points: Option<Parse<State>>,
    pub(crate) cues: Cues,
    /// In the image.
    pub(super) bounds: Rect,
}

impl Candidate {
    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        let smaller = self.bounds.area().min(other.bounds.area());
        self.bounds.intersection(&other.bounds).area() > OVERLAP * smaller
    }

    /// What candidates are ranked by before all their cues are known.
    fn lead(&self) -> f32 {
        self.fit.as_ref().map_or(self.cues[0], |fit| fit.score)
    }
}

/// A model over one image.
pub(crate) struct Searcher<'a> {
    pub(super) model: &'a Aspects,
    pub(super) pyramid: &'a Pyramid<'a>,
    range: Range,
    /// As they are, and mirrored.
    points: Option<[Points; 2]>,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(model: &'a Aspects, pyramid: &'a Pyramid<'a>, range: Range) -> Self {
        let points = model.projection.as_ref().map(|projection| {
            let blobs = find_blobs(pyramid);
            [false, true].map(|mirrored| projection.apply(&blobs, mirrored))
        });
        Self { model, pyramid, range, points }
    }

    fn aspect(&self, candidate: &Candidate) -> &'a Aspect {
        &self.model.aspects[candidate.aspect]
    }

    pub(crate) fn evidence(&self, candidate: &Candidate) -> f32 {
        self.aspect(candidate).scoring.evidence(candidate.cues)
    }

    fn candidate(&self, aspect: usize, pose: Pose, fit: Option<Fit>) -> Candidate {
        let (bounds, edgelets) =
            (placed(self.model.aspects[aspect].bounds, &pose), fit.as_ref().map_or(0.0, |fit| fit.score));
        Candidate { aspect, pose, fit, points: None, cues: [0.0, 0.0, edgelets], bounds }
    }

    /// For each aspect, up to `count` candidates, best first. No two are nearly the same.
    pub(crate) fn propose(&self, count: usize) -> Result<Vec<Vec<Candidate>>, Error> {
        let mut all = self.scan()?;
        for aspect in 0..self.model.aspects.len() {
            all.extend(self.follow_points(aspect)?);
        }
        all.retain(|candidate| self.range.holds(self.aspect(candidate).bounds, &candidate.pose));
        let of_aspect = |aspect: usize| {
            let own = all.iter().filter(|candidate| candidate.aspect == aspect).cloned().collect();
            suppress(own, count, |one: &Candidate| -f64::from(one.lead()), |a, b| a.bounds.iou(&b.bounds) > 0.4)
        };
        Ok((0..self.model.aspects.len()).map(of_aspect).collect())
    }

    /// The poses that the edgelet models propose.
    fn scan(&self) -> Result<Vec<Candidate>, Error> {
        let aspects = self.model.aspects.iter().enumerate();
        let templates: Vec<_> =
            aspects.filter_map(|(index, aspect)| Some((index, aspect, aspect.template.as_ref()?))).collect();
        let scales = self.range.ladder(templates.iter().map(|(_, aspect, _)| aspect.bounds))?;
        let views: Vec<_> =
            self.range.angles().into_iter().flat_map(|angle| scales.iter().map(move |&scale| (scale, angle))).collect();
        let scan = |&(scale, angle): &(f32, f32)| {
            let (sheet, mut found) = (Sheet::whole(self.pyramid, scale, angle, &self.model.whitening), Vec::new());
            for (index, aspect, template) in &templates {
                for mirrored in self.range.facings().filter(|_| self.range.holds_scale(aspect.bounds, scale)) {
                    let fits = template.scan(sheet.facing(mirrored), true, FITS_PER_SHEET)?;
                    found.extend(fits.into_iter().map(|fit| self.candidate(*index, fit.pose, Some(fit))));
                }
            }
            Ok(found)
        };
        let (large, small): (Vec<_>, Vec<_>) =
            views.into_iter().partition(|&(scale, angle)| self.range.megapixels(scale, angle) > SHARED_MEGAPIXELS);
        let large = large.iter().map(scan).collect::<Result<Vec<_>, Error>>()?;
        Ok([large, small.par_iter().map(scan).collect::<Result<Vec<_>, Error>>()?].concat().concat())
    }

    /// The poses that an aspect's points propose, at any turn.
    fn follow_points(&self, index: usize) -> Result<Vec<Candidate>, Error> {
        let (aspect, mut found) = (&self.model.aspects[index], Vec::new());
        let (Some(constellation), Some(points)) = (&aspect.points, &self.points) else { return Ok(found) };
        let count = if aspect.template.is_some() { 1 } else { POINT_PARSES };
        for mirrored in self.range.facings() {
            for parse in constellation.find(&points[usize::from(mirrored)], count)? {
                let pose = parse.state.frame.pose(mirrored);
                if !self.range.holds(aspect.bounds, &pose) || aspect.template.is_some() && -parse.energy < LEAST_LEAD {
                    continue;
                }
                let fit = aspect
                    .template
                    .as_ref()
                    .map(|template| template.polish(self.pyramid, &self.model.whitening, &pose, true));
                found.push(match fit.transpose()? {
                    Some(fit) => self.candidate(index, fit.pose, Some(fit)),
                    None => Candidate { cues: [-parse.energy as f32, 0.0, 0.0], ..self.candidate(index, pose, None) },
                });
            }
        }
        Ok(found)
    }

    /// Gives a candidate all its cues. With `polish`, its pose is first improved.
    pub(crate) fn examine(&self, candidate: Candidate, polish: bool) -> Result<Candidate, Error> {
        let aspect = self.aspect(&candidate);
        let candidate = match aspect.template.as_ref().filter(|_| polish) {
            Some(template) => {
                let turning = candidate.pose.angle != 0.0;
                let fit = template.polish(self.pyramid, &self.model.whitening, &candidate.pose, turning)?;
                let polished = self.candidate(candidate.aspect, fit.pose, Some(fit));
                if self.range.holds(aspect.bounds, &polished.pose) { polished } else { candidate }
            }
            None => candidate,
        };
        self.complete(candidate)
    }

    /// The cues of the points and the mask at a given pose.
    pub(crate) fn cues_at(&self, aspect: usize, pose: Pose) -> Result<Cues, Error> {
        Ok(self.complete(self.candidate(aspect, pose, None))?.cues)
    }

    fn complete(&self, mut candidate: Candidate) -> Result<Candidate, Error> {
        let (aspect, pose) = (self.aspect(&candidate), candidate.pose);
        if let (Some(constellation), Some(points)) = (&aspect.points, &self.points) {
            candidate.points = constellation.fit(&points[usize::from(pose.mirrored)], Frame::of(&pose))?;
            candidate.cues[0] = candidate.points.as_ref().map_or(0.0, |parse| -parse.energy as f32);
        }
        if let Some(silhouette) = &aspect.silhouette {
            candidate.cues[1] = silhouette.distinctness(self.pyramid, &pose);
        }
        Ok(candidate)
    }
}
