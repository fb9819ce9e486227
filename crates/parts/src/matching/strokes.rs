//! Telling a symbol's own strokes from the lines that cross it.

use aog_vision::Rect;
use aog_vision::terminals::{TerminalKind, TerminalMap};

use crate::model::{Cell, cell, minus, plus};

/// A stroke that reaches so many cells beyond a box does not belong to what is in it.
pub(crate) const APRON: i32 = 5;
/// Where two lines cross, their edges break off for up to so many cells.
const GAP: i32 = 3;

/// The terminals in and around a box, in two kinds. Cells are those of the map that they came from.
#[derive(Clone)]
pub(crate) struct Strokes {
    corner: Cell,
    own: TerminalMap,
    own_spread: TerminalMap,
    /// Spread, and followed inwards from the apron's rim. Photos have none.
    foreign: TerminalMap,
}

impl Strokes {
    pub(crate) fn new(map: &TerminalMap, bounds: Rect) -> Self {
        let [start, _, end, _] = bounds.grown(APRON as f32).corners().map(cell);
        let (kind, width, height) = (map.kind(), (end.0 - start.0 + 1) as usize, (end.1 - start.1 + 1) as usize);
        let at = |x: usize, y: usize| map.cell(start.0 as isize + x as isize, start.1 as isize + y as isize);
        let mut own = TerminalMap::from_fn(kind, width, height, at);
        let crossing = if kind == TerminalKind::Gabor { Vec::new() } else { crossing(&own) };
        let mut foreign = TerminalMap::from_fn(kind, 0, 0, |_, _| 0);
        if !crossing.is_empty() {
            own =
                TerminalMap::from_fn(kind, width, height, |x, y| own.cells()[y * width + x] & !crossing[y * width + x]);
            foreign = TerminalMap::from_fn(kind, width, height, |x, y| crossing[y * width + x]).spread();
        }
        Self { corner: start, own_spread: own.spread(), own, foreign }
    }

    pub(crate) fn own(&self, at: Cell) -> u8 {
        self.read(&self.own, at)
    }

    /// The channels with an own terminal at most a cell away.
    pub(crate) fn own_near(&self, at: Cell) -> u8 {
        self.read(&self.own_spread, at)
    }

    /// The channels with a foreign terminal at most a cell away.
    pub(crate) fn foreign_near(&self, at: Cell) -> u8 {
        self.read(&self.foreign, at)
    }

    /// Forgets the own terminals that a part accounts for.
    pub(crate) fn erase(&mut self, channels: impl Fn(Cell) -> u8) {
        let (kind, width, height) = (self.own.kind(), self.own.width(), self.own.height());
        self.own = TerminalMap::from_fn(kind, width, height, |x, y| {
            self.own.cells()[y * width + x] & !channels(plus(self.corner, (x as i32, y as i32)))
        });
        self.own_spread = self.own.spread();
    }

    #[inline]
    fn read(&self, map: &TerminalMap, at: Cell) -> u8 {
        let (x, y) = minus(at, self.corner);
        map.cell(x as isize, y as isize)
    }
}

/// The terminals that are joined to the map's rim along their own direction; empty if the rim is bare.
fn crossing(map: &TerminalMap) -> Vec<u8> {
    let (width, height) = (map.width() as i32, map.height() as i32);
    let rim =
        (0..width).flat_map(|x| [(x, 0), (x, height - 1)]).chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
    let rim: Vec<Cell> = rim.filter(|&(x, y)| map.cell(x as isize, y as isize) != 0).collect();
    let mut crossing = vec![0; if rim.is_empty() { 0 } else { map.cells().len() }];
    for (channel, steps) in ways(map.kind()).filter(|_| !rim.is_empty()) {
        let mut reached = vec![false; crossing.len()];
        let mut visit = |(x, y): Cell| {
            let index = (y * width + x) as usize;
            let is_new = map.cell(x as isize, y as isize) >> channel & 1 == 1 && !reached[index];
            if is_new {
                (reached[index], crossing[index]) = (true, crossing[index] | 1 << channel);
            }
            is_new
        };
        let mut stack: Vec<Cell> = rim.iter().copied().filter(|&at| visit(at)).collect();
        while let Some(at) = stack.pop() {
            let onwards = steps.iter().flat_map(|&step| [plus(at, step), minus(at, step)]);
            stack.extend(onwards.filter(|&next| visit(next)));
        }
    }
    crossing
}

/// Each channel with the steps by which a line in it goes on. Ink has no direction, so it is followed along both axes.
fn ways(kind: TerminalKind) -> impl Iterator<Item = (usize, Vec<Cell>)> {
    (0..kind.channels()).flat_map(move |channel| {
        let Some(normal) = kind.normal(channel) else { return vec![(0, vec![(1, 0)]), (0, vec![(0, 1)])] };
        let along = cell(aog_vision::Point::new(-normal.y, normal.x));
        let jumps = (2..=crate::tune!("GAP", GAP as f32) as i32 + 1).map(|length| (along.0 * length, along.1 * length));
        vec![(channel, [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().chain(jumps).collect())]
    })
}
