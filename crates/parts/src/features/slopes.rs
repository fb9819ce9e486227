//! Which way a photo grows lighter. Gabor terminals say where edges run, but not which side of them is the light one.

use aog_vision::Point;
use aog_vision::plane::blur;
use ndarray::Array2;

use super::cells::Cell;

/// In cells. Shading is sampled on every second one, and parts move by more than one.
const SMOOTHING: f32 = 0.9;
/// Slopes count by their direction alone, unless they are as faint as this share of the mean in the box.
const FAINT: f32 = 0.3;
/// The slope of the grey levels at each cell of a response map.
pub(crate) struct Slopes(Array2<f32>);

impl Slopes {
    pub(crate) fn new(tones: &Array2<f32>) -> Self {
        Self(blur(tones.view(), SMOOTHING))
    }

    fn at(&self, (x, y): Cell) -> Point {
        let tone = |x: i32, y: i32| self.0.get((y as usize, x as usize));
        match (tone(x - 1, y), tone(x + 1, y), tone(x, y - 1), tone(x, y + 1)) {
            (Some(left), Some(right), Some(above), Some(below)) => Point::new(right - left, below - above),
            _ => Point::default(),
        }
    }

    /// The slopes at these cells, evened out and scaled to one unit vector; all zero on a flat patch.
    pub(crate) fn pattern(&self, cells: impl Iterator<Item = Cell>) -> Vec<Point> {
        let mut slopes: Vec<Point> = cells.map(|at| self.at(at)).collect();
        let faint = FAINT * slopes.iter().map(|slope| slope.length()).sum::<f32>() / slopes.len() as f32;
        slopes.iter_mut().for_each(|slope| *slope = *slope * (slope.length() + faint).max(1e-6).recip());
        let scale = dot(&slopes, &slopes).sqrt().max(1e-6).recip();
        slopes.into_iter().map(|slope| slope * scale).collect()
    }
}

pub(crate) fn dot(a: &[Point], b: &[Point]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum()
}
