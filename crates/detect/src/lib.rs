//! From a model's candidates to accepted objects, once for every model.
//!
//! A model implements [`Detector`], which says only what is its own: how to propose candidates in one [`View`], how to
//! refine one, and whether two claim the same evidence. [`detect`] does the rest:
//!
//! | Step | What it decides |
//! |---|---|
//! | Schedule | Which sizes and turns are searched, the likeliest first, and when the search is wide enough |
//! | Views | The image pyramid, and the tiles of a large image |
//! | Refinement | Which proposals are worth a full parse |
//! | [`Calibration`] | One score for all classes: 0 accepts, and a usual object has [`USUAL_SCORE`] |
//! | Non-maximum suppression | Which candidate gets contested pixels |
//! | Findings | Objects, near misses, and masks that do not overlap |
//!
//! [`CounterExamples`] keep a model from repeating the [`Mistakes`] that a person has corrected.
//!
//! `examples/discs.rs` is a whole detector in a page.

mod calibration;
mod class;
mod counter_examples;
mod description;
mod detector;
mod error;
mod findings;
mod mistakes;
mod range;
mod schedule;
mod search;
mod suppression;
mod view;

pub use aog_vision as vision;
pub use calibration::{Calibration, USUAL_SCORE};
pub use class::{Class, Medium, Sampling, Seen};
pub use counter_examples::CounterExamples;
pub use description::describe;
pub use detector::{Candidate, Detail, Detector, Headings, Observer, Scored, Sighting, unobserved};
pub use error::Error;
pub use findings::{detect, is_cut, merge};
pub use mistakes::Mistakes;
pub use range::Range;
pub use schedule::{rank, rank_within};
pub use suppression::suppress;
pub use view::{Target, View};
