//! Recursive compositional models: energies, exact and compositional inference.

mod energy;
mod error;
pub mod grid;
#[cfg(feature = "learning")]
pub mod learning;
mod model;
mod parse;
mod suppress;
mod terms;

pub use energy::rescore;
pub use error::Error;
pub use model::Model;
pub use parse::Parse;
pub use suppress::suppress;
