//! What to check in a photo that has no labels.

use aog_vision::{Detection, Findings};

use super::checks::Check;
use crate::landmarks::numbers;

/// A usual object scores 2, so below this one is nearer to the threshold than to that.
const LOW_SCORE: f32 = 1.0;
/// Further below the threshold, clutter far outnumbers objects.
const NEAR: f32 = 0.5;
/// A near miss that lies mostly on a find is seldom more than a piece of it.
const OF_PIECES: f32 = 0.3;
/// Few objects that are found rightly are odder.
const ODD: f32 = 2.0;
/// A photo without a find comes before all but the worst finds.
const OF_NO_FIND: f32 = 2.0;

pub(super) fn doubts(findings: &Findings, threshold: f32) -> Vec<Check<'_>> {
    let mut checks = Vec::new();
    if findings.objects.is_empty() {
        let mut check = Check { kind: "none", severity: OF_NO_FIND, words: "No find".into(), ..Check::default() };
        if let Some(best) = findings.near_misses.first() {
            check.words += &format!(" (best {:.2})", best.score);
            check.severity += (best.score - threshold).min(0.0).exp();
            check.mark = Some(0);
        }
        checks.push(check);
    }
    for marked @ (_, found) in findings.objects.iter().enumerate() {
        let margin = found.score - threshold.max(0.0);
        if margin < LOW_SCORE {
            checks.push(Check::of("low", marked, 1.0 - margin / LOW_SCORE, format!("Low score {:.2}", found.score)));
        }
        if let Some(oddness) = found.oddness.filter(|&oddness| oddness > ODD) {
            checks.push(Check::of("odd", marked, oddness / ODD - 0.5, format!("Odd shape {oddness:.1}")));
        }
        checks.extend(hidden(marked).into_iter().chain(doubtful(marked)));
    }
    for marked @ (_, found) in (findings.objects.len()..).zip(&findings.near_misses) {
        let short = threshold - found.score;
        // The best of a photo without a find is listed already.
        if short < NEAR && marked.0 > 0 {
            let is_piece =
                |object: &Detection| object.bounds.intersection(&found.bounds).area() > 0.5 * found.bounds.area();
            let weight = if findings.objects.iter().any(is_piece) { OF_PIECES } else { 1.0 };
            checks.push(Check::of(
                "near",
                marked,
                weight * (1.0 - short / NEAR),
                format!("Near miss {:.2}", found.score),
            ));
        }
    }
    checks
}

fn hidden(marked: (usize, &Detection)) -> Option<Check<'_>> {
    /// So many numbers fit under a close-up.
    const MOST_NAMED: usize = 4;
    /// One hidden point is only a guess, and so worth a look.
    const LEAST_SEVERITY: f32 = 0.7;
    let keypoints = marked.1.keypoints.as_ref()?;
    let points = keypoints.points();
    let hidden: Vec<_> = (0..points.len()).filter(|&at| points[at].is_some_and(|point| !point.visible)).collect();
    let numbers = numbers(keypoints.skeleton());
    let words = match hidden[..] {
        [] => return None,
        [only] => format!("Landmark {} hidden", numbers[only]),
        _ if hidden.len() > MOST_NAMED => format!("{} landmarks hidden", hidden.len()),
        _ => format!("Landmarks {} hidden", hidden.iter().map(|&at| &numbers[at][..]).collect::<Vec<_>>().join(", ")),
    };
    let severity = LEAST_SEVERITY + hidden.len() as f32 / points.len() as f32;
    Some(Check { point: Some(hidden[0]), ..Check::of("hidden", marked, severity, words) })
}

fn doubtful(marked: (usize, &Detection)) -> Option<Check<'_>> {
    let errors = marked.1.keypoints.as_ref()?.points().iter().map(|point| point.filter(|it| it.visible)?.error);
    Check::of_worst_landmark(marked, errors, |point, pixels| format!("Landmark {point} ±{pixels:.1} px"))
}
