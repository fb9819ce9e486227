//! Symbols that lie on each other.

use aog_detect::{Scored, suppress};
use aog_vision::ByPlace;

use super::Trace;
use crate::search::candidates::Parse;
use crate::search::searcher::Searcher;

impl Searcher<'_> {
    /// Scores the sound symbols again, so that none pays for the edges that another claims.
    pub(in crate::search) fn share_edges(&self, found: &mut [Scored<Parse>]) {
        let sound = found.iter().enumerate().filter_map(|(index, Scored { candidate, score })| {
            let trace = candidate.parse.trace.as_ref().filter(|trace| self.is_sound(candidate.class, trace))?;
            Some(Sound {
                index,
                trace,
                rank: score + self.lead_at(candidate.class, *score, Some(trace), &candidate.pose),
            })
        });
        let winners =
            suppress(sound.collect(), |it| it.trace.bounds, |it| it.rank, |a, b| a.trace.claim.clashes(&b.trace.claim));
        let mut by_place = ByPlace::new(winners.iter().map(|it| it.trace.bounds));
        winners.iter().enumerate().for_each(|(place, it)| by_place.insert(&it.trace.bounds, place));
        let quality = |&Sound { index, trace, .. }: &Sound| {
            let others: Vec<_> = by_place
                .near(&trace.bounds)
                .map(|other| &winners[other])
                .filter(|other| other.index != index)
                .collect();
            let is_claimed = |edge| others.iter().any(|other| other.trace.claim.holds(edge));
            (index, trace.found - trace.leftovers.share(&self.model.tolerances, is_claimed))
        };
        for (index, quality) in winners.iter().map(quality).collect::<Vec<_>>() {
            let Scored { candidate, score } = &mut found[index];
            candidate.evidence = quality;
            *score = self.model.classes[candidate.class].calibration.score(quality);
        }
    }
}

struct Sound<'a> {
    index: usize,
    trace: &'a Trace,
    rank: f32,
}
