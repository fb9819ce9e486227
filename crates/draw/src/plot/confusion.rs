//! The confusion of classes, as a grid of shaded cells.

use aog_vision::metrics::LabelScores;

use crate::canvas::{Align, Drawing, MUTED, PALETTE, Style};

const CELL: f64 = 26.0;
const TEXT: f64 = 11.0;
/// About the width of a letter, and the most letters of a name that are shown.
const LETTER: f64 = 0.64 * TEXT;
const LONGEST: usize = 24;

/// A row for each labelled class, with the percentage of its pixels that was found to be each class.
pub fn confusion(scores: &LabelScores) -> Drawing {
    let all = 0..scores.classes().len();
    let is_found = |class: usize| all.clone().any(|labelled| scores.confusion(labelled, class) > Some(0.0));
    let shown: Vec<usize> = all.clone().filter(|&class| scores.pixels(class) > 0 || is_found(class)).collect();
    let name = |place: usize| {
        format!("{} {}", scores.classes()[shown[place]].chars().take(LONGEST).collect::<String>(), place + 1)
    };
    let longest = (0..shown.len()).map(|place| name(place).chars().count()).max().unwrap_or(0);
    let left = LETTER * longest.max(8) as f64 + 20.0;
    let top = 2.0 * CELL;
    let side = CELL * shown.len() as f64;
    let mut drawing = Drawing::new(left + side.max(3.0 * CELL) + 12.0, top + side + 12.0);
    drawing.text("labelled", (left - 8.0, top - CELL / 2.0), TEXT + 1.0, Align::Right);
    drawing.text("found, in %", (left + side.max(3.0 * CELL) / 2.0, CELL * 0.7), TEXT + 1.0, Align::Centre);
    for (row, &labelled) in shown.iter().enumerate() {
        let middle = |place: usize| (place as f64 + 0.5) * CELL;
        drawing.text(&name(row), (left - 8.0, top + middle(row)), TEXT, Align::Right);
        drawing.text(&(row + 1).to_string(), (left + middle(row), top - CELL / 2.0), TEXT, Align::Centre);
        for (column, &found) in shown.iter().enumerate() {
            let share = scores.confusion(labelled, found).unwrap_or(0.0);
            // The root makes small confusions show, and the factor keeps dark figures legible.
            let style = Style::stroke(MUTED, 0.3).filled(PALETTE[usize::from(row != column)], 0.6 * share.sqrt());
            drawing.rectangle((left + column as f64 * CELL, top + row as f64 * CELL), (CELL, CELL), style);
            if share >= 0.005 {
                let place = (left + middle(column), top + middle(row));
                drawing.text(&format!("{:.0}", 100.0 * share), place, TEXT - 1.0, Align::Centre);
            }
        }
    }
    drawing
}
