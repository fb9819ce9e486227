//! Cells of a grid, and rectangles of them.

/// A place on the grid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// A cell from its column and row.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

/// A rectangle of cells. Maps over a window run row by row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Window {
    corner: Cell,
    width: usize,
    height: usize,
}

/// Coordinates stay within this, so that sums of a few never overflow and each is exact as an `f32`.
pub(super) const FARTHEST: i32 = 1 << 22;

impl Window {
    /// A window from its first column and row and its size, each held within ±2²² cells.
    #[inline]
    pub fn new(x: i32, y: i32, width: usize, height: usize) -> Self {
        let corner = Cell::new(x.clamp(-FARTHEST, FARTHEST), y.clamp(-FARTHEST, FARTHEST));
        Self { corner, width: width.min(FARTHEST as usize), height: height.min(FARTHEST as usize) }
    }

    /// Its first cell.
    #[inline]
    pub fn corner(&self) -> Cell {
        self.corner
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of cells.
    #[inline]
    pub fn area(&self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// Its cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let corner = self.corner;
        let end = self.end();
        (corner.y..end.y).flat_map(move |y| (corner.x..end.x).map(move |x| Cell::new(x, y)))
    }

    /// Where a cell stands in a map over this window.
    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        let end = self.end();
        ((self.corner.x..end.x).contains(&cell.x) && (self.corner.y..end.y).contains(&cell.y))
            .then(|| (cell.y - self.corner.y) as usize * self.width + (cell.x - self.corner.x) as usize)
    }

    /// The cells that both windows hold.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        let (x, y) = (self.corner.x.max(other.corner.x), self.corner.y.max(other.corner.y));
        let (right, bottom) = (self.end().x.min(other.end().x), self.end().y.min(other.end().y));
        Self::new(x, y, (right - x).max(0) as usize, (bottom - y).max(0) as usize)
    }

    #[inline]
    fn end(&self) -> Cell {
        Cell::new(self.corner.x + self.width as i32, self.corner.y + self.height as i32)
    }
}
