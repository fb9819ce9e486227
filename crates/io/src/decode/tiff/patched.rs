//! A file that reads as if some of its bytes were others.

use std::io::{BufReader, Read, Result, Seek, SeekFrom};

use tiff::TiffResult;
use tiff::decoder::Decoder;

/// A file on disk or in memory.
pub(crate) trait Source: Read + Seek {}

impl<File: Read + Seek> Source for File {}

/// The one type that the decoder is compiled for.
pub(super) type Reader<'a> = Decoder<BufReader<&'a mut dyn Source>>;

pub(super) fn reader(file: &mut dyn Source) -> TiffResult<Reader<'_>> {
    file.rewind()?;
    Decoder::new(BufReader::new(file))
}

pub(super) struct Patched<'a> {
    file: &'a mut dyn Source,
    at: u64,
    patches: Vec<(u64, u8)>,
}

impl<'a> Patched<'a> {
    pub(super) fn new(file: &'a mut dyn Source, patches: Vec<(u64, u8)>) -> Result<Self> {
        file.rewind()?;
        Ok(Self { file, at: 0, patches })
    }
}

impl Read for Patched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let count = self.file.read(buffer)?;
        let start = self.at;
        self.at += count as u64;
        for &(at, byte) in self.patches.iter().filter(|(at, _)| (start..self.at).contains(at)) {
            buffer[(at - start) as usize] = byte;
        }
        Ok(count)
    }
}

impl Seek for Patched<'_> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64> {
        self.at = self.file.seek(to)?;
        Ok(self.at)
    }
}
