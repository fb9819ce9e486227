//! CSV, TSV and their relatives.

use std::io::Read;

use aog_bits::BitMatrix;
use csv::{ByteRecord, ReaderBuilder};

use super::layout::{Layout, number};
use super::loaded::Rows;
use super::packer::Packer;
use crate::Cause;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// The rows from which the header and the id column are guessed.
const SAMPLE_ROWS: usize = 32;
/// The most of a bad cell that a message quotes.
const QUOTED_CHARACTERS: usize = 40;

pub(super) fn read(start: &[u8], rest: &mut dyn Read, packer: &mut Packer) -> Result<Rows, Cause> {
    let start = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
    // `numpy.savetxt` writes its header in this way. A bare `#` may start an id.
    let comments: Vec<_> =
        start.split_inclusive(|&byte| byte == b'\n').take_while(|line| line.starts_with(b"# ")).collect();
    let start = &start[comments.iter().map(|line| line.len()).sum()..];
    let delimiter = delimiter(start);
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(start.chain(rest));
    let is_blank = |record: &ByteRecord| record.len() <= 1 && record.as_slice().trim_ascii().is_empty();
    let records = reader.into_byte_records().map(|record| tidy(record, delimiter));
    let mut records = records.filter(|record| !record.as_ref().is_ok_and(is_blank));
    let sample: Vec<_> = records.by_ref().take(SAMPLE_ROWS).collect::<Result<_, _>>()?;
    let layout = Layout::guess(&sample).ok_or(Cause::NoRows)?;

    let mut rows = Rows::new(BitMatrix::with_columns(layout.values.len()));
    let mut names = Vec::new();
    let mut values = Vec::new();
    let numbered = (comments.len() + 1..).zip(sample.into_iter().map(Ok).chain(records));
    for (row, record) in numbered.skip(layout.has_header.into()) {
        let record = record?;
        read_values(&record, row, &layout, &mut values)?;
        packer.push_values(&mut rows.bits, &values)?;
        if layout.has_ids() {
            names.push(str::from_utf8(record[0].trim_ascii()).map_err(|_| Cause::Encoding { line: row })?.to_owned());
        }
    }
    rows.notes.extend(layout.has_header.then(|| "The first row is taken as a header.".into()));
    rows.notes.extend(layout.has_ids().then(|| "The first column is taken as the names of the rows.".into()));
    Ok(Rows { names: layout.has_ids().then_some(names), ..rows })
}

/// Commas come after tabs and semicolons, beside which they are decimal marks. Spaces also occur in names.
fn delimiter(start: &[u8]) -> u8 {
    let line = start.trim_ascii_start().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let is_unquoted = |mark: &u8| line.split(|&byte| byte == b'"').step_by(2).any(|piece| piece.contains(mark));
    [b'\t', b';', b',', b' '].into_iter().find(is_unquoted).unwrap_or(b',')
}

fn tidy(record: csv::Result<ByteRecord>, delimiter: u8) -> Result<ByteRecord, Cause> {
    match record.map_err(csv::Error::into_kind) {
        // A run of spaces is one delimiter.
        Ok(record) if delimiter == b' ' => Ok(record.iter().filter(|cell| !cell.is_empty()).collect()),
        Ok(record) => Ok(record),
        Err(csv::ErrorKind::Io(error)) => Err(error.into()),
        Err(_) => Err(Cause::NotRows("not a table")),
    }
}

fn read_values(record: &ByteRecord, row: usize, layout: &Layout, values: &mut Vec<f64>) -> Result<(), Cause> {
    let has_more = record.iter().skip(layout.values.end).any(|cell| !cell.trim_ascii().is_empty());
    if record.len() < layout.values.end || record.len() > layout.cells || has_more {
        let expected = if record.len() == layout.cells { layout.values.end } else { layout.cells };
        return Err(Cause::RaggedRow { row, found: record.len(), expected });
    }
    values.clear();
    for column in layout.values.clone() {
        let bad = || Cause::BadValue { row, column: column + 1, value: quote(&record[column]) };
        values.push(number(&record[column]).filter(|value| value.is_finite()).ok_or_else(bad)?);
    }
    Ok(())
}

fn quote(cell: &[u8]) -> String {
    let text: String = String::from_utf8_lossy(cell.trim_ascii()).chars().take(QUOTED_CHARACTERS).collect();
    if text.is_empty() { "empty".into() } else { format!("{text:?}") }
}
