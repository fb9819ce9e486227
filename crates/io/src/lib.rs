//! Images, labelled data folders, rows of bits and model files for compositional vision models.
//!
//! ```
//! use aog_io::vision::{Image, Mask, Rect};
//! use aog_io::{Dataset, ReadSettings, write_image, write_mask};
//!
//! // A folder with one photo and its mask.
//! let folder = std::env::temp_dir().join(format!("aog-io-doors-{}", std::process::id()));
//! std::fs::create_dir_all(folder.join("images"))?;
//! std::fs::create_dir_all(folder.join("masks"))?;
//! let door = Rect::new(20.0, 10.0, 15.0, 30.0);
//! write_image(folder.join("images/a.png"), &Image::from_fn(64, 48, |_, _| [200, 180, 150]))?;
//! write_mask(folder.join("masks/a.png"), &Mask::from_box(64, 48, door))?;
//!
//! let dataset = Dataset::open(&folder, &ReadSettings::default())?;
//! assert_eq!(dataset.format(), "masks");
//! assert_eq!(dataset.entries()[0].load()?.objects[0].bounds, door);
//! std::fs::remove_dir_all(folder)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Data | Read with | Write with |
//! |---|---|---|
//! | PNG, JPEG, TIFF, BMP, PNM, WebP, GIF and PDF | [`read_image`], [`read_page`] | [`write_image`], [`write_mask`], as PNG |
//! | COCO, Pascal VOC, LabelMe, YOLO, dlib's XML, tables, masks and label images | [`Dataset`] | [`write_labelme`] |
//! | TPS, DeepLabCut, ImageJ's ROIs and instance masks | [`Dataset`], [`TpsPhoto`] | [`Specimen`], [`write_rois`], [`Instances`] |
//! | The real length of a pixel | [`Scale`] | |
//! | COCO's run lengths | [`mask_from_run_lengths`] | [`run_lengths`] |
//! | Rows of bits, from `.npy`, `.npz`, CSV, TSV, IDX or small images | [`read_rows`] | [`write_npy`] |
//! | Models | [`ModelFile::open`] | [`ModelFile::save`] |
//!
//! A program that writes near labelled data can first ask what belongs to it ([`labels_in`], [`labels_around`],
//! [`labels_of_picture`]), and what an earlier run left there ([`Results`], [`drawn_pictures`]).
//!
//! Every [`Error`] names its file and the cause, so a caller can report it and go on with the next file. Where the files
//! allow several readings, a [`Note`] says which was taken.

mod checksum;
mod commonest;
mod container;
mod dataset;
mod decode;
mod encode;
mod error;
mod foreign;
mod instances;
mod listing;
mod mask;
mod outlines;
mod paths;
mod region;
mod results;
mod rows;
mod run_lengths;
mod scale;
mod settings;
mod sheet;
mod text;
mod turn;

pub use aog_bits as bits;
pub use aog_vision as vision;
pub use checksum::file_checksum;
pub use container::ModelFile;
pub use dataset::{
    CocoIndex, CocoPhoto, Dataset, Draft, Entry, Loaded, Reviews, Specimen, TpsPhoto, UNNAMED_CLASS, as_polygons,
    find_landmark, has_data_extension, is_label_file, is_plain_photo, is_result_file, is_untouched_labelme,
    is_untouched_rois, labels_around, labels_in, labels_of_picture, opens_in_labelme, spare_colour, write_labelme,
    write_rois,
};
pub use decode::{Pixels, Samples, count_pages, read_image, read_image_with, read_page, read_page_with_levels};
pub use encode::{write_atomically, write_compact_image, write_image, write_mask};
pub use error::{Cause, Error, Note};
pub use instances::Instances;
pub use listing::list_images;
pub use outlines::polygon;
pub use paths::seen_from;
pub use results::{EXPORT_LIST, Origin, Results, drawn_pictures};
pub use rows::{NpyValue, Rows, read_rows, write_npy};
pub use run_lengths::{mask_from_run_lengths, run_lengths};
pub use scale::Scale;
pub use settings::{ReadSettings, RowSettings, Split};
