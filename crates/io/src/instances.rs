//! Instance masks: a label image of 16 bits, in which each object has its number and the ground has 0.

use std::ops::Range;
use std::path::Path;

use aog_vision::{Image, Mask};
use image::DynamicImage;
use png::{BitDepth, ColorType};

use crate::decode::ImageFile;
use crate::encode::{encode_png, write_unsettled};
use crate::{Cause, Error};

/// The folder for them, beside `masks/`.
pub(crate) const FOLDER: &str = "instances";
/// The key of a text chunk with the pixels' checksum, by which a correction shows.
const CHECKSUM: &str = "aogChecksum";

/// Which object each pixel of an image belongs to.
///
/// ```
/// use aog_io::Instances;
/// use aog_vision::Mask;
///
/// let [left, middle] = [0..2, 1..3].map(|columns| Mask::from_fn(4, 1, |x, _| columns.contains(&x)));
/// assert_eq!(Instances::new(4, 1, [Some(&left), None, Some(&middle)]).numbers(), [1, 1, 3, 0]);
/// ```
#[derive(Debug, Clone)]
pub struct Instances {
    width: usize,
    height: usize,
    /// Runs with their numbers. Where they overlap, the first counts.
    runs: Vec<((usize, Range<usize>), u16)>,
}

impl PartialEq for Instances {
    fn eq(&self, other: &Self) -> bool {
        self.size() == other.size() && self.samples() == other.samples()
    }
}

impl Instances {
    /// Numbers the objects from 1, and again after 65,535. A pixel that several share goes to the first.
    pub fn new<'a>(width: usize, height: usize, masks: impl IntoIterator<Item = Option<&'a Mask>>) -> Self {
        let mut runs = Vec::new();
        for (mask, number) in masks.into_iter().zip((1..=u16::MAX).cycle()) {
            let own = mask
                .map(Mask::runs)
                .unwrap_or_default()
                .into_iter()
                .filter(|(y, run)| *y < height && run.start < width);
            runs.extend(own.map(|(y, run)| ((y, run.start..run.end.min(width)), number)));
        }
        Self { width, height, runs }
    }

    /// The number of each pixel, by rows.
    pub fn numbers(&self) -> Vec<u16> {
        self.samples().as_chunks().0.iter().map(|&sample| u16::from_be_bytes(sample)).collect()
    }

    /// The pixels of all objects.
    pub fn union(&self) -> Mask {
        Mask::from_runs(self.width, self.height, &self.runs.iter().map(|(run, _)| run.clone()).collect::<Vec<_>>())
    }

    /// Writes a grey PNG of 16 bits, replacing any file of that name.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let samples = self.samples();
        let note = (CHECKSUM, checksum(&samples));
        let pixel = (ColorType::Grayscale, BitDepth::Sixteen);
        let bytes = encode_png((self.width, self.height), pixel, &samples, Some(note));
        write_unsettled(path.as_ref(), &bytes.map_err(|cause| Error::new(&path, cause))?)
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// Those of a file that is as [`write`](Self::write) left it.
    pub(crate) fn read_untouched(path: &Path, max_pixels: u64) -> Result<Option<Self>, Cause> {
        let file = ImageFile::read(path, max_pixels)?;
        let DynamicImage::ImageLuma16(grey) = file.decode(max_pixels)? else { return Ok(None) };
        let mut read = Self { width: grey.width() as usize, height: grey.height() as usize, runs: Vec::new() };
        for (y, row) in grey.chunks(read.width).enumerate() {
            let mut end = 0;
            for run in row.chunk_by(|a, b| a == b) {
                end += run.len();
                read.runs.extend((run[0] > 0).then(|| ((y, end - run.len()..end), run[0])));
            }
        }
        let chunk = format!("{CHECKSUM}\0{}", checksum(&read.samples()));
        Ok(file.bytes.windows(chunk.len()).any(|bytes| bytes == chunk.as_bytes()).then_some(read))
    }

    /// Whether a picture shows all objects as white on black.
    pub(crate) fn is_merged_in(&self, mask: &Image) -> bool {
        let is_shown = |(pixel, &number): (&[u8; 3], &u16)| *pixel == [if number > 0 { u8::MAX } else { 0 }; 3];
        (mask.width(), mask.height()) == (self.width, self.height)
            && mask.rgb().as_chunks().0.iter().zip(&self.numbers()).all(is_shown)
    }

    fn samples(&self) -> Vec<u8> {
        let mut samples = vec![0; 2 * self.width * self.height];
        for ((y, columns), number) in self.runs.iter().rev() {
            let run = &mut samples[2 * y * self.width..][2 * columns.start..2 * columns.end];
            run.copy_from_slice(&number.to_be_bytes().repeat(columns.len()));
        }
        samples
    }
}

fn checksum(samples: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(samples))
}
