//! Symbol spotting: learn seven symbols from three boxes of each, then find them on a sheet of 2000 × 1500.

use aog::parts::{PartsModel, TrainSettings, train};
use aog::synthetic::{DrawingSettings, drawing};
use aog::{Example, ParseSettings, Rotation};

use crate::case::{Case, work};

pub(crate) const CASES: &[Case] = &[
    ("train", || {
        let examples = examples();
        work(move || trained(&examples))
    }),
    ("parse_sheet", || {
        let mut sheet = DrawingSettings::default();
        let mut settings = ParseSettings::default();
        sheet.size = (2000, 1500);
        sheet.each = 12;
        sheet.wires = 60;
        sheet.quarter_turns = true;
        settings.rotation = Rotation::Quarters;
        let model = trained(&examples());
        let image = drawing(1, &sheet).image;
        work(move || model.parse(&image, &settings).unwrap())
    }),
];

fn examples() -> [Example; 1] {
    let mut sheet = DrawingSettings::default();
    sheet.labelled = Some(3);
    [drawing(0, &sheet)]
}

fn trained(examples: &[Example]) -> PartsModel {
    train(examples, &[], &TrainSettings::default(), &|_| {}).unwrap().0
}
