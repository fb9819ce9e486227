//! Edgelets, and the model that expects them at places on a grid.

mod align;
mod blend;
mod sharpen;
mod sheet;
mod template;
mod whitening;

pub(crate) use align::{Alignment, Sighting, best_sighting, cell_centre};
pub(crate) use sharpen::sharpen;
pub(crate) use sheet::{CELL, CHANNELS, Facing, LEAST_SCALE, OBJECT_SIZE, SCALES_PER_OCTAVE, Sheet, scales};
pub(crate) use template::{Fit, SIDE, TILE, Template, subtract};
pub(crate) use whitening::{FILTER, Whitening};
