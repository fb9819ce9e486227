//! What the network should say at each pixel of a crop, and the gradient of its loss.
//!
//! An object that the crop's edge cuts is taken for what is left of it, which teaches the same for an image's edge.

use aog_numeric::network::Map;
use aog_vision::{Point, Pose, Rect};

use super::augmentation::{Crop, SIDE};
use super::shape::Shape;
use crate::model::potentials::{BOUNDARY, CENTRE, FIRST_RAY, INSIDE, USUAL_RAY, probability};
use crate::model::{DIRECTIONS, RAYS};
use crate::network::WIDTH;

#[derive(Clone, Copy)]
struct Target {
    /// Zero where the truth is not known.
    weight: f32,
    /// From 1 in an object's middle to near 0 on its boundary.
    centreness: f32,
    /// For a pixel of an object.
    rays: Option<[f32; RAYS]>,
}

pub(super) struct Targets(Vec<Target>);

impl Targets {
    pub(super) fn new(&Crop { photo, pose, ref pasted, .. }: &Crop) -> Self {
        let frame = photo.frame();
        let bounds = Rect::around(Rect::new(0.0, 0.0, SIDE as f32, SIDE as f32).corners().map(|it| pose.to_image(it)));
        let is_near = |other: &Rect| other.intersection(&bounds).area() > 0.0;
        let ignored: Vec<_> = photo.ignored.iter().filter(|it| is_near(it)).collect();
        let [along_x, along_y] = pose.axes();
        let in_photo = |at: usize| pose.origin + along_x * middle(at).x + along_y * middle(at).y;
        let ground = |at: usize| {
            let point = in_photo(at);
            let is_known = frame.holds(point) && !ignored.iter().any(|area| area.holds(point));
            Target { weight: f32::from(is_known), centreness: 0.0, rays: None }
        };
        let mut targets = Self((0..SIDE * SIDE).map(ground).collect());
        let pixels = |shape: &Shape, pose: &Pose| -> Vec<usize> {
            let area = Rect::around(shape.bounds.corners().map(|corner| pose.to_model(corner)));
            let span = |start: f32, length: f32| start as usize..((start + length).ceil() as usize).min(SIDE);
            let places = span(area.y, area.height).flat_map(|y| span(area.x, area.width).map(move |x| y * SIDE + x));
            places.filter(|&at| frame.holds(in_photo(at)) && shape.holds(pose.to_image(middle(at)))).collect()
        };
        for shape in photo.unlabelled.iter().filter(|it| is_near(&it.bounds)) {
            targets.ignore(&pixels(shape, &pose));
        }
        let own = photo.objects.iter().filter(|it| is_near(&it.bounds)).map(|shape| (shape, &pose));
        for (shape, pose) in own.chain(pasted.iter().map(|it| (it.shape, &it.pose))) {
            targets.add(&pixels(shape, pose), (shape.size / pose.scale).powi(2));
        }
        targets
    }

    fn ignore(&mut self, pixels: &[usize]) {
        pixels.iter().for_each(|&at| self.0[at].weight = 0.0);
    }

    /// Where boxes overlap, a pixel goes to the object that it lies more centrally in.
    fn add(&mut self, pixels: &[usize], whole_area: f32) {
        /// Of a cut object, people mark no sliver of fewer pixels and a smaller share than these.
        const SLIVER: (f32, f32) = (10.0, 0.4);
        /// Small objects have few pixels to speak for them, so a pixel's weight falls with this power of the area. With
        /// more, large objects are split.
        const SMALL_FAVOUR: f32 = 0.2;
        /// At this area, it weighs as much as one of the ground.
        const NEUTRAL_AREA: f32 = 270.0;

        let area = pixels.len() as f32;
        if area < SLIVER.0 && area < SLIVER.1 * whole_area {
            return self.ignore(pixels);
        }
        let mut inside = [false; SIDE * SIDE];
        pixels.iter().for_each(|&at| inside[at] = true);
        let rays: Vec<_> = pixels.iter().map(|&at| DIRECTIONS.map(|way| ray(&inside, middle(at), way))).collect();
        let centreness: Vec<f32> = rays.iter().map(centreness).collect();
        let peak = centreness.iter().fold(f32::MIN_POSITIVE, |peak, &it| peak.max(it));
        let weight = (NEUTRAL_AREA / area).powf(SMALL_FAVOUR);
        for ((&at, rays), centreness) in pixels.iter().zip(rays).zip(centreness) {
            let centreness = centreness / peak;
            if centreness > self.0[at].centreness {
                self.0[at] = Target { weight, centreness, rays: Some(rays) };
            }
        }
    }

    /// Of cross-entropy for the three potentials, and of the Huber loss for the logarithms of the rays.
    pub(super) fn gradient(&self, output: &Map) -> Map {
        /// The weights of the terms, against that of the inside. The centre decides what is found.
        const CENTRE_WEIGHT: f32 = 3.0;
        const BOUNDARY_WEIGHT: f32 = 0.5;
        const RAY_WEIGHT: f32 = 0.7;
        /// The loss of a ray is quadratic up to this error, about a pixel in a usual one.
        const HUBER: f32 = 0.15;

        Map::from_fn(SIDE, SIDE, |x, y| {
            let Target { weight, centreness, rays } = self.0[y * SIDE + x];
            let got = output.at(x, y);
            let weight = weight / self.0.len() as f32;
            let is_boundary = rays.is_some_and(|rays| rays.iter().any(|&ray| ray < 1.0));
            let mut gradient = [0.0; WIDTH];
            gradient[CENTRE] = weight * CENTRE_WEIGHT * (probability(got[CENTRE]) - centreness);
            gradient[INSIDE] = weight * (probability(got[INSIDE]) - f32::from(rays.is_some()));
            gradient[BOUNDARY] = weight * BOUNDARY_WEIGHT * (probability(got[BOUNDARY]) - f32::from(is_boundary));
            for (ray, length) in rays.into_iter().flatten().enumerate() {
                let error = got[FIRST_RAY + ray] - (length / USUAL_RAY).ln();
                gradient[FIRST_RAY + ray] = weight * RAY_WEIGHT * centreness * (error / HUBER).clamp(-1.0, 1.0);
            }
            gradient
        })
    }
}

fn middle(pixel: usize) -> Point {
    Point::new((pixel % SIDE) as f32 + 0.5, (pixel / SIDE) as f32 + 0.5)
}

fn ray(inside: &[bool; SIDE * SIDE], start: Point, direction: Point) -> f32 {
    let is_inside =
        |Point { x, y }| x.min(y) >= 0.0 && x.max(y) < SIDE as f32 && inside[y as usize * SIDE + x as usize];
    let mut steps = 1.0;
    while is_inside(start + direction * steps) {
        steps += 1.0;
    }
    steps - 0.5
}

/// The geometric mean of the depth, as in StarDist, and of the balance of opposite rays, as in FCOS (Tian and others).
/// The depth alone has no peak along a rod.
fn centreness(rays: &[f32; RAYS]) -> f32 {
    let balance = |ray: usize| rays[ray].min(rays[ray + RAYS / 2]) / rays[ray].max(rays[ray + RAYS / 2]);
    let depth = rays.iter().fold(f32::INFINITY, |least, &ray| least.min(ray));
    ((0..RAYS / 2).map(balance).sum::<f32>() * depth).sqrt()
}
