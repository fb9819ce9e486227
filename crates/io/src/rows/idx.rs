//! The header of IDX, the format of MNIST.

use std::io::Read;

use super::array::Array;
use super::element::Element;
use crate::Cause;

pub(super) fn read_header(file: &mut dyn Read) -> Result<Array, Cause> {
    let mut word = || {
        let mut bytes = [0; 4];
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    let [_, _, code, dimensions] = word()?;
    let element = match code {
        0x08 => Element::U8,
        0x09 => Element::I8,
        0x0b => Element::I16,
        0x0c => Element::I32,
        0x0d => Element::F32,
        0x0e => Element::F64,
        _ => return Err(Cause::NotRows("a binary file of an unknown format")),
    };
    let shape = (0..dimensions).map(|_| word().map(|side| u32::from_be_bytes(side) as usize));
    Ok(Array { shape: shape.collect::<Result<_, _>>()?, element, is_big_endian: true, is_fortran: false })
}
