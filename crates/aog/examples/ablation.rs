//! What the perceptron and the triplet terms add: `cargo run --release -p aog --example ablation -- TRAIN TEST`.

use std::error::Error;
use std::io::{Write, stdout};
use std::time::Instant;

use aog::io::{Dataset, Entry, ReadSettings};
use aog::object::{TrainSettings, compact, train};
use aog::{Evaluation, Example, ParseSettings};

fn main() -> Result<(), Box<dyn Error>> {
    let folders: Vec<String> = std::env::args().skip(1).collect();
    let [training, test] = &folders[..] else { return Err("give two data folders: TRAIN TEST".into()) };
    let (training, test): (Vec<_>, _) = (load(training)?.into_iter().map(compact).collect(), load(test)?);

    let [full, mut closed_form, mut springs_only] = [(); 3].map(|()| TrainSettings::default());
    closed_form.learner = Some(aog::object::Learner::ClosedForm);
    springs_only.triplets = false;
    for (name, settings) in [("default", full), ("no perceptron", closed_form), ("no triplet terms", springs_only)] {
        let start = Instant::now();
        let (model, _) = train(&training, &[], &settings, &|_| {})?;
        let (trained, mut total) = (start.elapsed(), Evaluation::default());
        for example in &test {
            total.merge(&Evaluation::of_example(example, &model.parse(&example.image, &ParseSettings::default())?));
        }
        let (iou, parsed) = (total.masks.iou(), start.elapsed() - trained);
        writeln!(stdout(), "{name:<16}  IoU {iou:.4}  training {trained:.1?}  parsing {parsed:.1?}")?;
    }
    Ok(())
}

fn load(folder: &str) -> Result<Vec<Example>, aog::io::Error> {
    Dataset::open(folder, &ReadSettings::default())?.entries().iter().map(Entry::load).collect()
}
