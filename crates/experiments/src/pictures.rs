//! Images and parses as pieces of figures.

use aog::Image;
use aog::draw::plot::Drawing;
use aog::parts::PartsModel;

/// An image as large as fits the room.
pub(crate) fn fitted(image: &Image, room: (f64, f64)) -> Drawing {
    let scale = (room.0 / image.width() as f64).min(room.1 / image.height() as f64);
    let size = (scale * image.width() as f64, scale * image.height() as f64);
    let mut drawing = Drawing::new(size.0, size.1);
    drawing.image(image, (0.0, 0.0), size);
    drawing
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
