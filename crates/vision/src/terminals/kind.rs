//! The kinds of terminal, and which suits some objects.

use super::paper;
use crate::{Image, Point, Rect};

/// Below this size in pixels, strokes are too short to have a direction.
const LEAST_SKETCH_SIZE: f32 = 16.0;

/// What a terminal says about its cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TerminalKind {
    /// One channel: the cell holds ink, be that dark on light or light on dark.
    Ink,
    /// Eight channels: the cell holds the edge of a stroke. In channel `c` the ink lies `c`·45° clockwise of the x
    /// axis.
    Sketch,
    /// Eight channels: a Gabor filter responds more than its surroundings do. The wave of channel `c` runs `c`·22.5°
    /// clockwise of the x axis.
    Gabor,
}

impl TerminalKind {
    /// The kind that suits these objects: Gabor for photos, sketch for drawings, and ink for very small drawings.
    pub fn choose<'a>(objects: impl IntoIterator<Item = (&'a Image, Rect)>) -> Self {
        let mut count = 0;
        let mut drawn = 0;
        let mut small = 0;
        for (image, bounds) in objects {
            count += 1;
            drawn += usize::from(paper::is_drawn(image, bounds.grown(0.1 * bounds.area().sqrt())));
            small += usize::from(bounds.area().sqrt() < LEAST_SKETCH_SIZE);
        }
        match (2 * drawn > count, 2 * small > count) {
            (false, _) => Self::Gabor,
            (true, false) => Self::Sketch,
            (true, true) => Self::Ink,
        }
    }

    /// The number of channels, at most 8.
    pub fn channels(self) -> usize {
        if self == Self::Ink { 1 } else { 8 }
    }

    /// The channel in which an element of this one is seen after a mirroring, if any, and then so many right angles
    /// clockwise.
    #[inline]
    pub fn turned_channel(self, channel: usize, mirrored: bool, quarters: usize) -> usize {
        let channel = channel % 8;
        let quarters = quarters % 4;
        match self {
            Self::Ink => 0,
            Self::Sketch => (if mirrored { 12 - channel } else { channel } + 2 * quarters) % 8,
            Self::Gabor => (if mirrored { 8 - channel } else { channel } + 4 * quarters) % 8,
        }
    }

    /// The unit vector across the strokes of a channel; `None` for ink, which has no direction.
    pub fn normal(self, channel: usize) -> Option<Point> {
        let degrees: f32 = match self {
            Self::Ink => return None,
            Self::Sketch => 45.0,
            Self::Gabor => 22.5,
        };
        let (sin, cos) = (degrees * channel as f32).to_radians().sin_cos();
        Some(Point::new(cos, sin))
    }
}

impl std::fmt::Display for TerminalKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Ink => "ink",
            Self::Sketch => "sketch",
            Self::Gabor => "gabor",
        })
    }
}
