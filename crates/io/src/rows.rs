//! Arrays, tables and folders of images as rows of bits.

mod array;
mod cells;
mod element;
mod idx;
mod images;
mod layout;
mod loaded;
mod npy;
mod npz;
mod packer;
mod strays;
mod table;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

pub use loaded::Rows;
pub use npy::{NpyValue, write_npy};
use packer::Packer;

use crate::{Cause, Error, RowSettings};

/// Enough of a file's start to tell its format, and a table's delimiter.
const START_BYTES: u64 = 1 << 16;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Reads a `.npy`, `.npz`, CSV, TSV or IDX file, gzipped or not, or a folder of images of one size.
///
/// The format is told by the contents. Values are packed as they are read, so little is held beside the bits. A
/// threshold that has to be chosen may take a second pass.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("animals.csv");
/// std::fs::write(&path, "name,fur,wings\ncat,1,0\nbat,1,1\n").unwrap();
/// let rows = aog_io::read_rows(&path, &aog_io::RowSettings::default())?;
/// assert_eq!((rows.bits.rows(), rows.bits.columns()), (2, 2));
/// assert_eq!(rows.names.unwrap(), ["cat", "bat"]);
/// # Ok::<(), aog_io::Error>(())
/// ```
pub fn read_rows(path: impl AsRef<Path>, settings: &RowSettings) -> Result<Rows, Error> {
    let path = path.as_ref();
    if let Some(threshold) = settings.threshold.filter(|threshold| !threshold.is_finite()) {
        return Err(Error::new(path, Cause::Threshold(threshold)));
    }
    // A pipe cannot be opened again for a second pass.
    let is_pipe = !path.is_file() && !path.is_dir();
    let piped = is_pipe.then(|| std::fs::read(path)).transpose().map_err(|error| Error::new(path, error))?;
    let pass = |packer: &mut Packer| {
        let read = match &piped {
            Some(bytes) => read_file(bytes.as_slice(), packer, settings),
            None if path.is_dir() => return images::read(path, packer, settings),
            None => File::open(path).map_err(Cause::from).and_then(|file| read_file(file, packer, settings)),
        };
        read.map_err(|cause| Error::new(path, cause))
    };

    let mut packer = Packer::new(settings.threshold);
    let mut rows = pass(&mut packer)?;
    let range = packer.range();
    let threshold = settings.threshold.unwrap_or(range.threshold());
    if settings.threshold.is_none() && !path.is_dir() {
        packer.strays().check(rows.bits.rows(), threshold).map_err(|cause| Error::new(path, cause))?;
    }
    if packer.threshold() != Some(threshold) {
        drop(rows);
        rows = pass(&mut Packer::new(Some(threshold)))?;
    }
    if settings.threshold.is_some() || !range.is_binary {
        rows.threshold = Some(threshold);
        rows.notes.push(range.describe(threshold));
    }
    Ok(rows)
}

fn read_file(mut file: impl Read, packer: &mut Packer, settings: &RowSettings) -> Result<Rows, Cause> {
    let start = read_start(&mut file)?;
    if !start.starts_with(&GZIP_MAGIC) {
        return read_contents(&start, &mut file, packer, settings);
    }
    let mut unzipped = MultiGzDecoder::new(Cursor::new(start).chain(file));
    read_contents(&read_start(&mut unzipped)?, &mut unzipped, packer, settings)
}

fn read_start(file: &mut dyn Read) -> Result<Vec<u8>, Cause> {
    let mut start = Vec::new();
    if file.take(START_BYTES).read_to_end(&mut start)? == 0 { Err(Cause::Empty) } else { Ok(start) }
}

fn read_contents(
    start: &[u8],
    rest: &mut dyn Read,
    packer: &mut Packer,
    settings: &RowSettings,
) -> Result<Rows, Cause> {
    let mut file = start.chain(&mut *rest);
    match start {
        _ if start.starts_with(npy::MAGIC) => npy::read_header(&mut file)?.read(&mut file, packer, settings),
        [0, 0, ..] => idx::read_header(&mut file)?.read(&mut file, packer, settings),
        [b'P', b'K', 3, 4, ..] => npz::read(&mut file, packer, settings),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => table::read(start, rest, packer),
        _ if !start.contains(&0) => table::read(start, rest, packer),
        _ if image::guess_format(start).is_ok() => Err(Cause::NotRows("a single image")),
        _ => Err(Cause::NotRows("a binary file of an unknown format")),
    }
}
