//! The orientation in EXIF data, wherever and however programs write it.

use image::metadata::Orientation;

/// From a block in the form of a TIFF, with or without JPEG's prefix.
pub(super) fn orientation(exif: &[u8]) -> Option<Orientation> {
    const ORIENTATION: usize = 274;
    const BYTE: usize = 1;
    const LONGS: [usize; 2] = [4, 9];
    const ENTRY_BYTES: usize = 12;
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    let number = |at: usize, length: usize| {
        let bytes = exif.get(at..)?.get(..length)?.iter();
        let append = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        Some(if exif.starts_with(b"II") { bytes.rev().fold(0, append) } else { bytes.fold(0, append) })
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|entry| directory + 2 + entry * ENTRY_BYTES);
    let entry = entries.find(|&entry| number(entry, 2) == Some(ORIENTATION))?;
    let length = match number(entry + 2, 2)? {
        BYTE => 1,
        kind if LONGS.contains(&kind) => 4,
        _ => 2,
    };
    Orientation::from_exif(number(entry + 8, length)?.try_into().ok()?)
}

/// Nothing for an upright PNG. The chunk may follow the pixels, where the decoder does not look.
pub(super) fn of_png(bytes: &[u8]) -> Option<Orientation> {
    const CHECKSUM_BYTES: usize = 4;
    let mut rest = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n")?;
    loop {
        let (length, chunk) = rest.split_first_chunk()?;
        let (name, chunk) = chunk.split_first_chunk()?;
        let (data, after) = chunk.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        if name == b"eXIf" {
            return orientation(data).filter(|&it| it != Orientation::NoTransforms);
        }
        rest = after.get(CHECKSUM_BYTES..)?;
    }
}
