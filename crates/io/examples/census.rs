//! Counts the objects of each class in an annotation file or a folder, of any format, and lists its problems.
//!
//! `cargo run --release -p aog-io --example census -- DATA`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use std::collections::BTreeMap;

use aog_io::{Dataset, ReadSettings};

fn main() -> Result<(), String> {
    let path = std::env::args_os().nth(1).ok_or("give an annotation file or a folder of labelled data")?;
    let dataset = Dataset::open(path, &ReadSettings::default()).map_err(|error| error.to_string())?;
    println!("format: {}\nphotos: {}", dataset.format(), dataset.entries().len());
    dataset.problems().iter().for_each(|problem| println!("problem: {problem}"));

    // Only one photo is in memory at a time, and a bad one does not stop the count.
    let mut counts = BTreeMap::<String, usize>::new();
    for entry in dataset.entries() {
        match entry.load_in_full() {
            Ok(loaded) => {
                loaded.problems.iter().for_each(|problem| println!("problem: {problem}"));
                for object in loaded.example.objects {
                    *counts.entry(object.label).or_default() += 1;
                }
            }
            Err(problem) => println!("problem: {problem}"),
        }
    }
    for (label, count) in counts {
        println!("{count} × {label}");
    }
    Ok(())
}
