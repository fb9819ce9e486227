//! Images, labelled data folders, rows of bits and model files for compositional vision models.
//!
//! Every [`Error`] names its file and the cause, so a caller can report it and go on with the next file.
//!
//! ```no_run
//! use aog_io::{Dataset, ReadSettings};
//!
//! for entry in Dataset::open("horses", &ReadSettings::default())?.entries() {
//!     let example = entry.load()?;
//!     println!("{}: {} objects", example.name, example.objects.len());
//! }
//! # Ok::<(), aog_io::Error>(())
//! ```

mod container;
mod dataset;
mod decode;
mod encode;
mod error;
mod listing;
mod mask;
mod outlines;
mod region;
mod rows;
mod run_lengths;
mod settings;
mod turn;

pub use aog_vision as vision;
pub use container::ModelFile;
#[doc(hidden)]
pub use dataset::{CocoIndex, CocoPhoto};
pub use dataset::{Dataset, Entry, Loaded, write_labelme};
pub use decode::{count_pages, read_image, read_image_with, read_page};
pub use encode::{write_atomically, write_image, write_mask};
pub use error::{Cause, Error, Note};
pub use listing::list_images;
pub use rows::{NpyValue, Rows, read_rows, write_npy};
pub use run_lengths::{mask_from_run_lengths, run_lengths};
pub use settings::{ReadSettings, RowSettings, Split};
