//! Templates on generated benches, whose true poses are known.

mod bench;
mod limits;
mod parts;
