//! Telling a table's header and id column from its values.

use std::collections::HashSet;
use std::ops::Range;

use csv::ByteRecord;

/// Headings of a first column that holds no feature, even if it holds numbers. R and pandas leave it blank.
const ID_HEADINGS: [&str; 11] =
    ["", "id", "index", "name", "row", "sample", "file", "filename", "label", "class", "unnamed: 0"];
/// Words for a missing value, which must not make a row look like a header. `NaN` parses as a number.
const MISSING: [&str; 5] = ["", "na", "n/a", "null", "?"];
/// This many cells that count up by one are column numbers, whatever the values below them are.
const SURE_COUNT: usize = 8;

pub(super) struct Layout {
    pub(super) has_header: bool,
    /// The columns that hold values.
    pub(super) values: Range<usize>,
    /// The length of a row, with its id and any empty cell after a last delimiter.
    pub(super) cells: usize,
}

impl Layout {
    /// From the first rows; `None` if they hold no values.
    pub(super) fn guess(sample: &[ByteRecord]) -> Option<Self> {
        let sample: Vec<Vec<_>> = sample.iter().map(|row| row.iter().map(<[u8]>::trim_ascii).collect()).collect();
        let (first, others) = sample.split_first()?;
        let has_header = is_header(first, others);
        let body = if has_header { others } else { &sample };
        // R's `write.table` gives the id column no heading at all.
        let lacks_heading = has_header && body.iter().all(|row| row.len() == first.len() + 1 && !ends_blank(row));
        let has_ids = lacks_heading || has_header && is_among(first[0], &ID_HEADINGS) || starts_with_ids(body);
        let cells = body.first()?.len();
        let has_last_delimiter = body.iter().all(|row| ends_blank(row)) && (ends_blank(first) || first.len() < cells);
        let cells = if has_header && !lacks_heading && !has_last_delimiter { first.len() } else { cells };
        let values = usize::from(has_ids)..cells.checked_sub(has_last_delimiter.into())?;
        (!values.is_empty()).then_some(Self { has_header, values, cells })
    }

    pub(super) fn has_ids(&self) -> bool {
        self.values.start > 0
    }
}

/// The value of a cell, which may be NaN or infinite.
pub(super) fn number(cell: &[u8]) -> Option<f64> {
    match cell.trim_ascii() {
        &[digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        word if word.eq_ignore_ascii_case(b"true") => Some(1.0),
        word if word.eq_ignore_ascii_case(b"false") => Some(0.0),
        other => {
            let text = str::from_utf8(other).ok()?;
            text.parse().or_else(|_| text.replacen(',', ".", 1).parse()).ok()
        }
    }
}

fn is_header(first: &[&[u8]], others: &[Vec<&[u8]>]) -> bool {
    let Some((&corner, rest)) = first.split_first() else { return false };
    let headings = if rest.is_empty() { first } else { &rest[..rest.len() - usize::from(ends_blank(rest))] };
    // One word among bits is a slip, to be reported.
    let words = headings.iter().filter(|cell| is_word(cell)).count();
    if words > headings.iter().filter(|cell| is_bit(cell)).count() {
        return true;
    }
    let Some(numbers) = headings.iter().map(|cell| number(cell)).collect::<Option<Vec<_>>>() else { return false };
    let counts_up = numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    let rises_over_bits = numbers.len() > 1
        && numbers.is_sorted_by(|a, b| a < b)
        && !headings.iter().all(|cell| is_bit(cell))
        && !others.is_empty()
        && has_only_bits_after_first(others);
    let names_ids = is_among(corner, &ID_HEADINGS) && (counts_up || !corner.is_empty());
    names_ids || rises_over_bits || counts_up && numbers.len() >= SURE_COUNT
}

/// Whether the first column is mostly words, or three or more numbers that never repeat while all else is bits.
fn starts_with_ids(body: &[Vec<&[u8]>]) -> bool {
    let cells: Vec<_> = body.iter().filter_map(|row| row.get(1).and(row.first().copied())).collect();
    let are_serial_numbers = cells.len() > 2
        && cells.iter().all(|cell| !cell.is_empty() && cell.iter().all(u8::is_ascii_digit))
        && cells.iter().collect::<HashSet<_>>().len() == cells.len()
        && has_only_bits_after_first(body);
    are_serial_numbers || 2 * cells.iter().filter(|cell| is_word(cell)).count() > cells.len()
}

fn has_only_bits_after_first(rows: &[Vec<&[u8]>]) -> bool {
    rows.iter().flat_map(|row| row.iter().skip(1)).all(|cell| cell.is_empty() || is_bit(cell))
}

fn ends_blank(row: &[&[u8]]) -> bool {
    row.last().is_some_and(|cell| cell.is_empty())
}

fn is_bit(cell: &[u8]) -> bool {
    number(cell).is_some_and(|value| value == 0.0 || value == 1.0)
}

fn is_word(cell: &[u8]) -> bool {
    number(cell).is_none() && !is_among(cell, &MISSING)
}

fn is_among(cell: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}
