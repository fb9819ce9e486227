//! Painting with one brush: a stroke that tapers between two discs.

use std::ops::Range;

use aog_vision::{Image, Mask, Point, Pose, Rect};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// The least distance between a figure and the edge of its place.
pub(super) const MARGIN: f32 = 10.0;

/// Light falls from above: the change in brightness from the bottom of a figure to its top.
const LIGHTING: f32 = 0.3;
/// The amplitude of the film grain, in grey levels.
const GRAIN: f32 = 4.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Colour(pub(super) [f32; 3]);

impl Colour {
    pub(super) const WHITE: Self = Self([255.0; 3]);
    pub(super) const DARK: Self = Self([38.0, 30.0, 28.0]);

    pub(super) fn mixed(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2].map(|channel| self.0[channel] + (other.0[channel] - self.0[channel]) * share))
    }

    pub(super) fn shaded(self, factor: f32) -> Self {
        Self(self.0.map(|level| level * factor))
    }

    /// One of the colours, a little changed.
    pub(super) fn among(colours: &[[u8; 3]], rng: &mut ChaCha8Rng) -> Self {
        let chosen = colours[rng.random_range(0..colours.len())];
        Self(chosen.map(|level| f32::from(level) + rng.random_range(-7.0..7.0))).shaded(rng.random_range(0.92..1.06))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Stroke {
    pub(super) from: Point,
    pub(super) to: Point,
    pub(super) radii: (f32, f32),
    pub(super) colour: Colour,
}

impl Stroke {
    pub(super) fn new(from: Point, to: Point, radii: (f32, f32), colour: Colour) -> Self {
        Self { from, to, radii, colour }
    }

    pub(super) fn disc(centre: Point, radius: f32, colour: Colour) -> Self {
        Self::new(centre, centre, (radius, radius), colour)
    }

    pub(super) fn placed(&self, pose: &Pose) -> Self {
        let radii = (self.radii.0 * pose.scale, self.radii.1 * pose.scale);
        Self::new(pose.to_image(self.from), pose.to_image(self.to), radii, self.colour)
    }

    /// The share of a pixel that it covers.
    fn coverage(&self, x: usize, y: usize) -> f32 {
        let axis = self.to - self.from;
        let offset = centre_of(x, y) - self.from;
        let along = (offset.dot(axis) / axis.dot(axis).max(f32::EPSILON)).clamp(0.0, 1.0);
        let radius = self.radii.0 + (self.radii.1 - self.radii.0) * along;
        (radius + 0.5 - (offset - axis * along).length()).clamp(0.0, 1.0)
    }
}

/// The box around some strokes.
pub(super) fn bounds(strokes: impl IntoIterator<Item = Stroke>) -> Rect {
    let discs = strokes.into_iter().flat_map(|stroke| [(stroke.from, stroke.radii.0), (stroke.to, stroke.radii.1)]);
    Rect::around(discs.flat_map(|(centre, radius)| Rect::new(centre.x, centre.y, 0.0, 0.0).grown(radius).corners()))
}

fn centre_of(x: usize, y: usize) -> Point {
    Point::new(x as f32 + 0.5, y as f32 + 0.5)
}

pub(super) struct Canvas {
    pub(super) width: usize,
    pub(super) height: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![Colour::WHITE; width * height] }
    }

    /// Lays a colour, with an opacity, on every pixel.
    pub(super) fn wash(&mut self, paint: impl Fn(Point) -> (Colour, f32)) {
        self.paint(Rect::new(0.0, 0.0, self.width as f32, self.height as f32), |x, y| paint(centre_of(x, y)));
    }

    pub(super) fn stroke(&mut self, stroke: Stroke) {
        self.paint(bounds([stroke]), |x, y| (stroke.colour, stroke.coverage(x, y)));
    }

    /// A soft, dark ellipse.
    pub(super) fn shadow(&mut self, centre: Point, radii: Point) {
        self.paint(Rect::around([centre - radii, centre + radii]), |x, y| {
            let offset = centre_of(x, y) - centre;
            (Colour::DARK, 0.3 * (1.0 - (offset.x / radii.x).powi(2) - (offset.y / radii.y).powi(2)).max(0.0))
        });
    }

    /// Paints strokes from back to front under one light, and returns the pixels that they cover.
    pub(super) fn figure(&mut self, strokes: &[Stroke]) -> Mask {
        let whole = bounds(strokes.iter().copied());
        for stroke in strokes {
            self.paint(bounds([*stroke]), |x, y| {
                let light = 1.0 + LIGHTING * (whole.centre().y - y as f32) / whole.height;
                (stroke.colour.shaded(light), stroke.coverage(x, y))
            });
        }
        let (columns, rows) = self.window(whole);
        Mask::from_window(self.width, self.height, columns, rows, |x, y| {
            strokes.iter().any(|stroke| stroke.coverage(x, y) >= 0.5)
        })
    }

    /// The finished picture, with grain.
    pub(super) fn develop(self, rng: &mut ChaCha8Rng) -> Image {
        Image::from_fn(self.width, self.height, |x, y| {
            let grain = rng.random_range(-GRAIN..GRAIN);
            self.pixels[y * self.width + x].0.map(|level| (level + grain).round() as u8)
        })
    }

    fn paint(&mut self, area: Rect, paint: impl Fn(usize, usize) -> (Colour, f32)) {
        let (columns, rows) = self.window(area);
        for y in rows {
            for x in columns.clone() {
                let (colour, opacity) = paint(x, y);
                let pixel = &mut self.pixels[y * self.width + x];
                *pixel = pixel.mixed(colour, opacity);
            }
        }
    }

    fn window(&self, area: Rect) -> (Range<usize>, Range<usize>) {
        let span =
            |start: f32, length: f32, end: usize| (start - 1.0) as usize..((start + length + 2.0) as usize).min(end);
        (span(area.x, area.width, self.width), span(area.y, area.height, self.height))
    }
}
