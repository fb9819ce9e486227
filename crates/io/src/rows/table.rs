//! CSV, TSV and their relatives.

use std::io::Read;

use aog_bits::BitMatrix;

use super::cells::{is_footnote, is_remark, number};
use super::layout::Layout;
use super::loaded::Rows;
use super::packer::Packer;
use crate::Cause;
use crate::sheet::{self, Notation, Row, is_total};
use crate::text::{self, quoted};

/// The rows from which the layout is guessed.
const SAMPLE_ROWS: usize = 64;

pub(super) fn read(start: &[u8], rest: &mut dyn Read, packer: &mut Packer) -> Result<Rows, Cause> {
    let separator = sheet::separators(&text::decode(start).0)[0];
    let mut records = sheet::stream(text::stream(start, rest), separator);
    let sample: Vec<Row> = records.by_ref().take(SAMPLE_ROWS).collect::<Result<_, _>>()?;
    let mut layout = Layout::guess(&sample).ok_or(Cause::NoRows)?;
    let body = sample.iter().skip(layout.above).filter(|row| !is_remark(row));
    let notation = Notation::of(body.flat_map(|row| layout.values.iter().map(|&column| row.cell(column))), separator);

    let mut rows = Rows::new(BitMatrix::with_columns(layout.values.len()));
    rows.notes = std::mem::take(&mut layout.notes);
    let mut names = Vec::new();
    let mut values = Vec::new();
    // A name without values is a footnote only if no values follow it.
    let mut footnote = None;
    for row in sample.into_iter().map(Ok).chain(records).skip(layout.above) {
        let row = row?;
        // Tables that were joined repeat their headers.
        if is_remark(&row) || layout.header.as_ref().is_some_and(|header| row.cells().eq(header)) {
            continue;
        }
        if row.filled().take(1).chain(layout.names.map(|column| row.cell(column))).any(is_total) {
            rows.notes.push(format!("Line {} is taken as totals, and left out.", row.line));
        } else if is_footnote(&row, layout.values.len() + 1) {
            footnote = footnote.or(Some(row));
        } else {
            footnote.take().map(|above| read_values(&above, &layout, notation, &mut values)).transpose()?;
            read_values(&row, &layout, notation, &mut values)?;
            packer.push_values(&mut rows.bits, &values, |at| [row.line, layout.values[at] + 1])?;
            names.extend(layout.names.map(|column| name(&row, column)).transpose()?);
        }
    }
    rows.notes.extend(footnote.map(|row| format!("From line {} on there are no values.", row.line)));
    if rows.bits.rows() == 0 { Err(Cause::NoRows) } else { Ok(Rows { names: layout.names.map(|_| names), ..rows }) }
}

fn name(row: &Row, column: usize) -> Result<String, Cause> {
    let name = row.cell(column);
    if name.contains(char::REPLACEMENT_CHARACTER) {
        Err(Cause::Encoding { line: row.line })
    } else {
        Ok(name.to_owned())
    }
}

fn read_values(row: &Row, layout: &Layout, notation: Notation, values: &mut Vec<f64>) -> Result<(), Cause> {
    let found = row.cells().len();
    let has_more = layout.empty.iter().copied().chain(layout.cells..found).any(|column| !row.cell(column).is_empty());
    if has_more || layout.values.last().is_some_and(|&last| last >= found) {
        return Err(Cause::RaggedRow {
            row: row.line,
            found: row.filled().count(),
            expected: layout.cells - layout.empty.len(),
        });
    }
    values.clear();
    for &column in &layout.values {
        let cell = row.cell(column);
        let shown = || if cell.is_empty() { "empty".into() } else { quoted(cell) };
        let bad = || Cause::BadValue { row: row.line, column: column + 1, value: shown() };
        let value = number(cell).filter(|value| value.is_finite()).ok_or_else(bad)?;
        // What a mark before three digits means, only the other cells tell.
        let is_doubtful = matches!(cell.as_bytes(), [.., b'.' | b',', _, _, _]);
        let doubt = |fault| {
            Cause::at(format!("row {}, column {}", row.line, column + 1), format!("it is {}, {fault}", shown()))
        };
        values.push(if is_doubtful { notation.number(cell).map_err(doubt)? } else { value });
    }
    Ok(())
}
