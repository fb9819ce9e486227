//! The command line, on generated data. It is one test program, so that its tests share their trained models.

mod bounds;
mod cells;
mod check;
mod cluster;
mod coco;
mod damage;
mod demo;
mod discover;
mod docs;
mod eval;
mod fixture;
mod folds;
mod guard;
mod handwriting;
mod keypoints;
mod landmarks;
mod library;
mod locating;
mod parse;
mod parts;
mod released;
mod resume;
mod scenes;
mod show;
mod train;
mod usage;
