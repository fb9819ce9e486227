//! The search of one tile, from terminals through non-maximum suppression to candidates in the image's frame.

use aog_detect::{Candidate, suppress};
use aog_vision::conventions::wrapped;
use aog_vision::{Part, Pose};

use super::fit::HitCounts;
use super::fitted::Fitted;
use super::place::Placement;
use super::response_map::ResponseMap;
use super::searcher::{Rival, Searcher};
use super::tile::Tile;
use super::trace::Trace;
use super::verify::REJECTS;

use crate::features::strokes::Strokes;
use crate::features::turn::Turn;

/// Which part of a candidate lies where.
pub(crate) struct Parse {
    pub(super) tree: Part,
    /// How many times as far apart as at rest its parts lie.
    pub(super) growth: f32,
    /// Only of a sound symbol.
    pub(super) trace: Option<Trace>,
}

fn rival<'a>(fit: &'a Fitted) -> Rival<'a> {
    Rival { class: fit.peak.class, bounds: fit.bounds, quality: fit.quality, trace: fit.trace.as_ref() }
}

impl Tile<'_> {
    pub(super) fn search(&self) -> Vec<Candidate<Parse>> {
        let Searcher { model, terminals, settings, .. } = self.searcher;
        let [width, height] = [self.width, self.height].map(|anchors| anchors + 2 * self.margin);
        let factor = self.pose.scale / model.classes[self.view.targets[0].class].cell;
        let responses = ResponseMap::read(terminals, &self.pose, factor, width, height).weighted(model.weights);
        if responses.map.cells().iter().all(|&cell| cell == 0) {
            return Vec::new();
        }
        let (traced, others) =
            self.peaks(&responses).into_iter().partition(|peak| model.classes[peak.class].is_traced());
        let mut fitted = self.fit_promising(&responses, others);
        fitted.extend(self.trace_promising(&responses, traced));
        let mut rejects = 0;
        // Only the whole sheet tells whether other turns count, so here they beat no turn that training showed.
        let is_seen =
            |Fitted { peak, .. }: &Fitted| model.classes[peak.class].quarters[usize::from(peak.turn.quarters)];
        let beats = |a: &Fitted, b: &Fitted| (is_seen(a) || !is_seen(b)) && self.searcher.clash(rival(a), rival(b));
        let survivors = suppress(fitted, |fit| fit.bounds, |fit| fit.rank, beats);
        let survivors = survivors.into_iter().filter(|fitted| {
            // What a sound symbol leaves over may yet turn out to be another's.
            let is_sound = fitted.trace.as_ref().is_some_and(|trace| self.searcher.is_sound(fitted.peak.class, trace));
            let is_kept = is_sound || fitted.score >= settings.threshold;
            rejects += usize::from(!is_kept);
            is_kept || rejects <= REJECTS
        });
        survivors.map(|fitted| self.candidate(&responses, fitted)).collect()
    }

    fn candidate(&self, responses: &ResponseMap, fitted: Fitted) -> Candidate<Parse> {
        let Fitted { peak, placement, strokes, bounds, quality, growth, trace, .. } = fitted;
        let mut parse =
            self.part(self.searcher.model.classes[peak.class].label(), &placement, peak.turn, responses, &strokes);
        parse.visible = true;
        if trace.is_some() {
            parse.bounds = bounds;
            parse.position = bounds.centre();
        }
        let pose =
            Pose { origin: parse.position, scale: parse.scale, angle: parse.angle, mirrored: peak.turn.mirrored };
        Candidate {
            class: peak.class,
            pose,
            bounds,
            evidence: quality,
            parse: Parse {
                tree: parse,
                growth,
                trace: trace.filter(|trace| self.searcher.is_sound(peak.class, trace)),
            },
        }
    }

    /// A part's score is the share of its elements that were found, less the price of moves.
    fn part(&self, name: &str, placement: &Placement, turn: Turn, responses: &ResponseMap, strokes: &Strokes) -> Part {
        let found = HitCounts::of(placement, turn, responses, strokes).found();
        let mut part = Part::new(name, self.in_image(placement.branch, placement.at, turn), found);
        let angle = self.pose.angle + turn.pose().angle;
        part.angle = wrapped(angle);
        part.scale = self.pose.scale;
        part.branch = placement.choice;
        part.visible = found >= 0.5;
        let children = placement.branch.children.iter().zip(&placement.children);
        part.children =
            children.map(|(child, placed)| self.part(&child.node.name, placed, turn, responses, strokes)).collect();
        part
    }
}
