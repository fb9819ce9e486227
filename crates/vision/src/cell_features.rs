//! The features of a [`FeatureMap`] on a grid of cells, which may lie on an image at any pose.

use aog_numeric::par_map;
use ndarray::{Array2, s};

use crate::{FeatureMap, Point, Pose, Pyramid, Rect};

/// Square cells on an image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    /// Its unit is a cell.
    pub pose: Pose,
    /// At least one.
    pub columns: usize,
    /// At least one.
    pub rows: usize,
}

impl Grid {
    /// About so many cells, centred on an area of a pose's frame.
    pub fn covering(pose: &Pose, area: &Rect, cells: usize) -> Self {
        let cells = cells.max(1) as f32;
        // A sliver is one cell thick, however thin it is.
        let side = (area.area() / cells).sqrt().max(area.width.max(area.height) / cells).max(1e-3);
        let [columns, rows] = [area.width, area.height].map(|length| (length / side).round().max(1.0));
        let corner = area.centre() - Point::new(columns, rows) * (side / 2.0);
        Self {
            pose: Pose { scale: pose.scale * side, ..pose.shifted(corner) },
            columns: columns as usize,
            rows: rows as usize,
        }
    }

    /// The middle of each cell in the image, row by row.
    pub fn centres(&self) -> impl Iterator<Item = Point> + use<> {
        let Self { pose, columns, rows } = *self;
        (0..rows * columns)
            .map(move |at| pose.to_image(Point::new((at % columns) as f32 + 0.5, (at / columns) as f32 + 0.5)))
    }

    /// The number of the cell that holds a point of the image.
    pub fn cell_at(&self, point: Point) -> Option<usize> {
        let Point { x, y } = self.pose.to_model(point);
        let is_inside = (0.0..self.columns as f32).contains(&x) && (0.0..self.rows as f32).contains(&y);
        is_inside.then(|| y as usize * self.columns + x as usize)
    }

    /// The same area, with each cell cut into `parts` × `parts`.
    pub fn divided(&self, parts: usize) -> Self {
        let pose = Pose { scale: self.pose.scale / parts as f32, ..self.pose };
        Self { pose, columns: self.columns * parts, rows: self.rows * parts }
    }

    /// With so many more cells on every side.
    pub fn grown(&self, cells: usize) -> Self {
        let pose = self.pose.shifted(Point::new(-1.0, -1.0) * cells as f32);
        Self { pose, columns: self.columns + 2 * cells, rows: self.rows + 2 * cells }
    }
}

/// A vector for each cell of a grid.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CellFeatures {
    /// Where they lie.
    pub grid: Grid,
    /// A row for each cell, row by row.
    pub values: Array2<f32>,
}

impl CellFeatures {
    /// Of a whole image, upright, in about so many cells.
    pub fn of_image(map: &dyn FeatureMap, pyramid: &Pyramid, cells: usize) -> Self {
        Self::new(map, pyramid, Grid::covering(&Pose::scaled(1.0), &pyramid.image().bounds(), cells))
    }

    /// A large grid is read in tiles that overlap, since the cost of attention grows with the square of the cells.
    pub fn new(map: &dyn FeatureMap, pyramid: &Pyramid, grid: Grid) -> Self {
        const MOST_CELLS: usize = 1200;
        /// Cells along a side of a tile, and beyond it.
        const TILE: usize = 26;
        const CONTEXT: usize = 3;

        let Grid { pose, columns, rows } = grid;
        let spans = |length: usize| {
            let each = if columns * rows <= MOST_CELLS { length } else { length.div_ceil(length.div_ceil(TILE)) };
            (0..length).step_by(each.max(1)).map(move |start| {
                let end = (start + each).min(length);
                (start..end, start.saturating_sub(CONTEXT)..(end + CONTEXT).min(length))
            })
        };
        let tiles: Vec<_> =
            spans(rows).flat_map(|down| spans(columns).map(move |across| (down.clone(), across))).collect();
        let described = par_map(&tiles, |((_, down), (_, across))| {
            let corner = pose.shifted(Point::new(across.start as f32, down.start as f32));
            let pixels = Pose { scale: pose.scale / map.cell() as f32, ..corner };
            map.describe(pyramid.view(&pixels, across.len() * map.cell(), down.len() * map.cell()).view())
        });
        let mut values = Array2::zeros((rows * columns, map.channels()));
        for (((own_rows, down), (own, across)), tile) in tiles.into_iter().zip(described) {
            for row in own_rows {
                let first = (row - down.start) * across.len() + own.start - across.start;
                let source = tile.slice(s![first..first + own.len(), ..]);
                values.slice_mut(s![row * columns + own.start..row * columns + own.end, ..]).assign(&source);
            }
        }
        Self { grid, values }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Image, hog};

    #[test]
    fn tiles_give_what_one_view_does() {
        let image = Image::from_fn(236, 168, |x, y| [(x * y % 251) as u8, (3 * x) as u8, (x ^ y) as u8]);
        let (map, pyramid) = (hog::Parameters::default(), Pyramid::new(&image));
        let tiled = CellFeatures::of_image(&map, &pyramid, 59 * 42);
        assert_eq!(tiled.grid, Grid { pose: Pose::scaled(4.0), columns: 59, rows: 42 });
        let whole = map.describe(pyramid.view(&Pose::scaled(1.0), 236, 168).view());
        let gaps = tiled.values - whole;
        // The other channels are normalised over more cells than tiles overlap by.
        for channels in [0..hog::STRENGTH, hog::CHROMA] {
            assert!(gaps.slice(s![.., channels]).iter().all(|gap| gap.abs() < 1e-3));
        }
    }

    #[test]
    fn a_sliver_gets_no_more_cells_than_were_asked_for() {
        let grid = Grid::covering(&Pose::scaled(1.0), &Rect::new(0.0, 0.0, 90_000.0, 1.0), 300);
        assert_eq!((grid.columns, grid.rows), (300, 1));
    }
}
