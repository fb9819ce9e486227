//! The body of a `.npy` or IDX file.

use std::io::{ErrorKind, Read};

use aog_bits::BitMatrix;

use super::element::Element;
use super::loaded::Rows;
use super::packer::{Packer, bits_cause};
use crate::decode::check_room;
use crate::{Cause, RowSettings};

/// Few enough system calls, and the bytes are still in the cache when they are packed.
const CHUNK_BYTES: usize = 1 << 17;

/// What a header says.
pub(super) struct Array {
    pub(super) shape: Vec<usize>,
    pub(super) element: Element,
    pub(super) is_big_endian: bool,
    /// Whether the first index runs fastest, so that the file holds one column after the other.
    pub(super) is_fortran: bool,
}

impl Array {
    pub(super) fn read(&self, file: &mut dyn Read, packer: &mut Packer, settings: &RowSettings) -> Result<Rows, Cause> {
        let (rows, columns) = self.checked_size(settings.max_pixels)?;
        let mut read = Rows::new(if self.is_fortran {
            self.transpose(&self.read_lines(file, columns, rows, packer)?)?
        } else {
            self.read_lines(file, rows, columns, packer)?
        });
        // Reading on to the end is also what makes gzip verify its checksum.
        let left_over = std::io::copy(file, &mut std::io::sink())?;
        if left_over > 0 {
            read.notes.push(format!("Ignored {left_over} bytes that follow the array."));
        }
        match self.shape[1..] {
            [_] => {}
            [height, width] | [height, width, 1] | [1, height, width] => read.image_size = Some((width, height)),
            _ => read.notes.push(format!("Each item of shape {:?} is one row of {columns} bits.", &self.shape[1..])),
        }
        Ok(read)
    }

    /// What its rows take as bits, in whole words.
    pub(super) fn packed_bytes(&self) -> u64 {
        let Some((&rows, item)) = self.shape.split_first() else { return 0 };
        let columns = item.iter().fold(1u64, |columns, &side| columns.saturating_mul(side as u64));
        (8 * columns.div_ceil(64)).saturating_mul(rows as u64)
    }

    fn checked_size(&self, limit: u64) -> Result<(usize, usize), Cause> {
        let refuse = |why: &str| Cause::BadArray(format!("its shape is {:?}, {why}", self.shape));
        if self.shape.len() < 2 {
            return Err(refuse("but rows need two dimensions or more"));
        }
        if self.shape.contains(&0) {
            return Err(Cause::NoRows);
        }
        let bytes = self.shape.iter().try_fold(self.element.bytes(), |bytes, &side| bytes.checked_mul(side));
        bytes.ok_or_else(|| refuse("which no file can hold"))?;
        let columns: usize = self.shape[1..].iter().product();
        if columns as u64 > limit {
            return Err(refuse(&format!("and the limit is {limit} values a row")));
        }
        Ok((self.shape[0], columns))
    }

    /// Packs the values in the order of the file. Buffers grow with what arrives, never with what the header claims.
    fn read_lines(
        &self,
        file: &mut dyn Read,
        lines: usize,
        length: usize,
        packer: &mut Packer,
    ) -> Result<BitMatrix, Cause> {
        let line_bytes = length * self.element.bytes();
        let mut bits = BitMatrix::with_columns(length);
        let mut chunk = Vec::new();
        let mut values = Vec::new();
        while bits.rows() < lines {
            let wanted = (CHUNK_BYTES / line_bytes).clamp(1, lines - bits.rows()) * line_bytes;
            chunk.clear();
            match file.take(wanted as u64).read_to_end(&mut chunk) {
                Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error.into()),
                _ if chunk.len() == wanted => {}
                _ if self.is_fortran => return Err(Cause::CutShort),
                _ => return Err(Cause::RowCutShort { row: bits.rows() + chunk.len() / line_bytes + 1, rows: lines }),
            }
            for line in chunk.chunks_exact(line_bytes) {
                let index = bits.rows();
                // Until the rows have doubled, their buffer grows by at most this.
                if index.is_power_of_two() {
                    let too_many = |_| Cause::BadArray(format!("there is no memory for more than {index} of its rows"));
                    check_room(2 * size_of_val(bits.view().words()) as u64).map_err(too_many)?;
                }
                let place = |at| self.place(index, at);
                if self.element == Element::U8 {
                    packer.push_bytes(&mut bits, line, place)?;
                } else {
                    self.element.decode(line, self.is_big_endian, &mut values);
                    self.check_finite(&values, bits.rows())?;
                    packer.push_values(&mut bits, &values, place)?;
                }
            }
        }
        Ok(bits)
    }

    fn check_finite(&self, values: &[f64], line: usize) -> Result<(), Cause> {
        let Some(place) = values.iter().position(|value| !value.is_finite()) else { return Ok(()) };
        let [row, column] = self.place(line, place);
        Err(Cause::BadValue { row, column, value: values[place].to_string() })
    }

    /// The row and column of a value in a line of the file, from 1.
    fn place(&self, line: usize, index: usize) -> [usize; 2] {
        if self.is_fortran { [index + 1, self.column_of(line) + 1] } else { [line + 1, index + 1] }
    }

    /// Where a line of a Fortran array belongs in a row, whose last index runs fastest.
    fn column_of(&self, line: usize) -> usize {
        self.shape[1..].iter().fold((0, line), |(column, rest), side| (column * side + rest % side, rest / side)).0
    }

    /// Turns the lines of a Fortran array into rows, 64 rows at a time so that the writes stay in the cache.
    fn transpose(&self, lines: &BitMatrix) -> Result<BitMatrix, Cause> {
        let (rows, columns) = (lines.columns(), lines.rows());
        let blocks = rows.div_ceil(64);
        let row_words = columns.div_ceil(64);
        let places: Vec<_> = (0..columns).map(|line| self.column_of(line)).collect();
        let mut bits = BitMatrix::with_columns(columns);
        for block in 0..blocks {
            let mut words = vec![0; (rows - 64 * block).min(64) * row_words];
            for (line, column) in lines.view().words().chunks_exact(blocks).zip(&places) {
                let mut rest = line[block];
                while rest != 0 {
                    words[rest.trailing_zeros() as usize * row_words + column / 64] |= 1 << (column % 64);
                    rest &= rest - 1;
                }
            }
            words.chunks_exact(row_words).try_for_each(|row| bits.push_words(row)).map_err(bits_cause)?;
        }
        Ok(bits)
    }
}
