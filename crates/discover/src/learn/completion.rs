//! The top-down pass: from a piece that repeats to the whole object, with its outline.
//!
//! 1. Each seed aligns its images, and the template that results must beat chance.
//! 2. EM learns a silhouette. The frame is fitted to it, and both are learned again.
//! 3. A piece can beat its whole until both have outlines, so the best few hypotheses get that far. The winner must
//!    then beat what grows from it in a wider frame.
//! 4. Hard negatives from chance images sharpen the template.
//!
//! The paper adds edgelets to the hierarchy instead, but four angles on springs align a horse only roughly.

use aog_numeric::{median, sort_by_number, try_par_map};
use aog_vision::Rect;

use super::calibration::Member;
use super::congealing::Alignment;
use super::hard_negatives::train_against_negatives;
use super::hypothesis::{CHANCE_PHOTOS, Hypothesis, SEED_PHOTOS, Seed};
use super::instance::{Instance, best_instance};
use super::silhouette;
use super::training_set::TrainingSet;
use crate::error::Error;
use crate::features::edgelets::CELL;
use crate::model::aspect::Aspect;
use crate::model::silhouette::Silhouette;

/// An object that has been found whole.
pub(crate) struct Completed {
    pub(crate) hypothesis: Hypothesis,
    silhouette: Silhouette,
}

/// How much larger than a seed the whole object is guessed to be.
const ZOOMS: [f32; 2] = [1.0, 1.5];

/// Grows each seed among its own photos. Returns the hypotheses, best first, each with its seed.
pub(crate) fn try_seeds(training_set: &TrainingSet, seeds: &[Seed]) -> Result<Vec<(usize, Hypothesis)>, Error> {
    let jobs = (0..seeds.len()).flat_map(|seed| ZOOMS.map(|zoom| (seed, zoom)));
    let mut hypotheses = try_par_map(jobs, |(seed, zoom)| {
        Hypothesis::grow(training_set, &seeds[seed], zoom).map(|hypothesis| (seed, hypothesis))
    })?;
    sort_by_number(&mut hypotheses, |(_, hypothesis)| -hypothesis.contrast);
    Ok(hypotheses)
}

/// The best hypotheses that are completed. A piece may beat the whole until both have their outlines.
const FINALISTS: usize = 3;
/// How often at most the winner is grown again in a wider frame.
const WIDENINGS: usize = 2;

/// Completes the first few hypotheses, and returns the one of most merit with its seed. Since that may still be a
/// piece, it must also beat what grows from it in a wider frame.
pub(crate) fn best_completion(
    training_set: &TrainingSet,
    hypotheses: impl IntoIterator<Item = (usize, Hypothesis)>,
    complete: &dyn Fn(Hypothesis) -> Result<Completed, Error>,
    merit: &dyn Fn(&Completed) -> f32,
) -> Result<Option<(usize, Completed)>, Error> {
    let mut best: Option<(usize, Completed)> = None;
    for (seed, hypothesis) in hypotheses.into_iter().take(FINALISTS).filter(|(_, hypothesis)| hypothesis.is_promising())
    {
        let object = complete(hypothesis)?;
        if best.as_ref().is_none_or(|(_, best)| merit(&object) > merit(best)) {
            best = Some((seed, object));
        }
    }
    let Some((seed, mut object)) = best else { return Ok(None) };
    for _ in 0..WIDENINGS {
        let wider = complete(Hypothesis::grow(training_set, &object.seed(), ZOOMS[1])?)?;
        if merit(&wider) <= merit(&object) {
            break;
        }
        object = wider;
    }
    Ok(Some((seed, object)))
}

impl Hypothesis {
    /// Finds the object's outline, and frames the edgelet model on it. Each improves the other, a few times over.
    pub(crate) fn complete(self, training_set: &TrainingSet, thresholds: &[f32]) -> Result<Completed, Error> {
        /// How often the frame is fitted to the outline.
        const REFRAMINGS: usize = 3;
        /// The cells around the silhouette that the template may use. Thin parts, such as a tail, lie there.
        const SURROUNDINGS: f32 = 3.0;

        let mut alignment = self.spread(training_set, thresholds, 1)?.alignment;
        alignment.keep_best(silhouette::MOST_OBJECTS);
        let mut silhouette = Silhouette::blob(alignment.pool().extent());
        for round in 0..=REFRAMINGS {
            let objects: Vec<_> =
                alignment.ranked().map(|(photo, one)| (&training_set.photos[photo].pyramid, one.pose)).collect();
            silhouette = silhouette::learn(&objects, silhouette, if round == 0 { 4 } else { 1 }, 3);
            if round < REFRAMINGS {
                let bounds = extent(&silhouette, &alignment);
                silhouette = silhouette.reframed(&alignment.reframe(training_set, bounds, SURROUNDINGS * CELL));
                alignment.search(training_set, true, true)?;
                alignment.polish(training_set)?;
            }
        }
        Ok(Completed {
            hypothesis: Self::evaluate(training_set, alignment, CHANCE_PHOTOS)?.spread(training_set, thresholds, 2)?,
            silhouette,
        })
    }
}

/// A generous box around an outline that is still being learned.
fn extent(silhouette: &Silhouette, alignment: &Alignment) -> Rect {
    silhouette.bounds(0.3).unwrap_or(alignment.region)
}

impl Completed {
    fn bounds(&self) -> Rect {
        extent(&self.silhouette, &self.hypothesis.alignment)
    }

    /// Its mean side in a typical member, in pixels.
    pub(crate) fn size(&self) -> f32 {
        self.bounds().area().sqrt() * median(self.hypothesis.alignment.members().map(|one| one.pose.scale))
    }

    /// Hypotheses start without mirror images, so those are left out.
    fn seed(&self) -> Seed {
        let members = self.hypothesis.alignment.ranked().filter(|(_, one)| !one.pose.mirrored);
        let poses = members.take(SEED_PHOTOS).map(|(photo, one)| (photo, one.pose)).collect();
        Seed { poses, bounds: self.bounds() }
    }

    /// Sheds other objects that have crept into the template, if at least `least` photos show one.
    pub(crate) fn purify(
        mut self,
        training_set: &TrainingSet,
        thresholds: &[f32],
        least: usize,
    ) -> Result<Self, Error> {
        while let Some(minority_cluster) = self.hypothesis.alignment.minority_cluster(least) {
            self.hypothesis.alignment.excluded.extend(minority_cluster);
            self = self.hypothesis.complete(training_set, thresholds)?;
        }
        Ok(self)
    }

    /// The aspect with its mask and edgelet models, and its members, best first.
    pub(crate) fn finish(mut self, training_set: &TrainingSet, label: String) -> Result<(Aspect, Vec<Member>), Error> {
        let alignment = &mut self.hypothesis.alignment;
        alignment.keeps_lines = true;
        for _ in 0..2 {
            alignment.search(training_set, true, true)?;
        }
        alignment.polish(training_set)?;
        let bounds = self.silhouette.bounds(0.4).unwrap_or(alignment.region);
        // Each photo gives a hard negative for every few scales: first against the mean, then against the new template.
        let ranges: Vec<_> = training_set.negatives().flat_map(|photo| photo.edgelet_maps.chunks(3)).collect();
        let mut template = alignment.pool().template(None)?;
        let mut scores = Vec::new();
        let mut negatives = Vec::new();
        for _ in 0..2 {
            let found = try_par_map(&ranges, |edgelet_maps| best_instance(&template, edgelet_maps, true, true))?;
            negatives.extend(found.into_iter().flatten());
            (template, scores) = train_against_negatives(alignment, &negatives)?;
        }
        let member = |((photo, one), edgelets): ((usize, &Instance), f32)| Member { photo, pose: one.pose, edgelets };
        let members = alignment.ranked().zip(scores).map(member).collect();
        Ok((
            Aspect { silhouette: Some(self.silhouette), template: Some(template), ..Aspect::new(label, bounds) },
            members,
        ))
    }
}
