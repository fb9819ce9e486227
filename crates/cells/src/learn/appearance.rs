//! What a class looks like at a glance: whether it is a case for this model, and whether it is bright or dark.

use std::collections::HashMap;

use aog_numeric::{mean, median};
use aog_vision::{Point, Pose};
use ndarray::{Array2, Axis};

use super::photo::{Photo, objects};
use super::shape::Shape;

/// The side of an object's thumbnail, of which the object takes two thirds.
const SIDE: usize = 18;
/// So many objects are looked at.
const SAMPLE: usize = 200;

/// What tells whether one class is a case for this model. Objects with parts that keep their places are not: a
/// deformable part model makes better use of those.
pub(super) struct Appearance {
    objects: usize,
    /// In pixels.
    size: f32,
    /// Whether its photos hold several objects each, of any class.
    is_crowded: bool,
    /// The usual overlap of a mask with its ellipse.
    roundness: Option<f32>,
    /// The mean correlation of two thumbnails: the share of it that lies in rings around the centre, and the rest.
    radial: f32,
    directed: f32,
}

impl Appearance {
    pub(super) fn new(photos: &[Photo]) -> Self {
        const MANY: f32 = 3.0;

        let labelled = photos.iter().filter(|photo| !photo.objects.is_empty());
        let masks: Vec<f32> = sample(photos).filter(|it| it.1.is_mask()).map(|it| roundness(it.1)).collect();
        let (radial, directed) = correlations(photos);
        Self {
            objects: objects(photos).count(),
            size: median(objects(photos).map(|(photo, object)| object.size * photo.shrunk_by)),
            is_crowded: mean(labelled.map(|photo| (photo.objects.len() + photo.others.len()) as f32)) >= MANY,
            roundness: (!masks.is_empty()).then(|| median(masks)),
            radial,
            directed,
        }
    }

    /// `is_slide` says that the labelled objects as a whole [have no direction](are_isotropic).
    pub(super) fn is_of_cells(&self, is_slide: bool) -> bool {
        /// Below this size in pixels, an object has no parts to see. Below twice this, a cell may come alone.
        const TINY: f32 = 10.0;
        /// The roundness of nuclei and coins, and of spread cells.
        const ROUND: f32 = 0.85;
        const COMPACT: f32 = 0.7;
        /// Cars and letters have more, and eleven white blood cells a third of it.
        const DIRECTED: f32 = 0.25;

        let is_undirected = is_slide && self.directed < DIRECTED && self.roundness.is_none_or(|it| it > COMPACT);
        let is_plain = self.size < TINY || self.roundness.is_some_and(|it| it > ROUND) || is_undirected;
        self.objects > 0 && is_plain && (self.is_crowded || self.size < 2.0 * TINY && self.objects > 1)
    }
}

/// Whether what objects of one class have in common is mostly the same in every direction. All classes are judged
/// together, since a few examples of one say little, and some symbols on any sheet are round.
pub(super) fn are_isotropic(classes: &[Appearance]) -> bool {
    /// Crowded red blood cells have twice this.
    const LEAST_RADIAL: f32 = 0.05;
    /// As a share of that, and what so many objects have by luck.
    const MOST_DIRECTED: f32 = 0.3;
    const LUCK: f32 = 0.2;

    let count = classes.iter().map(|class| class.objects).sum::<usize>() as f32;
    let mean =
        |value: fn(&Appearance) -> f32| classes.iter().map(|it| value(it) * it.objects as f32).sum::<f32>() / count;
    let radial = mean(|class| class.radial);
    radial > LEAST_RADIAL && mean(|class| class.directed) < MOST_DIRECTED * radial + LUCK / count
}

/// 1 if the objects are brighter than what is around them, and else -1.
pub(super) fn polarity(photos: &[Photo]) -> f32 {
    let middle = ndarray::s![SIDE / 4..SIDE - SIDE / 4, SIDE / 4..SIDE - SIDE / 4];
    median(sample(photos).map(|(photo, object)| thumbnail(photo, object).slice(middle).sum())).signum()
}

fn sample<'a>(photos: &'a [Photo<'a>]) -> impl Iterator<Item = (&'a Photo<'a>, &'a Shape<'a>)> {
    objects(photos).step_by(objects(photos).count().div_ceil(SAMPLE).max(1))
}

/// Its brightness, with a mean of 0 and a norm of 1.
fn thumbnail(photo: &Photo, object: &Shape) -> Array2<f32> {
    let scale = 1.5 * object.bounds.area().sqrt() / SIDE as f32;
    let pose =
        Pose { origin: object.bounds.centre(), ..Pose::scaled(scale) }.shifted(Point::new(-0.5, -0.5) * SIDE as f32);
    let grey = photo.pyramid.view(&pose, SIDE, SIDE).sum_axis(Axis(0));
    let centred = &grey - mean(grey.iter().copied());
    &centred / (centred.pow2().sum().sqrt() + 1e-6)
}

fn correlations(photos: &[Photo]) -> (f32, f32) {
    let ring = |(y, x): (usize, usize)| {
        (Point::new(x as f32, y as f32) - Point::new(0.5, 0.5) * (SIDE - 1) as f32).length() as usize
    };
    let split = |(photo, object)| {
        let whole = thumbnail(photo, object);
        let mut rings = HashMap::<usize, Vec<f32>>::new();
        whole.indexed_iter().for_each(|(at, &value)| rings.entry(ring(at)).or_default().push(value));
        let radial = Array2::from_shape_fn((SIDE, SIDE), |at| mean(rings[&ring(at)].iter().copied()));
        (&whole - &radial, radial)
    };
    let (directed, radial): (Vec<_>, Vec<_>) = sample(photos).map(split).unzip();
    (mean_product(&radial), mean_product(&directed))
}

/// Over all pairs of two different ones, which unlike the square of their mean has no bias.
fn mean_product(planes: &[Array2<f32>]) -> f32 {
    let sum = planes.iter().fold(Array2::<f32>::zeros((SIDE, SIDE)), |sum, plane| sum + plane);
    let squares: f32 = planes.iter().map(|plane| plane.pow2().sum()).sum();
    (sum.pow2().sum() - squares) / (planes.len() * planes.len().saturating_sub(1)).max(1) as f32
}

/// The IoU of a shape with the ellipse that has its moments.
fn roundness(shape: &Shape) -> f32 {
    const GRID: usize = 32;

    let area = shape.bounds.grown(0.2 * shape.bounds.width.max(shape.bounds.height));
    let place = |at: usize| (at as f32 + 0.5) / GRID as f32;
    let grid = (0..GRID * GRID)
        .map(|at| Point::new(area.x + place(at % GRID) * area.width, area.y + place(at / GRID) * area.height));
    let inside: Vec<Point> = grid.clone().filter(|&point| shape.holds(point)).collect();
    let centre = Point::mean(inside.iter().copied());
    let moment = |term: fn(Point) -> f32| mean(inside.iter().map(|&point| term(point - centre)));
    let [xx, xy, yy] = [moment(|it| it.x * it.x), moment(|it| it.x * it.y), moment(|it| it.y * it.y)];
    // An ellipse ends two standard deviations from its centre.
    let is_within = |point: &Point| {
        let Point { x, y } = *point - centre;
        yy * x * x - 2.0 * xy * x * y + xx * y * y < 4.0 * (xx * yy - xy * xy)
    };
    let both = inside.iter().filter(|point| is_within(point)).count();
    both as f32 / (inside.len() + grid.filter(is_within).count() - both).max(1) as f32
}
