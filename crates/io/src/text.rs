//! Files as text, and the numbers and flags in them.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Cause, Error};

const MOST_BYTES: u64 = 2 << 30;
/// Of lists, objects or elements in one another.
pub(crate) const MOST_DEPTH: usize = 128;
/// Enough of a file to tell its format.
pub(crate) const START_BYTES: u64 = 16 << 10;

/// A file that must hold something.
pub(crate) fn read(path: &Path) -> Result<String, Cause> {
    Some(read_any(path)?).filter(|text| !text.trim_start().is_empty()).ok_or(Cause::Empty)
}

pub(crate) fn read_any(path: &Path) -> Result<String, Cause> {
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
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding(bytes).decode(bytes);
    (text, is_malformed)
}

/// The same as UTF-8, for a file that is too long to hold.
pub(crate) fn stream(start: &[u8], rest: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding(start))).bom_override(true).build(start.chain(rest))
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow on all but ASCII.
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + START_BYTES as usize)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.guess(None, Utf8Detection::Allow)
}

/// The first of these files in a folder that can be read. One that is not text is a fault, and is not passed over.
pub(crate) fn read_first(folder: &Path, names: &[&str]) -> Result<Option<String>, Error> {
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
pub(crate) fn start(path: &Path) -> String {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut bytes));
    decode(&bytes).0.into_owned()
}

/// Line ends of any system, and the lines' numbers.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim))
}

/// A finite number, with a point or a comma before its decimals.
pub(crate) fn number(text: &str) -> Option<f32> {
    let text = text.trim();
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok().filter(|number: &f32| number.is_finite())
}

/// A number or a word for yes or no. Nothing is no.
pub(crate) fn flag(text: &str) -> Option<bool> {
    match text.trim() {
        "" => Some(false),
        text => flag_word(text).or_else(|| number(text).map(|number| number != 0.0)),
    }
}

/// What tools, spreadsheets and people write for yes and no.
pub(crate) fn flag_word(word: &str) -> Option<bool> {
    const YES: [&str; 10] = ["true", "yes", "y", "present", "wahr", "vrai", "vero", "verdadero", "verdadeiro", "waar"];
    const NO: [&str; 8] = ["false", "no", "n", "absent", "falsch", "faux", "falso", "onwaar"];

    let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    (is_among(&YES) || is_among(&NO)).then(|| is_among(&YES))
}

/// The start of a value, for a message.
pub(crate) fn quoted(text: &str) -> String {
    const MOST: usize = 40;
    format!("{:?}", text.chars().take(MOST).collect::<String>())
}
