//! The images that an argument stands for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use aog_io::{CocoIndex, Scale, TpsPhoto};

use crate::files::{has_extension, locate};
use crate::pages::Page;
use crate::session::Skip;

/// An image, and what a TPS file says of it.
pub(super) struct Listed {
    pub(super) page: Page,
    pub(super) id: Option<String>,
    pub(super) scale: Option<Scale>,
}

impl From<Page> for Listed {
    fn from(page: Page) -> Self {
        Self { page, id: None, scale: None }
    }
}

impl From<TpsPhoto> for Listed {
    fn from(TpsPhoto { path, page, id, scale, .. }: TpsPhoto) -> Self {
        Self { page: Page { file: path, number: page }, id, scale }
    }
}

pub(super) fn is_annotation_file(path: &Path) -> bool {
    path.is_file() && has_extension(path, "json")
}

/// Each page once, with where it really is.
pub(super) fn list_once(arguments: &[PathBuf]) -> Vec<Result<(Listed, Page), Skip>> {
    let placed = |listed: Listed| {
        let place = Page { file: locate(&listed.page.file), number: listed.page.number };
        (listed, place)
    };
    let mut seen = HashSet::new();
    let all = arguments.iter().flat_map(|argument| list(argument)).map(|listed| listed.map(placed));
    all.filter(|listed| listed.as_ref().map_or(true, |(_, place)| seen.insert(place.clone()))).collect()
}

fn list(argument: &Path) -> Vec<Result<Listed, Skip>> {
    let listed = if is_annotation_file(argument) {
        let first_page = |file| Page { file, number: 1 }.into();
        CocoIndex::open(argument).map(|index| index.photos.into_iter().map(|it| Ok(first_page(it?.path))).collect())
    } else if argument.is_file() && has_extension(argument, "tps") {
        TpsPhoto::list(argument).map(|photos| photos.into_iter().map(|photo| Ok(photo?.into())).collect())
    } else {
        Ok(Page::list(argument).into_iter().map(|page| page.map(Listed::from)).collect())
    };
    listed.unwrap_or_else(|error| vec![Err(error.into())])
}
