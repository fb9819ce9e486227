//! The dynamic programme of [`place`](super::place) in bytes, on a sample of each piece's elements. It is quick, and good
//! enough to say where a tracing should be tried.

use super::place::{Window, price};
use super::response_map::{FULL_CREDIT, LANES, ROWS, ResponseMap};
use crate::features::cells::{Cell, Element, plus};
use crate::features::turn::Turn;
use crate::model::node::Branch;

/// How far a piece may move, and so the most anchors along a side.
const SLACK: usize = 3;
const SIDE: usize = LANES - 2 * SLACK;

/// A symbol that is stretched by a third still shows this share of its elements.
pub(super) const LEAST_FOUND: f32 = 0.65;

/// An aspect at one turn, ready for one response map.
pub(super) struct Screen<'a> {
    responses: &'a ResponseMap,
    pieces: Vec<Piece>,
    /// The offsets of all sampled elements, each turned by a right angle.
    crossed: Vec<isize>,
    /// The credit of a perfect match.
    full: f32,
}

struct Piece {
    /// Where its sampled elements lie among the credits, from the anchor.
    offsets: Vec<isize>,
    /// Of each move along an axis.
    prices: [u8; 2 * SLACK + 1],
}

impl<'a> Screen<'a> {
    /// `None` unless the aspect is made of plain pieces.
    pub(super) fn new(aspect: &Branch, turn: Turn, responses: &'a ResponseMap) -> Option<Self> {
        /// So many elements of an aspect tell its share to a few hundredths.
        const SAMPLED: f32 = 160.0;
        /// Their sums must fit fifteen bits.
        const MOST_PIECES: usize = 100;

        let kept = (SAMPLED / aspect.size).min(1.0);
        let mut pieces = Vec::new();
        let mut crossed = Vec::new();
        for child in &aspect.children {
            let [branch] = &child.node.branches[..] else { return None };
            let all = branch.elements.len();
            let count = ((kept * all as f32).ceil() as usize).min((u8::MAX / FULL_CREDIT).into());
            let offset = |index: usize, steps: u8| {
                let element = branch.elements[index * all / count];
                responses.offset(turn.element(
                    Element { at: plus(element.at, child.at), channel: (element.channel + steps) % 8 },
                    responses.kind(),
                ))
            };
            crossed.extend((0..count).map(|index| offset(index, 2 + 4 * (index % 2) as u8)));
            let price = price(child, responses.weights) * f32::from(FULL_CREDIT) * count as f32 / all as f32;
            let prices = std::array::from_fn(|step| (price * step.abs_diff(SLACK).pow(2) as f32).round() as u8);
            pieces.push(
                (count > 0 && child.slack as usize == SLACK)
                    .then(|| Piece { offsets: (0..count).map(|index| offset(index, 0)).collect(), prices })?,
            );
        }
        let full = f32::from(FULL_CREDIT) * pieces.iter().map(|piece| piece.offsets.len()).sum::<usize>() as f32;
        (1..=MOST_PIECES).contains(&pieces.len()).then_some(Self { responses, pieces, crossed, full })
    }

    /// The best anchor in a block and the share of the elements that it finds, unless those are too few.
    pub(super) fn best(&self, window: Window) -> Option<(Cell, f32)> {
        /// The pieces that are yet to come are expected to lose this share of what all may lose, in proportion.
        const EXPECTED: f32 = 0.5;
        /// A symbol is found this much better than it is by chance.
        const LEAST_CONTRAST: f32 = 0.2;

        let corner = plus(window.corner, (-(SLACK as i32), -(SLACK as i32)));
        let corner = self.responses.offset(Element { at: corner, channel: 0 });
        let mut sums = [[0u16; LANES]; SIDE];
        let mut to_come = self.full;
        for piece in &self.pieces {
            let mut hits = [[0u8; LANES]; 2 * ROWS];
            for (half, rows) in hits.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
                *rows = self.responses.hits(corner, half * ROWS, &piece.offsets);
            }
            let best = best_within(&hits, &piece.prices);
            let mut top = 0;
            for (sum, &best) in sums.as_flattened_mut().iter_mut().zip(best.as_flattened()) {
                *sum += u16::from(best);
                top = top.max(*sum as i16);
            }
            to_come -= f32::from(FULL_CREDIT) * piece.offsets.len() as f32;
            if f32::from(top) + to_come * (1.0 - EXPECTED * (1.0 - LEAST_FOUND)) < LEAST_FOUND * self.full {
                return None;
            }
        }
        let anchors = (0..window.height.min(SIDE)).flat_map(|y| (0..window.width.min(SIDE)).map(move |x| (x, y)));
        let (x, y) = anchors.max_by_key(|&(x, y)| sums[y][x])?;
        let share = f32::from(sums[y][x]) / self.full;
        let at = plus(window.corner, (x as i32, y as i32));
        (share >= LEAST_FOUND && share - self.chance(at) >= LEAST_CONTRAST).then_some((at, share))
    }

    /// The share of the elements that are found at an anchor if each is turned across itself. Text has half of anything.
    fn chance(&self, at: Cell) -> f32 {
        let anchor = self.responses.offset(Element { at, channel: 0 });
        let credits = self.crossed.iter().map(|offset| u32::from(self.responses.credit(anchor + offset)));
        credits.sum::<u32>() as f32 / self.full
    }
}

/// For each anchor, the best of a piece's hits within its slack. Lanes beyond the anchors are 0.
#[inline(never)]
fn best_within(hits: &[[u8; LANES]; 2 * ROWS], prices: &[u8; 2 * SLACK + 1]) -> [[u8; LANES]; SIDE] {
    let mut down = [0; (SIDE + 1) * LANES];
    let mut best = [[0; LANES]; SIDE];
    let raise = |best: &mut [u8], values: &[u8], price: u8| {
        best[..SIDE * LANES]
            .iter_mut()
            .zip(&values[..SIDE * LANES])
            .for_each(|(best, value)| *best = value.saturating_sub(price).max(*best));
    };
    prices.iter().enumerate().for_each(|(step, &price)| raise(&mut down, &hits.as_flattened()[step * LANES..], price));
    prices.iter().enumerate().for_each(|(step, &price)| raise(best.as_flattened_mut(), &down[step..], price));
    best.iter_mut().for_each(|row| row[SIDE..].fill(0));
    best
}
