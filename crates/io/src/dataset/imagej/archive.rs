//! The ZIP archives that hold sets of ROIs.

use std::io::{self, Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// Of all entries together, once they are inflated.
pub(super) const MOST_BYTES: u64 = 256 << 20;

/// A name, and the contents.
pub(super) type Member = (String, Vec<u8>);

/// The members whose names are wanted; nothing if the archive is damaged, encrypted or too large.
pub(super) fn read(archive: &[u8], is_wanted: fn(&str) -> bool) -> Option<Vec<Member>> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).ok()?;
    let mut members = Vec::new();
    let mut room = MOST_BYTES;
    for index in 0..archive.len() {
        let member = archive.by_index(index).ok()?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        if is_wanted(&name) {
            let mut contents = Vec::new();
            room = room.checked_sub(member.take(room + 1).read_to_end(&mut contents).ok()? as u64)?;
            members.push((name, contents));
        }
    }
    Some(members)
}

/// An archive, whose comment may be its [seal](is_sealed). The same members give the same bytes.
pub(super) fn write(members: &[Member], with_seal: bool) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        archive.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        archive.write_all(contents)?;
    }
    if with_seal {
        archive.set_comment(seal(members))?;
    }
    Ok(archive.finish()?.into_inner())
}

/// Whether an archive is just as [`write()`] made it.
pub(super) fn is_sealed(archive: &[u8]) -> bool {
    read(archive, |_| true).is_some_and(|members| archive.ends_with(seal(&members).as_bytes()))
}

fn seal(members: &[Member]) -> String {
    let mut checksum = crc32fast::Hasher::new();
    members.iter().flat_map(|(name, contents)| [name.as_bytes(), contents]).for_each(|bytes| checksum.update(bytes));
    format!("aogChecksum {:08x}", checksum.finalize())
}
