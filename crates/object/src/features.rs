//! An image as the templates see it: [HOG](aog_vision::hog) on cells of 4 model pixels, less its mean.

mod landmark;
mod maps;
mod view;

pub(crate) use landmark::{FEATURES, FeatureGrid};
pub(crate) use maps::{CELL, Features, Maps};
pub(crate) use view::{Extractor, Figure, View, image_area};
