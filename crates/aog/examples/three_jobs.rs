//! Draws the picture of the README: landmarks, cells and symbols, each learned from generated images and found in a new one.
//!
//! `cargo run --release -p aog --example three_jobs -- docs/jobs.png`

use aog::synthetic::{DrawingSettings, drawing, mouse, smear};
use aog::vision::{Pose, Pyramid};
use aog::{Error, Example, Image, Model, ParseSettings};

/// The side of each panel, and the gap between two.
const SIDE: usize = 300;
const GAP: usize = 12;

fn main() -> Result<(), Error> {
    let objects = |examples: Vec<Example>| aog::object::train(&examples, &[], &Default::default(), &|_| {});
    let mut sheet = DrawingSettings::default();
    sheet.labelled = Some(3);
    let symbols = aog::parts::train(&[drawing(0, &sheet)], &[], &Default::default(), &|_| {})?.0;
    (sheet.size, sheet.each, sheet.wires, sheet.quarter_turns) = ((400, 400), 2, 4, true);
    let panels = [
        panel(objects((0..10).map(mouse).collect())?.0.into(), &mouse(100).image)?,
        panel(objects((0..3).map(smear).collect())?.0.into(), &smear(100).image)?,
        panel(symbols.into(), &drawing(1, &sheet).image)?,
    ];
    let picture = Image::from_fn(panels.len() * (SIDE + GAP) - GAP, SIDE, |x, y| match x % (SIDE + GAP) {
        SIDE.. => [255; 3],
        within => panels[x / (SIDE + GAP)].pixel(within, y),
    });
    Ok(aog::io::write_image(std::env::args().nth(1).unwrap_or("jobs.png".into()), &picture)?)
}

/// What the model finds in the largest square of an image, brought to the panel's size.
fn panel(model: Model, image: &Image) -> Result<Image, Error> {
    let findings = model.parse(image, &ParseSettings::default())?;
    let scale = image.width().min(image.height()) as f32 / SIDE as f32;
    Ok(Pyramid::new(&aog::draw::overlay(image, &findings)).picture(&Pose::scaled(scale), SIDE, SIDE))
}
