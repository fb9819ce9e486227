//! Average precision, precision and recall of boxes, matched greedily by score as in Pascal VOC.

use super::matching::{Match, ranked};
use crate::{Annotation, ByPlace, Detection, Findings, Point};

/// A candidate lies in an ignored region when this much of its box does, as in COCO's evaluation.
const IGNORED_SHARE: f32 = 0.5;

/// How well found boxes match true ones, over all images and classes in one ranking.
///
/// From the best score down, each candidate takes the free object of its class that it overlaps most, if their
/// intersection over union is at least 0.5. Every figure with nothing to divide by is 0.
///
/// ```
/// use aog_vision::metrics::BoxScores;
/// use aog_vision::{Annotation, Detection, Findings, Part, Rect};
///
/// let at = |x| Rect::new(x, 0.0, 10.0, 10.0);
/// let truth = [Annotation::from_box("valve", at(0.0))?, Annotation::from_box("valve", at(50.0))?];
/// let mut findings = Findings::default();
/// findings.objects.push(Detection::new("valve", Part::new("valve", at(1.0), 2.0)));
/// let scores = BoxScores::of_image(&truth, &findings, |_label| true);
/// assert_eq!((scores.precision(), scores.recall(), scores.average_precision()), (1.0, 0.5, 0.5));
/// # Ok::<(), aog_vision::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BoxScores {
    objects: usize,
    candidates: Vec<Candidate>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Candidate {
    score: f32,
    is_accepted: bool,
    is_hit: bool,
}

impl BoxScores {
    /// A candidate hits an object of its class when they share at least this much of their union.
    pub const OVERLAP: f32 = 0.5;

    /// The scores of one image, for the classes whose labels pass `counts`. Labelled parts are no objects to be found.
    pub fn of_image(truth: &[Annotation], findings: &Findings, counts: impl Fn(&str) -> bool) -> Self {
        Self::ignoring(truth, &[], findings, counts)
    }

    /// The same, where a candidate that hits no object is not counted if half of it lies in an `ignored` region of its
    /// class. A region with an empty label holds for every class, and reaches only as far as its mask.
    pub fn ignoring(
        truth: &[Annotation],
        ignored: &[Annotation],
        findings: &Findings,
        counts: impl Fn(&str) -> bool,
    ) -> Self {
        let all: Vec<_> = findings.objects.iter().chain(&findings.near_misses).collect();
        let candidate = |Match { candidate, object }| Candidate {
            score: all[candidate].score,
            is_accepted: candidate < findings.objects.len(),
            is_hit: object.is_some(),
        };
        Self {
            objects: truth.iter().filter(|object| !object.is_part() && counts(&object.label)).count(),
            candidates: Self::matches(truth, ignored, findings, counts).into_iter().map(candidate).collect(),
        }
    }

    /// The candidates that [`ignoring`](Self::ignoring) counts, best first, each with the object that it hits.
    pub fn matches(
        truth: &[Annotation],
        ignored: &[Annotation],
        findings: &Findings,
        counts: impl Fn(&str) -> bool,
    ) -> Vec<Match> {
        let mut free: Vec<_> = truth.iter().map(|it| (!it.is_part() && counts(&it.label)).then_some(it)).collect();
        let ranked = ranked(findings, &|found| counts(&found.label));
        let mut by_place = ByPlace::new(truth.iter().map(|it| it.bounds).chain(ranked.iter().map(|it| it.1.bounds)));
        truth.iter().enumerate().for_each(|(index, object)| by_place.insert(&object.bounds, index));
        let mut matches = Vec::new();
        for (candidate, found) in ranked {
            let near = by_place.near(&found.bounds).filter_map(|index| Some((index, free[index]?)));
            let own = near.filter(|(_, object)| object.label == found.label);
            let overlaps = own.map(|(index, object)| (index, object.bounds.iou(&found.bounds)));
            let hits = overlaps.filter(|&(_, iou)| iou >= Self::OVERLAP);
            let object = hits.min_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))).map(|(index, _)| index);
            object.into_iter().for_each(|index| free[index] = None);
            if object.is_some() || !ignored.iter().any(|region| lies_in(found, region)) {
                matches.push(Match { candidate, object });
            }
        }
        matches
    }

    /// Adds the scores of other images. Among equal scores, theirs rank last.
    pub fn merge(&mut self, other: &Self) {
        self.objects += other.objects;
        self.candidates.extend_from_slice(&other.candidates);
    }

    /// The number of labelled objects.
    pub fn objects(&self) -> usize {
        self.objects
    }

    /// The number of accepted candidates, right or wrong.
    pub fn accepted(&self) -> usize {
        self.candidates.iter().filter(|candidate| candidate.is_accepted).count()
    }

    /// The share of accepted candidates that hit an object.
    pub fn precision(&self) -> f64 {
        share(self.accepted_hits(), self.accepted())
    }

    /// The share of objects that an accepted candidate hits.
    pub fn recall(&self) -> f64 {
        share(self.accepted_hits(), self.objects)
    }

    /// The harmonic mean of [`precision`](Self::precision) and [`recall`](Self::recall).
    pub fn f1(&self) -> f64 {
        share(2 * self.accepted_hits(), self.accepted() + self.objects)
    }

    /// The area under the curve of precision against recall, near misses included. At each recall it takes the best
    /// precision at that recall or any higher.
    pub fn average_precision(&self) -> f64 {
        let ranks = self.ranks_of_hits();
        let mut best = 0.0;
        let mut sum = 0.0;
        for (earlier_hits, rank) in ranks.into_iter().enumerate().rev() {
            best = share(earlier_hits + 1, rank + 1).max(best);
            sum += best;
        }
        sum / self.objects.max(1) as f64
    }

    /// The recall of as many of the best candidates as there are objects, where it equals the precision.
    pub fn equal_error_recall(&self) -> f64 {
        share(self.ranks_of_hits().partition_point(|&rank| rank < self.objects), self.objects)
    }

    fn accepted_hits(&self) -> usize {
        self.candidates.iter().filter(|candidate| candidate.is_accepted && candidate.is_hit).count()
    }

    fn ranks_of_hits(&self) -> Vec<usize> {
        let mut ranked = self.candidates.clone();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        (0..ranked.len()).filter(|&rank| ranked[rank].is_hit).collect()
    }
}

fn lies_in(found: &Detection, region: &Annotation) -> bool {
    let shared = found.bounds.intersection(&region.bounds);
    let least = IGNORED_SHARE * found.bounds.area();
    match &region.mask {
        _ if shared.area() < least => false,
        Some(mask) if region.label.is_empty() => {
            // The mask may have another resolution than the photo, but has the same box.
            let Some(own) = mask.bounds() else { return false };
            let (across, down) = (own.width / region.bounds.width, own.height / region.bounds.height);
            let [Point { x: left, y: top }, _, end, _] = shared.stretched(across, down).corners();
            let row = |y| (left as usize..end.x as usize).filter(|&x| mask.get(x, y)).count();
            (top as usize..end.y as usize).map(row).sum::<usize>() as f32 >= least * across * down
        }
        _ => region.label.is_empty() || region.label == found.label,
    }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mask, Part, Rect};

    fn scores(truth: &[(&str, f32)], found: &[(&str, f32, f32)], counts: fn(&str) -> bool) -> BoxScores {
        let at = |x| Rect::new(x, 0.0, 12.0, 12.0);
        let truth: Vec<_> = truth.iter().map(|&(label, x)| Annotation::from_box(label, at(x)).unwrap()).collect();
        let found = found.iter().map(|&(label, x, score)| Detection::new(label, Part::new(label, at(x), score)));
        let (objects, near_misses) = found.partition(|found| found.score >= 0.0);
        BoxScores::of_image(&truth, &Findings { objects, near_misses, scene: None }, counts)
    }

    #[test]
    fn two_images_give_the_figures_worked_by_hand() {
        // In one ranking: a hit, a duplicate, a wrong class, a hit at exactly one half, and a rejected hit.
        let mut total = scores(
            &[("a", 0.0), ("a/top", 0.0), ("b", 50.0)],
            &[("a", 1.0, 5.0), ("a", 0.0, 4.0), ("b", 50.0, -1.0)],
            |_| true,
        );
        total.merge(&scores(&[("a", 0.0), ("a", 90.0)], &[("b", 0.0, 3.0), ("a", 4.0, 2.0)], |_| true));
        assert_eq!((total.objects(), total.accepted()), (4, 4));
        assert_eq!([total.precision(), total.recall(), total.f1(), total.equal_error_recall()], [0.5; 4]);
        assert!((total.average_precision() - (1.0 + 0.6 + 0.6) / 4.0).abs() < 1e-12);
    }

    #[test]
    fn only_misses_in_ignored_regions_go_uncounted() {
        let at = |x| Rect::new(x, 0.0, 10.0, 10.0);
        let truth = [Annotation::from_box("a", at(0.0)).unwrap()];
        let crowd = Annotation::from_box("a", Rect::new(0.0, 0.0, 50.0, 10.0)).unwrap();
        let border = Mask::from_fn(100, 10, |x, _| [60, 79].contains(&x) || x >= 90);
        let ignored = [crowd, Annotation::from_mask("", border).unwrap()];
        let accepted = |label: &str, x| {
            let objects = vec![Detection::new(label, Part::new(label, at(x), 1.0))];
            BoxScores::ignoring(&truth, &ignored, &Findings { objects, ..Findings::default() }, |_| true).accepted()
        };
        let cases = [("a", 0.0), ("a", 30.0), ("b", 30.0), ("a", 46.0), ("b", 65.0), ("b", 88.0)];
        assert_eq!(cases.map(|(label, x)| accepted(label, x)), [1, 0, 1, 1, 1, 0]);
    }

    #[test]
    fn other_classes_count_for_nothing() {
        let own = scores(&[("a", 0.0), ("b", 50.0)], &[("b", 0.0, 2.0), ("a", 0.0, 1.0)], |label| label == "a");
        assert_eq!([own.average_precision(), own.f1()], [1.0; 2]);
        assert_eq!([BoxScores::default().average_precision(), BoxScores::default().f1()], [0.0; 2]);
    }
}
