//! The rows of a table, as spreadsheets and scripts save it. Every table is read through here.

mod notation;

use std::io::{self, Read};

use csv::{ReaderBuilder, StringRecord};

pub(crate) use self::notation::Notation;

/// Commas come late, since beside the others they are decimal marks. Spaces also occur in names.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b',', b' '];
const BLANKS: [&str; 8] = ["", "na", "n/a", "nan", "null", "none", "-", "?"];
/// How a spreadsheet announces its separator.
const ANNOUNCEMENT: &str = "sep=";

/// A row that has a cell with something in it.
pub(crate) struct Row {
    /// Where it starts in the file, from 1.
    pub(crate) line: usize,
    /// Whether spaces part its cells.
    pub(crate) is_spaced: bool,
    record: StringRecord,
}

impl Row {
    /// Trimmed, and empty beyond the row's end.
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.record.get(column).map_or("", str::trim)
    }

    pub(crate) fn cells(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        (0..self.record.len()).map(|column| self.cell(column))
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }
}

/// Whether a cell stands for a missing value.
pub(crate) fn is_blank(cell: &str) -> bool {
    BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// Whether it names the sums or means that people put below or beside a table.
pub(crate) fn is_total(cell: &str) -> bool {
    const TOTALS: [&str; 12] = [
        "total",
        "totals",
        "grand total",
        "subtotal",
        "sum",
        "mean",
        "average",
        "summe",
        "gesamt",
        "somme",
        "totale",
        "totaal",
    ];

    TOTALS.iter().any(|total| cell.trim_end_matches(':').eq_ignore_ascii_case(total))
}

/// What may stand between the cells of a table that starts so, the likeliest first: what parts most of its rows.
pub(crate) fn separators(start: &str) -> [u8; 5] {
    /// More than a title and remarks ever take.
    const SAMPLE_ROWS: usize = 60;

    let announced = start.strip_prefix(ANNOUNCEMENT).and_then(|rest| rest.bytes().next());
    let parted = |&separator: &u8| {
        let rows = stream(start.as_bytes(), separator).flatten().take(SAMPLE_ROWS);
        rows.filter(|row| row.record.len() > 1 && !row.cell(0).starts_with('#')).count()
    };
    let most = SEPARATORS[..4].iter().map(parted).max().unwrap_or(0).max(parted(&b' ') / 2);
    let mut ranked = SEPARATORS;
    ranked.sort_by_cached_key(|separator| {
        (Some(*separator) != announced, 2 * parted(separator) <= most, most == 0 && *separator != b',')
    });
    ranked
}

/// The rows of UTF-8 text, one at a time.
pub(crate) fn stream(text: impl Read, separator: u8) -> impl Iterator<Item = io::Result<Row>> {
    // With a last line end, every row is followed by one.
    let text = LineFeeds { text: text.chain(&b"\n"[..]), follows_return: false };
    let mut reader = ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text);
    let rows = std::iter::from_fn(move || {
        let mut record = StringRecord::new();
        let earliest = reader.position().line();
        let read = reader.read_record(&mut record).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            _ => io::ErrorKind::InvalidData.into(),
        });
        // From its end, since blank lines before it count to it. One whose quote is never closed has no end.
        let line = reader.position().line().saturating_sub(1 + record.as_slice().matches('\n').count() as u64);
        let line = line.max(earliest) as usize;
        // A run of spaces is one separator.
        if separator == b' ' {
            record = record.iter().filter(|cell| !cell.is_empty()).collect();
        }
        read.map(|has_row| has_row.then_some(Row { line, is_spaced: separator == b' ', record })).transpose()
    });
    let is_idle = |row: &Row| row.filled().next().is_none() || row.line == 1 && row.cell(0).starts_with(ANNOUNCEMENT);
    rows.filter(move |row| !row.as_ref().is_ok_and(is_idle))
}

/// The cells of each row of a text, with the number of its line.
pub(crate) fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    stream(text.as_bytes(), separator).flatten().map(|row| (row.line, row.cells().map(str::to_owned).collect()))
}

/// Text whose every line ends in a line feed alone, since `csv` counts no other line ends.
struct LineFeeds<R> {
    text: R,
    follows_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.text.read(buffer)?;
            let mut kept = 0;
            for at in 0..count {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.follows_return && byte == b'\n'));
                self.follows_return = byte == b'\r';
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_have_the_lines_that_an_editor_shows() {
        for end in ["\n", "\r\n", "\r"] {
            let text = "sep=;\n\na;b\n;\n\n\"two\nlines\";c\nd;e".replace('\n', end);
            let rows: Vec<_> = rows(&text, separators(&text)[0]).map(|(line, cells)| (line, cells.join("+"))).collect();
            assert_eq!(rows, [(3, "a+b".into()), (6, "two\nlines+c".into()), (8, "d+e".into())]);
        }
    }

    #[test]
    fn a_title_and_decimal_commas_do_not_hide_the_separator() {
        for (text, separator) in [
            ("Survey; first half\na,b\n1,0\n0,1\n", b','),
            ("Survey, first half\n1,5;0,0\n0,5;1,0\n", b';'),
            ("my site,1\nyour site,0\n", b','),
            ("# a, b\n1 0\n0 1\n", b' '),
            ("cat\ndog\n", b','),
        ] {
            assert_eq!(separators(text)[0], separator, "{text}");
        }
    }
}
