//! What can be wrong with a file, and the notes on how one was read.

use std::path::{Path, PathBuf};

/// A file that could not be read or written, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The file or folder at fault.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: Cause,
}

impl Error {
    /// An error from its file and cause.
    pub fn new(path: impl AsRef<Path>, cause: impl Into<Cause>) -> Self {
        Self { path: path.as_ref().to_owned(), cause: cause.into() }
    }
}

/// A choice that was made in reading a file, which its owner may want to verify.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The file or folder that it is about.
    pub path: PathBuf,
    /// What was chosen, and why.
    pub text: String,
}

impl Note {
    /// A note from its file and words.
    pub fn new(path: impl AsRef<Path>, text: impl Into<String>) -> Self {
        Self { path: path.as_ref().to_owned(), text: text.into() }
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.path.display(), self.text)
    }
}

/// What is wrong with a file or folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// Nothing has that name.
    #[error("no such file or folder")]
    Missing,
    /// The operating system refused.
    #[error("{0}")]
    System(std::io::Error),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file ends before its contents do.
    #[error("the file is cut short")]
    CutShort,
    /// The contents are of no known image format.
    #[error("not a PNG, JPEG, TIFF, BMP, PNM, WebP or GIF image, nor a PDF")]
    NotAnImage,
    /// The file is a PDF, where labels are needed or from a pipe.
    #[error(
        "a PDF is not read as labels, nor from a pipe; turn its pages into images with `pdftoppm -r 200 -png FILE.pdf \
         page`, from Poppler"
    )]
    Pdf,
    /// The file is a HEIC or AVIF photo.
    #[error("HEIC and AVIF are not read; convert the photo with `heif-convert FILE photo.jpg`, from libheif")]
    Heif,
    /// The image file has fewer pages.
    #[error("there is no page {page}; pages count from 1 to {pages}")]
    NoSuchPage {
        /// The page asked for.
        page: usize,
        /// How many there are.
        pages: usize,
    },
    /// The decoder or encoder gave up, for the reason given.
    #[error("the image is damaged or unsupported: {0}")]
    BadImage(String),
    /// The image is above [`ReadSettings::max_pixels`](crate::ReadSettings::max_pixels).
    #[error("{width}×{height} pixels are more than the limit of {limit} pixels an image")]
    TooManyPixels {
        /// The declared width.
        width: u32,
        /// The declared height.
        height: u32,
        /// The limit in force.
        limit: u64,
    },
    /// The system refused so many bytes for an image's pixels.
    #[error("the image needs {} MB, and so much memory is not to be had", .0 / 1_000_000)]
    OutOfMemory(u64),
    /// The folder has no image at any depth.
    #[error("the folder holds no images")]
    NoImages,
    /// The folder is not laid out as labelled data.
    #[error(
        "not labelled data: no COCO, Pascal VOC, LabelMe, YOLO, dlib, CSV, TPS or ImageJ annotations, and no images/ \
         beside masks/ or labels/"
    )]
    UnknownLayout,
    /// The folder has nothing but what a model found, which is not to be taken for the truth unasked.
    #[error(
        "this folder has results of `aog`, and no labels; correct its labelme/ files, or tick `checked` in those that are \
         right. To read other results as labels, name their folder or table, or delete the parses.jsonl beside masks/"
    )]
    OnlyResults,
    /// A crop is blank, or holds only a gradient or noise.
    #[error("the crop has no structure: there are no edges in it to learn from")]
    NoStructure,
    /// An image without labels is no crop of one object, by the sign given.
    #[error("this image has no labels, and is no crop of one object: {0}; draw boxes on it, or cut the objects out")]
    NoCrop(&'static str),
    /// The folder holds splits, whose names would be mistaken for classes.
    #[error("this folder holds the splits of a data set; name one of {}", listed(.0))]
    Splits(Vec<PathBuf>),
    /// The folder holds several annotation files, each of which is a data set.
    #[error("this folder holds several sets of labels; name one of {}", listed(.0))]
    SeveralSets(Vec<PathBuf>),
    /// A class was asked for that the data does not have.
    #[error("no class is called {name:?}; the classes are {}", known.join(", "))]
    UnknownClass {
        /// The class asked for.
        name: String,
        /// The classes there are.
        known: Vec<String>,
    },
    /// Corrections were made on another photo than the one that now has its name.
    #[error("{} has changed since these corrections were made; put it back, or delete this file and correct anew", .0.display())]
    PhotoReplaced(PathBuf),
    /// Data sets that are to be joined have different kinds of labels.
    #[error("it cannot join the data before it, since one labels pixels and the other objects")]
    ScenesAndObjects,
    /// Several names were given to a single class.
    #[error("the labels are of a single class, which can take only one name")]
    SingleClass,
    /// No mask is named after the photo.
    #[error("the photo has no mask of the same name in {}", .0.display())]
    NoMask(PathBuf),
    /// No photo is named like the mask.
    #[error("the mask has no photo of the same name in {}", .0.display())]
    NoPhoto(PathBuf),
    /// Two files compete for one partner.
    #[error("photos and masks cannot be paired, because {} has the same name", .0.display())]
    SameName(PathBuf),
    /// Every pixel of the mask is ground.
    #[error("the mask marks no object (objects are light on black, or numbered from 1)")]
    NoObject,
    /// The mask cannot be a resized cover of its photo.
    #[error("the mask is {}×{} pixels, which is not the shape of its {}×{} photo", mask.0, mask.1, photo.0, photo.1)]
    MaskShape {
        /// The mask's width and height.
        mask: (usize, usize),
        /// The photo's width and height.
        photo: (usize, usize),
    },
    /// The text is damaged, mixes encodings, or is UTF-16 without a byte order mark.
    #[error("line {line} is not UTF-8 text; save the file as UTF-8 (in Excel, as \"CSV UTF-8\")")]
    Encoding {
        /// The first line at fault, from 1.
        line: usize,
    },
    /// The annotation file is above the size limit.
    #[error("the annotation file is larger than the limit of 2 GiB")]
    AnnotationsTooLarge,
    /// The annotation file nests lists, objects or elements beyond the limit.
    #[error("the file is nested deeper than the limit of 128 levels")]
    TooDeep,
    /// The annotation file is damaged or of another format.
    #[error("not {format}: {fault}")]
    NotAnnotations {
        /// What it was taken for.
        format: &'static str,
        /// Why it is not that.
        fault: String,
    },
    /// One item of an annotation file cannot be used.
    #[error("{place}: {fault}")]
    BadAnnotation {
        /// Where it stands in the file.
        place: String,
        /// What is wrong with it.
        fault: String,
    },
    /// The annotation file names a photo that is nowhere near it.
    #[error("the photo {0} is not in this file's folder, below it, or in a folder beside it")]
    PhotoNotFound(String),
    /// The annotation file names a photo that could be either of two.
    #[error("the photo {name} could be {} or {}", places[0].display(), places[1].display())]
    AmbiguousPhoto {
        /// The name in the file.
        name: String,
        /// Two files that fit it.
        places: [PathBuf; 2],
    },
    /// The labels were drawn on a photo of another shape.
    #[error(
        "the photo is {}×{} pixels, but was labelled as {}×{}; it has been turned or cropped since",
        photo.0, photo.1, declared.0, declared.1
    )]
    DeclaredSize {
        /// The width and height in the annotation file.
        declared: (usize, usize),
        /// Those of the upright photo.
        photo: (usize, usize),
    },
    /// The folder is not laid out as labelled scenes.
    #[error("not labelled scenes: it needs images/ and labels/, with a label image for each photo, or outlines")]
    NoScenes,
    /// A label image holds something that stands for no class.
    #[error("the {value}, first at x = {x}, y = {y}, is in no class; add it to classes.csv, or repaint it")]
    UnknownLabel {
        /// The colour or number, in words.
        value: String,
        /// The column of its first pixel.
        x: usize,
        /// The row of that pixel.
        y: usize,
    },
    /// A label image has been smoothed or compressed with loss.
    #[error("labels need one flat colour for each class; save them as PNG, without JPEG compression or smoothing")]
    ShadedLabels,
    /// Every label is void.
    #[error("there is no class that is not ignored")]
    NoClasses,
    /// The scenes have more classes than a label map holds.
    #[error("there are more classes than the limit of 255")]
    TooManyClasses,
    /// The file does not start as model files do.
    #[error("not an aog model")]
    NotAModel,
    /// The model is above the size limit.
    #[error("the model is larger than the limit of 1 GiB")]
    ModelTooLarge,
    /// The model file's bytes have changed since it was saved.
    #[error("the model is damaged: its checksum does not match")]
    Checksum,
    /// The model is of a kind that the reader does not know.
    #[error("this version of aog cannot read models of the kind {0:?}")]
    ModelKind(String),
    /// The model is in a format that the reader does not know.
    #[error("the model has format version {found}, and this version of aog reads versions up to {supported}")]
    ModelVersion {
        /// The file's version.
        found: u32,
        /// The newest that can be read.
        supported: u32,
    },
    /// The body is not a valid model, for the reason given.
    #[error("the model is invalid: {0}")]
    InvalidModel(String),
    /// The contents are of no format that holds rows; the text says what they seem to be.
    #[error("this is {0}; rows are read from .npy, .npz, CSV, TSV or IDX files, or from a folder of images")]
    NotRows(&'static str),
    /// The array's header is damaged, or describes something that cannot be used, for the reason given.
    #[error("the array cannot be used: {0}")]
    BadArray(String),
    /// The table or array has no values.
    #[error("the file holds no rows of values")]
    NoRows,
    /// The file ends before its last row does.
    #[error("the file is cut short in row {row} of {rows}")]
    RowCutShort {
        /// The first incomplete row, from 1.
        row: usize,
        /// How many the header declares.
        rows: usize,
    },
    /// A row is not as long as the others.
    #[error("row {row} has {found} cells, but the rows before it have {expected}")]
    RaggedRow {
        /// The row, from 1. A header counts.
        row: usize,
        /// Its length.
        found: usize,
        /// The length of the others.
        expected: usize,
    },
    /// A value is missing, infinite or not a number.
    #[error("row {row}, column {column} is {value}, where a finite number is needed")]
    BadValue {
        /// The row, from 1. A header counts.
        row: usize,
        /// The column, from 1. An id column counts.
        column: usize,
        /// What stands there.
        value: String,
    },
    /// A few values are neither 0 nor 1, and would decide the threshold.
    #[error(
        "row {row}, column {column} is {value}, though nearly all values are 0 or 1; correct it, or give a threshold"
    )]
    Stray {
        /// The first one's row, from 1. A header counts.
        row: usize,
        /// Its column, from 1.
        column: usize,
        /// What stands there.
        value: f64,
    },
    /// The images of a folder cannot be rows of one length.
    #[error("the image is {}×{} pixels, but those before it are {}×{}", found.0, found.1, expected.0, expected.1)]
    ImageSize {
        /// This image's width and height.
        found: (usize, usize),
        /// Those of the others.
        expected: (usize, usize),
    },
    /// [`RowSettings::threshold`](crate::RowSettings::threshold) is infinite or NaN.
    #[error("the threshold must be a finite number, not {0}")]
    Threshold(f64),
    /// The file is an image or a video of a kind that is not read.
    #[error("this is {kind} that is not read; convert it with {way}")]
    Foreign {
        /// What it is.
        kind: &'static str,
        /// A command or a program that converts it.
        way: &'static str,
    },
}

impl Cause {
    pub(crate) fn at(place: impl Into<String>, fault: impl Into<String>) -> Self {
        Self::BadAnnotation { place: place.into(), fault: fault.into() }
    }

    pub(crate) fn not(format: &'static str, fault: impl ToString) -> Self {
        Self::NotAnnotations { format, fault: fault.to_string() }
    }
}

fn listed(paths: &[PathBuf]) -> String {
    const MOST: usize = 8;
    let names: Vec<_> = paths.iter().take(MOST).map(|path| path.display().to_string()).collect();
    names.join(", ") + if paths.len() > MOST { " and others" } else { "" }
}

impl From<std::io::Error> for Cause {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => Self::Missing,
            std::io::ErrorKind::UnexpectedEof => Self::CutShort,
            _ => Self::System(error),
        }
    }
}

/// Not a `From`, which would make the version of `image` a part of the public API.
pub(crate) fn image_cause(error: image::ImageError) -> Cause {
    match error {
        image::ImageError::IoError(error) => error.into(),
        other => Cause::BadImage(other.to_string().trim().to_owned()),
    }
}
