//! Labelled data, listed at once and loaded a photo at a time.
//!
//! | Step | Where | What it does |
//! |---|---|---|
//! | Recognise | [`kind`], [`survey`], [`layout`] | Tells the format from names and the start of each file |
//! | Read | [`coco`], [`voc`] and the like | Turns files into marks, each with its place. A bad mark spoils only itself |
//! | Settle | [`labelling`], [`opening`], [`joining`] | Picks and names classes, pairs photos and joins sets, alike for every format |
//! | Load | [`entry`], [`fitting`], [`frame`] | Reads one photo, and turns, scales and fills its marks |
//!
//! Outlines stay polygons or runs until their photo is loaded, so an open data set costs memory in proportion to its
//! files.

mod classes;
mod coco;
mod contents;
mod crops;
mod deeplabcut;
mod dlib;
mod entry;
mod extent;
mod fitting;
mod folders;
mod found;
mod frame;
mod imagej;
mod joining;
mod json;
mod kind;
mod labelling;
mod labelme;
mod layout;
mod mark;
mod mask_file;
mod named_points;
mod opening;
mod painting;
mod photos;
mod picture;
mod scenes;
mod shape;
mod source;
mod spelling;
mod stacks;
mod survey;
mod table;
mod tps;
mod units;
mod voc;
mod xml;
mod yolo;

pub use classes::UNNAMED_CLASS;
pub use coco::{CocoIndex, CocoPhoto};
pub use contents::Dataset;
pub use entry::{Entry, Loaded};
pub use extent::{has_data_extension, is_label_file, is_result_file, labels_around, labels_in, labels_of_picture};
pub use imagej::{is_untouched_rois, write_rois};
pub use labelling::Reviews;
pub use labelme::{Draft, as_polygons, is_plain_photo, is_untouched_labelme, opens_in_labelme, write_labelme};
pub use scenes::spare_colour;
pub use spelling::find_landmark;
pub use tps::{Specimen, TpsPhoto};
