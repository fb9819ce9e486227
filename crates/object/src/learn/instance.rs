//! An instance mask, brought to the model's size, and its traced outline.

use aog_vision::conventions::wrapped;
use aog_vision::{Image, Mask, Point, Pose, Rect, outline, pieces, plane};
use ndarray::Array2;

use crate::level::OBJECT_SIZE;

/// Points on an outline; six for each point of the model.
pub(super) const OUTLINE_POINTS: usize = 288;
/// Outlines are traced at twice the model's resolution, where thin legs still hold together.
const TRACING_ZOOM: f32 = 2.0;
/// The longest side of a mask's box, over the root of its area. Scattered specks would be enlarged without bound.
const GREATEST_REACH: f32 = 16.0;

#[derive(Clone)]
pub(super) struct Instance<'a> {
    pub(super) image: &'a Image,
    /// Which example it comes from. Objects of one photo are held out together.
    pub(super) photo: usize,
    pub(super) mask: &'a Mask,
    /// The model's frame in the image, with its origin at the mask's centroid.
    pub(super) pose: Pose,
    /// Clockwise, in the model's frame.
    pub(super) outline: Vec<Point>,
}

impl<'a> Instance<'a> {
    /// `None` if the mask is too thin or scattered to have an outline at the model's size.
    pub(super) fn new(image: &'a Image, photo: usize, mask: &'a Mask) -> Option<Self> {
        let area = mask.area() as f64;
        let stretch = stretch(image, mask);
        let (x, y) = mask.pixels().fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x as f64 + 0.5, sum.1 + y as f64 + 0.5));
        let origin = Point::new((x / area) as f32 * stretch.x, (y / area) as f32 * stretch.y);
        let pose = Pose { origin, ..Pose::scaled((area as f32 * stretch.x * stretch.y).sqrt() / OBJECT_SIZE) };
        let mut instance = Self { image, photo, mask, pose, outline: Vec::new() };
        let bounds = instance.bounds();
        if bounds.width.max(bounds.height) > GREATEST_REACH * OBJECT_SIZE * pose.scale {
            return None;
        }
        instance.outline = instance.trace();
        (instance.outline.len() == OUTLINE_POINTS).then_some(instance)
    }

    /// The same object, as the model sees it if the object faces the other way.
    pub(super) fn mirrored(&self) -> Self {
        let outline = self.outline.iter().rev().map(|point| Point::new(-point.x, point.y)).collect();
        Self { pose: Pose { mirrored: !self.pose.mirrored, ..self.pose }, outline, ..*self }
    }

    /// The same object in a frame that is turned clockwise by some degrees against the present one.
    pub(super) fn turned(&self, degrees: f32) -> Self {
        let frame = Pose { angle: degrees, ..Pose::scaled(1.0) };
        let angle = self.pose.angle + if self.pose.mirrored { -degrees } else { degrees };
        let outline = self.outline.iter().map(|&point| frame.to_model(point)).collect();
        Self { pose: Pose { angle: wrapped(angle), ..self.pose }, outline, ..*self }
    }

    /// The mask's box in the image.
    pub(super) fn bounds(&self) -> Rect {
        let bounds = self.mask.bounds().unwrap_or_default();
        let by = stretch(self.image, self.mask);
        Rect::new(bounds.x * by.x, bounds.y * by.y, bounds.width * by.x, bounds.height * by.y)
    }

    /// The share of each pixel, from the pose's origin on, that the object covers.
    pub(super) fn coverage(&self, pose: &Pose, width: usize, height: usize) -> Array2<f32> {
        let stretch = stretch(self.image, self.mask);
        let [along_x, along_y] = pose.axes();
        let is_object = |x: f32, y: f32| {
            let at = pose.origin + along_x * x + along_y * y;
            at.x >= 0.0 && at.y >= 0.0 && self.mask.get((at.x / stretch.x) as usize, (at.y / stretch.y) as usize)
        };
        Array2::from_shape_fn((height, width), |(y, x)| {
            let samples = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)];
            samples.iter().filter(|(across, down)| is_object(x as f32 + across, y as f32 + down)).count() as f32 / 4.0
        })
    }

    fn trace(&self) -> Vec<Point> {
        let fine = Pose { scale: self.pose.scale / TRACING_ZOOM, ..self.pose };
        let area = Rect::around(self.bounds().corners().map(|corner| fine.to_model(corner))).grown(24.0);
        let corner = Point::new(area.x, area.y);
        let coverage = self.coverage(&fine.shifted(corner), area.width as usize, area.height as usize);
        // A fence or a rider may cut the mask in pieces: let it swell until nearly all of it hangs together.
        let mut figure = Array2::default((0, 0));
        for (blur, level) in [(1.0, 0.4), (2.0, 0.25), (4.0, 0.15), (8.0, 0.1), (16.0, 0.05)] {
            figure = plane::blur(coverage.view(), blur).mapv(|share| share > level);
            let in_largest: f32 =
                pieces(figure.view()).iter().zip(&coverage).map(|(&piece, share)| share * f32::from(piece == 1)).sum();
            if in_largest > 0.9 * coverage.sum() {
                break;
            }
        }
        outline(figure.view(), OUTLINE_POINTS)
            .into_iter()
            .map(|point| (point + corner) * TRACING_ZOOM.recip())
            .collect()
    }
}

/// Image pixels per mask pixel, along x and y.
fn stretch(image: &Image, mask: &Mask) -> Point {
    Point::new(image.width() as f32 / mask.width() as f32, image.height() as f32 / mask.height() as f32)
}
