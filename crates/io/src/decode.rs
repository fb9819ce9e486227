//! From a file to upright pixels.

mod array;
mod composite;
mod depth;
mod exif;
mod file;
mod indexed;
mod jpeg;
mod limits;
mod palette;
mod pdf;
mod pixels;
mod raster;
mod rgb;
mod tiff;
mod version;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use aog_vision::Image;
use image::{DynamicImage, ImageFormat};

pub use self::array::{Pixels, Samples};
pub(crate) use self::file::ImageFile;
pub(crate) use self::limits::check_room;
pub(crate) use self::palette::palette_indices;
use self::raster::Raster;
use self::rgb::to_photo;
use self::tiff::OnDisk;
pub(crate) use self::tiff::{Labels, Stack, TiffNotes};
use self::version::Version;
use crate::turn::Turn;
use crate::{Cause, Error, ReadSettings};

/// Reads a photo as upright 8-bit RGB, grey or bits, within the default limits. Of several pages it reads the first.
///
/// The format is told by the contents, not the extension. Transparent pixels are laid on white.
pub fn read_image(path: impl AsRef<Path>) -> Result<Image, Error> {
    read_image_with(path, &ReadSettings::default())
}

/// [`read_image`] within the given limits.
pub fn read_image_with(path: impl AsRef<Path>, settings: &ReadSettings) -> Result<Image, Error> {
    read_page(path, 1, settings)
}

/// [`read_image_with`] for any page of a file, counted from 1.
pub fn read_page(path: impl AsRef<Path>, page: usize, settings: &ReadSettings) -> Result<Image, Error> {
    let path = path.as_ref();
    read_photo(path, page, settings.max_pixels).map(|(image, _)| image).map_err(|cause| Error::new(path, cause))
}

/// [`read_page`], and the file's own level of each pixel, by rows, unless the image has it. Channels are averaged.
pub fn read_page_with_levels(
    path: impl AsRef<Path>,
    page: usize,
    settings: &ReadSettings,
) -> Result<(Image, Option<Vec<f32>>), Error> {
    let mut levels = None;
    let read = read_looking(path.as_ref(), page, settings.max_pixels, &mut |raster| levels = raster.take_levels());
    Ok((read.map_err(|cause| Error::new(path, cause))?.0, levels))
}

/// The number of pages in an image file. Only a TIFF or a PDF has more than one, and the channels of a field are one page.
/// A fault shows when its page is read.
pub fn count_pages(path: impl AsRef<Path>) -> usize {
    stack_of(path.as_ref()).pages()
}

pub(crate) fn stack_of(path: &Path) -> Stack {
    if pdf::is_pdf(path) {
        return Stack::plain(pdf::count_pages(path).unwrap_or(1));
    }
    open_tiff(path).and_then(|mut file| limits::guarded(|| Ok(tiff::stack(&mut file))).ok()).unwrap_or(Stack::plain(1))
}

/// A plane of a TIFF in its own depth; nothing for another format.
pub(crate) fn read_plane(path: &Path, plane: usize, max_pixels: u64) -> Option<Result<DynamicImage, Cause>> {
    let mut file = open_tiff(path)?;
    Some(limits::guarded(|| Ok(tiff::plane(&mut file, plane, max_pixels)?.0.image)))
}

/// The exact numbers in a plane of a TIFF; nothing for another format, or for pixels that mean what they show.
pub(crate) fn read_labels(path: &Path, plane: usize, max_pixels: u64) -> Result<Option<Labels>, Cause> {
    open_tiff(path).map_or(Ok(None), |mut file| limits::guarded(|| tiff::labels(&mut file, plane, max_pixels)))
}

pub(crate) fn tiff_notes(path: &Path) -> Option<TiffNotes> {
    let mut file = open_tiff(path)?;
    limits::guarded(|| Ok(TiffNotes::read(&mut file))).ok()?
}

/// The upright photo, and how it was turned to be so.
pub(crate) fn read_photo(path: &Path, page: usize, max_pixels: u64) -> Result<(Image, Turn), Cause> {
    read_looking(path, page, max_pixels, &mut |_| {})
}

pub(crate) fn photo_of(file: &ImageFile, max_pixels: u64) -> Result<(Image, Turn), Cause> {
    decode_looking(file, max_pixels, &mut |_| {})
}

/// Is shown the pixels before they are brought to 8 bits.
type Onlooker<'a> = &'a mut dyn FnMut(&mut Raster);

fn read_looking(path: &Path, page: usize, max_pixels: u64, look: Onlooker) -> Result<(Image, Turn), Cause> {
    // A scan of many pages is never held whole.
    if let Some(mut file) = open_tiff(path) {
        if let Ok(Some(page)) = limits::guarded(|| Ok(tiff::two_tone(&mut file, page, max_pixels))) {
            return Ok(page);
        }
        let (mut raster, turn) = limits::guarded(|| tiff::photo(&mut file, page, max_pixels))?;
        look(&mut raster);
        return Ok((to_photo(raster.image)?, turn));
    }
    if pdf::is_pdf(path) {
        return Ok((pdf::read_page(path, page, max_pixels)?, Turn::NONE));
    }
    let file = ImageFile::read(path, max_pixels)?;
    if page == 1 { decode_looking(&file, max_pixels, look) } else { Err(Cause::NoSuchPage { page, pages: 1 }) }
}

fn decode_looking(file: &ImageFile, max_pixels: u64, look: Onlooker) -> Result<(Image, Turn), Cause> {
    if let Some(image) = indexed::decode(&file.bytes, max_pixels) {
        return Ok((image, Turn::NONE));
    }
    let (mut raster, turn) = file.photo(max_pixels)?;
    look(&mut raster);
    Ok((to_photo(raster.image)?, turn))
}

/// Nothing for a pipe, whose first bytes would be lost.
fn open_tiff(path: &Path) -> Option<OnDisk> {
    let mut file = BufReader::new(path.is_file().then(|| File::open(path))?.ok()?);
    (file::format_of(std::io::BufRead::fill_buf(&mut file).ok()?).ok()? == ImageFormat::Tiff)
        .then_some(OnDisk { file, version: Version::of(path).ok()? })
}
