//! The main jobs: each learns from a few generated pictures, unmeasured, and then parses a new one.

use aog::object::{TrainSettings, train};
use aog::synthetic::{Animal, countryside, example, mouse, person, smear};
use aog::vision::{Annotation, Point, Pose, Pyramid};
use aog::{Example, Image, Model, ParseSettings, Rotation};

use crate::case::{Case, Work, work};
use crate::pretrained::network;

/// Few, since criterion trains eleven times.
const EXAMPLES: u64 = 3;
const UNSEEN: u64 = 100;

pub(crate) const CASES: &[Case] = &[
    ("train", || {
        let examples: Vec<_> = (0..EXAMPLES).map(deer).collect();
        work(move || train(&examples, &[], &TrainSettings::default(), &|_| {}).unwrap())
    }),
    ("parse", || parse(objects(deer, EXAMPLES), deer(UNSEEN).image, Rotation::AsTrained)),
    ("every_turn", || parse(objects(deer, EXAMPLES), turned(&deer(UNSEEN).image, 130.0), Rotation::Within(180.0))),
    ("landmarks", || parse(objects(mouse, 10), mouse(UNSEEN).image, Rotation::AsTrained)),
    ("person", || parse(objects(person, 10), person(UNSEEN).image, Rotation::AsTrained)),
    ("cells", || parse(objects(smear, EXAMPLES), smear(UNSEEN).image, Rotation::AsTrained)),
    ("pose", || {
        let crop = bracket();
        let boxed = Example::new("crop", crop.clone(), vec![Annotation::from_box("bracket", crop.bounds()).unwrap()]);
        let (model, _) = aog::parts::train(&[boxed], &[], &Default::default(), &|_| {}).unwrap();
        parse(model.into(), turned(&crop, 37.4), Rotation::Within(180.0))
    }),
    ("pretrained", || {
        let mut settings = TrainSettings::default();
        settings.features = Some(network());
        let (model, _) = train(&(0..EXAMPLES).map(deer).collect::<Vec<_>>(), &[], &settings, &|_| {}).unwrap();
        parse(model.into(), deer(0).image, Rotation::AsTrained)
    }),
    ("train_scene", || {
        let examples: Vec<_> = (0..EXAMPLES).map(|seed| countryside(seed, 160)).collect();
        work(move || aog::scene::train(&examples, &[], &Default::default(), &|_| {}).unwrap())
    }),
];

fn deer(seed: u64) -> Example {
    example(seed, &[Animal::Deer])
}

fn objects(draw: fn(u64) -> Example, count: u64) -> Model {
    train(&(0..count).map(draw).collect::<Vec<_>>(), &[], &TrainSettings::default(), &|_| {}).unwrap().0.into()
}

fn parse(model: Model, image: Image, rotation: Rotation) -> Work {
    let mut settings = ParseSettings::default();
    settings.rotation = rotation;
    // Without an object there would be less to do.
    work(move || assert!(!model.parse(&image, &settings).unwrap().objects.is_empty()))
}

/// A dark L on a plain ground, with soft edges.
fn bracket() -> Image {
    Image::from_fn(100, 100, |x, y| {
        let (x, y) = (x as f32 - 49.5, y as f32 - 49.5);
        let depth = (40.0 - x.abs()).min(30.0 - y.abs()).min((-15.0 - x).max(-8.0 - y));
        [(120.0 - 80.0 * depth.tanh()) as u8; 3]
    })
}

/// In the middle of 640 × 480 pixels.
fn turned(image: &Image, angle: f32) -> Image {
    let pose = Pose { origin: image.bounds().centre(), angle, ..Pose::scaled(1.0) };
    Pyramid::new(image).picture(&pose.shifted(Point::new(-320.0, -240.0)), 640, 480)
}
