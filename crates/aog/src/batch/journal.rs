//! `parses.jsonl`, which is also the record of how far a run has come: an image that has a line is done.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::folder::Input;
use crate::error::{Context, Result, bail, ensure};
use crate::export::json::ImageLine;
use crate::files::{checksum, create_parent, locate};
use crate::session::Session;

/// Says which model and search the lines come from, so that no run goes on with others.
const STAMP: &str = ".aog-run";
const START_ANEW: &str = "to start anew, give --force in place of --resume";

/// Where a line lies in the file, with its line end.
pub(crate) type Span = Range<u64>;

pub(super) struct Journal {
    path: PathBuf,
    stamp: String,
    /// Opened for the first line, so that a run that parses nothing spoils no earlier one.
    file: Option<File>,
    /// Of the whole lines in the file.
    length: u64,
    /// The lines of this run's images, in their order.
    order: Vec<Span>,
}

/// What an earlier run has of an image.
pub(super) enum Earlier {
    Nothing,
    /// The image has been replaced since.
    Outdated,
    Finished(Span),
}

impl Earlier {
    /// Judges by the lines that have the file's name, each with its checksum.
    fn of(file: &Path, lines: &[(Span, Option<String>)]) -> Self {
        if lines.is_empty() {
            return Self::Nothing;
        }
        let now = checksum(file);
        // The line stays even if its image can no longer be read.
        let line = lines.iter().rfind(|(_, then)| now.is_none() || now == *then);
        line.map_or(Self::Outdated, |(span, _)| Self::Finished(span.clone()))
    }
}

impl Journal {
    pub(super) fn new(path: &Path, stamp: String) -> Self {
        Self { path: path.to_owned(), stamp, file: None, length: 0, order: Vec::new() }
    }

    /// Takes over the whole lines of an earlier run, and tells what they have of each input.
    pub(super) fn resume(&mut self, inputs: &[&Input], session: &Session) -> Result<Vec<Earlier>> {
        let name = self.path.display();
        let stamp = std::fs::read_to_string(self.path.with_file_name(STAMP));
        let is_same_run = stamp.map_or(true, |stamp| stamp == self.stamp);
        ensure!(is_same_run, "{name} comes from another model or other search options; {START_ANEW}");
        // JSON cannot hold a name that is not UTF-8, so several files may share a key. Their checksums tell them apart.
        let key = |file: &Path, page| (locate(Path::new(&*file.to_string_lossy())), page);
        let keys: Vec<_> = inputs.iter().map(|input| key(&input.page.file, input.page.number)).collect();
        let mut named: HashMap<_, _> = keys.iter().map(|key| (key.clone(), Vec::new())).collect();
        self.length = each_line(&self.path, |number, span, line| {
            let Some(lines) = named.get_mut(&key(Path::new(&line.image), line.page)) else {
                bail!("{name}: line {number} is of {}, which is not among the images; {START_ANEW}", line.image);
            };
            lines.push((span, line.checksum));
            Ok(())
        })?;
        let jobs: Vec<_> = inputs.iter().zip(keys.iter().map(|key| &named[key])).collect();
        session.collect("comparing images", &jobs, |(input, lines)| Ok(Earlier::of(&input.page.file, lines)))
    }

    /// Notes that the next image's line is in the file already.
    pub(super) fn keep(&mut self, span: Span) {
        self.order.push(span);
    }

    /// Drops what an earlier run wrote, unless it is resumed. This comes before any of that run's files is replaced.
    pub(super) fn open(&mut self) -> Result<&mut File> {
        let file = self.file.take().map_or_else(|| self.create(), Ok)?;
        Ok(self.file.insert(file))
    }

    pub(super) fn append(&mut self, line: &ImageLine) -> Result<()> {
        let mut bytes = serde_json::to_vec(line).in_file(&self.path)?;
        bytes.push(b'\n');
        let start = self.length;
        let file = self.open()?;
        // A full disk may take half a line.
        let written = file.write_all(&bytes).inspect_err(|_| _ = file.set_len(start));
        written.in_file(&self.path)?;
        self.length += bytes.len() as u64;
        self.order.push(start..self.length);
        Ok(())
    }

    /// Puts the lines in the order of the images, if a resumed run has added one that belongs further up.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.file = None;
        let end = self.order.iter().try_fold(0, |at, span| (span.start == at).then_some(span.end));
        if end == Some(self.length) {
            return Ok(());
        }
        let sorted = self.path.with_file_name(".aog-sorted");
        let replaced = self.copy_in_order(&sorted).and_then(|()| std::fs::rename(&sorted, &self.path));
        replaced.inspect_err(|_| _ = std::fs::remove_file(&sorted)).in_file(&self.path)
    }

    fn copy_in_order(&self, target: &Path) -> io::Result<()> {
        let mut source = File::open(&self.path)?;
        let mut target = BufWriter::new(File::create(target)?);
        self.order.iter().try_for_each(|span| target.write_all(&bytes_of(&mut source, span)?))?;
        target.into_inner()?.sync_all()
    }

    fn create(&self) -> Result<File> {
        create_parent(&self.path)?;
        let open = || -> io::Result<File> {
            let mut file = File::options().write(true).create(true).truncate(self.length == 0).open(&self.path)?;
            if self.length > 0 {
                file.set_len(self.length)?;
                file.seek(SeekFrom::End(0))?;
            }
            Ok(file)
        };
        let file = open().in_file(&self.path)?;
        aog_io::write_atomically(self.path.with_file_name(STAMP), self.stamp.as_bytes())?;
        Ok(file)
    }
}

/// Hands on each whole line with its number, and gives their length.
pub(crate) fn each_line(path: &Path, mut take: impl FnMut(usize, Span, ImageLine) -> Result<()>) -> Result<u64> {
    let mut reader = BufReader::new(File::open(path).in_file(path)?);
    let mut bytes = vec![];
    let mut start = 0;
    for number in 1.. {
        bytes.clear();
        let length = reader.read_until(b'\n', &mut bytes).in_file(path)? as u64;
        // What follows the last line end was cut off while it was written.
        if !bytes.ends_with(b"\n") {
            break;
        }
        let damaged = || format!("{}: line {number} is damaged; {START_ANEW}", path.display());
        take(number, start..start + length, serde_json::from_slice(&bytes).with_context(damaged)?)?;
        start += length;
    }
    Ok(start)
}

pub(crate) fn read_line(path: &Path, span: &Span) -> Result<ImageLine> {
    let read = || io::Result::Ok(serde_json::from_slice(&bytes_of(&mut File::open(path)?, span)?)?);
    read().in_file(path)
}

fn bytes_of(file: &mut File, span: &Span) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (span.end - span.start) as usize];
    file.seek(SeekFrom::Start(span.start))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
