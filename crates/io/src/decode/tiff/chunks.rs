//! Puts strips and tiles together, in any layout: packed or whole samples, interleaved or in planes, with a predictor.

use std::io::{Cursor, ErrorKind, Read, Seek, SeekFrom};

use tiff::decoder::DecodingResult;

use super::compression::expand;
use super::layout::{Format, JPEG, Layout, cause};
use super::patched::Reader;
use crate::Cause;
use crate::decode::limits::check_room;

/// Where a row of a chunk starts.
struct Place {
    band: usize,
    x: usize,
    y: usize,
}

/// The samples of each pixel in turn, by rows.
pub(super) fn samples(reader: &mut Reader, layout: &Layout) -> Result<DecodingResult, Cause> {
    let size = layout.sample_bytes();
    let count = layout.pixels() * layout.bands;
    check_room((count * size) as u64)?;
    let mut samples = zeros(layout, count);
    let mut buffer = samples.as_buffer(0);
    let all = buffer.as_bytes_mut();
    let mut spare = Vec::new();
    for_each_row(reader, layout, &mut |Place { band, x, y }, row| {
        let row = restored(row, layout, &mut spare)?;
        let pixel = layout.bands * size;
        let length = layout.chunk_width.min(layout.width - x) * pixel;
        let target = &mut all[(y * layout.width + x) * pixel..][..length];
        if layout.bands_in_chunk() == layout.bands {
            target.copy_from_slice(&row[..length]);
        } else {
            let pairs = target.chunks_exact_mut(pixel).zip(row.chunks_exact(size));
            pairs.for_each(|(pixel, sample)| pixel[band * size..][..size].copy_from_slice(sample));
        }
        Ok(())
    })?;
    Ok(samples)
}

/// The rows of a plane of one bit a pixel, whose chunks start at whole bytes.
pub(super) fn bits(reader: &mut Reader, layout: &Layout) -> Result<Vec<u8>, Cause> {
    let stride = layout.width.div_ceil(8);
    let mut bits = vec![0; stride * layout.height];
    for_each_row(reader, layout, &mut |Place { x, y, .. }, row| {
        let length = row.len().min(stride - x / 8);
        bits[y * stride + x / 8..][..length].copy_from_slice(&row[..length]);
        Ok(())
    })?;
    Ok(bits)
}

fn zeros(layout: &Layout, count: usize) -> DecodingResult {
    match (layout.format, layout.sample_bytes()) {
        (Format::Unsigned, 1) => DecodingResult::U8(vec![0; count]),
        (Format::Unsigned, 2) => DecodingResult::U16(vec![0; count]),
        (Format::Unsigned, 4) => DecodingResult::U32(vec![0; count]),
        (Format::Unsigned, _) => DecodingResult::U64(vec![0; count]),
        (Format::Signed, 1) => DecodingResult::I8(vec![0; count]),
        (Format::Signed, 2) => DecodingResult::I16(vec![0; count]),
        (Format::Signed, 4) => DecodingResult::I32(vec![0; count]),
        (Format::Signed, _) => DecodingResult::I64(vec![0; count]),
        (Format::Float, 2) => DecodingResult::F16(vec![Default::default(); count]),
        (Format::Float, 4) => DecodingResult::F32(vec![0.0; count]),
        (Format::Float, _) => DecodingResult::F64(vec![0.0; count]),
    }
}

type Visitor<'a> = &'a mut dyn FnMut(Place, &mut [u8]) -> Result<(), Cause>;

fn for_each_row(reader: &mut Reader, layout: &Layout, visit: Visitor) -> Result<(), Cause> {
    let across = layout.width.div_ceil(layout.chunk_width);
    let in_band = across * layout.height.div_ceil(layout.chunk_height);
    check_room((layout.chunk_height.min(layout.height) * layout.row_bytes()) as u64)?;
    let mut row = vec![0; layout.row_bytes()];
    for (index, &(offset, length)) in layout.chunks.iter().enumerate() {
        let x = index % across * layout.chunk_width;
        let top = index % in_band / across * layout.chunk_height;
        let rows = layout.chunk_height.min(layout.height - top);
        let mut stored = row.len();
        let mut source: Box<dyn Read> = if layout.compression == JPEG {
            // This decoder leaves out what overhangs the image.
            stored = layout.chunk_width.min(layout.width - x) * layout.bands_in_chunk();
            match reader.read_chunk(index as u32).map_err(cause)? {
                DecodingResult::U8(bytes) if layout.bits == 8 => Box::new(Cursor::new(bytes)),
                _ => return Err(Cause::BadImage("a TIFF with JPEG of more than 8 bits".to_owned())),
            }
        } else if (offset, length) == (0, 0) {
            // GDAL leaves out empty tiles.
            Box::new(std::io::repeat(0))
        } else {
            reader.inner().seek(SeekFrom::Start(offset))?;
            expand(reader.inner(), length, layout, rows)?
        };
        for y in top..top + rows {
            source.read_exact(&mut row[..stored]).map_err(|error| match error.kind() {
                ErrorKind::UnexpectedEof => Cause::CutShort,
                _ => Cause::BadImage(error.to_string()),
            })?;
            visit(Place { band: index / in_band, x, y }, &mut row)?;
        }
    }
    Ok(())
}

/// A row as whole samples in this machine's byte order.
fn restored<'a>(row: &'a mut [u8], layout: &Layout, spare: &'a mut Vec<u8>) -> Result<&'a [u8], Cause> {
    const NONE: u16 = 1;
    const HORIZONTAL: u16 = 2;
    const FLOATING_POINT: u16 = 3;
    let size = layout.sample_bytes();
    let bands = layout.bands_in_chunk();
    let count = layout.chunk_width * bands;
    let is_whole = layout.bits == 8 * size;
    spare.clear();
    // From here on, the lowest byte comes first.
    let row = match layout.predictor {
        NONE if !is_whole => {
            (0..count).for_each(|at| spare.extend(&unpacked(row, at, layout.bits).to_le_bytes()[..size]));
            spare
        }
        NONE | HORIZONTAL if is_whole => {
            if layout.is_big_endian {
                row.chunks_exact_mut(size).for_each(<[u8]>::reverse);
            }
            if layout.predictor == HORIZONTAL {
                add_up(row, size, bands);
            }
            row
        }
        // Adobe's Technical Note 3: the highest bytes of all samples come first, and bytes are differenced.
        FLOATING_POINT if is_whole => {
            add_up(row, 1, bands);
            spare.extend((0..row.len()).map(|at| row[(size - 1 - at % size) * count + at / size]));
            spare
        }
        other => return Err(Cause::BadImage(format!("a TIFF of {} bits with the predictor {other}", layout.bits))),
    };
    if cfg!(target_endian = "big") {
        row.chunks_exact_mut(size).for_each(<[u8]>::reverse);
    }
    Ok(row)
}

/// Packed samples start with their highest bit, in either byte order.
fn unpacked(row: &[u8], at: usize, bits: usize) -> u64 {
    let end = (at + 1) * bits;
    let bytes = row[at * bits / 8..end.div_ceil(8)].iter().fold(0, |all, &byte| all << 8 | u64::from(byte));
    bytes >> (end.next_multiple_of(8) - end) & ((1 << bits) - 1)
}

/// Adds to each number of `size` bytes the one that lies `distance` numbers before it.
fn add_up(row: &mut [u8], size: usize, distance: usize) {
    for start in (distance * size..row.len()).step_by(size) {
        let mut sum = 0;
        for at in start..start + size {
            sum = (sum >> 8) + u16::from(row[at]) + u16::from(row[at - distance * size]);
            row[at] = sum as u8;
        }
    }
}
