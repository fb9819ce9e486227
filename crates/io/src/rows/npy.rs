//! NumPy's `.npy` format: reading its header, and writing whole files.
//!
//! The header is parsed here, since `npyz` and `ndarray-npy` bring a parser generator and big integers for its one line.

use std::io::Read;
use std::path::Path;

use super::array::Array;
use super::element::Element;
use crate::{Cause, Error, write_atomically};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// The most that version 1 can declare. Only records, which are not read, need more.
const MAX_HEADER_BYTES: usize = u16::MAX as usize;
/// NumPy's own limit.
const MAX_DIMENSIONS: usize = 64;
/// The values start at a multiple of this.
const ALIGNMENT: usize = 64;

pub(super) fn read_header(file: &mut dyn Read) -> Result<Array, Cause> {
    let mut start = [0; MAGIC.len() + 2];
    let mut length = [0; 4];
    file.read_exact(&mut start)?;
    match start[MAGIC.len()] {
        1 => file.read_exact(&mut length[..2])?,
        2 | 3 => file.read_exact(&mut length)?,
        version => return Err(Cause::BadArray(format!("version {version} of .npy is unknown"))),
    }
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_HEADER_BYTES {
        return Err(Cause::BadArray(format!("its header is longer than the limit of {MAX_HEADER_BYTES} bytes")));
    }
    let mut header = vec![0; length];
    file.read_exact(&mut header)?;
    parse_header(&String::from_utf8_lossy(&header).replace('"', "'"))
}

/// The header is a Python dictionary, such as `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }`.
fn parse_header(header: &str) -> Result<Array, Cause> {
    let damaged = || Cause::BadArray("its header is damaged".into());
    let after = |key| Some(header.split_once(key)?.1.trim_start().strip_prefix(':')?.trim_start());
    let within = |key, open, close| Some(after(key)?.strip_prefix(open)?.split_once(close)?.0);

    let sides = within("'shape'", '(', ')').ok_or_else(damaged)?.split(',').map(str::trim);
    // Python 2 wrote `3L`.
    let shape = sides.filter(|side| !side.is_empty()).map(|side| side.trim_end_matches('L').parse());
    let shape = shape.collect::<Result<_, _>>().map_err(|_| damaged())?;
    let is_fortran = after("'fortran_order'").ok_or_else(damaged)?.starts_with("True");
    after("'descr'").ok_or_else(damaged)?;
    let name = within("'descr'", '\'', '\'').unwrap_or("record");
    let element = match name.trim_start_matches(['<', '>', '|', '=']) {
        "b1" | "u1" => Element::U8,
        "u2" => Element::U16,
        "u4" => Element::U32,
        "u8" => Element::U64,
        "i1" => Element::I8,
        "i2" => Element::I16,
        "i4" => Element::I32,
        "i8" => Element::I64,
        "f2" => Element::F16,
        "f4" => Element::F32,
        "f8" => Element::F64,
        _ => return Err(Cause::BadArray(format!("its type is {name:?}, not bool, integer or float of up to 64 bits"))),
    };
    Ok(Array { shape, element, is_big_endian: name.starts_with('>'), is_fortran })
}

/// A type that [`write_npy`] can store: `u8` or `f64`.
pub trait NpyValue: sealed::Stored {}

impl NpyValue for u8 {}
impl NpyValue for f64 {}

mod sealed {
    pub trait Stored: Copy {
        const NAME: &str;
        fn append_to(self, bytes: &mut Vec<u8>);
    }

    impl Stored for u8 {
        const NAME: &str = "|u1";
        fn append_to(self, bytes: &mut Vec<u8>) {
            bytes.push(self);
        }
    }

    impl Stored for f64 {
        const NAME: &str = "<f8";
        fn append_to(self, bytes: &mut Vec<u8>) {
            bytes.extend(self.to_le_bytes());
        }
    }
}

/// Writes an array for `numpy.load`, atomically. The last index of `values` runs fastest.
pub fn write_npy<T: NpyValue>(path: impl AsRef<Path>, shape: &[usize], values: &[T]) -> Result<(), Error> {
    let size = shape.iter().try_fold(1, |size: usize, &side| size.checked_mul(side));
    if size != Some(values.len()) || shape.len() > MAX_DIMENSIONS {
        return Err(Error::new(path, Cause::BadArray(format!("{} values cannot have shape {shape:?}", values.len()))));
    }
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let header = format!("{{'descr': '{}', 'fortran_order': False, 'shape': ({sides}), }}", T::NAME);
    let before_header = MAGIC.len() + 4;
    let length = (before_header + header.len() + 1).next_multiple_of(ALIGNMENT) - before_header;
    let header = format!("{header:0$}\n", length - 1);
    let mut bytes = [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes()].concat();
    bytes.reserve(size_of_val(values));
    values.iter().for_each(|value| value.append_to(&mut bytes));
    write_atomically(path, &bytes)
}
