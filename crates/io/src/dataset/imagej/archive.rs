//! As much of PKWARE's ZIP format as ROI sets use: entries that are stored or deflated, in under 4 GiB.

use std::io::Read;

use flate2::read::DeflateDecoder;

const LOCAL: &[u8] = b"PK\x03\x04";
const CENTRAL: &[u8] = b"PK\x01\x02";
const END: &[u8] = b"PK\x05\x06";
/// The lengths of these three records, without their names and comments.
const LOCAL_BYTES: usize = 30;
const CENTRAL_BYTES: usize = 46;
const END_BYTES: usize = 22;
const STORED: usize = 0;
const DEFLATED: usize = 8;
/// Of all entries together, once they are inflated.
pub(super) const MOST_BYTES: u64 = 256 << 20;

/// A name, and the contents.
pub(super) type Member = (String, Vec<u8>);

/// The members whose names are wanted; nothing if the archive is damaged, encrypted or too large.
pub(super) fn read(archive: &[u8], is_wanted: fn(&str) -> bool) -> Option<Vec<Member>> {
    let number = |at: usize, length: usize| {
        Some(archive.get(at..)?.get(..length)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    };
    let end = archive.windows(END.len()).rposition(|bytes| bytes == END)?;
    let mut at = number(end + 16, 4)?;
    let mut members = Vec::new();
    let mut room = MOST_BYTES;
    while archive.get(at..)?.starts_with(CENTRAL) {
        let name = String::from_utf8_lossy(archive.get(at + CENTRAL_BYTES..)?.get(..number(at + 28, 2)?)?);
        if is_wanted(&name) {
            let local = number(at + 42, 4)?;
            let start = local + LOCAL_BYTES + number(local + 26, 2)? + number(local + 28, 2)?;
            let packed = archive.get(start..)?.get(..number(at + 20, 4)?)?;
            let mut contents = Vec::new();
            let read = match number(at + 10, 2)? {
                STORED => packed.take(room).read_to_end(&mut contents),
                DEFLATED => DeflateDecoder::new(packed).take(room).read_to_end(&mut contents),
                _ => return None,
            };
            room -= read.ok().filter(|_| number(at + 16, 4) == Some(crc32fast::hash(&contents) as usize))? as u64;
            members.push((name.into_owned(), contents));
        }
        at += CENTRAL_BYTES + number(at + 28, 2)? + number(at + 30, 2)? + number(at + 32, 2)?;
    }
    Some(members)
}

/// An archive whose comment is its [seal](is_sealed).
pub(super) fn write(members: &[Member]) -> Vec<u8> {
    const VERSION: u16 = 20;
    const UTF8_NAMES: u16 = 1 << 11;
    /// 1 January 1980, so that the same members give the same bytes.
    const DATE: u16 = 0x21;
    let shorts = |numbers: &[u16]| numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let long = |number: usize| (number as u32).to_le_bytes();
    let mut archive = Vec::new();
    let mut directory = Vec::new();
    for (name, contents) in members {
        let mut header = shorts(&[VERSION, UTF8_NAMES, STORED as u16, 0, DATE]);
        header.extend([crc32fast::hash(contents) as usize, contents.len(), contents.len()].map(long).as_flattened());
        header.extend(shorts(&[name.len() as u16, 0]));
        let place = long(archive.len());
        directory.extend([CENTRAL, &VERSION.to_le_bytes(), &header, &[0; 10], &place, name.as_bytes()].concat());
        archive.extend([LOCAL, &header, name.as_bytes(), contents].concat());
    }
    let count = members.len().try_into().unwrap_or(u16::MAX);
    let end = [END, &shorts(&[0, 0, count, count]), &long(directory.len()), &long(archive.len())].concat();
    archive.extend(directory);
    let seal = seal(&archive);
    [archive, end, shorts(&[seal.len() as u16]), seal].concat()
}

/// Whether an archive is just as [`write()`] made it.
pub(super) fn is_sealed(archive: &[u8]) -> bool {
    let body = archive.len().checked_sub(END_BYTES + seal(&[]).len());
    body.is_some_and(|body| archive.ends_with(&seal(&archive[..body])))
}

fn seal(body: &[u8]) -> Vec<u8> {
    format!("aogChecksum {:08x}", crc32fast::hash(body)).into_bytes()
}
