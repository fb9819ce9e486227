//! A uniform grid over a mask, so that a piece is compared only with the objects that reach it.

use aog_vision::Rect;

pub(super) struct Grid {
    area: Rect,
    side: f32,
    columns: usize,
    cells: Vec<Vec<usize>>,
    /// The first and last column and row that each object is listed in.
    spans: Vec<Span>,
}

type Span = [(usize, usize); 2];

impl Grid {
    /// With about `count` cells.
    pub(super) fn new(area: Rect, count: usize) -> Self {
        let side = (area.area() / count.max(1) as f32).sqrt().max(1.0);
        let [columns, rows] = [area.width, area.height].map(|length| (length / side) as usize + 1);
        Self { area, side, columns, cells: vec![Vec::new(); columns * rows], spans: Vec::new() }
    }

    /// Lists the next object, or an earlier one whose reach has grown.
    pub(super) fn list(&mut self, object: usize, reach: Rect) {
        let span = self.span(reach);
        let old = self.spans.get(object).copied();
        if old == Some(span) {
            return;
        }
        let is_listed = |&(x, y): &(usize, usize)| {
            old.is_some_and(|[first, last]| (first.0..=last.0).contains(&x) && (first.1..=last.1).contains(&y))
        };
        cells(span).filter(|cell| !is_listed(cell)).for_each(|(x, y)| self.cells[y * self.columns + x].push(object));
        self.spans.resize(self.spans.len().max(object + 1), span);
        self.spans[object] = span;
    }

    /// The objects that may reach a box, in order.
    pub(super) fn near(&self, bounds: Rect) -> Vec<usize> {
        let listed = cells(self.span(bounds)).flat_map(|(x, y)| &self.cells[y * self.columns + x]);
        let mut objects: Vec<_> = listed.copied().collect();
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    fn span(&self, bounds: Rect) -> Span {
        let [start, _, end, _] = bounds.corners();
        let cell = |offset: f32, length: f32| (offset.min(length) / self.side) as usize;
        [start, end].map(|at| (cell(at.x - self.area.x, self.area.width), cell(at.y - self.area.y, self.area.height)))
    }
}

fn cells([first, last]: Span) -> impl Iterator<Item = (usize, usize)> {
    (first.1..=last.1).flat_map(move |y| (first.0..=last.0).map(move |x| (x, y)))
}
