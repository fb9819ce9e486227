//! The rows of a table, as spreadsheets save it.

use std::borrow::Cow;

/// The likeliest last.
pub(super) const SEPARATORS: [u8; 4] = [b'|', b'\t', b';', b','];
const BLANKS: [&str; 7] = ["", "na", "n/a", "nan", "null", "none", "-"];

pub(super) fn is_blank(cell: &str) -> bool {
    BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// A table's text with one kind of line end, and without the line in which a spreadsheet announces its separator.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    let text = if text.starts_with("sep=") { &text[text.find(['\r', '\n']).unwrap_or(0)..] } else { text };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// The trimmed cells of each row that has any, with the number of its line.
pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    let rows = reader.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
        // A record's position is that of the blank lines before it.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let blanks = text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count();
        (line + blanks, record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}
