//! Lists the objects in a data folder: `cargo run -p aog-io --example count_objects -- DATA`.

use std::io::Write;

use aog_io::{Dataset, ReadSettings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).ok_or("name a data folder")?;
    let dataset = Dataset::open(folder, &ReadSettings::default())?;
    let mut out = std::io::stdout().lock();
    for problem in dataset.problems() {
        writeln!(out, "{problem}")?;
    }
    for entry in dataset.entries() {
        match entry.load() {
            Ok(example) => writeln!(out, "{} {}", example.objects.len(), example.name)?,
            Err(error) => writeln!(out, "{error}")?,
        }
    }
    Ok(())
}
