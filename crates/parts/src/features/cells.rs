//! Cells of the grid of terminals, and the boxes and elements that are measured in them.

use aog_vision::terminals::{TerminalKind, TerminalMap};
use aog_vision::{Point, Rect};

/// A column and a row, in cells.
pub(crate) type Cell = (i32, i32);

/// A terminal that a branch expects, placed from the branch's anchor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Element {
    pub(crate) at: Cell,
    pub(crate) channel: u8,
}

pub(crate) fn point((x, y): Cell) -> Point {
    Point::new(x as f32, y as f32)
}

pub(crate) fn cell(point: Point) -> Cell {
    (point.x.round() as i32, point.y.round() as i32)
}

pub(crate) fn plus(a: Cell, b: Cell) -> Cell {
    (a.0 + b.0, a.1 + b.1)
}

pub(crate) fn minus(a: Cell, b: Cell) -> Cell {
    (a.0 - b.0, a.1 - b.1)
}

pub(crate) fn moved(bounds: Rect, by: Point) -> Rect {
    Rect { x: bounds.x + by.x, y: bounds.y + by.y, ..bounds }
}

/// Whether a cell's middle lies in a box.
pub(crate) fn holds(bounds: Rect, at: Cell) -> bool {
    let [start, _, end, _] = bounds.corners();
    let at = point(at);
    (start.x..end.x).contains(&at.x) && (start.y..end.y).contains(&at.y)
}

/// The cells whose middles lie in a box, row by row.
pub(crate) fn cells_in(bounds: Rect) -> impl Iterator<Item = Cell> + Clone {
    let [start, _, end, _] = bounds.corners();
    let columns = start.x.ceil() as i32..end.x.ceil() as i32;
    (start.y.ceil() as i32..end.y.ceil() as i32).flat_map(move |y| columns.clone().map(move |x| (x, y)))
}

/// The elements as terminals, in a map with a blank rim, and the cell at which that map starts.
pub(crate) fn drawn(kind: TerminalKind, elements: &[Element]) -> (TerminalMap, Cell) {
    let bounds = Rect::around(elements.iter().map(|element| point(element.at))).grown(1.0);
    let corner = cell(bounds.corners()[0]);
    let width = bounds.width as usize + 1;
    let height = bounds.height as usize + 1;
    let mut cells = vec![0; width * height];
    for element in elements {
        let (x, y) = minus(element.at, corner);
        cells[y as usize * width + x as usize] |= 1 << element.channel;
    }
    (TerminalMap::from_fn(kind, width, height, |x, y| cells[y * width + x]), corner)
}
