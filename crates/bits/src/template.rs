//! Template matching at every position.

mod matching;
mod pattern;
#[cfg(test)]
mod tests;
mod window;

pub use pattern::Template;
