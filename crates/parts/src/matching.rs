//! How well a branch fits the terminals at a place. Learning and searching both ask this.

mod crossing;
mod field;
mod fit;
mod place;
mod shading;
mod strokes;
mod turn;
mod weights;

pub(crate) use field::Field;
pub(crate) use fit::{Fit, Tally};
pub(crate) use place::{Matcher, Placement, Window};
pub(crate) use shading::{Shading, dot};
pub(crate) use strokes::{APRON, Strokes};
pub(crate) use turn::Turn;
pub(crate) use weights::Weights;
