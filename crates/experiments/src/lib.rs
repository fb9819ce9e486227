//! The figures of the papers behind `aog`, measured afresh. `cargo xtask reproduce-figures` runs them.
//!
//! An [`Experiment`] is a function from a [`Context`] to an [`Outcome`]: figures, tables and sentences. It neither
//! writes nor prints; [`write_outcome`] and [`write_index`] make the files.
//!
//! To add one, give it a module under `experiments/` with an `EXPERIMENT` constant, list it in [`EXPERIMENTS`], and
//! test its quick run under `tests/command/outcomes`. A unit test would compile it a second time.
//!
//! [`Results`] measures the tables of `docs/results.md` on real data, which [`prepare()`] lays out.

mod context;
mod contour;
mod datasets;
mod digits;
mod dog;
mod draws;
mod experiment;
mod experiments;
mod gaussian;
mod hybrid;
mod output;
mod pictures;
mod planted;
mod plot;
mod prepare;
mod results;
mod statistics;
mod table;
mod unlabelled;

pub use context::Context;
pub use experiment::{Experiment, Figure, Outcome};
pub use experiments::EXPERIMENTS;
pub use output::{write_index, write_outcome};
pub use prepare::{Prepared, prepare};
pub use results::{Check, Document, ResultTable, Results};
pub use table::Table;
