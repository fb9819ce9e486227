//! Telling a table's titles, header and names from its values, by its first rows.

use std::collections::HashSet;

use super::cells::{is_bit, is_footnote, is_remark, is_word, number};
use crate::commonest::commonest;
use crate::sheet::{Row, is_total};
use crate::text::quoted;

/// Headings of a column that holds no feature, even if it holds numbers, the likeliest name first. R and pandas leave it
/// blank.
const ID_HEADINGS: [&str; 11] =
    ["id", "name", "sample", "file", "filename", "", "index", "row", "unnamed: 0", "label", "class"];
/// This many cells that count up by one are column numbers, whatever the values below them are.
const SURE_COUNT: usize = 8;

pub(super) struct Layout {
    /// The rows above the values: titles, and the header.
    pub(super) above: usize,
    pub(super) header: Option<Vec<String>>,
    pub(super) names: Option<usize>,
    /// The columns that hold values, in order.
    pub(super) values: Vec<usize>,
    /// Those that hold nothing.
    pub(super) empty: Vec<usize>,
    /// The length of a row.
    pub(super) cells: usize,
    pub(super) notes: Vec<String>,
}

impl Layout {
    /// `None` if the rows hold no values.
    pub(super) fn guess(sample: &[Row]) -> Option<Self> {
        let usual = commonest(sample.iter().filter(|row| !is_remark(row)).map(|row| row.filled().count()))?;
        // Of several rows of words, the last is the header.
        let is_wordy = |row: &Row| row.filled().all(is_word);
        let is_title = |pair: &[Row]| {
            is_remark(&pair[0])
                || is_footnote(&pair[0], usual)
                || !pair[0].filled().any(is_bit)
                    && pair[0].filled().any(is_word)
                    && is_wordy(&pair[1])
                    && !is_footnote(&pair[1], usual)
        };
        let titles = sample.windows(2).take_while(|pair| is_title(pair)).count();
        let (first, others) = sample[titles..].split_first()?;
        // A row of units may stand below the header.
        let is_units = |row: &&Row| row.cells().all(|cell| number(cell).is_none());
        let units = usize::from(others.first().filter(is_units).is_some() && is_units(&first));
        let others = &others[units..];
        let others: Vec<&Row> = others
            .iter()
            .filter(|row| !is_remark(row) && !is_footnote(row, usual) && !row.filled().take(1).any(is_total))
            .collect();
        let has_header = is_header(first, &others);
        let body: Vec<&Row> = (!has_header).then_some(first).into_iter().chain(others).collect();
        let width = |row: &Row| row.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let mut header: Vec<String> = first.cells().filter(|_| has_header).map(str::to_owned).collect();
        // R's `write.table` gives the names no heading at all.
        if has_header && body.iter().all(|row| width(row) == header.len() + 1) {
            header.insert(0, String::new());
        }
        let cells = if has_header { header.len() } else { first.cells().len() };
        let columns: Vec<_> = (0..cells).map(|index| Column::new(index, header.get(index), &body)).collect();
        let mut layout = Self::of(&columns);
        layout.above = titles + usize::from(has_header) + units;
        layout.header = has_header.then(|| first.cells().map(str::to_owned).collect());
        let header = has_header.then(|| format!("Line {} is taken as a header.", first.line));
        let titles = sample[..titles]
            .iter()
            .any(|row| !is_remark(row))
            .then(|| format!("What stands above line {} is passed over.", first.line));
        layout.notes.splice(..0, titles.into_iter().chain(header));
        (!layout.values.is_empty() && !body.is_empty()).then_some(layout)
    }

    fn of(columns: &[Column]) -> Self {
        let (empty, used): (Vec<_>, Vec<_>) = columns.iter().partition(|column| column.is_empty());
        let first = used.first().map_or(0, |column| column.index);
        let are_rest_bits = |own: &Column| {
            used.iter().all(|it| it.index == own.index || it.has_bits() || it.has_words() || it.is_idle())
        };
        let is_id = |column: &&Column| {
            let is_named = column.rank() < ID_HEADINGS.len() && (column.index == first || !column.has_bits());
            column.has_words() || is_named || column.has_serial_numbers() && used.len() > 1 && are_rest_bits(column)
        };
        let (aside, values): (Vec<&Column>, Vec<_>) = used.iter().partition(|column| is_id(column) || column.is_idle());
        let names =
            aside.iter().filter(|it| !it.is_idle()).min_by_key(|it| it.rank().min(NAME_RANKS)).map(|it| it.index);
        let note = |column: &&Column| match names == Some(column.index) {
            true => format!("{} is taken as the names of the rows.", column.describe()),
            false => format!("{} holds no feature, and is left out.", column.describe()),
        };
        Self {
            above: 0,
            header: None,
            names,
            values: values.iter().map(|column| column.index).collect(),
            empty: empty.iter().map(|column| column.index).collect(),
            cells: columns.len(),
            notes: aside.iter().map(note).collect(),
        }
    }
}

/// So many of the headings of ids are sure to be names. Among other columns, the first is taken.
const NAME_RANKS: usize = 5;

struct Column<'a> {
    index: usize,
    heading: Option<&'a str>,
    cells: Vec<&'a str>,
}

impl<'a> Column<'a> {
    fn new(index: usize, heading: Option<&'a String>, body: &[&'a Row]) -> Self {
        Self { index, heading: heading.map(String::as_str), cells: body.iter().map(|row| row.cell(index)).collect() }
    }

    fn describe(&self) -> String {
        let heading = self.heading.filter(|it| !it.is_empty()).map(|it| format!(", {},", quoted(it)));
        format!("Column {}{}", self.index + 1, heading.unwrap_or_default())
    }

    fn rank(&self) -> usize {
        self.heading.and_then(id_rank).unwrap_or(ID_HEADINGS.len())
    }

    fn is_empty(&self) -> bool {
        self.heading.is_none_or(str::is_empty) && self.cells.iter().all(|cell| cell.is_empty())
    }

    /// Whether it has totals, or only a heading.
    fn is_idle(&self) -> bool {
        self.heading.is_some_and(is_total) || self.cells.iter().all(|cell| cell.is_empty())
    }

    fn has_bits(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_empty() || is_bit(cell))
    }

    /// Whether words outnumber its numbers. A cross is a tick, to be reported.
    fn has_words(&self) -> bool {
        let words = self.cells.iter().filter(|cell| is_word(cell));
        words.clone().count() > self.cells.iter().filter(|cell| number(cell).is_some()).count()
            && !words.clone().all(|word| word.eq_ignore_ascii_case("x"))
    }

    /// Three or more whole numbers that never repeat.
    fn has_serial_numbers(&self) -> bool {
        self.cells.len() > 2
            && self.cells.iter().all(|cell| !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit()))
            && self.cells.iter().collect::<HashSet<_>>().len() == self.cells.len()
    }
}

fn id_rank(heading: &str) -> Option<usize> {
    ID_HEADINGS.iter().position(|known| heading.eq_ignore_ascii_case(known))
}

fn is_header(first: &Row, others: &[&Row]) -> bool {
    // A word above a word may be a name, but not one above numbers.
    let is_above_numbers =
        |column: &usize| 2 * others.iter().filter(|row| number(row.cell(*column)).is_some()).count() >= others.len();
    let over_numbers = (0..first.cells().len()).filter(is_above_numbers).map(|column| first.cell(column));
    if over_numbers.clone().filter(|cell| is_word(cell)).count() > over_numbers.filter(|cell| is_bit(cell)).count() {
        return true;
    }
    let corner = first.cell(0);
    let headings: Vec<&str> =
        first.cells().skip(usize::from(first.cells().len() > 1)).filter(|it| !it.is_empty()).collect();
    let Some(numbers) = headings.iter().map(|cell| number(cell)).collect::<Option<Vec<_>>>() else { return false };
    let counts_up = numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    let are_bits = |row: &&Row| row.cells().skip(1).all(|cell| cell.is_empty() || is_bit(cell));
    let rises_over_bits = numbers.len() > 1
        && numbers.is_sorted_by(|a, b| a < b)
        && !headings.iter().all(|cell| is_bit(cell))
        && !others.is_empty()
        && others.iter().all(are_bits);
    let is_margin = corner.is_empty() && others.iter().all(|row| row.cell(0).is_empty());
    let names_ids = id_rank(corner).is_some() && !is_margin && (counts_up || !corner.is_empty());
    names_ids || rises_over_bits || counts_up && numbers.len() >= SURE_COUNT
}
