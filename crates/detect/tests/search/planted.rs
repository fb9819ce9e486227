//! A detector that is told where the objects are, and sees each only in a view of about its size and turn.

use std::sync::Mutex;

use aog_detect::vision::conventions::wrapped;
use aog_detect::vision::{Detection, Findings, Image, Mask, ParseSettings, Part, Point, Pose, Rect, Rotation};
use aog_detect::{
    Calibration, Candidate, Class, Detail, Detector, Error, Headings, Sampling, Seen, Sighting, View, detect,
    unobserved,
};

/// An object's side in model pixels.
const LENGTH: f32 = 40.0;
const SCALE_STEP: f32 = 1.25;

/// Training saw it upright, at a quarter of the side of an image of 480 pixels. Its evidence is its score.
pub(crate) fn class(label: &str) -> Class {
    Class {
        label: label.into(),
        length: LENGTH,
        seen: Seen { pixels: Some((120.0, 120.0)), shares: Some((0.25, 0.25)), ..Seen::UPRIGHT },
        symmetric: true,
        other_turns: Rotation::None,
        sampling: Sampling {
            scale_step: SCALE_STEP,
            anchor: Some(1.0),
            least_scale: 0.01,
            angle_step: 15.0,
            turns_itself: false,
            tile: (10_000, 10_000),
            patience: Some(20),
        },
        calibration: Calibration::RAW,
    }
}

/// An upright object of the first class, by its middle and its side in pixels.
pub(crate) fn object((x, y): (f32, f32), side: f32, evidence: f32) -> Candidate<()> {
    let pose = Pose { origin: Point::new(x, y), ..Pose::scaled(side / LENGTH) };
    Candidate { class: 0, pose, bounds: Rect::around([pose.origin]).grown(side / 2.0), evidence, parse: () }
}

pub(crate) fn turned(object: Candidate<()>, angle: f32) -> Candidate<()> {
    Candidate { pose: Pose { angle, ..object.pose }, ..object }
}

pub(crate) struct Planted {
    image: Image,
    pub(crate) classes: Vec<Class>,
    objects: Vec<Candidate<()>>,
    /// If there are any, it tells headings by them.
    pub(crate) sightings: Vec<Sighting>,
    /// Those that it was asked about.
    views: Mutex<Vec<View>>,
}

impl Planted {
    /// In a square image.
    pub(crate) fn new(side: usize, objects: impl IntoIterator<Item = Candidate<()>>) -> Self {
        let image = Image::from_fn(side, side, |_, _| [0; 3]);
        let objects = objects.into_iter().collect();
        Self { image, classes: vec![class("thing")], objects, sightings: Vec::new(), views: Mutex::default() }
    }

    pub(crate) fn find(&self) -> Findings {
        self.find_with(|_| {}).unwrap()
    }

    pub(crate) fn find_with(&self, change: impl FnOnce(&mut ParseSettings)) -> Result<Findings, Error> {
        let mut settings = ParseSettings::default();
        change(&mut settings);
        detect(self, &settings, &unobserved)
    }

    /// Since this was last asked.
    pub(crate) fn views(&self) -> Vec<View> {
        std::mem::take(&mut self.views.lock().unwrap())
    }
}

impl Detector for Planted {
    type Parse = ();
    type Error = Error;

    fn image(&self) -> &Image {
        &self.image
    }

    fn classes(&self) -> &[Class] {
        &self.classes
    }

    fn propose(&self, view: &View) -> Result<Vec<Candidate<()>>, Error> {
        self.views.lock().unwrap().push(view.clone());
        let is_seen = |Candidate { class, pose, .. }: &&Candidate<()>| {
            let middle = view.pose.to_model(pose.origin);
            view.targets.iter().any(|target| target.class == *class)
                && (pose.scale / view.pose.scale).log(SCALE_STEP).abs() <= 0.5
                && wrapped(pose.angle - view.pose.angle).abs() <= 16.0
                && (0.0..view.width as f32).contains(&middle.x)
                && (0.0..view.height as f32).contains(&middle.y)
        };
        Ok(self.objects.iter().filter(is_seen).cloned().collect())
    }

    fn headings(&self, _: usize) -> Option<Headings> {
        (!self.sightings.is_empty()).then_some(Headings::STEERED)
    }

    fn sight(&self, view: &View, _: &[f32]) -> Result<Vec<Sighting>, Error> {
        let is_seen = |it: &&Sighting| (it.pose.scale / view.pose.scale).log(SCALE_STEP).abs() <= 0.5;
        Ok(self.sightings.iter().filter(is_seen).copied().collect())
    }

    fn clashes(&self, a: &Candidate<()>, b: &Candidate<()>) -> bool {
        a.bounds.iou(&b.bounds) > 0.3
    }

    fn finish(&self, candidate: &Candidate<()>, detail: Detail) -> Result<Detection, Error> {
        let mut part = Part::new("whole", candidate.bounds, 0.0);
        part.angle = candidate.pose.angle;
        let mut detection = Detection::new(&self.classes[candidate.class].label, part);
        detection.mask =
            (detail == Detail::Full).then(|| Mask::from_box(self.image.width(), self.image.height(), candidate.bounds));
        Ok(detection)
    }
}
