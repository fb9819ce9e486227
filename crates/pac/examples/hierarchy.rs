//! What depth, locality and voting each save, for objects drawn with 18 kinds of stroke on a 15×15 grid.

use std::io::Write;

use aog_pac::{GraphSpace, NormalForm, Part, examples_needed};

const TERMINALS: usize = 15 * 15 * 18;
const WINDOW: usize = 5 * 5 * 18;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = std::io::stdout();
    let graphs = GraphSpace::new(2, 5, 5, TERMINALS)?;
    writeln!(out, "{:<36}{:>12}{:>12}", "For 10% error, 95% of the time", "nats", "examples")?;
    for (name, capacity) in [
        ("Any list of 25-stroke templates", NormalForm::new(25, TERMINALS)?.unordered_capacity()),
        ("Two levels of five", graphs.capacity()),
        ("  with children counted as sets", graphs.unordered_capacity()),
        ("  with parts in 5×5 windows", graphs.localised_capacity(WINDOW)?),
    ] {
        writeln!(out, "{name:<36}{capacity:>12}{:>12}", examples_needed(capacity, 0.1, 0.05)?)?;
    }
    writeln!(out, "\nWith one bit in ten flipped:")?;
    for strokes in [1, 5, 9, 25] {
        writeln!(
            out,
            "a part of size {strokes:>2} is missed at a rate of {:.1e}",
            Part::new(strokes, 0.1)?.best_rates().miss
        )?;
    }
    Ok(())
}
