//! Finding objects: a tile is read as terminals, votes propose places, and the best fits there compete.

mod candidate;
mod judge;
mod peaks;
mod plan;
mod propose;
mod tile;

use aog_vision::terminals::Terminals;
use aog_vision::{Findings, Image, ParseSettings};
use rayon::prelude::*;

use candidate::{Candidate, suppress};
pub(crate) use judge::SCORE_UNIT;
pub(crate) use plan::describe;

use crate::{Error, PartsModel};

const NEAR_MISSES: usize = 10;

pub(crate) fn search(model: &PartsModel, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
    let terminals = Terminals::new(image, model.terminals);
    let views = plan::views(model, image, settings)?;
    let tiles: Vec<_> = views.iter().flat_map(|view| view.tiles(image)).collect();
    let found = tiles.par_iter().map(|tile| tile.search(model, &terminals, settings)).collect::<Result<Vec<_>, _>>()?;

    let survivors = suppress(found.into_iter().flatten().collect(), |candidate: &Candidate| candidate.claim);
    let mut detections: Vec<_> = survivors.into_iter().map(|candidate| candidate.detection).collect();
    detections.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut findings = Findings::default();
    findings.near_misses = detections.split_off(detections.partition_point(|found| found.score >= settings.threshold));
    findings.near_misses.truncate(NEAR_MISSES);
    findings.objects = detections;
    Ok(findings)
}
