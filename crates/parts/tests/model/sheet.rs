//! Sheets of line drawings.

use aog_parts::{PartsModel, TrainReport, TrainSettings, train};
use aog_vision::{Annotation, Example, Findings, Image, Point, Pose, Pyramid, Rect};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Lines through points, around the origin.
pub(crate) type Shape = Vec<Vec<(f32, f32)>>;

pub(crate) fn polygon(corners: usize, radius: f32) -> Shape {
    let corner = |index: usize| (index as f32 / corners as f32 * std::f32::consts::TAU).sin_cos();
    vec![(0..=corners).map(corner).map(|(sin, cos)| (radius * sin, -radius * cos)).collect()]
}

pub(crate) fn square(half: f32) -> Shape {
    vec![vec![(-half, -half), (half, -half), (half, half), (-half, half), (-half, -half)]]
}

/// No turn or mirror maps it onto itself.
pub(crate) fn flag() -> Shape {
    vec![vec![(-12.0, 16.0), (-12.0, -16.0), (14.0, -16.0), (-12.0, 4.0)]]
}

pub(crate) fn at(x: f32, y: f32) -> Pose {
    Pose { origin: Point::new(x, y), ..Pose::scaled(1.0) }
}

pub(crate) struct Sheet {
    width: usize,
    ink: Vec<bool>,
    pub(crate) objects: Vec<Annotation>,
}

impl Sheet {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        Self { width, ink: vec![false; width * height], objects: Vec::new() }
    }

    /// Returns the shape's box.
    pub(crate) fn draw(&mut self, shape: &Shape, pose: Pose) -> Rect {
        let place = |&(x, y): &(f32, f32)| pose.to_image(Point::new(x, y));
        for pair in shape.iter().flat_map(|line| line.windows(2)) {
            let (from, to) = (place(&pair[0]), place(&pair[1]));
            let steps = (2.0 * (to - from).length()) as usize + 1;
            for (step, dot) in (0..=steps).flat_map(|step| (0..4).map(move |dot| (step, dot))) {
                let at = from + (to - from) * (step as f32 / steps as f32) - Point::new(0.5, 0.5);
                let x = (at.x as usize + dot % 2).min(self.width - 1);
                if let Some(pixel) = self.ink.get_mut((at.y as usize + dot / 2) * self.width + x) {
                    *pixel = true;
                }
            }
        }
        Rect::around(shape.iter().flatten().map(place)).grown(2.0)
    }

    pub(crate) fn label(&mut self, label: &str, bounds: Rect) {
        self.objects.push(Annotation::from_box(label, bounds).unwrap());
    }

    pub(crate) fn mark(&mut self, label: &str, shape: &Shape, pose: Pose) {
        let bounds = self.draw(shape, pose);
        self.label(label, bounds);
    }

    /// Black on white, with one pixel in fifty flipped.
    pub(crate) fn image(&self) -> Image {
        let mut random = ChaCha8Rng::seed_from_u64(self.ink.len() as u64);
        let is_black = |x: usize, y: usize, flipped: bool| self.ink[y * self.width + x] != flipped;
        Image::from_fn(self.width, self.ink.len() / self.width, |x, y| {
            [if is_black(x, y, random.random_bool(0.02)) { 0 } else { 255 }; 3]
        })
    }

    /// The same at another resolution, with specks and strokes in proportion.
    pub(crate) fn scanned(&self, zoom: f32) -> Image {
        let image = self.image();
        let [width, height] = [image.width(), image.height()].map(|side| (side as f32 * zoom) as usize);
        Pyramid::new(&image).picture(&Pose::scaled(zoom.recip()), width, height)
    }

    pub(crate) fn example(&self) -> Example {
        Example::new("sheet", self.image(), self.objects.clone())
    }

    pub(crate) fn train(&self, settings: &TrainSettings) -> (PartsModel, TrainReport) {
        train(&[self.example()], &[], settings, &|_| {}).unwrap()
    }

    /// Every labelled object is found once under its label, and nothing else is.
    #[track_caller]
    pub(crate) fn assert_found(&self, findings: &Findings) {
        let found: Vec<_> = findings.objects.iter().map(|found| (&found.label, found.bounds, found.score)).collect();
        let objects: Vec<_> = self.objects.iter().filter(|object| !object.is_part()).collect();
        for object in &objects {
            let is_found = found.iter().any(|found| *found.0 == object.label && found.1.iou(&object.bounds) > 0.7);
            assert!(is_found, "{object:?} is not among {found:?}");
        }
        assert_eq!(found.len(), objects.len(), "{found:?}");
    }
}
