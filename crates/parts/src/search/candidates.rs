//! The search of one tile, from terminals through non-maximum suppression to candidates in the image's frame.

use aog_detect::{Candidate, suppress};
use aog_vision::conventions::wrapped;
use aog_vision::{Part, Pose, Rect};

use super::fit::HitCounts;
use super::place::Placement;
use super::response_map::ResponseMap;
use super::searcher::Searcher;
use super::tile::Tile;
use super::verify::{Fitted, REJECTS};
use crate::error::Error;
use crate::features::strokes::Strokes;
use crate::features::turn::Turn;

/// Which part of a candidate lies where.
pub(crate) struct Parse {
    pub(super) tree: Part,
    /// How many times as far apart as at rest its parts lie.
    pub(super) growth: f32,
}

/// Two boxes clash if they share more than this of the smaller one. Cars that park in a row share less.
const CLASH: f32 = 0.35;
pub(super) fn clash(a: &Rect, b: &Rect) -> bool {
    a.intersection(b).area() > CLASH * a.area().min(b.area())
}

impl Tile<'_> {
    pub(super) fn search(&self) -> Result<Vec<Candidate<Parse>>, Error> {
        let Searcher { model, terminals, settings, .. } = self.searcher;
        let [width, height] = [self.width, self.height].map(|anchors| anchors + 2 * self.margin);
        let factor = self.pose.scale / model.classes[self.view.targets[0].class].cell;
        let responses = ResponseMap::read(terminals, &self.pose, factor, width, height).weighted(model.weights);
        if responses.map.cells().iter().all(|&cell| cell == 0) {
            return Ok(Vec::new());
        }
        let fitted = self.fit_promising(&responses, self.peaks(&responses)?);
        let mut rejects = 0;
        // Only the whole sheet tells whether other turns count, so here they beat no turn that training showed.
        let is_seen =
            |Fitted { peak, .. }: &Fitted| model.classes[peak.class].quarters[usize::from(peak.turn.quarters)];
        let beats = |a: &Fitted, b: &Fitted| clash(&a.bounds, &b.bounds) && (is_seen(a) || !is_seen(b));
        let survivors = suppress(fitted, |fit| fit.bounds, |fit| fit.rank, beats);
        let survivors = survivors.into_iter().filter(|fitted| {
            rejects += usize::from(fitted.score < settings.threshold);
            fitted.score >= settings.threshold || rejects <= REJECTS
        });
        Ok(survivors.map(|fitted| self.candidate(&responses, &fitted)).collect())
    }

    fn candidate(&self, responses: &ResponseMap, fitted: &Fitted) -> Candidate<Parse> {
        let Fitted { peak, placement, strokes, bounds, quality, .. } = fitted;
        let mut parse =
            self.part(self.searcher.model.classes[peak.class].label(), placement, peak.turn, responses, strokes);
        parse.visible = true;
        let pose =
            Pose { origin: parse.position, scale: parse.scale, angle: parse.angle, mirrored: peak.turn.mirrored };
        Candidate {
            class: peak.class,
            pose,
            bounds: *bounds,
            evidence: *quality,
            parse: Parse { tree: parse, growth: fitted.growth },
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
