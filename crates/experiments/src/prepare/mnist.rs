//! MNIST, which is read as it is published.

use anyhow::Result;

use super::files::holds;
use super::set::{Set, Source, Target};

pub(super) const SET: Set = Set { name: "mnist", is_in: |folder| holds(folder, &FILES[..1]), convert };

const FILES: [&str; 4] = [
    "train-images-idx3-ubyte.gz",
    "train-labels-idx1-ubyte.gz",
    "t10k-images-idx3-ubyte.gz",
    "t10k-labels-idx1-ubyte.gz",
];

fn convert(source: &Source, target: &mut Target) -> Result<()> {
    for file in FILES {
        target.copy(&source.top.join(file), "")?;
        target.count("archives");
    }
    Ok(())
}
