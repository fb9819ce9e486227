//! The strongest matches at a zoom: how much they say for it, and which zoom near it suits them best.

use std::collections::HashMap;

use aog_numeric::sort_by_number;
use aog_vision::{Pose, Rect};

use super::coverage::Coverage;
use crate::search::Search;
use crate::view::Level;
use crate::{Class, Detector, Scored, Target, USUAL_SCORE, suppress};

/// An object that is a step off its size loses about so many points.
const OFF_SIZE: f32 = 1.0;

#[derive(Clone)]
struct Leader {
    class: usize,
    /// With the middle of its box as the origin.
    pose: Pose,
    /// Less what chance gives its class.
    score: f32,
    /// The scale that its parts suggest.
    suggested: f32,
}

impl Leader {
    fn new<D: Detector>(detector: &D, Scored { candidate, score }: &Scored<D::Parse>) -> Self {
        Self {
            class: candidate.class,
            pose: Pose { origin: candidate.bounds.centre(), ..candidate.pose },
            score: score - detector.chance(candidate.class),
            suggested: detector.suggested_scale(candidate),
        }
    }
}

pub(super) struct Leaders {
    pub(super) zoom: f32,
    /// Best first.
    matches: Vec<Leader>,
}

impl Leaders {
    pub(super) fn of<D: Detector>(search: &Search<D>, coverage: &Coverage<D::Parse>) -> Self {
        /// So many matches lead: at least, if there are enough, and at most.
        const LEAST: usize = 10;
        const MOST: usize = 40;

        let survivors = suppress(
            coverage.found.iter().filter(|found| found.score > -OFF_SIZE).collect(),
            |found| found.candidate.bounds,
            |found| found.score + search.detector.precedence(found),
            |a, b| search.detector.clashes(&a.candidate, &b.candidate),
        );
        let mut matches: Vec<_> = survivors.into_iter().map(|found| Leader::new(search.detector, found)).collect();
        sort_by_number(&mut matches, |it| -it.score);
        // Each class has its turn before any has more.
        let (first, rest) = by_class(matches);
        let count = first.len().clamp(LEAST, MOST);
        let mut matches: Vec<_> = first.into_iter().chain(rest).take(count).collect();
        sort_by_number(&mut matches, |it| -it.score);
        Self { zoom: coverage.zoom, matches }
    }

    /// The sum of their scores above 0, the better ones counting more.
    pub(super) fn strength(&self) -> f32 {
        /// A higher score says no more.
        const FULL_SCORE: f32 = 1.25 * USUAL_SCORE;

        self.sum(|score| score.clamp(0.0, FULL_SCORE))
    }

    /// What their strength may be once they are tuned.
    pub(super) fn promise(&self) -> f32 {
        self.sum(|score| (score + OFF_SIZE).max(0.0))
    }

    fn sum(&self, worth: impl Fn(f32) -> f32) -> f32 {
        decayed(&by_class(self.matches.clone()).0, worth)
    }

    /// The same matches at the zoom that their parts suggest, unless they fit much worse there.
    pub(super) fn tuned<D: Detector>(mut self, search: &Search<D>) -> Result<Self, D::Error> {
        /// Springs hold parts back, so a match understates how far off its size is. It is measured again up to so
        /// often.
        const ROUNDS: usize = 3;
        /// A zoom that is off by less than this share of a step is kept.
        const TOLERANCE: f32 = 0.35;
        /// The same for zoom 1, at which the sheet is read best, and which has been searched.
        const TOLERANCE_AT_ONE: f32 = 0.5;
        /// At the suggested zoom the matches keep at least this share of their promise, or the suggestion is wrong.
        const KEPT_PROMISE: f32 = 0.75;

        let classes = search.detector.classes();
        for _ in 0..ROUNDS {
            let Some(first) = self.matches.first() else { break };
            let tolerance = if self.zoom == 1.0 { TOLERANCE_AT_ONE } else { TOLERANCE };
            let factor = self.misfit(classes);
            if factor.log(classes[first.class].sampling.scale_step).abs() < tolerance {
                break;
            }
            let refitted = Self { zoom: self.zoom * factor, matches: self.refitted(search, factor)? };
            if refitted.promise() < KEPT_PROMISE * self.promise() {
                break;
            }
            self = refitted;
        }
        Ok(self)
    }

    /// The factor by which the matches lie outside the sizes of their classes at this zoom: the mean of the middle
    /// half.
    fn misfit(&self, classes: &[Class]) -> f32 {
        let beyond = |leader: &Leader| {
            let class = &classes[leader.class];
            let (least, greatest) = class.seen.pixels.unwrap_or((class.length, class.length));
            let length = leader.suggested * class.length / self.zoom;
            (length / length.max(least).min(greatest)).ln()
        };
        // Far weaker matches are likely false.
        let threshold = self.matches.first().map_or(0.0, |first| first.score.min(USUAL_SCORE)) - 2.0 * OFF_SIZE;
        let mut logs: Vec<f32> = self.matches.iter().filter(|leader| leader.score >= threshold).map(beyond).collect();
        sort_by_number(&mut logs, |&value| value);
        let middle = &logs[logs.len() / 4..logs.len() - logs.len() / 4];
        (middle.iter().sum::<f32>() / middle.len().max(1) as f32).exp()
    }

    fn refitted<D: Detector>(&self, search: &Search<D>, factor: f32) -> Result<Vec<Leader>, D::Error> {
        /// A match is fitted again within so many model pixels of where it was.
        const LEEWAY: f32 = 4.0;

        let classes = search.detector.classes();
        let refit = |leader: &Leader| {
            let Pose { origin, scale, angle, mirrored } = leader.pose;
            let quarters = if classes[leader.class].sampling.turns_itself { (angle / 90.0).round() } else { 0.0 };
            let level = Level {
                pose: Pose { angle: angle - 90.0 * quarters, ..Pose::scaled(scale * factor) },
                area: Some(Rect::around([origin]).grown(LEEWAY * scale * factor)),
                targets: vec![Target { class: leader.class, quarters: quarters.rem_euclid(4.0) as u8, mirrored }],
            };
            let found = search.scan(&level.tiles(classes, &search.frame()))?;
            let found =
                found.into_iter().map(|candidate| Leader::new(search.detector, &search.scored(candidate, &|_| 0.0)));
            Ok(found.max_by(|a, b| a.score.total_cmp(&b.score)))
        };
        let mut matches: Vec<_> =
            self.matches.iter().map(refit).filter_map(Result::transpose).collect::<Result<_, D::Error>>()?;
        sort_by_number(&mut matches, |it| -it.score);
        Ok(matches)
    }
}

/// The first few of each class, and the rest.
fn by_class(best_first: Vec<Leader>) -> (Vec<Leader>, Vec<Leader>) {
    /// So many of one class count for the strength, since a plain class may fit some common mark.
    const MOST_OF_A_CLASS: usize = 3;

    let mut counts = HashMap::new();
    best_first
        .into_iter()
        .partition(|leader| *counts.entry(leader.class).and_modify(|count| *count += 1).or_insert(1) <= MOST_OF_A_CLASS)
}

fn decayed(best_first: &[Leader], worth: impl Fn(f32) -> f32) -> f32 {
    /// Each counts this much of the one before it.
    const DECAY: f32 = 0.75;

    best_first.iter().rev().fold(0.0, |rest, leader| worth(leader.score) + DECAY * rest)
}
