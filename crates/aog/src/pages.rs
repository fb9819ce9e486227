//! The pictures in image files, of which a TIFF may hold several.

use std::fmt::{Display, Formatter};
use std::path::{Path, PathBuf};

use aog_io::{ReadSettings, count_pages, list_images, read_page, read_page_with_levels};

use crate::Image;
use crate::error::Result;
use crate::session::{Session, Skip};

/// One picture of an image file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Page {
    /// The file.
    pub file: PathBuf,
    /// From 1.
    pub number: usize,
}

/// A picture to measure in.
#[derive(Debug, Clone)]
pub struct Photo {
    /// Its pixels, in 8 bits.
    pub image: Image,
    /// The file's own level of each pixel, by rows, where `image` has them only scaled.
    pub levels: Option<Vec<f32>>,
}

impl Page {
    fn all_of(file: PathBuf) -> impl Iterator<Item = Self> {
        (1..=count_pages(&file)).map(move |number| Self { file: file.clone(), number })
    }

    /// Every page of the images that a path stands for.
    pub fn list(path: &Path) -> Vec<Result<Self, Skip>> {
        let pages = |file: Result<PathBuf, aog_io::Error>| match file {
            Ok(file) => Self::all_of(file).map(Ok).collect(),
            Err(error) => vec![Err(error.into())],
        };
        list_images(path).into_iter().flat_map(pages).collect()
    }

    pub(crate) fn read_in_full(&self, settings: &ReadSettings) -> Result<Photo, Skip> {
        let read = read_page_with_levels(&self.file, self.number, settings);
        read.map(|(image, levels)| Photo { image, levels }).map_err(|error| Skip::with_hint(self, &error.cause))
    }

    /// Its pixels.
    pub fn read(&self, settings: &ReadSettings) -> Result<Image, Skip> {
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

/// The pages of the images among and under some paths. A path that has none is named and skipped.
pub(crate) fn list_pages(paths: &[PathBuf], session: &Session) -> Result<Vec<Page>> {
    let pages = paths.iter().flat_map(|path| Page::list(path));
    let pages: Vec<_> = pages.filter_map(|page| page.map_err(|skip| session.skip(&skip)).ok()).collect();
    session.guard().reads(pages.iter().map(|page| &page.file))?;
    Ok(pages)
}
