//! From one peak of a tile to its trace.

use std::collections::HashMap;

use aog_vision::Rect;

use super::Comparison;
use super::align::Start;
use super::attempt::Attempt;
use crate::features::affine::Affine;
use crate::features::cells::{Cell, moved, point};
use crate::features::edges::Patch;
use crate::search::fitted::{Fitted, Place};
use crate::search::peaks::Peak;
use crate::search::place::{Matcher, Placement};
use crate::search::response_map::ResponseMap;
use crate::search::tile::Tile;

/// What the traces of one tile share.
pub(super) struct Tracer<'t, 'a> {
    tile: &'t Tile<'a>,
    responses: &'t ResponseMap,
    places: HashMap<Cell, Place>,
    patches: Vec<Patch>,
}

/// How a peak is traced.
#[derive(Default)]
pub(super) struct Effort {
    /// Where to start, if not from its parse.
    pub(super) start: Option<Affine>,
    pub(super) may_retry: bool,
    /// Whether it is wanted even as a near miss.
    pub(super) is_wanted: bool,
}

impl<'t, 'a> Tracer<'t, 'a> {
    pub(super) fn new(tile: &'t Tile<'a>, responses: &'t ResponseMap) -> Self {
        Self { tile, responses, places: HashMap::new(), patches: Vec::new() }
    }

    pub(super) fn trace(&mut self, peak: Peak, effort: &Effort) -> Option<Fitted<'a>> {
        /// Another example, or the excuse of crossing lines, does not make up for more than this.
        const HOPELESS: f32 = 0.09;
        /// No other example need be tried after one that is found so well.
        const ENOUGH: f32 = 0.93;

        let Self { tile, responses, .. } = *self;
        let Peak { turn, at, .. } = peak;
        let model = tile.searcher.model;
        let class = &model.classes[peak.class];
        let aspect = &class.root.branches[peak.aspect];
        let graph_bounds = tile.mostly_inside(aspect, at, turn)?;
        let parse = || Placement { choice: peak.aspect, ..Matcher { responses, turn }.place(aspect, at) };
        let mut placement = None;
        let start = match effort.start {
            Some(affine) => Start::at(affine, tile.pose.scale),
            None => Start::new(placement.insert(parse()), turn, &tile.pose),
        };
        let (first, others) = class.tracings[peak.aspect].split_first()?;
        let patch = self.patch(start.affine.bounds(first.extent.grown(model.tolerances.surround + 1.0)), class.cell);
        let patch = &self.patches[patch];
        let least = class.calibration.threshold - HOPELESS;
        let mut best = Attempt::new(first, patch, &start, &model.tolerances);
        for tracing in others {
            if (least..ENOUGH).contains(&best.found) {
                best = best.or(Attempt::new(tracing, patch, &start, &model.tolerances));
            }
        }
        let best = if effort.may_retry { best.retried(&start) } else { best };
        let best = Some(best).filter(|best| best.found >= if effort.is_wanted { 0.0 } else { least })?;

        let place = self.places.entry(Place::of(at)).or_default();
        let strokes = place.strokes(responses, moved(turn.bounds(aspect.bounds), point(at)));
        let trace = Comparison::new(best).finish(strokes.foreign_edges(&tile.pose));
        let quality = trace.quality(&model.tolerances);
        let score = class.calibration.score(quality);
        let rank = score + tile.searcher.lead(peak.class, score, Some(&trace), turn.quarters > 0, turn.mirrored);
        let bounds = if tile.pose.angle == 0.0 { trace.bounds } else { graph_bounds };
        let growth = trace.scale / tile.pose.scale;
        let placement = placement.unwrap_or_else(parse);
        Some(Fitted { peak, placement, strokes, bounds, growth, quality, score, rank, trace: Some(trace) })
    }

    /// The place of a patch that holds an area of the image.
    fn patch(&mut self, area: Rect, cell: f32) -> usize {
        /// So many cells more let the other peaks of a place use it too.
        const SPARE: f32 = 6.0;
        /// Running text would fill memory with them.
        const MOST_KEPT: usize = 128;

        let Tile { searcher, pose, .. } = self.tile;
        let holds = |patch: &Patch| patch.area().intersection(&area).area() > 0.999 * area.area();
        self.patches.iter().rposition(holds).unwrap_or_else(|| {
            if self.patches.len() == MOST_KEPT {
                self.patches.drain(..MOST_KEPT / 2);
            }
            let area = area.grown(SPARE * pose.scale);
            self.patches.push(Patch::read(&searcher.terminals, area, pose.scale, cell, searcher.model.tolerances.blur));
            self.patches.len() - 1
        })
    }
}
