//! What a plot shows.

use super::{Drawing, PALETTE, Style};

const LINE_WIDTH: f64 = 1.7;
const MARK_RADIUS: f64 = 2.9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Line,
    Points,
    Curve,
    Bars,
}

/// Points (x, y) under one name. Series of the same name share their colour and their entry in the legend; one with an
/// empty name has no entry.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Series {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) points: Vec<(f64, f64)>,
    pub(super) band: Vec<(f64, f64, f64)>,
    pub(super) colour: Option<usize>,
    is_dashed: bool,
}

impl Series {
    /// A line without marks, as for a formula.
    pub(crate) fn line(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let name = name.into();
        let points = points.into_iter().collect();
        Self { name, kind: Kind::Line, points, band: Vec::new(), colour: None, is_dashed: false }
    }

    /// Marks without a line.
    pub(crate) fn points(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { kind: Kind::Points, ..Self::line(name, points) }
    }

    /// Marks joined by a line.
    pub(crate) fn curve(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { kind: Kind::Curve, ..Self::line(name, points) }
    }

    /// A bar for each of the x axis's [categories](super::Axis::categories). The bars of several series stand side by
    /// side.
    pub(crate) fn bars(name: impl Into<String>, heights: impl IntoIterator<Item = f64>) -> Self {
        let points = heights.into_iter().enumerate().map(|(index, height)| (index as f64, height));
        Self { kind: Kind::Bars, ..Self::line(name, points) }
    }

    /// The same with intervals (x, low, high): a shaded band around a line, and whiskers on points and bars.
    #[must_use]
    pub(crate) fn band(self, intervals: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        Self { band: intervals.into_iter().collect(), ..self }
    }

    /// The same with a dashed line.
    #[must_use]
    pub(crate) fn dashed(self) -> Self {
        Self { is_dashed: true, ..self }
    }

    /// The same in this colour of the [`PALETTE`], and with that colour's mark.
    #[must_use]
    pub(crate) fn colour(self, index: usize) -> Self {
        Self { colour: Some(index), ..self }
    }

    pub(super) fn is_joined(&self) -> bool {
        matches!(self.kind, Kind::Line | Kind::Curve)
    }

    /// Draws its line and marks through these places. A `None` breaks the line.
    pub(super) fn trace(&self, drawing: &mut Drawing, places: &[Option<(f64, f64)>], colour: usize) {
        let pen = Style::stroke(rgb(colour), LINE_WIDTH);
        for run in places.split(Option::is_none).filter(|_| self.is_joined()) {
            drawing.line(run.iter().flatten().copied(), if self.is_dashed { pen.dashed() } else { pen });
        }
        if self.kind != Kind::Line {
            places.iter().flatten().for_each(|&place| mark(drawing, place, colour));
        }
    }
}

pub(super) fn rgb(colour: usize) -> [u8; 3] {
    PALETTE[colour % PALETTE.len()]
}

/// Each colour has a shape too, so that a print in grey can be read.
fn mark(drawing: &mut Drawing, (x, y): (f64, f64), colour: usize) {
    let corners: &[(f64, f64)] = match colour % 5 {
        0 => return drawing.circle((x, y), MARK_RADIUS, Style::fill(rgb(colour), 1.0)),
        1 => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
        2 => &[(0.0, -1.4), (1.25, 0.85), (-1.25, 0.85)],
        3 => &[(0.0, -1.35), (1.35, 0.0), (0.0, 1.35), (-1.35, 0.0)],
        _ => &[(0.0, 1.4), (1.25, -0.85), (-1.25, -0.85)],
    };
    let corners = corners.iter().map(|(right, down)| (x + MARK_RADIUS * right, y + MARK_RADIUS * down));
    drawing.line(corners, Style::fill(rgb(colour), 1.0));
}
