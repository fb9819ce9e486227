//! From rings to masks that share no pixel: each pixel that lies inside an object goes to the ring that it is deepest in.

use aog_vision::{Mask, Point, Rect, pieces};
use ndarray::Array2;

use super::field::Field;
use crate::model::Ring;
use crate::model::potentials::INSIDE;

/// A ring claims pixels up to this many times its own radius, since twelve rays miss the ends of a long object.
const REACH: f32 = 1.7;
/// Up to this share of it, it needs no evidence for them, so that a mask has no holes.
const CORE: f32 = 0.7;

/// The mask of one of the rings.
pub(super) fn mask(field: &Field, rings: &[(Ring, f32)], index: usize, frame: &Rect) -> Mask {
    let ring = &rings[index].0;
    let window = ring.grown(REACH).bounds().intersection(frame);
    let others = rings.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, (ring, _))| ring);
    let reach = |ring: &Ring| REACH * ring.rays.iter().fold(0.0, |most: f32, &ray| most.max(ray));
    let rivals: Vec<_> = others.filter(|it| (it.centre - ring.centre).length() < reach(it) + reach(ring)).collect();
    let span = |start: f32, length: f32| start as usize..(start + length).ceil() as usize;
    let columns = span(window.x, window.width);
    let rows = span(window.y, window.height);
    let within = |x: usize, y: usize| [y.saturating_sub(rows.start), x.saturating_sub(columns.start)];
    let claimed = Array2::from_shape_fn((rows.len(), columns.len()), |(y, x)| {
        let point = Point::new((columns.start + x) as f32 + 0.5, (rows.start + y) as f32 + 0.5);
        let radius = ring.radius_of(point);
        let is_inside = radius < CORE || radius < REACH && field.at(point, INSIDE) > 0.0;
        is_inside && rivals.iter().all(|rival| rival.radius_of(point) > radius)
    });
    // A speck nearby is no part of it.
    let pieces = pieces(claimed.view());
    let own = pieces.get(within(ring.centre.x as usize, ring.centre.y as usize));
    let is_own = |x, y| claimed[within(x, y)] && pieces.get(within(x, y)) == own;
    Mask::from_window(frame.width as usize, frame.height as usize, columns.clone(), rows.clone(), is_own)
}
