//! A file that reads as if some of its bytes were others.

use std::io::{Read, Result, Seek, SeekFrom};
use std::ops::Range;

/// A file on disk or in memory.
pub(crate) trait Source: Read + Seek {}

impl<File: Read + Seek> Source for File {}

pub(super) struct Patched<'a> {
    file: &'a mut dyn Source,
    at: u64,
    patches: Vec<(u64, u8)>,
    reversed: Vec<Range<u64>>,
}

impl<'a> Patched<'a> {
    pub(super) fn new(file: &'a mut dyn Source, patches: Vec<(u64, u8)>) -> Result<Self> {
        file.rewind()?;
        Ok(Self { file, at: 0, patches, reversed: Vec::new() })
    }

    /// Fax software fills each byte from its lowest bit.
    pub(super) fn reverse_bits(&mut self, mut stretches: Vec<Range<u64>>) {
        stretches.sort_by_key(|stretch| stretch.start);
        self.reversed = stretches;
    }
}

impl Read for Patched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let count = self.file.read(buffer)?;
        let start = self.at;
        self.at += count as u64;
        let place = |at: u64| (at.clamp(start, self.at) - start) as usize;
        for &(at, byte) in self.patches.iter().filter(|(at, _)| (start..self.at).contains(at)) {
            buffer[place(at)] = byte;
        }
        let first = self.reversed.partition_point(|stretch| stretch.end <= start);
        for stretch in self.reversed[first..].iter().take_while(|stretch| stretch.start < self.at) {
            buffer[place(stretch.start)..place(stretch.end)].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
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
