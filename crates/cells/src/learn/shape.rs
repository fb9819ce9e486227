//! A labelled object's pixels, whatever it was marked with.

use aog_vision::{Annotation, Mask, Point, Rect};

use crate::model::Ring;

#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub(super) bounds: Rect,
    /// The side of a square of its area.
    pub(super) size: f32,
    form: Form<'a>,
}

#[derive(Clone, Copy)]
enum Form<'a> {
    /// With its columns and rows for each of the photo's.
    Mask(&'a Mask, Point),
    /// A box stands for the ellipse within it.
    Ellipse,
    /// What the model itself has found.
    Ring(Ring),
}

impl<'a> Shape<'a> {
    pub(super) fn new(object: &'a Annotation, frame: &Rect) -> Self {
        let bounds = object.bounds;
        let Some(mask) = &object.mask else {
            return Self { bounds, size: (bounds.area() * std::f32::consts::FRAC_PI_4).sqrt(), form: Form::Ellipse };
        };
        let by = Point::new(mask.width() as f32 / frame.width, mask.height() as f32 / frame.height);
        Self { bounds, size: (mask.area() as f32 / (by.x * by.y)).sqrt(), form: Form::Mask(mask, by) }
    }

    pub(super) fn of_ring(ring: Ring) -> Self {
        Self { bounds: ring.bounds(), size: ring.size(), form: Form::Ring(ring) }
    }

    pub(super) fn is_mask(&self) -> bool {
        matches!(self.form, Form::Mask(..))
    }

    pub(super) fn holds(&self, point: Point) -> bool {
        match self.form {
            Form::Mask(mask, by) => {
                point.x.min(point.y) >= 0.0 && mask.get((point.x * by.x) as usize, (point.y * by.y) as usize)
            }
            Form::Ellipse => {
                let offset = point - self.bounds.centre();
                (offset.x / self.bounds.width).powi(2) + (offset.y / self.bounds.height).powi(2) <= 0.25
            }
            Form::Ring(ring) => ring.radius_of(point) <= 1.0,
        }
    }
}
