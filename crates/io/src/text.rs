//! Annotation files as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::{Cause, Error};

const MOST_BYTES: u64 = 2 << 30;
/// Of lists, objects or elements in one another.
pub(super) const MOST_DEPTH: usize = 128;
/// Enough of a file to tell its format.
pub(super) const START_BYTES: u64 = 16 << 10;

/// A file that must hold something.
pub(super) fn read(path: &Path) -> Result<String, Cause> {
    Some(read_any(path)?).filter(|text| !text.trim_start().is_empty()).ok_or(Cause::Empty)
}

pub(super) fn read_any(path: &Path) -> Result<String, Cause> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    let length = file.metadata()?.len();
    if length > MOST_BYTES {
        return Err(Cause::AnnotationsTooLarge);
    }
    bytes.try_reserve_exact(length as usize).map_err(std::io::Error::from)?;
    if file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(Cause::AnnotationsTooLarge);
    }
    let (text, is_malformed) = decode(&bytes);
    // No text holds a zero, but UTF-16 without its mark is full of them.
    if is_malformed || text.contains('\0') {
        let before = text.split([char::REPLACEMENT_CHARACTER, '\0']).next().unwrap_or_default();
        return Err(Cause::Encoding { line: before.matches('\n').count() + 1 });
    }
    Ok(match text {
        // A large file of plain UTF-8 is not held twice.
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default(),
        text => text.into_owned(),
    })
}

/// As a browser reads a local file, and whether some bytes made no sense.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    // The detector is slow on all but ASCII.
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + START_BYTES as usize)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let (text, _, is_malformed) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text, is_malformed)
}

/// The first of these files in a folder that can be read. One that is not text is a fault, and is not passed over.
pub(super) fn read_first(folder: &Path, names: &[&str]) -> Result<Option<String>, Error> {
    for file in names.iter().map(|name| folder.join(name)) {
        match read(&file) {
            Ok(text) => return Ok(Some(text)),
            Err(cause @ Cause::Encoding { .. }) => return Err(Error::new(file, cause)),
            Err(_) => {}
        }
    }
    Ok(None)
}

/// Empty if the file cannot be read.
pub(super) fn start(path: &Path) -> String {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut bytes));
    decode(&bytes).0.into_owned()
}

/// Line ends of any system, and the lines' numbers.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim))
}

/// A finite number, with a point or a comma before its decimals.
pub(super) fn number(text: &str) -> Option<f32> {
    let text = text.trim();
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok().filter(|number: &f32| number.is_finite())
}

/// What tools and spreadsheets write for yes and no.
pub(super) fn flag(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "y" | "wahr" | "vrai" | "vero" | "verdadero" | "verdadeiro" | "waar" => Some(true),
        "false" | "no" | "n" | "" | "falsch" | "faux" | "falso" | "onwaar" => Some(false),
        other => number(other).map(|number| number != 0.0),
    }
}

/// The start of a value, for a message.
pub(super) fn quoted(text: &str) -> String {
    const MOST: usize = 40;
    format!("{:?}", text.chars().take(MOST).collect::<String>())
}
