//! The settings of reading.

/// How images and data folders are read.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadSettings {
    /// Larger images are refused before their pixels are allocated. The default is 256 million.
    pub max_pixels: u64,
    /// The classes to read; all when empty. For data whose one class has no name, its name.
    pub classes: Vec<String>,
    /// Which photos to read if the annotation file divides them, as YOLO's does; by default all.
    pub split: Option<Split>,
}

/// A share of a data set's photos.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Split {
    /// Those to learn from.
    Training,
    /// Those to measure on.
    Validation,
}

impl Default for ReadSettings {
    fn default() -> Self {
        Self { max_pixels: 256_000_000, classes: Vec::new(), split: None }
    }
}

/// How [`read_rows`](crate::read_rows) turns numbers into bits.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RowSettings {
    /// A value of at least this is ON. By default 0 and 1 are taken as they are, and any other data is cut halfway
    /// between its least and its greatest value.
    pub threshold: Option<f64>,
    /// Larger images, and longer rows of an array, are refused before they are allocated. The default is 256 million.
    pub max_pixels: u64,
}

impl Default for RowSettings {
    fn default() -> Self {
        Self { threshold: None, max_pixels: ReadSettings::default().max_pixels }
    }
}
