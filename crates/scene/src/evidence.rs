//! A pixel classifier's class probabilities, which the tree takes as its data.

use aog_numeric::argmax;
use aog_vision::LabelMap;
use aog_vision::conventions::nearest;
use ndarray::{Array2, ArrayView1, ArrayView3};

use crate::error::{Error, require};

/// What a pixel classifier believes: the probability of each class at each place. It covers the whole photo, at any
/// resolution.
#[derive(Clone, PartialEq)]
pub struct Evidence {
    /// Each place's row of `table`.
    pub(crate) rows: Array2<u32>,
    pub(crate) table: Array2<f32>,
}

impl Evidence {
    /// From values laid out by class, then row, then column, as a network's output is. Those of each place are scaled
    /// to a sum of 1; if all are 0, it says nothing.
    ///
    /// # Errors
    ///
    /// If there are no values or not as many as the shape asks, or one is negative or not finite.
    pub fn new(shape: (usize, usize, usize), probabilities: &[f32]) -> Result<Self, Error> {
        let (classes, height, width) = shape;
        let count = classes.checked_mul(height).and_then(|rows| rows.checked_mul(width));
        let probabilities =
            ArrayView3::from_shape(shape, probabilities).ok().filter(|_| count == Some(probabilities.len()));
        let requirement = "one for each class, row and column";
        Self::from_array(probabilities.ok_or(Error::Setting { name: "probabilities", requirement })?)
    }

    pub(crate) fn from_array(probabilities: ArrayView3<f32>) -> Result<Self, Error> {
        let (classes, height, width) = probabilities.dim();
        let is_sized = !probabilities.is_empty() && u32::try_from(width * height).is_ok();
        require(is_sized, "probabilities", "of at least one class, and of 1 to 2³² − 1 places")?;
        let are_fine = probabilities.iter().all(|value| (0.0..=f32::MAX).contains(value));
        require(are_fine, "probabilities", "finite and not negative, which logits are not")?;
        let value = |(place, class): (usize, usize)| probabilities[[class, place / width, place % width]];
        let mut table = Array2::from_shape_fn((width * height, classes), value);
        for mut row in table.outer_iter_mut() {
            let sum: f64 = row.iter().map(|&value| f64::from(value)).sum();
            row.mapv_inplace(|value| if sum > 0.0 { (f64::from(value) / sum) as f32 } else { 1.0 / classes as f32 });
        }
        Ok(Self { rows: Array2::from_shape_fn((height, width), |(y, x)| (y * width + x) as u32), table })
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.table.ncols()
    }

    /// The numbers of classes, rows and columns.
    pub fn shape(&self) -> (usize, usize, usize) {
        (self.classes(), self.rows.nrows(), self.rows.ncols())
    }

    /// The probabilities, laid out as [`new`](Self::new) takes them.
    pub fn probabilities(&self) -> Vec<f32> {
        let plane = |class: usize| self.rows.iter().map(move |&row| self.table[[row as usize, class]]);
        (0..self.classes()).flat_map(plane).collect()
    }

    /// The likeliest class of each place.
    pub fn likeliest(&self) -> LabelMap {
        let best: Vec<usize> = self.table.outer_iter().map(|row| argmax(row.iter().copied())).collect();
        LabelMap::from_fn(self.rows.ncols(), self.rows.nrows(), |x, y| Some(best[self.rows[[y, x]] as usize]))
    }

    /// The row of `table` under a place of a grid of (rows, columns) that covers the photo.
    pub(crate) fn row(&self, (y, x): (usize, usize), (height, width): (usize, usize)) -> usize {
        self.rows[[nearest(y, height, self.rows.nrows()), nearest(x, width, self.rows.ncols())]] as usize
    }

    pub(crate) fn at(&self, place: (usize, usize), grid: (usize, usize)) -> ArrayView1<'_, f32> {
        self.table.row(self.row(place, grid))
    }
}

impl std::fmt::Debug for Evidence {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Evidence({}×{}, {} classes)", self.rows.ncols(), self.rows.nrows(), self.classes())
    }
}
