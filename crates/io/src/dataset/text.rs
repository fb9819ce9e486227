//! Annotation files as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Cause;

const MOST_BYTES: u64 = 2 << 30;

/// Reads UTF-8 or UTF-16 by its byte order mark, and takes whatever else is no UTF-8 for Latin-1.
pub(super) fn read(path: &Path) -> Result<String, Cause> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let length = file.metadata()?.len();
    if length > MOST_BYTES {
        return Err(Cause::AnnotationsTooLarge);
    }
    bytes.reserve_exact(length as usize);
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect()),
    };
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.trim_start().is_empty() { Err(Cause::Empty) } else { Ok(text) }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
