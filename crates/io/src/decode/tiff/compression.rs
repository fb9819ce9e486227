//! From the bytes of a strip or tile to those of its rows.

use std::io::{Cursor, Read};

use hayro_ccitt::{DecodeSettings, EncodingMode};
use weezl::{BitOrder, LzwStatus};

use super::layout::{Layout, UNCOMPRESSED};
use crate::Cause;

const HUFFMAN: u16 = 2;
const GROUP_3: u16 = 3;
const GROUP_4: u16 = 4;
const LZW: u16 = 5;
const DEFLATE: [u16; 2] = [8, 32_946];
const PACK_BITS: u16 = 32_773;
const ZSTANDARD: [u16; 2] = [50_000, 34_926];

/// The first `rows` rows of the chunk at which `file` stands. They end early if it is damaged.
pub(super) fn expand<'a>(
    file: &'a mut dyn Read,
    length: u64,
    layout: &Layout,
    rows: usize,
) -> Result<Box<dyn Read + 'a>, Cause> {
    // Some programs get the length of plain rows wrong.
    let length = if layout.compression == UNCOMPRESSED { (rows * layout.row_bytes()) as u64 } else { length };
    let mut file = file.take(length);
    if layout.compression == UNCOMPRESSED && !layout.is_lowest_bit_first {
        return Ok(Box::new(file));
    }
    let mut coded = Vec::new();
    file.read_to_end(&mut coded)?;
    if layout.is_lowest_bit_first {
        coded.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
    }
    let whole = |bytes: Vec<u8>| Box::new(Cursor::new(bytes));
    Ok(match layout.compression {
        UNCOMPRESSED => whole(coded),
        HUFFMAN | GROUP_3 | GROUP_4 if layout.bits * layout.bands_in_chunk() == 1 => whole(fax(&coded, layout, rows)),
        LZW => whole(lzw(&coded, rows * layout.row_bytes())),
        PACK_BITS => whole(pack_bits(&coded, rows * layout.row_bytes())),
        method if DEFLATE.contains(&method) => Box::new(flate2::bufread::ZlibDecoder::new(Cursor::new(coded))),
        method if ZSTANDARD.contains(&method) => Box::new(
            ruzstd::decoding::StreamingDecoder::new(Cursor::new(coded))
                .map_err(|error| Cause::BadImage(error.to_string()))?,
        ),
        method => return Err(Cause::BadImage(format!("a TIFF with the rare compression {method}"))),
    })
}

fn lzw(coded: &[u8], size: usize) -> Vec<u8> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
    let mut bytes = vec![0; size];
    let mut read = 0;
    let mut written = 0;
    while written < size {
        let step = decoder.decode_bytes(&coded[read..], &mut bytes[written..]);
        read += step.consumed_in;
        written += step.consumed_out;
        if !matches!(step.status, Ok(LzwStatus::Ok)) {
            break;
        }
    }
    bytes.truncate(written);
    bytes
}

fn pack_bits(mut coded: &[u8], size: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size);
    while let [header, rest @ ..] = coded
        && bytes.len() < size
    {
        let (length, repeats) = match usize::from(*header) {
            header @ ..128 => (header + 1, 1),
            128 => (0, 0),
            header => (1, 257 - header),
        };
        let run;
        (run, coded) = rest.split_at(length.min(rest.len()));
        (0..repeats).for_each(|_| bytes.extend_from_slice(run));
    }
    bytes
}

fn fax(coded: &[u8], layout: &Layout, rows: usize) -> Vec<u8> {
    let settings = DecodeSettings {
        columns: layout.chunk_width as u32,
        rows: rows as u32,
        end_of_block: true,
        end_of_line: false,
        rows_are_byte_aligned: layout.compression == HUFFMAN,
        encoding: match layout.compression {
            GROUP_4 => EncodingMode::Group4,
            GROUP_3 if layout.is_fax_two_dimensional => EncodingMode::Group3_2D,
            _ => EncodingMode::Group3_1D,
        },
        strict: false,
        cancel: None,
    };
    let mut lines = FaxLines { width: layout.chunk_width, bits: Vec::with_capacity(rows * layout.row_bytes()) };
    // A fault shows as missing rows, and one after the last row does no harm.
    _ = hayro_ccitt::decode(coded, &mut lines, &settings);
    lines.bits
}

/// What the code calls black is a set bit, whichever way that is shown.
struct FaxLines {
    width: usize,
    bits: Vec<u8>,
}

impl hayro_ccitt::Decoder for FaxLines {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.bits.len();
        self.bits.resize(start + self.width.div_ceil(8), 0);
        for run in changes.chunks(2) {
            let end = run.get(1).map_or(self.width, |&end| self.width.min(end as usize));
            let mut x = run[0] as usize;
            while x < end {
                let count = (8 - x % 8).min(end - x);
                self.bits[start + x / 8] |= u8::MAX << (8 - count) >> (x % 8);
                x += count;
            }
        }
    }
}
