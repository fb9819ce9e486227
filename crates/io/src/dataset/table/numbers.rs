//! What the numbers of a table stand for.

use crate::sheet::Notation;
use crate::text;

/// A box may leave its photo, and so have a fraction a little above 1.
const MOST_FRACTION: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Style {
    notation: Notation,
    pub(super) is_fractions: bool,
    /// Whether visibility is COCO's: 0 for unlabelled, 1 for hidden and 2 for visible.
    pub(super) has_three_states: bool,
    /// Whether each point is an object, as when things are counted.
    pub(super) are_dots: bool,
}

impl Style {
    pub(super) fn of(cells: impl Iterator<Item = String>, separator: u8) -> Self {
        let mut is_small = true;

        let see = |cell: &String| is_small &= text::number(cell).is_none_or(|number| number.abs() <= MOST_FRACTION);
        let notation = Notation::of(cells.inspect(see), separator);
        let is_fractions = is_small && notation.has_decimals();
        Self { notation, is_fractions, has_three_states: false, are_dots: false }
    }

    /// The number in a cell, or the end of a sentence that says what is wrong with it.
    pub(super) fn number(self, cell: &str) -> Result<f32, &'static str> {
        let number = self.notation.number(cell.trim_end_matches("px").trim_end())? as f32;
        if number.is_finite() { Ok(number) } else { Err("where a finite number is needed") }
    }
}
