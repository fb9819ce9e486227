//! Draws the picture of the README: landmarks, cells and symbols, each learned from generated images and found in a new one.
//!
//! `cargo run --release -p aog --example three_jobs -- docs/jobs.png`

use aog::synthetic::{DrawingSettings, drawing, mouse, smear};
use aog::vision::{Pose, Pyramid, Rect};
use aog::{Error, Example, Image, Model, ParseSettings};

/// The side of each panel, and the gap between two.
const SIDE: usize = 300;
const GAP: usize = 12;

fn main() -> Result<(), Error> {
    let objects = |examples: Vec<Example>| aog::object::train(&examples, &[], &Default::default(), &|_| {});
    let mut sheet = DrawingSettings::default();
    sheet.labelled = Some(3);
    let symbols = aog::parts::train(&[drawing(0, &sheet)], &[], &Default::default(), &|_| {})?.0;
    (sheet.size, sheet.each, sheet.wires, sheet.noise) = ((SIDE, SIDE), 1, 3, 0.004);
    sheet.quarter_turns = true;
    let (arena, field) = (mouse(101), smear(100).image);
    let around_mouse = Rect::around([arena.objects[0].bounds.centre()]).grown(SIDE as f32 / 4.0);
    let panels = [
        panel(objects((0..10).map(mouse).collect())?.0.into(), &arena.image, around_mouse)?,
        panel(objects((0..3).map(smear).collect())?.0.into(), &field, field.bounds())?,
        panel(symbols.into(), &drawing(1, &sheet).image, Rect::new(0.0, 0.0, SIDE as f32, SIDE as f32))?,
    ];
    let picture = Image::from_fn(panels.len() * (SIDE + GAP) - GAP, SIDE, |x, y| match x % (SIDE + GAP) {
        SIDE.. => [255; 3],
        within => panels[x / (SIDE + GAP)].pixel(within, y),
    });
    Ok(aog::io::write_image(std::env::args().nth(1).unwrap_or("jobs.png".into()), &picture)?)
}

/// What the model finds in a square of an image, brought to the panel's size.
fn panel(model: Model, image: &Image, square: Rect) -> Result<Image, Error> {
    let pose = Pose { origin: square.corners()[0], ..Pose::scaled(square.width / SIDE as f32) };
    let shown = Pyramid::new(image).picture(&pose, SIDE, SIDE);
    Ok(aog::draw::overlay(&shown, &model.parse(&shown, &ParseSettings::default())?))
}
