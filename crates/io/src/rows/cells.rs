//! What the cells and rows of a table of values are, each on its own.

use crate::sheet::{Notation, Row, is_blank};
use crate::text::flag_word;

/// A value that a cell could have on its own, which may be NaN or infinite.
pub(super) fn number(cell: &str) -> Option<f64> {
    match cell.as_bytes() {
        &[digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        // A lone letter is a name or a heading, as in `x`, `y`, `z`.
        [] | [_] => None,
        _ => {
            let plain = cell.parse().or_else(|_| cell.replacen(',', ".", 1).parse()).ok();
            plain.or_else(|| flag_word(cell).map(f64::from)).or_else(|| Notation::default().number(cell).ok())
        }
    }
}

pub(super) fn is_bit(cell: &str) -> bool {
    number(cell).is_some_and(|value| value == 0.0 || value == 1.0)
}

pub(super) fn is_word(cell: &str) -> bool {
    number(cell).is_none() && !is_blank(cell)
}

/// `numpy.savetxt` writes its header so. A `#` before values starts an id, and one before headings is a heading.
pub(super) fn is_remark(row: &Row) -> bool {
    let first = row.cell(0);
    first.starts_with("# ") || first.starts_with('#') && (row.filled().count() == 1 || row.is_spaced)
}

/// Whether it has words in at most half of so many cells, and no bit.
pub(super) fn is_footnote(row: &Row, cells: usize) -> bool {
    row.filled().nth(cells / 2).is_none() && row.filled().any(is_word) && !row.filled().any(is_bit)
}
