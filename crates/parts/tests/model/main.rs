//! `train` and `PartsModel` on drawings whose truth is known.

mod details;
mod limits;
mod parts;
mod photos;
mod scans;
mod sheet;
mod symbols;
