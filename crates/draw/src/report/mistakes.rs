//! What is wrong in a photo that has labels, by the matching of [`BoxScores`] and [`KeypointErrors`].

use std::collections::BTreeSet;

use aog_vision::metrics::{BoxScores, KeypointErrors, Match};
use aog_vision::{Annotation, Detection, Example, Findings};

use super::checks::Check;
use super::marks::Marks;
use super::totals::Verdicts;

/// Mistakes come before any landmark that is off. The surer the model was, the worse they are.
const SEVERITY: f32 = 2.0;
/// A miss without any candidate is as bad as a false find with the score of a usual object.
const USUAL_SCORE: f32 = 2.0;
/// A find and a label that share so much of their union are of one object, though the box is wrong.
const ASTRAY: f32 = 0.15;

/// It judges marks, and lists the checks that follow.
pub(super) struct Judge<'a, 'b> {
    example: &'a Example,
    /// The accepted objects, and then the near misses.
    candidates: Vec<&'a Detection>,
    accepted: usize,
    marks: &'b mut Marks,
    pub(super) checks: Vec<Check<'a>>,
    pub(super) verdicts: Verdicts,
}

impl<'a, 'b> Judge<'a, 'b> {
    /// Adds the labels to the marks of the findings, and gives each its verdict.
    pub(super) fn of(example: &'a Example, findings: &'a Findings, overlap: f32, marks: &'b mut Marks) -> Self {
        example.objects.iter().for_each(|it| marks.add_label(it, if it.is_part() { "part" } else { "label" }));
        example.ignored.iter().for_each(|region| marks.add_label(region, "ignored"));
        let candidates = findings.objects.iter().chain(&findings.near_misses).collect();
        let accepted = findings.objects.len();
        let mut judge =
            Self { example, candidates, accepted, marks, checks: Vec::new(), verdicts: Verdicts::default() };
        judge.boxes(&BoxScores::matches(&example.objects, &example.ignored, findings, |_| true));
        let classes: BTreeSet<_> =
            example.objects.iter().filter(|it| it.keypoints.is_some()).map(|it| &it.label).collect();
        for label in classes {
            KeypointErrors::matches(&example.objects, findings, label, overlap)
                .into_iter()
                .for_each(|it| judge.landmarks(it));
        }
        judge
    }

    fn mark_of(&self, object: usize) -> usize {
        self.candidates.len() + object
    }

    fn boxes(&mut self, matches: &[Match]) {
        let truth = &self.example.objects;
        let mut missed: BTreeSet<_> = (0..truth.len()).filter(|&object| !truth[object].is_part()).collect();
        let (accepted, rejected): (Vec<&Match>, Vec<_>) = matches.iter().partition(|it| it.candidate < self.accepted);
        for (candidate, object) in accepted.iter().filter_map(|it| Some((it.candidate, it.object?))) {
            missed.remove(&object);
            self.marks.pair("right", [candidate, self.mark_of(object)]);
            self.verdicts.right += 1;
        }
        for candidate in accepted.iter().filter(|it| it.object.is_none()).map(|it| it.candidate) {
            let found = self.candidates[candidate];
            let others = missed.iter().map(|&object| (object, &truth[object])).filter(|it| it.1.label != found.label);
            match closest(others.map(|(object, it)| (object, it.bounds.iou(&found.bounds))), BoxScores::OVERLAP) {
                Some((object, _)) => {
                    missed.remove(&object);
                    self.confusion(candidate, object);
                }
                None => self.false_find(candidate),
            }
        }
        for object in missed {
            self.miss(object, rejected.iter().find(|it| it.object == Some(object)).map(|it| it.candidate));
        }
    }

    fn confusion(&mut self, candidate: usize, object: usize) {
        let found = self.candidates[candidate];
        let label = &self.example.objects[object].label;
        let words = format!("{label} taken for {}", found.label);
        let check = Check::of("confused", (candidate, found), SEVERITY + found.score.max(0.0), words);
        self.checks.push(Check { classes: vec![&found.label, label], ..check });
        self.marks.pair("confused", [candidate, self.mark_of(object)]);
        self.verdicts.confused += 1;
    }

    fn false_find(&mut self, candidate: usize) {
        let found = self.candidates[candidate];
        let own = self.example.objects.iter().enumerate().filter(|(_, object)| object.label == found.label);
        let cause = match closest(own.map(|(at, object)| (at, object.bounds.iou(&found.bounds))), ASTRAY) {
            Some((_, iou)) if iou >= BoxScores::OVERLAP => ", of an object that a better one took".to_owned(),
            Some((_, iou)) => format!(", IoU {iou:.2} with a label"),
            None => String::new(),
        };
        let words = format!("False find {:.2}{cause}", found.score);
        self.checks.push(Check::of("false", (candidate, found), SEVERITY + found.score.max(0.0), words));
        self.marks.judge("false", candidate);
        self.verdicts.false_finds += 1;
    }

    /// `near` is the near miss that hits it.
    fn miss(&mut self, object: usize, near: Option<usize>) {
        let Annotation { label, bounds, .. } = &self.example.objects[object];
        let mark = self.mark_of(object);
        let score = near.map(|near| self.candidates[near].score);
        let own = self.candidates[..self.accepted].iter().enumerate().filter(|(_, found)| found.label == *label);
        let words = match (score, closest(own.map(|(at, found)| (at, found.bounds.iou(bounds))), ASTRAY)) {
            (Some(score), _) => format!("Missed, with a score of {score:.2}"),
            (None, Some((_, iou))) => format!("Missed, IoU {iou:.2} with a find"),
            (None, None) => "Missed".to_owned(),
        };
        let severity = SEVERITY + score.map_or(USUAL_SCORE, |score| score.abs().min(USUAL_SCORE));
        self.checks.push(Check {
            kind: "missed",
            severity,
            words,
            mark: Some(mark),
            classes: vec![label],
            score,
            point: None,
        });
        match near {
            Some(near) => self.marks.pair("missed", [near, mark]),
            None => self.marks.judge("missed", mark),
        }
        self.verdicts.missed += 1;
    }

    fn landmarks(&mut self, Match { candidate, object }: Match) {
        let found = self.candidates[candidate];
        let truth = object.and_then(|object| self.example.objects[object].keypoints.as_ref());
        let Some((own, truth)) = found.keypoints.as_ref().zip(truth) else { return };
        let labelled = truth.in_order_of(own.skeleton());
        self.marks.add_labelled_points(candidate, &labelled);
        let misses =
            own.points().iter().zip(labelled).map(|(own, truth)| Some((own.as_ref()?.position - truth?).length()));
        let words = |point, pixels: f32| format!("Landmark {point} is {pixels:.1} px off");
        self.checks.extend(Check::of_worst_landmark((candidate, found), misses, words));
    }
}

/// The item that overlaps most, if by `least`.
fn closest(overlaps: impl Iterator<Item = (usize, f32)>, least: f32) -> Option<(usize, f32)> {
    overlaps.filter(|&(_, iou)| iou >= least).max_by(|one, other| one.1.total_cmp(&other.1))
}
