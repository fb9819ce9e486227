//! Which matches at turns that training never showed are believed.

use aog_vision::Rotation;

use crate::calibration::GOOD_FIT;
use crate::search::Search;
use crate::{Detector, Range, Scored, USUAL_SCORE, suppress};

/// A turned match earns its place if it beats every other there by so many points, and has a good score.
const MARGIN: f32 = 0.5 * USUAL_SCORE;
/// On a poor scan, this share of the sheet's best score is good.
const SHARE_OF_BEST: f32 = 0.7;
/// A sheet has symbols at all right angles if one in so many good matches is such a one, and at least two are.
const TURNED_AMONG: usize = 10;

/// Other turns give clutter several times the chances. Unless the sheet shows that its symbols are turned, only the
/// matches that earn their place stay.
pub(super) fn drop_implausible<D: Detector>(search: &mut Search<D>) {
    if search.settings.rotation != Rotation::AsTrained {
        return;
    }
    let detector = search.detector;
    let frame = search.frame();
    let found = &search.found;
    let seen = |class| Range::new(class, (1.0, 1.0), &frame, search.settings);
    let seen: Vec<Range> = detector.classes().iter().map(seen).collect();
    let is_turned =
        |Scored { candidate, .. }: &Scored<D::Parse>| seen[candidate.class].degrees_beyond(candidate.pose.angle) > 1.0;
    let mut good = suppress(
        found.iter().enumerate().collect(),
        |(_, found)| found.candidate.bounds,
        |(_, found)| found.score + detector.precedence(found) - if is_turned(found) { MARGIN } else { 0.0 },
        |(_, a), (_, b)| detector.clashes(&a.candidate, &b.candidate),
    );
    let best = good.iter().map(|(_, winner)| winner.score).fold(0.0, f32::max);
    good.retain(|(_, winner)| winner.score >= GOOD_FIT.min(SHARE_OF_BEST * best));
    let turned: Vec<_> = good.iter().filter(|(_, winner)| is_turned(winner)).collect();
    if turned.len() >= good.len().div_ceil(TURNED_AMONG).max(2) {
        return;
    }
    let earned: Vec<usize> =
        turned.iter().filter(|(_, winner)| winner.score >= GOOD_FIT).map(|(index, _)| *index).collect();
    let all = std::mem::take(&mut search.found).into_iter().enumerate();
    search.found =
        all.filter(|(index, found)| !is_turned(found) || earned.contains(index)).map(|(_, found)| found).collect();
}
