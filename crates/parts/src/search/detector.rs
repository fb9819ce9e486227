//! The model as a [`Detector`] of `aog-detect`.

use aog_detect::{Candidate, Detail, Detector, Medium, Scored, USUAL_SCORE, View};
use aog_vision::{Detection, Image};

use super::candidates::Parse;
use super::searcher::{Rival, Searcher};
use super::tile::Tile;

use crate::error::Error;

fn rival(candidate: &Candidate<Parse>) -> Rival<'_> {
    Rival {
        class: candidate.class,
        bounds: candidate.bounds,
        quality: candidate.evidence,
        trace: candidate.parse.trace.as_ref(),
    }
}

impl Detector for Searcher<'_> {
    type Parse = Parse;
    type Error = Error;

    fn image(&self) -> &Image {
        self.image
    }

    fn classes(&self) -> &[aog_detect::Class] {
        &self.classes
    }

    fn medium(&self) -> Medium {
        Medium::Sheet
    }

    fn propose(&self, view: &View) -> Result<Vec<Candidate<Parse>>, Error> {
        Ok(Tile::new(self, view).map(|tile| tile.search()).unwrap_or_default())
    }

    fn clashes(&self, a: &Candidate<Parse>, b: &Candidate<Parse>) -> bool {
        self.clash(rival(a), rival(b))
    }

    fn explain_away(&self, found: &mut [Scored<Parse>]) {
        self.share_edges(found);
    }

    fn precedence(&self, Scored { candidate: Candidate { class, pose, parse, .. }, score }: &Scored<Parse>) -> f32 {
        self.lead_at(*class, *score, parse.trace.as_ref(), pose)
    }

    fn suggested_scale(&self, candidate: &Candidate<Parse>) -> f32 {
        candidate.pose.scale * candidate.parse.growth
    }

    fn chance(&self, class: usize) -> f32 {
        let class = &self.model.classes[class];
        class.calibration.score(class.clutter).clamp(0.0, USUAL_SCORE)
    }

    fn finish(&self, candidate: &Candidate<Parse>, _: Detail) -> Result<Detection, Error> {
        let mut detection = Detection::new(self.model.classes[candidate.class].label(), candidate.parse.tree.clone());
        detection.mirrored = candidate.pose.mirrored;
        Ok(detection)
    }
}
