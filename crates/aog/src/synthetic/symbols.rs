//! Schematic symbols, each a frame with a mark in it.

use std::f32::consts::TAU;

use aog_vision::Point;

/// A polyline, in a frame that reaches from -1 to 1.
pub(super) type Line = Vec<Point>;

/// A mark's share of its frame's size. It leaves a gap even in the diamond.
const MARK_SIZE: f32 = 0.4;
/// Segments of a curve: enough to look smooth at a hundred pixels.
const SEGMENTS: u8 = 36;

/// A kind of symbol. They share frames and marks, and every other round one contains [`Terminal`](Self::Terminal).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symbol {
    /// An empty circle.
    Terminal,
    /// A cross in a circle.
    Lamp,
    /// An M in a circle.
    Motor,
    /// A wave in a circle.
    Generator,
    /// A cross in a square.
    Junction,
    /// A wave in a square.
    Inverter,
    /// An M in a diamond.
    Meter,
}

impl Symbol {
    /// Every kind.
    pub const ALL: &[Self] =
        &[Self::Terminal, Self::Lamp, Self::Motor, Self::Generator, Self::Junction, Self::Inverter, Self::Meter];

    /// The name of its class.
    pub fn label(self) -> &'static str {
        match self {
            Self::Terminal => "terminal",
            Self::Lamp => "lamp",
            Self::Motor => "motor",
            Self::Generator => "generator",
            Self::Junction => "junction",
            Self::Inverter => "inverter",
            Self::Meter => "meter",
        }
    }

    pub(super) fn frame(self) -> Line {
        match self {
            Self::Terminal | Self::Lamp | Self::Motor | Self::Generator => {
                curve(|share| Point::new((TAU * share).cos(), (TAU * share).sin()))
            }
            Self::Junction | Self::Inverter => {
                line(&[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)])
            }
            Self::Meter => line(&[(0.0, -1.2), (1.2, 0.0), (0.0, 1.2), (-1.2, 0.0), (0.0, -1.2)]),
        }
    }

    /// The name and the lines of what stands in the frame.
    pub(super) fn mark(self) -> Option<(&'static str, Vec<Line>)> {
        let (name, lines) = match self {
            Self::Terminal => return None,
            Self::Lamp | Self::Junction => {
                ("cross", vec![line(&[(-1.0, -1.0), (1.0, 1.0)]), line(&[(-1.0, 1.0), (1.0, -1.0)])])
            }
            Self::Motor | Self::Meter => {
                ("letter", vec![line(&[(-1.0, 1.0), (-1.0, -1.0), (0.0, 0.5), (1.0, -1.0), (1.0, 1.0)])])
            }
            Self::Generator | Self::Inverter => {
                ("wave", vec![curve(|share| Point::new(2.8 * share - 1.4, -0.8 * (TAU * share).sin()))])
            }
        };
        Some((name, lines.into_iter().map(|line| line.into_iter().map(|point| point * MARK_SIZE).collect()).collect()))
    }
}

fn line(points: &[(f32, f32)]) -> Line {
    points.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

fn curve(point_at: impl Fn(f32) -> Point) -> Line {
    (0..=SEGMENTS).map(|step| point_at(f32::from(step) / f32::from(SEGMENTS))).collect()
}
