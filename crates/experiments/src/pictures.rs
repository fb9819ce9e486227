//! Images and parses as pieces of figures.

use aog::parts::PartsModel;
use aog::vision::{LabelMap, Point, SceneClass};
use aog::{Example, Image};

use crate::plot::{Drawing, Style};

/// An image as large as fits the room.
pub(crate) fn fitted(image: &Image, room: (f64, f64)) -> Drawing {
    let scale = (room.0 / image.width() as f64).min(room.1 / image.height() as f64);
    let size = (scale * image.width() as f64, scale * image.height() as f64);
    let mut drawing = Drawing::new(size.0, size.1);
    drawing.image(image, (0.0, 0.0), size);
    drawing
}

/// Labels in the shape of their photo, as large as fits a square.
pub(crate) fn labels(photo: &Example, labels: &LabelMap, classes: &[SceneClass], side: f64) -> Drawing {
    fitted(&labels.resized(photo.image.width(), photo.image.height()).painted(classes), (side, side))
}

/// So many of the ranked items, at even steps from the first to the last.
pub(crate) fn at_even_steps<T>(ranked: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = most.min(ranked.len());
    (0..count).map(move |step| &ranked[step * (ranked.len() - 1) / (count - 1).max(1)])
}

/// A square picture of each aspect of a class; none if training left the class out.
pub(crate) fn aspects(model: &PartsModel, label: &str, side: f64) -> Vec<Drawing> {
    let pictures = model.sketch(label).into_iter().flat_map(|sketch| sketch.pictures);
    pictures.map(|picture| fitted(&picture, (side, side))).collect()
}

/// A faded photo to draw on, in its own coordinates.
pub(crate) struct Backdrop {
    pub(crate) drawing: Drawing,
    scale: f64,
}

impl Backdrop {
    pub(crate) fn new(image: &Image, width: f64) -> Self {
        let faded =
            Image::from_fn(image.width(), image.height(), |x, y| image.pixel(x, y).map(|level| 128 + level / 2));
        Self { drawing: fitted(&faded, (width, f64::INFINITY)), scale: width / image.width() as f64 }
    }

    /// The same with coordinates in which it is so many units wide.
    pub(crate) fn counting(self, columns: usize) -> Self {
        Self { scale: self.drawing.size().0 / columns as f64, ..self }
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Point>, style: Style) {
        let places: Vec<_> = points.into_iter().map(|point| self.place(point)).collect();
        self.drawing.line(places, style);
    }

    pub(crate) fn dot(&mut self, centre: Point, radius: f64, colour: [u8; 3]) {
        self.drawing.circle(self.place(centre), radius, Style::stroke([255; 3], 0.6).filled(colour, 1.0));
    }

    /// What lies beyond the photo is drawn on its edge, and not over its neighbour.
    fn place(&self, Point { x, y }: Point) -> (f64, f64) {
        let (width, height) = self.drawing.size();
        ((f64::from(x) * self.scale).clamp(0.0, width), (f64::from(y) * self.scale).clamp(0.0, height))
    }
}
