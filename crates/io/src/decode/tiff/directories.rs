//! The chain of a TIFF's directories, and the bytes to change so that one of them is the first.

use std::collections::HashSet;
use std::io::{Result, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use super::patched::Source;
use crate::decode::version::Version;

/// A chain of up to so many is walked for each page.
const SHORT_CHAIN: usize = 16;

/// The last longer one. To walk it for each page would take time in the square of their number.
static LATEST: Mutex<Option<(Version, Arc<[Page]>)>> = Mutex::new(None);

#[derive(Clone)]
pub(super) struct Page {
    /// Offsets and new bytes. They also make a palette's indices and inverted greys pass for plain ones, and empty
    /// a tag that claims more values than the file holds.
    pub(super) patches: Vec<(u64, u8)>,
    pub(super) has_palette: bool,
    pub(super) is_inverted: bool,
}

struct Reader<'a> {
    file: &'a mut dyn Source,
    is_little_endian: bool,
    /// Of an offset: 4, or 8 in a BigTIFF.
    bytes: usize,
    /// Of the file.
    length: u64,
}

/// At least the first `wanted` pages, if there are so many.
pub(super) fn pages(file: &mut dyn Source, wanted: usize) -> Result<Arc<[Page]>> {
    let Some(version) = file.version().filter(|_| wanted > SHORT_CHAIN).cloned() else {
        return Ok(walk(file, wanted)?.into());
    };
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pages)) = latest().as_ref().filter(|(known, _)| *known == version) {
        return Ok(pages.clone());
    }
    let pages: Arc<[Page]> = walk(file, usize::MAX)?.into();
    if pages.len() > SHORT_CHAIN {
        *latest() = Some((version, pages.clone()));
    }
    Ok(pages)
}

/// Up to `most` pages. One whose directory is damaged is the last, so that decoding it names the fault.
fn walk(file: &mut dyn Source, most: usize) -> Result<Vec<Page>> {
    const BIG_TIFF: u64 = 43;
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let mut reader = Reader { file, is_little_endian: true, bytes: 4, length };
    reader.is_little_endian = reader.number(2)? == u64::from(u16::from_le_bytes(*b"II"));
    if reader.number(2)? == BIG_TIFF {
        reader.bytes = 8;
        reader.number(4)?;
    }
    let mut at = reader.number(reader.bytes)?;
    let mut pages = Vec::new();
    let mut seen = HashSet::new();
    // Directories do not overlap, which bounds the work by the file's length.
    let mut entries_left = length / 12;
    let mut first = None;
    while at != 0 && pages.len() < most && seen.insert(at) {
        let mut page = Page {
            patches: reader.patch(reader.bytes as u64, at, reader.bytes),
            has_palette: false,
            is_inverted: false,
        };
        let (is_page, next) = reader.directory(at, &mut page, &mut entries_left).unwrap_or((true, 0));
        if is_page {
            pages.push(page);
        } else {
            first.get_or_insert(page);
        }
        at = next;
    }
    Ok(if pages.is_empty() { first.into_iter().collect() } else { pages })
}

impl Reader<'_> {
    /// Whether it is a page, and where the next directory is.
    fn directory(&mut self, at: u64, page: &mut Page, entries_left: &mut u64) -> Result<(bool, u64)> {
        const SUBFILE_TYPE: u64 = 254;
        const PHOTOMETRIC: u64 = 262;
        const THUMBNAIL_OR_MASK: u64 = 0b101;
        const WHITE_IS_ZERO: u64 = 0;
        const BLACK_IS_ZERO: u64 = 1;
        const PALETTE: u64 = 3;
        const SHORT: u64 = 3;
        /// The decoder's own limit on a text.
        const MOST_VALUES: u64 = 256 << 20;
        self.file.seek(SeekFrom::Start(at))?;
        let count_bytes = if self.bytes == 8 { 8 } else { 2 };
        let mut is_page = true;
        let count = self.number(count_bytes)?;
        *entries_left = entries_left.checked_sub(count).ok_or(std::io::ErrorKind::UnexpectedEof)?;
        for entry in 0..count {
            let tag = self.number(2)?;
            let kind = self.number(2)?;
            let values = self.number(self.bytes)?;
            let length = if kind == SHORT { 2 } else { 4 };
            let value = self.number(length)?;
            let _rest = self.number(self.bytes - length)?;
            is_page &= tag != SUBFILE_TYPE || value & THUMBNAIL_OR_MASK == 0;
            let end = at + count_bytes as u64 + (entry + 1) * (4 + 2 * self.bytes as u64);
            // The decoder would set memory aside for them all, or print a complaint.
            if values > self.length.min(MOST_VALUES) {
                page.patches.extend(self.patch(end - 2 * self.bytes as u64, 0, self.bytes));
            }
            if tag == PHOTOMETRIC && matches!(value, PALETTE | WHITE_IS_ZERO) {
                page.patches.extend(self.patch(end - self.bytes as u64, BLACK_IS_ZERO, length));
                page.has_palette = value == PALETTE;
                page.is_inverted = value == WHITE_IS_ZERO;
            }
        }
        Ok((is_page, self.number(self.bytes)?))
    }

    fn number(&mut self, length: usize) -> Result<u64> {
        let mut bytes = [0; 8];
        self.file.read_exact(&mut bytes[..length])?;
        if !self.is_little_endian {
            bytes[..length].reverse();
        }
        Ok(u64::from_le_bytes(bytes))
    }

    fn patch(&self, at: u64, number: u64, length: usize) -> Vec<(u64, u8)> {
        let mut bytes = number.to_le_bytes()[..length].to_vec();
        if !self.is_little_endian {
            bytes.reverse();
        }
        (at..).zip(bytes).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn a_tag_that_claims_more_than_the_file_holds_is_emptied() {
        for (values, is_emptied) in [(20, false), (27, true), (u32::MAX, true)] {
            // One directory with only a description, whose count lies at 14.
            let file = [&b"II*\0\x08\0\0\0\x01\0\x0e\x01\x02\0"[..], &u32::to_le_bytes(values), &[0; 8]].concat();
            let patches = &walk(&mut Cursor::new(&file[..]), 1).unwrap()[0].patches;
            assert_eq!((14..18).all(|at| patches.contains(&(at, 0))), is_emptied);
        }
    }
}
