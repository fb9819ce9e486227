//! `train` and `PartsModel` on drawings whose truth is known.

mod limits;
mod parts;
mod sheet;
mod symbols;
