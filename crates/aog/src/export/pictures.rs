//! Labels as they were read, drawn on their images.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use aog_io::drawn_pictures;
use serde_json::Value;

use super::labels::label_line;
use super::names::output_names;
use crate::Example;
use crate::error::{Context, Result, ensure};
use crate::files::{create_parent, locate, remove};
use crate::pages::Page;
use crate::session::Session;

const LIST: &str = "labels.jsonl";

/// A folder that shows how labels were read: a picture of each image with its labels on it, and `labels.jsonl`.
#[derive(Debug)]
pub struct LabelPictures {
    folder: PathBuf,
    /// One for each page, in order.
    files: VecDeque<PathBuf>,
    list: BufWriter<File>,
}

/// A picture that was written, and has yet to be listed.
#[derive(Debug)]
pub struct Drawn(Value);

impl LabelPictures {
    /// Claims a folder for the pictures of these pages, and removes those of an earlier run.
    pub fn claim<'a>(folder: &Path, pages: impl Iterator<Item = &'a Page>, session: &Session) -> Result<Self> {
        let pages: Vec<_> = pages.map(|page| Page { file: locate(&page.file), number: page.number }).collect();
        let list = folder.join(LIST);
        let guard = session.guard();
        guard.claim_folder(folder)?;
        // A picture is named like its photo and its mask, which not even --force may replace.
        let photo_folders: HashSet<_> = pages.iter().filter_map(|page| page.file.parent()).collect();
        let holds_photos = locate(&list).parent().is_some_and(|folder| photo_folders.contains(folder));
        let files: VecDeque<_> = output_names(&pages).into_iter().map(|name| folder.join(name)).collect();
        let holds_others = !list.exists() && files.iter().any(|file| file.exists());
        ensure!(
            !holds_photos && !holds_others,
            "{} holds images that the pictures must not replace or join; choose another folder",
            folder.display()
        );
        guard.claim(&list)?;
        files.iter().try_for_each(|file| guard.writes(file))?;
        let earlier: Vec<_> = drawn_pictures(folder).into_iter().filter(|file| !guard.is_read(file)).collect();
        remove(&earlier, folder)?;
        let list = BufWriter::new(File::create(&list).in_file(&list)?);
        Ok(Self { folder: folder.to_owned(), files, list })
    }

    /// The files for the next so many pages.
    pub fn next_files(&mut self, count: usize) -> Vec<PathBuf> {
        self.files.drain(..count.min(self.files.len())).collect()
    }

    /// Adds a picture's line to the list.
    pub fn list(&mut self, Drawn(line): &Drawn) -> Result<()> {
        writeln!(self.list, "{line}").in_file(&self.folder.join(LIST))
    }

    /// Ends the list.
    pub fn finish(mut self) -> Result<()> {
        self.list.flush().in_file(&self.folder.join(LIST))
    }

    /// Writes the picture of a page. Each class has the colour of its place in `classes`.
    pub fn draw(file: &Path, page: &Page, example: &Example, classes: &[&str]) -> Result<Drawn> {
        create_parent(file)?;
        let picture = aog_draw::labels_png(example, classes).in_file(file)?;
        aog_io::write_atomically(file, &picture)?;
        Ok(Drawn(label_line(page, example, file)))
    }
}
