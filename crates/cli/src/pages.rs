//! The pictures in image files, of which a TIFF may hold several.

use std::fmt::{Display, Formatter};
use std::path::{Path, PathBuf};

use aog::Image;
use aog::io::{ReadSettings, count_pages, list_images, read_page};

use crate::console::Skip;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Page {
    pub(crate) file: PathBuf,
    /// From 1.
    pub(crate) number: usize,
}

impl Page {
    pub(crate) fn all_of(file: PathBuf) -> impl Iterator<Item = Self> {
        (1..=count_pages(&file)).map(move |number| Self { file: file.clone(), number })
    }

    /// Every page of the images that a path stands for.
    pub(crate) fn list(path: &Path) -> Vec<Result<Self, Skip>> {
        let pages = |file: Result<PathBuf, aog::io::Error>| match file {
            Ok(file) => Self::all_of(file).map(Ok).collect(),
            Err(error) => vec![Err(error.into())],
        };
        list_images(path).into_iter().flat_map(pages).collect()
    }

    pub(crate) fn read(&self, settings: &ReadSettings) -> Result<Image, Skip> {
        read_page(&self.file, self.number, settings).map_err(|error| Skip::with_hint(self, &error.cause))
    }
}

impl Display for Page {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> std::fmt::Result {
        match self.number {
            1 => write!(formatter, "{}", self.file.display()),
            number => write!(formatter, "{}, page {number}", self.file.display()),
        }
    }
}
