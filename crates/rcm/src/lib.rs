//! Recursive compositional models: energies, exact and compositional inference.

mod model;
mod parse;

pub use model::Model;
pub use parse::Parse;
