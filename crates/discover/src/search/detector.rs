//! A model of aspects at work on one image, in the form that `aog-detect` searches.

use aog_detect::{Class, Detail, Detector, Headings, Range, Sighting, View};
use aog_vision::{Detection, Image, ParseSettings};

use super::candidates::{Candidate, Measurements, Searcher};
use super::classes::with_usual_sizes;
use super::parse_tree;
use crate::error::Error;
use crate::model::aspect::Cues;

/// Boxes that share more than this of the smaller one claim the same evidence.
const OVERLAP: f32 = 0.6;
/// A proposal whose box overlaps an object's by more than this is that object again.
const SAME_OBJECT: f32 = 0.4;

impl<'a> Searcher<'a> {
    /// The cues of each aspect's best proposal, which need no weights yet.
    pub(crate) fn best_cues(mut self) -> Result<Vec<Option<Cues>>, Error> {
        self.suppresses = false;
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
    type Parse = Measurements;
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

    fn headings(&self, aspect: usize) -> Option<Headings> {
        self.model.aspects[aspect].template.as_ref().map(|_| Headings::STEERED)
    }

    fn sight(&self, view: &View, angles: &[f32]) -> Result<Vec<Sighting>, Error> {
        self.sight_turns(view, angles)
    }

    fn propose_anywhere(&self, aspect: usize, limits: &Range) -> Result<Vec<Candidate>, Error> {
        self.follow_points(aspect, limits)
    }

    fn refine(&self, proposals: Vec<Candidate>, limits: &Range, promising: f32) -> Result<Option<Candidate>, Error> {
        proposals.into_iter().next().map(|best| self.examine(best, limits, promising)).transpose()
    }

    fn clashes(&self, a: &Candidate, b: &Candidate) -> bool {
        self.suppresses && a.bounds.intersection(&b.bounds).area() > OVERLAP * a.bounds.area().min(b.bounds.area())
    }

    /// A whole covers its pieces, but a piece must not hide its whole.
    fn covers(&self, object: &Candidate, proposal: &Candidate) -> bool {
        object.bounds.intersection(&proposal.bounds).area() > OVERLAP * proposal.bounds.area()
            || object.bounds.iou(&proposal.bounds) > SAME_OBJECT
    }

    fn finish(&self, candidate: &Candidate, detail: Detail) -> Result<Detection, Error> {
        let aspect = &self.model.aspects[candidate.class];
        let is_accepted = detail == Detail::Full;
        let mut parse = parse_tree::tree(self, candidate, is_accepted)?;
        parse.bounds = candidate.bounds.intersection(&self.image().bounds());
        let mut detection = Detection::new(&aspect.label, parse);
        detection.mirrored = candidate.pose.mirrored;
        detection.mask =
            aspect.silhouette.as_ref().filter(|_| is_accepted).map(|it| it.mask(self.pyramid, &candidate.pose));
        Ok(detection)
    }
}
