//! Trains an object model, saves it, loads it again and parses a photo. It writes into `out/train_and_parse`.
//!
//! `cargo run --release -p aog --example train_and_parse [-- DATA PHOTO]`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use std::path::Path;

use aog::io::{Dataset, Entry, ReadSettings, read_image, write_image};
use aog::object::{TrainSettings, train};
use aog::synthetic::{Animal, example};
use aog::{Error, Example, Image, Model, ParseSettings};

fn read(data: &str, photo: &str) -> Result<(Vec<Example>, Image), Error> {
    let dataset = Dataset::open(data, &ReadSettings::default())?;
    for problem in dataset.problems() {
        println!("left out: {problem}");
    }
    let examples = dataset.entries().iter().map(Entry::load).collect::<Result<_, _>>()?;
    Ok((examples, read_image(photo)?))
}

fn generate() -> (Vec<Example>, Image) {
    let deer = |seed| example(seed, &[Animal::Deer]);
    ((0..5).map(deer).collect(), deer(5).image)
}

fn train_and_save(examples: &[Example], file: &Path) -> Result<(), Error> {
    let mut settings = TrainSettings::default();
    settings.seed = 7;
    let (model, report) = train(examples, &[], &settings, &|progress| println!("{progress}"))?;
    for warning in &report.warnings {
        println!("warning: {warning}");
    }
    Model::from(model).save(file)
}

fn load_and_parse(file: &Path, photo: &Image, overlay: &Path) -> Result<(), Error> {
    let findings = Model::load(file)?.parse(photo, &ParseSettings::default())?;
    for object in &findings.objects {
        println!("{} at {:.0?}, score {:.2}", object.label, object.bounds, object.score);
        for part in &object.parse.children {
            println!("  {} at {:.0?}", part.node, part.position);
        }
    }
    Ok(write_image(overlay, &aog::draw::overlay(photo, &findings))?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let (examples, photo) = match &paths[..] {
        [] => generate(),
        [data, photo] => read(data, photo)?,
        _ => return Err("give labelled data and a photo, or nothing".into()),
    };
    let folder = Path::new("out/train_and_parse");
    std::fs::create_dir_all(folder)?;
    train_and_save(&examples, &folder.join("model.aog"))?;
    load_and_parse(&folder.join("model.aog"), &photo, &folder.join("overlay.png"))?;
    println!("wrote model.aog and overlay.png in {}", folder.display());
    Ok(())
}
