//! Features, Gabor filters and the template bank, on a picture of 640 × 480.

use aog::synthetic::{Animal, example};
use aog::vision::filters::{Bank, Padded};
use aog::vision::{GaborBank, Pose, Pyramid, hog};
use ndarray::{Array3, Array4, Axis};
use rand::RngExt;

use crate::case::{Case, random, work};

pub(crate) const CASES: &[Case] = &[
    ("features", || {
        let planes = planes();
        work(move || hog::features(planes.view()))
    }),
    ("gabor", || {
        let bank = GaborBank::new(8, 8.0, 3.0, 8).unwrap();
        let planes = planes();
        work(move || bank.responses(planes.index_axis(Axis(0), 0)))
    }),
    ("template_bank", || {
        let mut random = random();
        let templates = Array4::from_shape_simple_fn((12, hog::CHANNELS, 5, 5), || random.random_range(-1.0..1.0));
        let bank = Bank::new(templates.view()).unwrap();
        let map = Padded::new(hog::features(planes().view()).view(), 2);
        work(move || bank.respond(&map, 1, (0, 0), map.size()).unwrap())
    }),
];

fn planes() -> Array3<f32> {
    Pyramid::new(&example(0, &[Animal::Deer]).image).view(&Pose::scaled(360.0 / 640.0), 640, 480)
}
