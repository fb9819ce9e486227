//! What `aog check -o` writes: each image with its labels drawn on it, and `labels.jsonl`.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use aog::Example;
use aog::io::drawn_pictures;
use serde_json::Value;

use crate::output::{create_parent, label_line, locate, output_names, remove};
use crate::pages::Page;
use crate::session::Session;

const LIST: &str = "labels.jsonl";

pub(super) struct Pictures {
    pub(super) folder: PathBuf,
    /// One for each page, in order.
    files: VecDeque<PathBuf>,
    list: BufWriter<File>,
}

impl Pictures {
    pub(super) fn claim<'a>(folder: &Path, pages: impl Iterator<Item = &'a Page>, session: &Session) -> Result<Self> {
        let pages: Vec<_> = pages.map(|page| Page { file: locate(&page.file), number: page.number }).collect();
        let list = folder.join(LIST);
        let guard = &session.guard;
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
        let list = BufWriter::new(File::create(&list).with_context(|| list.display().to_string())?);
        Ok(Self { folder: folder.to_owned(), files, list })
    }

    pub(super) fn next_files(&mut self, count: usize) -> Vec<PathBuf> {
        self.files.drain(..count).collect()
    }

    pub(super) fn list(&mut self, line: &Value) -> Result<()> {
        writeln!(self.list, "{line}").with_context(|| self.folder.join(LIST).display().to_string())
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.list.flush().with_context(|| self.folder.join(LIST).display().to_string())
    }
}

/// Writes the picture, and gives the line that lists it.
pub(super) fn draw(file: &Path, page: &Page, example: &Example, classes: &[&str]) -> Result<Value> {
    create_parent(file)?;
    let picture = aog::draw::labels_png(example, classes).with_context(|| file.display().to_string())?;
    aog::io::write_atomically(file, &picture)?;
    Ok(label_line(page, example, file))
}
