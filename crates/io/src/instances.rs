//! Instance masks: a label image of 16 bits, in which each object has its number and the ground has 0.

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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Instances {
    width: usize,
    height: usize,
    numbers: Vec<u16>,
}

impl Instances {
    /// Numbers the objects from 1, and again after 65,535. A pixel that several share goes to the first.
    pub fn new<'a>(width: usize, height: usize, masks: impl IntoIterator<Item = Option<&'a Mask>>) -> Self {
        let mut numbers = vec![0; width * height];
        for (mask, number) in masks.into_iter().zip((1..=u16::MAX).cycle()) {
            for (x, y) in mask.into_iter().flat_map(Mask::pixels).filter(|&(x, y)| x < width && y < height) {
                let pixel = &mut numbers[y * width + x];
                *pixel = if *pixel == 0 { number } else { *pixel };
            }
        }
        Self { width, height, numbers }
    }

    /// The number of each pixel, by rows.
    pub fn numbers(&self) -> &[u16] {
        &self.numbers
    }

    /// The pixels of all objects.
    pub fn union(&self) -> Mask {
        Mask::from_fn(self.width, self.height, |x, y| self.numbers[y * self.width + x] > 0)
    }

    /// Writes a grey PNG of 16 bits, replacing any file of that name.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let samples = self.samples();
        let note = (CHECKSUM, checksum(&samples));
        let pixel = (ColorType::Grayscale, BitDepth::Sixteen);
        let bytes = encode_png((self.width, self.height), pixel, &samples, Some(note));
        write_unsettled(path.as_ref(), &bytes.map_err(|cause| Error::new(&path, cause))?)
    }

    /// Those of a file that is as [`write`](Self::write) left it.
    pub(crate) fn read_untouched(path: &Path, max_pixels: u64) -> Result<Option<Self>, Cause> {
        let file = ImageFile::read(path, max_pixels)?;
        let DynamicImage::ImageLuma16(grey) = file.decode(max_pixels)? else { return Ok(None) };
        let read = Self { width: grey.width() as usize, height: grey.height() as usize, numbers: grey.into_raw() };
        let chunk = format!("{CHECKSUM}\0{}", checksum(&read.samples()));
        Ok(file.bytes.windows(chunk.len()).any(|bytes| bytes == chunk.as_bytes()).then_some(read))
    }

    /// Whether a picture shows all objects as white on black.
    pub(crate) fn is_merged_in(&self, mask: &Image) -> bool {
        let is_shown = |(pixel, &number): (&[u8; 3], &u16)| *pixel == [if number > 0 { u8::MAX } else { 0 }; 3];
        (mask.width(), mask.height()) == (self.width, self.height)
            && mask.rgb().as_chunks().0.iter().zip(&self.numbers).all(is_shown)
    }

    fn samples(&self) -> Vec<u8> {
        self.numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
    }
}

fn checksum(samples: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(samples))
}
