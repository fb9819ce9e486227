//! `aog bounds`.

mod capacity;
mod digits;
mod em;
mod part;

use anyhow::Result;

use crate::arguments::bounds::Bounds;
use crate::summary::Summary;

pub(super) fn run(question: &Bounds) -> Result<Summary> {
    match question {
        Bounds::Model(arguments) => capacity::of_model(arguments),
        Bounds::Capacity(arguments) => capacity::of_size(arguments),
        Bounds::Em(arguments) => em::run(arguments),
        Bounds::Part(arguments) => part::run(arguments),
    }
}
