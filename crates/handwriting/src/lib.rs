//! Symbols that people drew by hand, learned from a few boxes on pages that hold many other marks.
//! `examples/ticks.rs` shows the calls.
//!
//! # The model
//!
//! A class is an AND of a root and four parts, and each part an OR of two types on springs. The terminals are trained: a
//! small convolutional network reads the ink, and says how well each root and type fits each cell, and where the box
//! lies. Dynamic programming finds the best parse at every cell, whose value is the log-odds of the class.
//!
//! | What a few boxes lack | Where it comes from |
//! |---|---|
//! | Other hands | Each marked symbol is lifted off its page, and slanted, stretched, bent and redrawn with other pens |
//! | Other surroundings | It is pasted among the marks and ruled lines of all pages |
//! | What is not a symbol | The pages' other marks, as they are and treated the same |
//! | Knowing which of those are unmarked copies | The model's own finds, which are left out of the loss |

mod error;
mod features;
mod learn;
mod model;
mod network;
mod search;
mod wire;

pub use aog_detect as detect;
pub use aog_vision as vision;
pub use error::Error;
pub use learn::{ClassReport, MarkedPage, TrainReport, TrainSettings, train};
pub use model::HandwritingModel;
pub use wire::FORMAT_VERSION;
