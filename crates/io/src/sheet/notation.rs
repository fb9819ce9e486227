//! How a table writes its numbers: the mark before decimals, and those between thousands.

use std::borrow::Cow;
use std::cmp::Ordering;

const NO_NUMBER: &str = "where a finite number is needed";

#[derive(Clone, Copy, Default)]
pub(crate) struct Notation {
    /// What stands before decimals, if any cell shows that.
    decimal_mark: Option<char>,
    /// Tables with semicolons come from where a point may part thousands.
    doubts_points: bool,
}

impl Notation {
    /// From the cells that should hold numbers.
    pub(crate) fn of(cells: impl Iterator<Item = impl AsRef<str>>, separator: u8) -> Self {
        let mut points = 0;
        let mut commas = 0;
        let mut has_plain = false;
        for cell in cells {
            let cell = in_ascii(cell.as_ref());
            let mark = last_mark(&cell);
            if mark.is_none_or(|(_, is_doubtful)| !is_doubtful) && value(&cell, mark.map_or('.', |it| it.0)).is_some() {
                has_plain = true;
                points += usize::from(mark == Some(('.', false)));
                commas += usize::from(mark == Some((',', false)));
            }
        }
        let decimal_mark = match points.cmp(&commas) {
            Ordering::Greater => Some('.'),
            Ordering::Less => Some(','),
            Ordering::Equal => None,
        };
        Self { decimal_mark, doubts_points: separator == b';' && has_plain }
    }

    pub(crate) fn has_decimals(self) -> bool {
        self.decimal_mark.is_some()
    }

    /// The number in a cell, or the end of a sentence that says what is wrong with it.
    pub(crate) fn number(self, cell: &str) -> Result<f64, &'static str> {
        let cell = in_ascii(cell);
        let mark = match (last_mark(&cell), self.decimal_mark) {
            (Some((',', true)), None) => {
                return Err("whose comma may part thousands or decimals; write it without the comma, or with a point");
            }
            (Some((_, true)), None) if self.doubts_points => {
                return Err("whose point may part thousands or decimals; write it without the point, or with a comma");
            }
            (Some((_, true)), Some(mark)) | (Some((mark, _)), _) => mark,
            (None, _) => '.',
        };
        value(&cell, mark).ok_or(NO_NUMBER)
    }
}

/// With the full-width digits of East Asian keyboards, and typographers' signs and spaces, made plain.
fn in_ascii(cell: &str) -> Cow<'_, str> {
    const FULL_WIDTH_OFFSET: u32 = '０' as u32 - '0' as u32;
    let plain = |letter: char| match letter {
        '！'..='～' => char::from_u32(letter as u32 - FULL_WIDTH_OFFSET).unwrap_or(letter),
        '−' => '-',
        '’' => '\'',
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    };
    if cell.is_ascii() { cell.into() } else { cell.chars().map(plain).collect() }
}

/// The mark before the decimals of a cell, and whether it could as well part thousands.
fn last_mark(cell: &str) -> Option<(char, bool)> {
    let at = cell.rfind(['.', ','])?;
    let mark = char::from(cell.as_bytes()[at]);
    let whole = cell[..at].trim_start_matches(['-', '+']);
    // One that is repeated parts thousands.
    if whole.contains(mark) {
        return Some((if mark == '.' { ',' } else { '.' }, false));
    }
    let is_group = (1..=3).contains(&whole.len()) && whole.bytes().all(|byte| byte.is_ascii_digit());
    Some((mark, cell.len() - at == 4 && is_group && !whole.starts_with('0')))
}

fn value(cell: &str, decimal_mark: char) -> Option<f64> {
    let in_groups = || {
        let (whole, decimals) = cell.split_once(decimal_mark).unwrap_or((cell, ""));
        let groups: Vec<_> = whole.split(['.', ',', ' ', '\'']).collect();
        let are_thousands = groups[1..].iter().all(|group| group.len() == 3);
        are_thousands.then(|| format!("{}.{decimals}", groups.concat()).parse().ok())?
    };
    let plain = if decimal_mark == '.' { cell.parse().ok() } else { None };
    plain.or_else(in_groups).filter(|number: &f64| number.is_finite())
}
