//! A peak once it is verified, and what the peaks of one place share.

use std::rc::Rc;

use aog_vision::Rect;

use super::peaks::Peak;
use super::place::Placement;
use super::response_map::ResponseMap;
use super::trace::Trace;
use crate::features::cells::Cell;
use crate::features::strokes::Strokes;

pub(super) struct Fitted<'a> {
    pub(super) peak: Peak,
    pub(super) placement: Placement<'a>,
    pub(super) strokes: Rc<Strokes>,
    pub(super) bounds: Rect,
    /// How many times the size of its aspect its parts suggest.
    pub(super) growth: f32,
    pub(super) quality: f32,
    pub(super) score: f32,
    /// Of fits that clash, the higher one wins.
    pub(super) rank: f32,
    pub(super) trace: Option<Trace>,
}

/// The fits so far in a small square of anchors.
#[derive(Default)]
pub(super) struct Place {
    /// Classes and aspects.
    pub(super) tried: Vec<(usize, usize)>,
    pub(super) best: Option<f32>,
    /// With the box that each was made for.
    strokes: Vec<(Rect, Rc<Strokes>)>,
}

impl Place {
    /// The square of an anchor. Peaks in one are of one object.
    pub(super) fn of((x, y): Cell) -> Cell {
        const SIDE: i32 = 8;

        (x / SIDE, y / SIDE)
    }

    /// Following the crossing lines is the dearest step of a fit, and boxes that nearly agree have the same ones.
    pub(super) fn strokes(&mut self, responses: &ResponseMap, bounds: Rect) -> Rc<Strokes> {
        /// In cells; well under the apron that strokes are read in.
        const SAME_BOX: f32 = 2.5;

        let is_near = |other: &Rect| {
            let gaps = other.corners().into_iter().zip(bounds.corners()).map(|(a, b)| a - b);
            gaps.flat_map(|gap| [gap.x, gap.y]).all(|gap| gap.abs() <= SAME_BOX)
        };
        let known = self.strokes.iter().position(|(other, _)| is_near(other)).unwrap_or_else(|| {
            self.strokes.push((bounds, Rc::new(Strokes::new(&responses.map, bounds))));
            self.strokes.len() - 1
        });
        self.strokes[known].1.clone()
    }
}
