//! Test-time augmentation: an object parsed again from several nearby poses, with its own colours as a further data term.

use aog_numeric::{sort_by_number, try_par_map};
use aog_vision::{Point, Pose};

use super::{Hypothesis, Placement, SCALE_STEP, Searcher};
use crate::Error;
use crate::features::CELL;

/// The other parses: steps in size, degrees of turn, and cells of shift along x and y. Each sees the image through
/// another grid and errs differently, so their mean is both better and honest about where it is unsure.
const VARIATIONS: [(f32, f32, f32, f32); 4] =
    [(0.5, 5.0, 0.5, 0.0), (-0.5, -5.0, 0.0, 0.5), (1.0, -3.0, 0.5, 0.5), (-1.0, 3.0, 0.25, 0.75)];
/// Other hypotheses of the object that get a second chance once its colours are known.
const ALTERNATIVES: usize = 3;

/// The candidate parsed again now that its colours are known, and variations of that.
pub(crate) fn ensemble(searcher: &Searcher, candidate: &Hypothesis) -> Result<Vec<Placement>, Error> {
    let searcher = Searcher { figure: candidate.region.as_ref().map(|region| &region.figure), ..*searcher };
    let hypotheses = [&candidate.placement].into_iter().chain(candidate.alternatives.iter().take(ALTERNATIVES));
    let mut members = try_par_map(hypotheses, |hypothesis| {
        searcher.reparse(hypothesis, &hypothesis.pose).map(|again| again.unwrap_or_else(|| hypothesis.clone()))
    })?;
    sort_by_number(&mut members, |it| it.energy);
    let best = &members[0];
    let varied = try_par_map(VARIATIONS, |(steps, turn, x, y)| {
        let pose = best.centred(searcher.hierarchy).shifted(Point::new(x + 0.5, y + 0.5) * CELL);
        let pose = Pose { scale: pose.scale * SCALE_STEP.powf(steps), angle: pose.angle + turn, ..pose };
        searcher.reparse(best, &pose)
    })?;
    members.extend(varied.into_iter().flatten());
    Ok(members)
}
