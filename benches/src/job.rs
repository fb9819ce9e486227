//! The main job: learn an animal from a few masked pictures, then find, parse and segment it in a new one.

use aog::object::{ObjectModel, TrainSettings, train};
use aog::synthetic::{Animal, example};
use aog::{Example, ParseSettings};

use crate::case::{Case, work};

/// Few, since criterion trains eleven times.
const EXAMPLES: u64 = 3;

pub(crate) const CASES: &[Case] = &[
    ("train", || {
        let examples = examples();
        work(move || trained(&examples))
    }),
    ("parse", || {
        let model = trained(&examples());
        let image = example(100, &[Animal::Deer]).image;
        // Without an object there would be nothing to segment.
        work(move || assert!(!model.parse(&image, &ParseSettings::default()).unwrap().objects.is_empty()))
    }),
];

fn examples() -> Vec<Example> {
    (0..EXAMPLES).map(|seed| example(seed, &[Animal::Deer])).collect()
}

fn trained(examples: &[Example]) -> ObjectModel {
    train(examples, &[], &TrainSettings::default(), &|_| {}).unwrap().0
}
