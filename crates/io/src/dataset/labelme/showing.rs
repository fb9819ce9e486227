//! Which image files LabelMe shows as they are read here.
//!
//! It passes JPEG and PNG on as they are, unless they are CMYK or deep grey, which it refuses. All else it saves again as
//! JPEG, which fails for palettes, and it turns TIFFs and splits their stacks in a way of its own.

use std::path::Path;

use crate::decode::read_photo;
use crate::paths::has_extension;
use crate::turn::Turn;

/// Whether LabelMe can be left to open a photo's own file. Otherwise [`write_labelme`](crate::write_labelme) needs the pixels.
pub fn opens_in_labelme(photo: &Path) -> bool {
    /// After a PNG's signature and the start of its header.
    const DEPTH_AT: usize = 24;
    // LabelMe takes a backslash for a folder's end.
    let has_plain_name = photo.file_name().and_then(|name| name.to_str()).is_some_and(|name| !name.contains('\\'));
    let may_open = has_plain_name && has_extension(photo, &["jpg", "jpeg", "png"]) && photo.is_file();
    let Some(bytes) = may_open.then(|| std::fs::read(photo).ok()).flatten() else { return false };
    match &bytes[..] {
        [0xff, 0xd8, segments @ ..] => matches!(jpeg_channels(segments), Some(1 | 3)),
        [0x89, b'P', b'N', b'G', ..] => {
            bytes.get(DEPTH_AT).is_some_and(|&bits| bits <= 8) && !bytes.windows(4).any(|name| name == b"eXIf")
        }
        _ => false,
    }
}

/// Whether every tool shows a file's pixels as they are read here: it opens in LabelMe, and EXIF does not turn it.
pub fn is_plain_photo(photo: &Path, max_pixels: u64) -> bool {
    opens_in_labelme(photo) && read_photo(photo, 1, max_pixels).is_ok_and(|(_, turn)| turn == Turn::NONE)
}

/// From the header of a baseline, extended or progressive frame of 8 bits (ITU-T T.81, B.2.2).
fn jpeg_channels(mut segments: &[u8]) -> Option<u8> {
    loop {
        segments = match *segments {
            [0xff, 0xc0..=0xc2, _, _, 8, _, _, _, _, channels, ..] => return Some(channels),
            [0xff, 0xff, ..] => &segments[1..],
            [0xff, _, high, low, ..] => segments.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?,
            _ => return None,
        };
    }
}
