//! An image as the templates see it: [HOG](aog_vision::hog) on cells of 4 model pixels, less its mean.
//! Trained terminals see it through a pretrained network, by [`sight`].

mod cell_grid;
mod landmark;
mod maps;
mod patch;
mod sight;

pub(crate) use cell_grid::{CellGrid, Extractor, Figure, image_area};
pub(crate) use landmark::{FEATURES, FeatureGrid};
pub(crate) use maps::{CELL, Features, Maps};
pub(crate) use patch::{PATCH_VALUES, Patch};
pub(crate) use sight::{GLANCE_CELLS, Sight, close_grid};
