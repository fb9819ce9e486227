//! How a table writes its numbers.

/// A box may leave its photo, and so have a fraction a little above 1.
const MOST_FRACTION: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Style {
    /// What stands before decimals, if any cell shows that.
    decimal_mark: Option<char>,
    pub(super) is_fractions: bool,
    /// Tables with semicolons come from where a point may part thousands.
    pub(super) doubts_points: bool,
    /// Whether visibility is COCO's: 0 for unlabelled, 1 for hidden and 2 for visible.
    pub(super) has_three_states: bool,
}

/// The mark before the decimals of a cell, and whether it could as well part thousands.
fn last_mark(cell: &str) -> Option<(char, bool)> {
    let at = cell.rfind(['.', ','])?;
    let whole = cell[..at].trim_start_matches(['-', '+']);
    let decimals = &cell[at + 1..];
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_doubtful =
        decimals.len() == 3 && (1..=3).contains(&whole.len()) && is_digits(whole) && !whole.starts_with('0');
    Some((char::from(cell.as_bytes()[at]), is_doubtful))
}

impl Style {
    pub(super) fn of(cells: impl Iterator<Item = String>, separator: u8) -> Self {
        let mut points = 0;
        let mut commas = 0;
        let mut is_small = true;
        let mut has_decimals = false;
        let mut doubtful = 0;
        let mut numbers = 0;
        for cell in cells {
            let Ok(number) = cell.replace(',', ".").parse::<f32>() else { continue };
            let mark = last_mark(&cell).filter(|(_, is_doubtful)| !is_doubtful).map(|(mark, _)| mark);
            doubtful += usize::from(last_mark(&cell).is_some_and(|it| it.1));
            numbers += 1;
            points += usize::from(mark == Some('.'));
            commas += usize::from(mark == Some(','));
            is_small = is_small && (number.is_nan() || number.abs() <= MOST_FRACTION);
            has_decimals = has_decimals || mark.is_some();
        }
        let decimal_mark = match points.cmp(&commas) {
            std::cmp::Ordering::Greater => Some('.'),
            std::cmp::Ordering::Less => Some(','),
            std::cmp::Ordering::Equal => None,
        };
        Self {
            decimal_mark,
            is_fractions: is_small && has_decimals,
            doubts_points: separator == b';' && doubtful < numbers,
            has_three_states: false,
        }
    }

    /// The number in a cell, or the end of a sentence that says what is wrong with it.
    pub(super) fn number(self, cell: &str) -> Result<f32, &'static str> {
        let is_digit_gap = |it: char| it.is_whitespace() || matches!(it, '\'' | '’');
        let cell: String =
            cell.trim_end_matches("px").replace('−', "-").chars().filter(|&it| !is_digit_gap(it)).collect();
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
        let plain = cell.replace(if mark == '.' { ',' } else { '.' }, "").replace(',', ".");
        plain.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("where a finite number is needed")
    }
}
