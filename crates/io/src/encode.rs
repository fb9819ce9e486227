//! Writing files.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use aog_vision::{Image, Mask};
use png::{BitDepth, ColorType, Compression, Encoder, Filter};

use crate::{Cause, Error};

/// Writes an image as an RGB PNG, replacing any file of that name.
pub fn write_image(path: impl AsRef<Path>, image: &Image) -> Result<(), Error> {
    write_png(path.as_ref(), image.width(), image.height(), ColorType::Rgb, image.rgb())
}

/// The same as a grey PNG if the image is stored so, which takes a third of the memory.
pub fn write_compact_image(path: impl AsRef<Path>, image: &Image) -> Result<(), Error> {
    write_unsettled(path.as_ref(), &compact_png(image).map_err(|cause| Error::new(&path, cause))?)
}

/// A PNG that is grey if the image is stored so.
pub(crate) fn compact_png(image: &Image) -> Result<Vec<u8>, Cause> {
    if !image.is_stored_grey() {
        return png_bytes(image.width(), image.height(), ColorType::Rgb, image.rgb());
    }
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, image.width() as u32, image.height() as u32);
    encoder.set_compression(Compression::Fast);
    let encoded = encoder.write_header().and_then(|mut writer| {
        let mut rows = writer.stream_writer()?;
        let mut scratch = Vec::new();
        (0..image.height()).try_for_each(|y| rows.write_all(image.grey_span(y, 0..image.width(), &mut scratch)))?;
        rows.finish()?;
        writer.finish()
    });
    encoded.map_err(|error| Cause::BadImage(error.to_string()))?;
    Ok(bytes)
}

/// Writes a mask as a grey PNG of 0 and 255, replacing any file of that name.
pub fn write_mask(path: impl AsRef<Path>, mask: &Mask) -> Result<(), Error> {
    let mut grey = vec![0; mask.width() * mask.height()];
    mask.runs().into_iter().for_each(|(y, columns)| grey[y * mask.width()..][columns].fill(255));
    write_png(path.as_ref(), mask.width(), mask.height(), ColorType::Grayscale, &grey)
}

fn write_png(path: &Path, width: usize, height: usize, colour: ColorType, samples: &[u8]) -> Result<(), Error> {
    let bytes = png_bytes(width, height, colour, samples).map_err(|cause| Error::new(path, cause))?;
    write_unsettled(path, &bytes)
}

/// For what can be made again: waiting for the disk would cost more than parsing does.
pub(crate) fn write_unsettled(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, bytes, |_| Ok(()))
}

fn png_bytes(width: usize, height: usize, colour: ColorType, samples: &[u8]) -> Result<Vec<u8>, Cause> {
    encode_png((width, height), (colour, BitDepth::Eight), samples, None)
}

/// `note` is the key and the words of a text chunk.
pub(crate) fn encode_png(
    (width, height): (usize, usize),
    (colour, depth): (ColorType, BitDepth),
    samples: &[u8],
    note: Option<(&str, String)>,
) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    let noted = note.map_or(Ok(()), |(key, words)| encoder.add_text_chunk(key.to_owned(), words));
    let encoded = noted.and_then(|()| encoder.write_header()).and_then(|mut writer| {
        writer.write_image_data(samples)?;
        writer.finish()
    });
    encoded.map_err(|error| Cause::BadImage(error.to_string()))?;
    Ok(bytes)
}

/// Writes a file so that, whatever interrupts, it holds either its old contents or all of the new.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    replace(path.as_ref(), bytes, File::sync_all)
}

fn replace(path: &Path, bytes: &[u8], settle: fn(&File) -> std::io::Result<()>) -> Result<(), Error> {
    let write = || {
        let old = path.metadata().ok();
        // A pipe or a device is written to, not replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return std::fs::write(path, bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Temporary files are private by default; one made by `create_new` has ordinary permissions.
        let mut file = tempfile::Builder::new().prefix(".aog-").make_in(folder, |name| File::create_new(name))?;
        // Not every file system has permissions.
        _ = old.map(|old| file.as_file().set_permissions(old.permissions()));
        file.as_file_mut().write_all(bytes)?;
        settle(file.as_file())?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::new(path, error))
}
