//! Telling whether a file has changed.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

/// The CRC-32 of a file's bytes. A file that cannot be read has none, and nor has a pipe, which reading would empty.
pub fn file_checksum(path: &Path) -> Option<u32> {
    let mut reader = BufReader::new(path.is_file().then(|| File::open(path))?.ok()?);
    let mut hasher = crc32fast::Hasher::new();
    loop {
        let bytes = reader.fill_buf().ok()?;
        let length = bytes.len();
        if length == 0 {
            return Some(hasher.finalize());
        }
        hasher.update(bytes);
        reader.consume(length);
    }
}
