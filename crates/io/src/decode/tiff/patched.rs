//! A file that reads as if some of its bytes were others.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Result, Seek, SeekFrom};

use tiff::TiffResult;
use tiff::decoder::Decoder;

use crate::decode::version::Version;

/// A file on disk or in memory.
pub(crate) trait Source: Read + Seek {
    fn version(&self) -> Option<&Version> {
        None
    }
}

impl Source for Cursor<&[u8]> {}

impl Source for Patched<'_> {}

impl Source for OnDisk {
    fn version(&self) -> Option<&Version> {
        Some(&self.version)
    }
}

pub(in crate::decode) struct OnDisk {
    pub(in crate::decode) file: BufReader<File>,
    pub(in crate::decode) version: Version,
}

impl Read for OnDisk {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.file.read(buffer)
    }
}

impl Seek for OnDisk {
    fn seek(&mut self, to: SeekFrom) -> Result<u64> {
        self.file.seek(to)
    }
}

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
