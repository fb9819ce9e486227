//! Axes with series on them.

use super::axis::Scale;
use aog::draw::plot::text_width;

use super::legend::Legend;
use super::series::{Kind, rgb};
use super::{Align, Axis, Drawing, INK, Series, Style};

const GAP: f64 = 8.0;
const TITLE_SIZE: f64 = 13.0;
const LABEL_SIZE: f64 = 12.0;
const TICK_SIZE: f64 = 11.0;
const TICK_LINE_HEIGHT: f64 = 13.0;
const AXIS: Style = Style::stroke(INK, 0.9);

/// One panel of a figure.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Plot {
    title: String,
    x: Axis,
    y: Axis,
    size: (f64, f64),
    series: Vec<Series>,
}

/// The plots in rows of so many, above one legend for all.
pub(crate) fn panels(plots: &[Plot], columns: usize) -> Drawing {
    let legend = Legend::new(plots.iter().flat_map(|plot| &plot.series));
    let grid = Drawing::grid(&plots.iter().map(|plot| plot.draw(&legend)).collect::<Vec<_>>(), columns, GAP);
    Drawing::grid(&[grid.clone(), legend.draw(grid.size().0 - 2.0 * GAP), Drawing::new(0.0, GAP)], 1, 0.0)
}

impl Plot {
    /// A plot without series, 440 by 310 units.
    pub(crate) fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        /// Two such panels fill the width of a page.
        const SIZE: (f64, f64) = (440.0, 310.0);
        Self { title: title.into(), x, y, size: SIZE, series: Vec::new() }
    }

    /// The same with one more series, on top of the others.
    #[must_use]
    pub(crate) fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// The same at another size, which includes its title and labels.
    #[must_use]
    pub(crate) fn sized(self, width: f64, height: f64) -> Self {
        Self { size: (width, height), ..self }
    }

    fn draw(&self, legend: &Legend) -> Drawing {
        /// The share of a category's width that its bars fill.
        const BARS_SHARE: f64 = 0.76;
        let frame = self.frame();
        let mut drawing = Drawing::new(self.size.0, self.size.1);
        frame.draw_ticks(&mut drawing);
        let bars: Vec<_> = self.series.iter().filter(|series| series.kind == Kind::Bars).collect();
        for (index, series) in bars.iter().enumerate() {
            let width = BARS_SHARE / bars.len() as f64;
            let offset = (index as f64 + 0.5) * width - BARS_SHARE / 2.0;
            frame.draw_bars(&mut drawing, series, (offset, width), rgb(legend.colour(series)));
        }
        let others = self.series.iter().filter(|series| series.kind != Kind::Bars);
        others.clone().for_each(|series| frame.draw_band(&mut drawing, series, rgb(legend.colour(series))));
        drawing.line([(frame.left, frame.top), (frame.left, frame.bottom), (frame.right, frame.bottom)], AXIS);
        for series in others {
            let places: Vec<_> = series.points.iter().map(|&(x, y)| frame.x(x).zip(frame.y(y))).collect();
            series.trace(&mut drawing, &places, legend.colour(series));
        }
        let middle = frame.left.midpoint(frame.right);
        drawing.text(&self.title, (middle, TITLE_SIZE - 2.0), TITLE_SIZE, Align::Centre);
        drawing.text(&self.x.label, (middle, self.size.1 - LABEL_SIZE), LABEL_SIZE, Align::Centre);
        drawing.upright_text(&self.y.label, (LABEL_SIZE, frame.top.midpoint(frame.bottom)), LABEL_SIZE);
        drawing
    }

    fn frame(&self) -> Frame {
        let points = self.series.iter().flat_map(|series| {
            let ends = series.band.iter().flat_map(|&(x, low, high)| [(x, low), (x, high)]);
            series.points.iter().copied().chain(ends)
        });
        let has_bars = self.series.iter().any(|series| series.kind == Kind::Bars);
        let across = self.x.fitted(points.clone().map(|point| point.0), false);
        let up = self.y.fitted(points.map(|point| point.1), has_bars);
        let widest = up.ticks.iter().map(|(_, label)| text_width(label, TICK_SIZE)).fold(0.0, f64::max);
        let lines = across.ticks.iter().map(|(_, label)| label.lines().count()).max().unwrap_or(1);
        let label_room = if self.x.label.is_empty() { 0.0 } else { 2.0 * LABEL_SIZE };
        Frame {
            left: 2.0 * LABEL_SIZE + widest + GAP,
            right: self.size.0 - 2.0 * GAP,
            top: if self.title.is_empty() { GAP } else { 2.0 * TITLE_SIZE },
            bottom: self.size.1 - label_room - TICK_LINE_HEIGHT * lines as f64 - GAP,
            across,
            up,
        }
    }
}

/// The box of the data, and its scales.
struct Frame {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
    across: Scale,
    up: Scale,
}

impl Frame {
    fn x(&self, value: f64) -> Option<f64> {
        self.across.share(value).map(|share| self.left + share * (self.right - self.left))
    }

    fn y(&self, value: f64) -> Option<f64> {
        self.up.share(value).map(|_| self.clamped_y(value))
    }

    fn clamped_y(&self, value: f64) -> f64 {
        self.bottom - self.up.clamped_share(value) * (self.bottom - self.top)
    }

    fn draw_ticks(&self, drawing: &mut Drawing) {
        const GRID: Style = Style::stroke([0xe4, 0xe7, 0xeb], 0.8);
        let length = |label: &str| if label.is_empty() { 2.0 } else { 4.0 };
        for (y, label) in self.up.ticks.iter().filter_map(|(value, label)| Some((self.y(*value)?, label))) {
            drawing.line([(self.left - length(label), y), (self.left, y)], AXIS);
            if !label.is_empty() {
                drawing.line([(self.left, y), (self.right, y)], GRID);
                drawing.text(label, (self.left - GAP + 1.0, y), TICK_SIZE, Align::Right);
            }
        }
        for (x, label) in self.across.ticks.iter().filter_map(|(value, label)| Some((self.x(*value)?, label))) {
            drawing.line([(x, self.bottom), (x, self.bottom + length(label))], AXIS);
            for (line, text) in label.lines().enumerate() {
                drawing.text(text, (x, self.bottom + TICK_LINE_HEIGHT * (line + 1) as f64), TICK_SIZE, Align::Centre);
            }
        }
    }

    /// `offset` and `width` are in categories.
    fn draw_bars(&self, drawing: &mut Drawing, series: &Series, (offset, width): (f64, f64), colour: [u8; 3]) {
        for &(x, height) in series.points.iter().filter(|point| !point.1.is_nan()) {
            let Some((left, right)) = self.x(x + offset - width / 2.0).zip(self.x(x + offset + width / 2.0)) else {
                continue;
            };
            let base = self.clamped_y(0.0);
            let top = self.clamped_y(height);
            drawing.rectangle((left + 0.5, top), (right - left - 1.0, base - top), Style::fill(colour, 1.0));
        }
        self.draw_whiskers(drawing, series, offset, INK);
    }

    fn draw_band(&self, drawing: &mut Drawing, series: &Series, colour: [u8; 3]) {
        const BAND_OPACITY: f64 = 0.17;
        if !series.is_joined() {
            return self.draw_whiskers(drawing, series, 0.0, colour);
        }
        let intervals = self.intervals(series, 0.0);
        let lows = intervals.iter().map(|one| (one.0, one.1));
        let highs = intervals.iter().map(|one| (one.0, one.2));
        drawing.line(lows.chain(highs.rev()), Style::fill(colour, BAND_OPACITY));
    }

    fn draw_whiskers(&self, drawing: &mut Drawing, series: &Series, offset: f64, colour: [u8; 3]) {
        for (x, low, high) in self.intervals(series, offset) {
            for line in [[(x - 2.5, low), (x + 2.5, low)], [(x, low), (x, high)], [(x - 2.5, high), (x + 2.5, high)]] {
                drawing.line(line, Style::stroke(colour, 1.0));
            }
        }
    }

    /// The places of a series' intervals.
    fn intervals(&self, series: &Series, offset: f64) -> Vec<(f64, f64, f64)> {
        let known = series.band.iter().filter(|(_, low, high)| !low.is_nan() && !high.is_nan());
        let place = |&(x, low, high)| Some((self.x(offset + x)?, self.clamped_y(low), self.clamped_y(high)));
        known.filter_map(place).collect()
    }
}
