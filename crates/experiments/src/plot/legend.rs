//! One legend for all panels.

use aog::draw::plot::text_width;

use super::series::{Kind, rgb};
use super::{Align, Drawing, Series, Style};

const TEXT_SIZE: f64 = 12.0;
const LINE_HEIGHT: f64 = 20.0;
const SWATCH_WIDTH: f64 = 26.0;
/// Between a swatch and its name, and between entries.
const GAPS: (f64, f64) = (6.0, 20.0);

/// The first series of each name.
pub(super) struct Legend<'a>(Vec<&'a Series>);

impl<'a> Legend<'a> {
    pub(super) fn new(all: impl Iterator<Item = &'a Series>) -> Self {
        let mut entries: Vec<&Series> = Vec::new();
        for series in all {
            if !series.name.is_empty() && entries.iter().all(|entry| entry.name != series.name) {
                entries.push(series);
            }
        }
        Self(entries)
    }

    pub(super) fn colour(&self, series: &Series) -> usize {
        let entry = self.0.iter().position(|entry| entry.name == series.name);
        series.colour.or(entry.map(|index| self.0[index].colour.unwrap_or(index))).unwrap_or(0)
    }

    /// The entries in centred lines of at most this width.
    pub(super) fn draw(&self, width: f64) -> Drawing {
        let mut lines: Vec<(f64, Vec<Drawing>)> = Vec::new();
        for entry in self.0.iter().map(|series| self.entry(series)) {
            match lines.last_mut().filter(|(used, _)| used + GAPS.1 + entry.size().0 <= width) {
                Some((used, entries)) => {
                    *used += GAPS.1 + entry.size().0;
                    entries.push(entry);
                }
                None => lines.push((entry.size().0, vec![entry])),
            }
        }
        let mut drawing = Drawing::new(width, LINE_HEIGHT * lines.len() as f64);
        for (line, (used, entries)) in lines.iter().enumerate() {
            let mut left = (width - used) / 2.0;
            for entry in entries {
                drawing.place(entry, (left, LINE_HEIGHT * line as f64));
                left += entry.size().0 + GAPS.1;
            }
        }
        drawing
    }

    fn entry(&self, series: &Series) -> Drawing {
        let colour = self.colour(series);
        let middle = LINE_HEIGHT / 2.0;
        let mut drawing = Drawing::new(SWATCH_WIDTH + GAPS.0 + text_width(&series.name, TEXT_SIZE), LINE_HEIGHT);
        if series.kind == Kind::Bars {
            drawing.rectangle((SWATCH_WIDTH - 14.0, middle - 5.0), (14.0, 10.0), Style::fill(rgb(colour), 1.0));
        } else {
            let mut line = series.clone();
            line.kind = Kind::Line;
            if series.is_joined() {
                line.trace(&mut drawing, &[Some((0.0, middle)), Some((SWATCH_WIDTH, middle))], colour);
            }
            series.trace(&mut drawing, &[Some((SWATCH_WIDTH / 2.0, middle))], colour);
        }
        drawing.text(&series.name, (SWATCH_WIDTH + GAPS.0, middle), TEXT_SIZE, Align::Left);
        drawing
    }
}
