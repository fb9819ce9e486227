//! Which peaks of a tile are worth a trace. Where a symbol is found its twins are tried too, since votes may have lost
//! one that is stretched far.

use aog_detect::Target;
use aog_numeric::sort_by_number;
use aog_vision::{ByPlace, Point, Rect};

use super::tracer::{Effort, Tracer};
use crate::features::affine::Affine;
use crate::features::cells::cell;
use crate::features::turn::Turn;
use crate::search::fitted::Fitted;
use crate::search::peaks::Peak;
use crate::search::response_map::ResponseMap;
use crate::search::tile::Tile;
use crate::search::verify::REJECTS;

/// A peak that has been traced.
struct Trial {
    peak: Peak,
    bounds: Rect,
    is_accepted: bool,
    /// Whether it fits so well that little is left to try.
    is_settled: bool,
}

/// What the trials so far say of a peak.
#[derive(Default)]
struct Record {
    /// The trials in its place, and those of its aspect among them.
    all: usize,
    same: usize,
    /// The best peak of a symbol that was accepted there.
    accepted: Option<f32>,
    is_settled: bool,
    /// The least turn at which its own aspect is settled there.
    settled_turn: Option<Turn>,
}

impl Record {
    fn of<'a>(peak: &Peak, bounds: Rect, near: impl Iterator<Item = &'a Trial>) -> Self {
        let mut record = Self::default();
        for other in near {
            let is_same_place = other.bounds.iou(&bounds) > 0.5;
            record.all += usize::from(is_same_place);
            let is_same = is_same_place && (other.peak.class, other.peak.aspect) == (peak.class, peak.aspect);
            record.same += usize::from(is_same);
            if other.is_accepted
                && other.bounds.intersection(&bounds).area() > 0.5 * bounds.area().min(other.bounds.area())
            {
                record.accepted = record.accepted.or(Some(other.peak.found));
                record.is_settled |= other.is_settled && is_same_place;
                if other.is_settled && is_same {
                    record.settled_turn = record.settled_turn.into_iter().chain([other.peak.turn]).min();
                }
            }
        }
        record
    }

    fn discourages(&self, peak: &Peak) -> bool {
        /// So many turns of an aspect are tried in one place, and so many peaks where all have failed.
        const MOST_SAME: usize = 3;
        const MOST_FAILED: usize = 8;
        /// A peak that is found this much less than an accepted one does not beat it; or than a settled one.
        const BEHIND: f32 = 0.25;
        const BEHIND_SETTLED: f32 = 0.12;

        // A symmetric symbol is to come out at its least turn.
        let is_needless = self.settled_turn.map_or(self.same >= MOST_SAME, |turn| peak.turn >= turn);
        let behind = if self.is_settled { BEHIND_SETTLED } else { BEHIND };
        is_needless || self.accepted.map_or(self.all >= MOST_FAILED, |found| peak.found < found - behind)
    }
}

impl<'a> Tile<'a> {
    pub(in crate::search) fn trace_promising(&self, responses: &ResponseMap, mut peaks: Vec<Peak>) -> Vec<Fitted<'a>> {
        /// So many of the best peaks are kept as near misses, however they fare; more where the threshold is out of reach.
        const NEAR_MISSES: usize = 4;
        /// A probe ends after so many traces.
        const TRACES_A_PROBE: usize = 60;
        /// Of the peaks in one place, so many may have other starts.
        const RETRIED: usize = 4;
        /// The quality from which only close rivals are still tried.
        const SETTLED: f32 = 0.93;
        /// A twin whose own peak is found within this of the symbol's needs no help.
        const CLOSE: f32 = 0.07;

        sort_by_number(&mut peaks, |peak| -peak.found);
        let bounds_of = |peak: &Peak| {
            self.in_image(&self.searcher.model.classes[peak.class].root.branches[peak.aspect], peak.at, peak.turn)
        };
        let mut by_place = ByPlace::new(peaks.iter().take(NEAR_MISSES).map(bounds_of));
        let mut tracer = Tracer::new(self, responses);
        let mut trials = Vec::<Trial>::new();
        let mut fitted = Vec::new();
        for &peak in &peaks {
            let is_hopeless = peak.score_bound < self.searcher.settings.threshold;
            let is_wanted = trials.len() < if is_hopeless { REJECTS } else { NEAR_MISSES };
            if is_hopeless && !is_wanted || self.view.is_probe && trials.len() >= TRACES_A_PROBE {
                continue;
            }
            let bounds = bounds_of(&peak);
            let mut near: Vec<_> = by_place.near(&bounds).collect();
            near.sort_unstable();
            near.dedup();
            let record = Record::of(&peak, bounds, near.into_iter().map(|index| &trials[index]));
            if record.discourages(&peak) || is_hopeless && record.all > 0 {
                continue;
            }
            let fit = tracer.trace(
                peak,
                &Effort {
                    start: None,
                    may_retry: record.same == 0 && record.all < RETRIED && !record.is_settled,
                    is_wanted,
                },
            );
            let is_accepted = fit.as_ref().is_some_and(|fit| fit.score >= 0.0);
            let first = fit.as_ref().filter(|_| is_accepted && record.accepted.is_none() && !self.view.is_probe);
            let has_peak = |twin: &Peak| {
                let mut close = peaks.iter().take_while(|other| other.found >= peak.found - CLOSE);
                close.any(|other| other.class == twin.class && bounds_of(other).iou(&bounds) > 0.5)
            };
            for (twin, start) in first.into_iter().flat_map(|fit| self.twins(fit)).filter(|(twin, _)| !has_peak(twin)) {
                fitted.extend(tracer.trace(twin, &Effort { start: Some(start), ..Effort::default() }));
            }
            by_place.insert(&bounds, trials.len());
            trials.push(Trial {
                peak,
                bounds,
                is_accepted,
                is_settled: fit.as_ref().is_some_and(|fit| fit.quality >= SETTLED),
            });
            fitted.extend(fit);
        }
        fitted
    }

    /// The twins of a symbol that this view looks for, each with where it would lie.
    fn twins<'s>(&'s self, Fitted { peak, trace, .. }: &'s Fitted) -> impl Iterator<Item = (Peak, Affine)> + 's {
        let twins = self.searcher.model.classes[peak.class].twins.iter().filter(|twin| twin.own_aspect == peak.aspect);
        twins.filter_map(move |twin| {
            let turn = Turn::all().find(|&turn| peak.turn.equals(twin.turn, turn))?;
            let affine = twin.affine.before(&trace.as_ref()?.affine);
            let at = cell(self.pose.to_model(affine.origin) - Point::new(0.5, 0.5));
            let target = Target { class: twin.class, quarters: turn.quarters, mirrored: turn.mirrored };
            let peak = Peak { class: twin.class, aspect: twin.aspect, turn, at, ..*peak };
            self.view.targets.contains(&target).then_some((peak, affine))
        })
    }
}
