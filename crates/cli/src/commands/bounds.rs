//! `aog bounds`.

mod capacity;
mod digits;
mod em;
mod part;

use anyhow::Result;
use aog::Model;

use crate::arguments::bounds::Bounds;
use crate::summary::Summary;

/// A `model` stands for the file that the question names.
pub(crate) fn run(question: &Bounds, model: Option<&Model>) -> Result<Summary> {
    match question {
        Bounds::Model(arguments) => match model {
            Some(model) => capacity::of_model(arguments, model),
            None => capacity::of_model(arguments, &Model::load(&arguments.model)?),
        },
        Bounds::Capacity(arguments) => capacity::of_size(arguments),
        Bounds::Em(arguments) => em::run(arguments),
        Bounds::Part(arguments) => part::run(arguments),
    }
}
