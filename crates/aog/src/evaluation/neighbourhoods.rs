//! Boxes matched in groups that cannot affect each other, so that thousands in one image are not all compared.
//!
//! A hit shares half of the union, so a candidate holds the middle of every object that it can hit.

use std::collections::{BTreeMap, HashMap};

use aog_numeric::median;
use aog_vision::metrics::BoxScores;
use aog_vision::{Annotation, Detection, Findings, Part, Point};

/// Objects, and all candidates that can hit them, in the order of their best candidates.
pub(super) struct Neighbourhoods(Vec<(Vec<Annotation>, Findings)>);

impl Neighbourhoods {
    pub(super) fn of(truth: &[Annotation], findings: &Findings) -> Self {
        /// Fewer objects are quicker to match at once.
        const MANY: usize = 200;
        let candidates: Vec<_> = findings.objects.iter().chain(&findings.near_misses).collect();
        let count = candidates.len() + truth.len();
        let groups = if truth.len() < MANY { vec![0; count] } else { groups(&candidates, truth) };
        let mut all = BTreeMap::<_, (Vec<_>, Findings)>::new();
        for (place, (found, group)) in candidates.iter().zip(&groups).enumerate() {
            let own = &mut all.entry(group).or_default().1;
            let list = if place < findings.objects.len() { &mut own.objects } else { &mut own.near_misses };
            list.push(Detection::new(&found.label, Part::new("", found.bounds, found.score)));
        }
        for (object, group) in truth.iter().zip(&groups[candidates.len()..]) {
            all.entry(group).or_default().0.push(object.clone());
        }
        Self(all.into_values().collect())
    }

    pub(super) fn box_scores(&self, ignored: &[Annotation], counts: &dyn Fn(&str) -> bool) -> BoxScores {
        let mut total = BoxScores::default();
        self.0.iter().for_each(|(truth, found)| total.merge(&BoxScores::ignoring(truth, ignored, found, counts)));
        total
    }
}

/// The first member of the group of each candidate, and then of each object.
fn groups(candidates: &[&Detection], truth: &[Annotation]) -> Vec<usize> {
    let side = median(truth.iter().map(|object| object.bounds.area().sqrt())).max(1.0);
    let cell = |at: Point| [at.x, at.y].map(|length| (length / side).floor() as i64);
    let mut grid = HashMap::<_, Vec<_>>::new();
    truth
        .iter()
        .zip(candidates.len()..)
        .for_each(|(it, member)| grid.entry(cell(it.bounds.centre())).or_default().push(member));
    let mut firsts: Vec<_> = (0..candidates.len() + truth.len()).collect();
    for (candidate, found) in candidates.iter().enumerate() {
        let [[left, top], _, [right, bottom], _] = found.bounds.corners().map(cell);
        let cells = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
        for &object in cells.filter_map(|cell| grid.get(&cell)).flatten() {
            // Somewhat below a half, for the sake of rounding.
            if truth[object - candidates.len()].bounds.iou(&found.bounds) > 0.45 {
                let [one, other] = [candidate, object].map(|member| first(&mut firsts, member));
                firsts[one.max(other)] = one.min(other);
            }
        }
    }
    (0..firsts.len()).map(|member| first(&mut firsts, member)).collect()
}

fn first(firsts: &mut [usize], mut member: usize) -> usize {
    while firsts[member] != member {
        firsts[member] = firsts[firsts[member]];
        member = firsts[member];
    }
    member
}

#[cfg(test)]
mod tests {
    use aog_vision::Rect;
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_crowd_scores_as_it_does_when_all_are_compared() {
        let mut random = aog_numeric::generator(0, 0, 0);
        let mut any = || {
            let [x, y, width, height, score] = [200.0, 200.0, 9.0, 9.0, 1.0].map(|most| random.random_range(0.0..most));
            Part::new("", Rect::new(x, y, 9.0 + width, 9.0 + height), score - 0.2)
        };
        let truth: Vec<_> = (0..600).flat_map(|_| Annotation::from_box("cell", any().bounds)).collect();
        let mut findings = Findings::default();
        (findings.objects, findings.near_misses) =
            (0..600).map(|_| Detection::new("cell", any())).partition(|it| it.score > 0.0);
        let split = Neighbourhoods::of(&truth, &findings);
        let [parts, whole] = [split.box_scores(&[], &|_| true), BoxScores::of_image(&truth, &findings, |_| true)];
        assert!(split.0.len() > 100 && whole.f1() > 0.2);
        assert_eq!([parts.f1(), parts.average_precision()], [whole.f1(), whole.average_precision()]);
    }
}
