//! Writing files.

use std::io::Write;
use std::path::Path;

use aog_vision::{Image, Mask};
use png::{ColorType, Compression, Encoder, Filter};

use crate::{Cause, Error};

/// Writes an image as an RGB PNG, replacing any file of that name.
pub fn write_image(path: impl AsRef<Path>, image: &Image) -> Result<(), Error> {
    write_png(path.as_ref(), image.width(), image.height(), ColorType::Rgb, image.rgb())
}

/// Writes a mask as a grey PNG of 0 and 255, replacing any file of that name.
pub fn write_mask(path: impl AsRef<Path>, mask: &Mask) -> Result<(), Error> {
    let mut grey = vec![0; mask.width() * mask.height()];
    mask.pixels().for_each(|(x, y)| grey[y * mask.width() + x] = 255);
    write_png(path.as_ref(), mask.width(), mask.height(), ColorType::Grayscale, &grey)
}

fn write_png(path: &Path, width: usize, height: usize, colour: ColorType, samples: &[u8]) -> Result<(), Error> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(colour);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Up);
    let encoded = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(samples)?;
        writer.finish()
    });
    encoded.map_err(|error| Error::new(path, Cause::BadImage(error.to_string())))?;
    std::fs::write(path, bytes).map_err(|error| Error::new(path, error))
}

/// Writes a file so that, whatever interrupts, it holds either its old contents or all of the new.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
    let path = path.as_ref();
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Temporary files are private by default; one made by `create_new` has ordinary permissions.
        let mut file =
            tempfile::Builder::new().prefix(".aog-").make_in(folder, |name| std::fs::File::create_new(name))?;
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::new(path, error))
}
