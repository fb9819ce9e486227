//! NumPy's `.npz`: a ZIP archive of arrays, of which one holds the rows.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::loaded::Rows;
use super::npy::read_header;
use super::packer::Packer;
use crate::{Cause, RowSettings};

/// Each one's header is read.
const MOST_ARRAYS: usize = 1000;
/// Of the rows as bits. A small archive can inflate to any number of them.
const MOST_BYTES: u64 = 4 << 30;

pub(super) fn read(file: &mut dyn Read, packer: &mut Packer, settings: &RowSettings) -> Result<Rows, Cause> {
    let damaged = |error| Cause::BadArray(format!("its archive is damaged: {error}"));
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut names = Vec::new();
    let mut tables = Vec::new();
    if archive.len() > MOST_ARRAYS {
        return Err(Cause::BadArray(format!("its archive has more than the limit of {MOST_ARRAYS} files")));
    }
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        let Some(name) = name.strip_suffix(".npy") else { continue };
        // The others are labels, names and the like.
        if read_header(&mut member).is_ok_and(|array| array.shape.len() > 1) {
            tables.push((index, name.to_owned()));
        }
        names.push(name.to_owned());
    }
    let listed = || tables.iter().map(|table| table.1.as_str()).collect::<Vec<_>>().join(", ");
    let refuse = |why: &str| Err(Cause::BadArray(why.to_owned()));
    match &tables[..] {
        [(index, name)] => {
            let mut member = archive.by_index(*index).map_err(damaged)?;
            let array = read_header(&mut member)?;
            if array.packed_bytes() > MOST_BYTES {
                return refuse("as bits, its rows are over the limit of 4 GiB; save them with `numpy.save`");
            }
            let mut rows = array.read(&mut member, packer, settings)?;
            rows.notes
                .extend((names.len() > 1).then(|| format!("Of its {} arrays, `{name}` holds the rows.", names.len())));
            Ok(rows)
        }
        [] if names.is_empty() => Err(Cause::NotRows("a zip archive, such as .xlsx, whose table must be saved as CSV")),
        [] if names.iter().any(|name| name == "format") => {
            refuse("it is sparse; save its `toarray()` with `numpy.save`")
        }
        [] => refuse("no array in it has numbers in two dimensions or more"),
        _ => refuse(&format!("it has several that could be rows ({}); save one with `numpy.save`", listed())),
    }
}
