//! A folder of images, each as one row.

use std::path::Path;

use aog_bits::BitMatrix;
use aog_vision::luma;

use super::loaded::Rows;
use super::packer::Packer;
use crate::{Cause, Error, ReadSettings, RowSettings, list_images, read_image_with};

pub(super) fn read(folder: &Path, packer: &mut Packer, settings: &RowSettings) -> Result<Rows, Error> {
    let reading = ReadSettings { max_pixels: settings.max_pixels, ..ReadSettings::default() };
    let mut rows = Rows::new(BitMatrix::default());
    let mut names = Vec::new();
    let mut has_colour = false;
    for listed in list_images(folder) {
        let (image, path) = match listed.and_then(|path| Ok((read_image_with(&path, &reading)?, path))) {
            Ok(read) => read,
            Err(problem) => {
                rows.problems.push(problem);
                continue;
            }
        };
        let found = (image.width(), image.height());
        match rows.image_size.replace(found) {
            None => rows.bits = BitMatrix::with_columns(found.0 * found.1),
            Some(expected) if expected != found => return Err(Error::new(path, Cause::ImageSize { found, expected })),
            Some(_) => {}
        }
        let (pixels, _) = image.rgb().as_chunks::<3>();
        has_colour = has_colour || pixels.iter().any(|&[red, green, blue]| red != green || green != blue);
        let greys: Vec<_> = pixels.iter().copied().map(luma).collect();
        packer
            .push_bytes(&mut rows.bits, &greys, |at| [names.len() + 1, at + 1])
            .map_err(|cause| Error::new(&path, cause))?;
        names.push(path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into_owned());
    }
    if names.is_empty() {
        return Err(rows.problems.into_iter().next().unwrap_or_else(|| Error::new(folder, Cause::NoImages)));
    }
    rows.notes.extend(has_colour.then(|| "Colours are read as grey levels.".into()));
    Ok(Rows { names: Some(names), ..rows })
}
