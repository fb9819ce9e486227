//! A few other values in a table of 0 and 1. The threshold halfway to them would make all its bits the same.

use crate::Cause;

/// The rows that have a value other than 0 and 1.
#[derive(Default)]
pub(super) struct Strays {
    rows: usize,
    /// The first such value, with its index in its row, and its row and column as the user counts them.
    first: Option<(f64, usize, [usize; 2])>,
    /// Whether there is one in any other column.
    is_widespread: bool,
    columns: usize,
}

impl Strays {
    /// Takes in such a row.
    pub(super) fn add(&mut self, values: impl ExactSizeIterator<Item = f64>, place: impl Fn(usize) -> [usize; 2]) {
        self.rows += 1;
        self.columns = values.len();
        for (index, value) in values.enumerate().filter(|&(_, value)| value != 0.0 && value != 1.0) {
            self.is_widespread |= self.first.get_or_insert_with(|| (value, index, place(index))).1 != index;
            if self.is_widespread {
                break;
            }
        }
    }

    /// Refuses a threshold that they alone call for.
    pub(super) fn check(&self, rows: usize, threshold: f64) -> Result<(), Cause> {
        /// At most one row in so many is a slip or a sum. With more, the table is one of counts.
        const FEW: usize = 20;
        /// With fewer rows or columns, nothing is the rule.
        const LEAST: usize = 4;

        let are_few = rows >= LEAST && self.rows <= rows.div_ceil(FEW) || self.columns >= LEAST && !self.is_widespread;
        match self.first.filter(|_| are_few && (threshold <= 0.0 || threshold > 1.0)) {
            Some((value, _, [row, column])) => Err(Cause::Stray { row, column, value }),
            None => Ok(()),
        }
    }
}
