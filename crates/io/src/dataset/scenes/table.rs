//! `classes.csv`: the name of each class, and its colour or number in label images.

use crate::dataset::photos::composed;
use crate::sheet::{self, Notation};
use crate::{Cause, text};

pub(super) struct Row {
    pub(super) name: String,
    pub(super) number: u32,
    pub(super) colour: Option<[u8; 3]>,
    pub(super) is_void: bool,
}

#[derive(Default)]
struct Columns {
    /// Without it, a class is called by its colour.
    name: Option<usize>,
    number: Option<usize>,
    channels: Option<[usize; 3]>,
    colour: Option<usize>,
    ignored: Option<usize>,
}

pub(super) fn read(text: &str) -> Result<Vec<Row>, Cause> {
    let (mut columns, mut rows) = (None, Vec::<Row>::new());
    // A space is in a name, as in `traffic light`.
    let separator = sheet::separators(text).into_iter().find(|&separator| separator != b' ');
    let (lines, records): (Vec<_>, Vec<_>) = sheet::rows(text, separator.unwrap_or(b',')).unzip();
    if let [only] = &records[..]
        && only.len() > 1
        && Columns::named(only, &[]).is_some()
    {
        return Err(Cause::not("a table of classes", "it has no rows below its headings"));
    }
    let has_numbers = |row: &[String]| row.iter().any(|cell| whole(cell).is_some());
    // Titles may stand above the headings. Unknown headings still show as words above numbers.
    let wordy = || (0..records.len()).take_while(|&index| !has_numbers(&records[index]));
    let headings = |index: usize| Columns::named(&records[index], records.get(index + 1)?);
    let start = wordy().find(|&index| headings(index).is_some());
    let start = start.or_else(|| wordy().last().filter(|&last| last + 1 < records.len()));
    for (index, cells) in records.iter().enumerate().skip(start.unwrap_or(0)) {
        let fail = |fault: String| Cause::at(format!("line {}", lines[index]), fault);
        if Some(index) == start {
            columns = headings(index);
        } else {
            let row = match columns.get_or_insert_with(|| Columns::guessed(cells)).row(cells, rows.len()) {
                // A class may be called `total` or `none`, so only a row that is no class is one of sums or units.
                Err(_) if sheet::is_total(&cells[0]) || cells.iter().all(|cell| sheet::is_blank(cell)) => continue,
                row => row.map_err(fail)?,
            };
            let is_twin = |it: &&Row| it.number == row.number || row.colour.is_some() && it.colour == row.colour;
            if let Some(twin) =
                rows.iter().filter(is_twin).find(|it| it.name != row.name && !(it.is_void && row.is_void))
            {
                return Err(fail(format!("`{}` has the colour or the number of `{}`", row.name, twin.name)));
            }
            rows.push(row);
            if rows.len() > usize::from(u16::MAX) {
                return Err(Cause::TooManyClasses);
            }
        }
    }
    Ok(rows)
}

impl Columns {
    /// From the headings and the row below them.
    fn named(headings: &[String], below: &[String]) -> Option<Self> {
        /// The likeliest first.
        const NAMES: [&str; 7] = ["name", "class_name", "class_names", "label_name", "category", "class", "label"];
        /// A column of whole numbers holds those of the classes if its heading is one of these, or else has one in it.
        const NUMBERS: [&str; 9] = ["id", "index", "value", "number", "class_id", "idx", "code", "label", "class"];
        const CHANNELS: [[&str; 2]; 3] = [["r", "red"], ["g", "green"], ["b", "blue"]];
        const COLOURS: [&str; 3] = ["colour", "color", "hex"];
        const IGNORED: [&str; 2] = ["ignore", "ignored"];
        let headings: Vec<String> = headings.iter().map(|heading| heading.to_lowercase().replace(' ', "_")).collect();
        let place = |name: &&str| headings.iter().position(|heading| heading == name);
        let find = |names: &[&str]| names.iter().find_map(place);
        let is_numeric = |column: &usize| below.get(*column).and_then(|cell| whole(cell)).is_some();
        let name = NAMES.iter().filter_map(place).min_by_key(is_numeric)?;
        // Beside an unknown column of words, a column of numbers is not that of the names.
        if is_numeric(&name) && headings[name] != "name" && headings.len() > 1 {
            return None;
        }
        let hints = |column: &usize| NUMBERS.iter().any(|word| headings[*column].contains(word));
        let candidates = NUMBERS.iter().filter_map(place).chain((0..headings.len()).filter(hints));
        let number = candidates.filter(is_numeric).find(|&column| column != name);
        let [red, green, blue] = CHANNELS.map(|names| find(&names));
        let channels = red.zip(green).zip(blue).map(|((red, green), blue)| [red, green, blue]);
        Some(Self { name: Some(name), number, channels, colour: find(&COLOURS), ignored: find(&IGNORED) })
    }

    /// Beside the name stand a number, a colour, a number and a colour, or a colour and whether to ignore it.
    fn guessed(cells: &[String]) -> Self {
        let numbers: Vec<usize> = (0..cells.len()).filter(|&index| whole(&cells[index]).is_some()).collect();
        let colour = cells.iter().position(|cell| cell.starts_with('#') && hex(cell).is_some());
        let name = (0..cells.len()).find(|index| !numbers.contains(index) && Some(*index) != colour);
        let plain = Self { name, colour, ..Self::default() };
        match numbers[..] {
            [number] => Self { number: Some(number), ..plain },
            [r, g, b] => Self { channels: Some([r, g, b]), ..plain },
            [number, r, g, b] if name.is_some_and(|name| number < name) => {
                Self { number: Some(number), channels: Some([r, g, b]), ..plain }
            }
            [r, g, b, ignored] => Self { channels: Some([r, g, b]), ignored: Some(ignored), ..plain },
            _ => plain,
        }
    }

    fn row(&self, cells: &[String], place: usize) -> Result<Row, String> {
        /// Without a column that says so, classes of these names are ignored.
        const VOID_NAMES: [&str; 5] = ["void", "unlabelled", "unlabeled", "ignore", "__ignore__"];
        let cell = |index: usize| cells.get(index).map_or("", String::as_str);
        let fault =
            |index: usize, wanted: &str| format!("column {} is {:?}, where {wanted} is needed", index + 1, cell(index));

        let level =
            |at| whole(cell(at)).and_then(|level| u8::try_from(level).ok()).ok_or_else(|| fault(at, "0 to 255"));
        let colour = match (self.channels, self.colour) {
            (Some([red, green, blue]), _) => Some([level(red)?, level(green)?, level(blue)?]),
            (None, Some(at)) => Some(hex(cell(at)).ok_or_else(|| fault(at, "a colour such as #ff8000"))?),
            (None, None) => None,
        };
        let name = match (self.name, colour) {
            (None, Some([red, green, blue])) => format!("#{red:02x}{green:02x}{blue:02x}"),
            (at, _) => composed(cell(at.unwrap_or(0))),
        };
        if name.is_empty() {
            return Err(fault(self.name.unwrap_or(0), "a name"));
        }
        let number = self.number.map(|at| whole(cell(at)).ok_or_else(|| fault(at, "a whole number"))).transpose()?;
        let ignored = self.ignored.map(|at| text::flag(cell(at)).ok_or_else(|| fault(at, "0 or 1"))).transpose()?;
        let is_void = ignored.unwrap_or_else(|| VOID_NAMES.contains(&name.to_lowercase().as_str()));
        Ok(Row { name, number: number.unwrap_or(place as u32), colour, is_void })
    }
}

/// Spreadsheets may add decimals to it, or an exponent. A colour such as `00e100` has none.
fn whole(cell: &str) -> Option<u32> {
    let (digits, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let plain = digits.parse().ok().filter(|_| decimals.bytes().all(|digit| digit == b'0'));
    plain.or_else(|| {
        let number = Notation::default().number(cell).ok().filter(|_| cell.contains('+') || !cell.is_ascii())?;
        (f64::from(number as u32) == number).then_some(number as u32)
    })
}

fn hex(cell: &str) -> Option<[u8; 3]> {
    let digits = Some(cell.trim_start_matches('#')).filter(|digits| digits.len() == 6)?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}
