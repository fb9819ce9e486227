//! The hidden file that holds what an export needs beside the lines: the classes, and each image's name and scale.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use aog_io::{Scale, seen_from, write_atomically};
use serde::{Deserialize, Serialize};

use super::folder::{Input, OutputFolder};
use crate::classes::Classes;
use crate::error::{Context, Result, ensure};
use crate::pages::Page;

const NAME: &str = ".aog-parse";

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The way from the output folder to the one in which the parse ran, where the lines' paths start.
    home: String,
    #[serde(flatten)]
    classes: Classes,
    /// By their names as pages.
    images: BTreeMap<String, Listing>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    /// Of its own files.
    pub(crate) name: String,
    pub(crate) id: String,
    scale: Option<(f64, String)>,
}

impl Listing {
    pub(crate) fn scale(&self) -> Option<Scale> {
        self.scale.as_ref().and_then(|(length, unit)| Scale::from_parts(*length, unit))
    }
}

impl Manifest {
    pub(super) fn new(folder: &OutputFolder, inputs: &[&Input]) -> Self {
        let listing = |Input { page, name, id, scale, .. }: &&Input| {
            let scale = scale.map(|scale| (scale.length(), scale.unit().to_owned()));
            (page.to_string(), Listing { name: name.to_string_lossy().into_owned(), id: id.clone(), scale })
        };
        Self {
            home: seen_from(&folder.root.join(NAME), Path::new(NAME)).with_file_name("").to_string_lossy().into_owned(),
            classes: folder.classes.clone(),
            images: inputs.iter().map(listing).collect(),
        }
    }

    pub(super) fn write(&self, root: &Path) -> Result<()> {
        Ok(write_atomically(root.join(NAME), &serde_json::to_vec(self).in_file(root)?)?)
    }

    pub(crate) fn read(root: &Path) -> Result<Self> {
        let file = root.join(NAME);
        ensure!(file.is_file(), "{} is missing; run the same `aog parse` with --resume, which adds it", file.display());
        serde_json::from_slice(&std::fs::read(&file).in_file(&file)?).in_file(&file)
    }

    pub(crate) fn classes(&self) -> Classes {
        self.classes.clone()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.images.values().map(|listing| listing.name.as_str())
    }

    pub(crate) fn listing(&self, page: &Page) -> Option<&Listing> {
        self.images.get(&page.to_string())
    }

    /// Where a line's image is now: beside the output folder as it was, or else as its path says from here.
    pub(crate) fn locate(&self, root: &Path, image: &str) -> PathBuf {
        Some(root.join(&self.home).join(image)).filter(|file| file.is_file()).unwrap_or_else(|| image.into())
    }
}
