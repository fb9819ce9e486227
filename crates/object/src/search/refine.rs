//! The top-down pass: all parts, on every cell, but only in a window around where an earlier parse put them. The
//! triangle terms are added here, and neighbouring sizes and turns are tried by hill climbing.

use aog_detect::Range;
use aog_numeric::{sort_by_number, try_par_map};
use aog_rcm::grid::{self, Window};
use aog_vision::{Point, Pose, Rect};

use super::{Field, Hypothesis, Placement, Reading, Searcher};
use crate::Error;
use crate::features::{CELL, CellGrid, Sight};
use crate::level::Level;
use crate::model::Form;

/// Model pixels of context around the parts: a window's half and a template's.
pub(crate) const CONTEXT: f32 = 28.0;
/// From one size to the next: six steps an octave.
pub(crate) const SCALE_STEP: f32 = 1.122_462;
/// From one turn of a scan to the next. Templates and springs bear half of it without loss.
pub(crate) const ANGLE_STEP: f32 = 15.0;
const MOST_CLIMBS: usize = 3;
/// What terminals give less at a glance is no object, however small.
const LEAST_EVIDENCE: f32 = 0.04;

/// The columns and rows around its expected place where a part is looked for. Eight columns are one vector.
pub(crate) fn window_around(level: Level, at: Point) -> Window {
    let (width, height) = (8, if level == Level::Whole { 6 } else { 8 });
    let first = |coordinate: f32, count: usize| (coordinate / CELL - count as f32 / 2.0).round() as i32;
    Window::new(first(at.x, width), first(at.y, height), width, height)
}

impl Searcher<'_> {
    /// The best parse of one object, from proposals for it. Unless the first reaches the evidence `promising`, the
    /// others are not worth the time.
    pub(crate) fn refine(
        &self,
        proposals: &[Placement],
        limits: &Range,
        promising: f32,
    ) -> Result<Option<Hypothesis>, Error> {
        let (Some(sight), Some(glance)) = (self.sight, self.reading) else {
            return self.refine_in_view(proposals, limits, promising);
        };
        let Some(rough) = self.refine_in_view(proposals, limits, LEAST_EVIDENCE)? else { return Ok(None) };
        let Some(reading) = self.look_closer(sight, glance, &rough) else { return Ok(Some(rough)) };
        let starts = [vec![rough.placement], rough.alternatives].concat();
        let close = Searcher { reading: Some(&reading), ..*self }.refine_in_view(&starts, limits, f32::NEG_INFINITY)?;
        Ok(close.map(|close| Hypothesis { close_up: Some(reading), ..close }))
    }

    /// What the terminals read in a close-up of a parse, if it is worth the time of the network.
    fn look_closer(&self, sight: &Sight, glance: &Reading, rough: &Hypothesis) -> Option<Reading> {
        /// The evidence that is worth it: at a glance, and in the close-up of another object, of which it is mostly a piece.
        const EVIDENCE: [f32; 2] = [0.15, 0.45];
        /// Where the glance cannot make out parts, this share of the usual likeness is. Other animals stay below it.
        const LIKENESS: f32 = 0.5;

        let Placement { pose, bounds, .. } = &rough.placement;
        let parts: Vec<Point> = rough.placement.used().map(|(_, at)| at).collect();
        let is_alike = || self.likeness(glance, &parts) >= LIKENESS * glance.terminals.usual_likeness;
        let is_faint = rough.evidence < EVIDENCE[0];
        if is_faint && !(rough.evidence > LEAST_EVIDENCE && sight.is_blurred(bounds) && is_alike()) {
            return None;
        }
        let read = |view| Reading::new(&glance.terminals, sight.map, view);
        let is_weak = |known: &Reading| self.evidence(known, &rough.placement) < EVIDENCE[1];
        let known = sight.shown_in(bounds, &parts).map(read).filter(is_weak);
        known.or_else(|| sight.close_up(self.pyramid, pose, &parts).map(read))
    }

    fn refine_in_view(
        &self,
        proposals: &[Placement],
        limits: &Range,
        promising: f32,
    ) -> Result<Option<Hypothesis>, Error> {
        /// Proposals for a promising object that are refined. The coarse pass often ranks the right size or facing
        /// second.
        const PROPOSALS: usize = 5;
        /// It does so less often with templates that were trained against clutter.
        const TRAINED_PROPOSALS: usize = 3;
        /// But it cannot tell head from tail as well as all parts can.
        const TURNING_PROPOSALS: usize = 8;

        let Some(first) = self.reparse(&proposals[0], &proposals[0].pose)? else { return Ok(None) };
        let first = self.verify(first);
        if first.evidence < promising {
            return Ok(Some(first));
        }
        let mut alternatives = vec![first.placement.clone()];
        let count = match self.hierarchy.form {
            Form::Outline => PROPOSALS,
            Form::Rigid if self.turns => TURNING_PROPOSALS,
            _ => TRAINED_PROPOSALS,
        };
        let others = try_par_map(proposals.iter().take(count).skip(1), |other| self.reparse(other, &other.pose))?;
        alternatives.extend(others.into_iter().flatten());
        sort_by_number(&mut alternatives, |it| it.energy);
        let climbed = self.climb(alternatives[0].clone(), limits)?;
        let second = (climbed.energy < first.placement.energy).then(|| self.verify(climbed));
        let best = second.filter(|second| self.reading.is_some() || second.evidence > first.evidence).unwrap_or(first);
        alternatives.retain(|alternative| alternative.energy != best.placement.energy);
        Ok(Some(Hypothesis { alternatives, ..best }))
    }

    /// Parses the object again in the frame of `pose`, near where `earlier` has its parts in the image.
    pub(crate) fn reparse(&self, earlier: &Placement, pose: &Pose) -> Result<Option<Placement>, Error> {
        /// An outline's outermost parts are its smallest, and need less.
        const OUTLINE_CONTEXT: f32 = 20.0;

        let parts = &self.hierarchy.parts;
        let expected: Vec<Point> = (0..parts.len()).map(|part| pose.to_model(earlier.in_image(part))).collect();
        let context = if self.hierarchy.form == Form::Outline { OUTLINE_CONTEXT } else { CONTEXT };
        // Whole cells from the pose's origin, so that the caller decides how the grid falls.
        let (view, corner) = CellGrid::on_grid(pose, &Rect::around(expected.iter().copied()).grown(context));
        let maps = view.maps(self.pyramid, &self.hierarchy.extractor);
        let window = |part: usize| window_around(parts[part].level, expected[part] - corner);
        let figure = self.figure_features(&view, 1).map(|figure| figure.maps(false));
        let mut field = Field::new(self.hierarchy, self.weights, &maps, window);
        field.figure = figure.as_ref();
        field.reading = self.reading.map(|reading| (reading, view.pose));
        let parse = grid::solve(&field)?.best(field.topology.root);
        Ok(parse.map(|parse| Placement::new(&field, view.pose, &parse)))
    }

    /// Tries neighbouring sizes and turns for as long as the energy falls.
    pub(crate) fn climb(&self, mut best: Placement, limits: &Range) -> Result<Placement, Error> {
        for (factor, turn) in [(SCALE_STEP, 0.0), (1.0, ANGLE_STEP / 2.0)] {
            for direction in [1.0, -1.0] {
                let start = best.energy;
                for _ in 0..MOST_CLIMBS {
                    let mut pose = best.centred(self.hierarchy);
                    pose.scale *= f32::powf(factor, direction);
                    pose.angle += turn * direction;
                    if !limits.holds(pose.scale, pose.angle) {
                        break;
                    }
                    match self.reparse(&best, &pose)? {
                        Some(next) if next.energy < best.energy => best = next,
                        _ => break,
                    }
                }
                if best.energy < start {
                    break;
                }
            }
        }
        Ok(best)
    }
}
