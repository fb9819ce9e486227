//! One plane of a TIFF, found and ready to be decoded.

use std::io::SeekFrom;

use image::metadata::Orientation;
use tiff::decoder::{DecodingResult, Limits};
use tiff::tags::Tag;

use super::layout::{Format, Layout, Model, UNCOMPRESSED, cause};
use super::notes::{RAISED, TiffNotes};
use super::patched::{Patched, Reader, Source, reader};
use super::{chunks, directories};
use crate::Cause;
use crate::decode::limits::{check_size, most_bytes};

pub(super) struct Plane<'a> {
    file: Patched<'a>,
    max_pixels: u64,
    pub(super) layout: Layout,
    /// All reds, then all greens, then all blues.
    pub(super) palette: Option<Vec<u16>>,
    /// Whether zero is white.
    pub(super) is_inverted: bool,
    /// Whether signed samples are stored as ImageJ does, raised by 32,768.
    is_raised: bool,
    pub(super) orientation: Orientation,
}

impl<'a> Plane<'a> {
    /// Planes count from 1.
    pub(super) fn find(file: &'a mut dyn Source, plane: usize, max_pixels: u64) -> Result<Self, Cause> {
        let pages = directories::pages(file, plane)?;
        let is_listed = (1..=pages.len()).contains(&plane);
        if !is_listed {
            let planes = count(file);
            if pages.is_empty() || !(1..=planes).contains(&plane) {
                return Err(Cause::NoSuchPage { page: plane, pages: planes });
            }
        }
        let is_raised = TiffNotes::read(file).and_then(|notes| notes.calibration()) == Some(RAISED);
        let directories::Page { patches, has_palette, is_inverted } = pages[plane.min(pages.len()) - 1].clone();
        let mut file = Patched::new(file, patches)?;
        let mut reader = open(&mut file, max_pixels)?;
        let mut layout = Layout::read(&mut reader)?;
        let mut tag = |tag| reader.find_tag_unsigned_vec::<u16>(tag).ok().flatten().unwrap_or_default();
        let orientation = tag(Tag::Orientation).first().and_then(|&tag| Orientation::from_exif(tag.try_into().ok()?));
        let palette = has_palette.then(|| tag(Tag::ColorMap));
        drop(reader);
        // Tiles may overhang the image, and a pixel may have thousands of bands.
        let stored_width = layout.width.next_multiple_of(layout.chunk_width) as u64;
        let bytes = stored_width.saturating_mul((layout.height * layout.bands * layout.sample_bytes()) as u64);
        if bytes > most_bytes(max_pixels) {
            return Err(Cause::OutOfMemory(bytes));
        }
        if !is_listed {
            let before = (plane as u64 - 1) * plane_bytes(&layout);
            layout.chunks.iter_mut().for_each(|(offset, _)| *offset = offset.saturating_add(before));
        }
        let is_raised = is_raised && layout.format == Format::Unsigned && layout.bits == 16;
        let orientation = orientation.unwrap_or(Orientation::NoTransforms);
        Ok(Self { file, max_pixels, layout, palette, is_inverted, is_raised, orientation })
    }

    /// The file's own values, of each pixel in turn.
    pub(super) fn samples(&mut self) -> Result<DecodingResult, Cause> {
        Ok(match chunks::samples(&mut open(&mut self.file, self.max_pixels)?, &self.layout)? {
            DecodingResult::U16(raised) if self.is_raised => {
                DecodingResult::I16(raised.into_iter().map(|it| i16::MIN.wrapping_add_unsigned(it)).collect())
            }
            samples => samples,
        })
    }

    /// The packed rows of a plane of one bit a pixel; nothing for any other.
    pub(super) fn bits(&mut self) -> Option<Vec<u8>> {
        let Layout { bits: 1, bands: 1, model: Model::Grey, width, chunk_width, .. } = self.layout else { return None };
        let is_aligned = chunk_width >= width || chunk_width.is_multiple_of(8);
        is_aligned.then(|| chunks::bits(&mut open(&mut self.file, self.max_pixels).ok()?, &self.layout).ok())?
    }
}

pub(super) fn count(file: &mut dyn Source) -> usize {
    match directories::pages(file, usize::MAX).map_or(0, |pages| pages.len()) {
        0 => 1,
        1 => count_unlisted(file).unwrap_or(1),
        listed => listed,
    }
}

/// Above 4 GB, ImageJ writes one directory, and all planes behind the first. So does tifffile with `truncate`.
fn count_unlisted(file: &mut dyn Source) -> Option<usize> {
    let notes = TiffNotes::read(file)?;
    let images = notes.of_imagej("images").and_then(|count| count.trim().parse().ok());
    let samples = notes.truncated_samples();
    images.or(samples)?;
    let length = file.seek(SeekFrom::End(0)).ok()?;
    let layout = Plane::find(file, 1, u64::MAX).ok()?.layout;
    let declared = images.or_else(|| samples?.checked_div(layout.width * layout.height * layout.bands))?;
    let held = (length.checked_sub(layout.chunks.first()?.0)? / plane_bytes(&layout)) as usize;
    // A plane that is cut short is counted, so that reading it names the fault.
    (layout.compression == UNCOMPRESSED && held > 1).then(|| declared.clamp(1, held + 1))
}

fn plane_bytes(layout: &Layout) -> u64 {
    ((layout.width * layout.bands * layout.bits).div_ceil(8) * layout.height) as u64
}

fn open(file: &mut dyn Source, max_pixels: u64) -> Result<Reader<'_>, Cause> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = most_bytes(max_pixels).try_into().unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut reader = reader(file).map_err(cause)?;
    check_size(reader.dimensions().map_err(cause)?, max_pixels)?;
    Ok(reader.with_limits(limits))
}
