//! The rows that were read.

use aog_bits::BitMatrix;

use crate::Error;

/// What [`read_rows`](crate::read_rows) read, and what it had to guess.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rows {
    /// At least one row of at least one bit.
    pub bits: BitMatrix,
    /// A name for each row: a table's id column, or the paths of images within their folder.
    pub names: Option<Vec<String>>,
    /// The width and height, if each row is an image, stored line by line from the top.
    pub image_size: Option<(usize, usize)>,
    /// The threshold that was given or chosen. `None` if none was given and every value was 0 or 1.
    pub threshold: Option<f64>,
    /// Each guess, as a sentence for the user.
    pub notes: Vec<String>,
    /// The images that were skipped.
    pub problems: Vec<Error>,
}

impl Rows {
    pub(super) fn new(bits: BitMatrix) -> Self {
        Self { bits, names: None, image_size: None, threshold: None, notes: Vec::new(), problems: Vec::new() }
    }
}
