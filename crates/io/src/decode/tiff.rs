//! TIFF: any page, in the layouts and kinds of pixel that scanners and microscopes write.
//!
//! `tiff` reads the tags, and JPEG. It is shown a [`Patched`](patched::Patched) file, in which the wanted page is the
//! first and has plain greys. Strips and tiles are put together here, since it knows too few of their forms.

mod bilevel;
mod chunks;
mod compression;
mod directories;
mod labels;
mod layout;
mod notes;
mod numbers;
mod patched;
mod plane;
mod samples;
mod stack;

use aog_vision::Image;
use image::metadata::Orientation;

pub(crate) use self::labels::Labels;
pub(crate) use self::notes::TiffNotes;
pub(super) use self::numbers::Numbers;
pub(super) use self::patched::OnDisk;
use self::patched::Source;
use self::plane::Plane;
pub(crate) use self::stack::Stack;
use super::composite::Composite;
use super::raster::Raster;
use crate::Cause;
use crate::turn::Turn;

/// A description that does not fit the file, as where each channel has a file of its own, is passed over.
pub(super) fn stack(file: &mut dyn Source) -> Stack {
    let planes = plane::count(file);
    let declared = (planes > 1).then(|| Stack::declared(&TiffNotes::read(file)?)).flatten();
    declared.filter(|stack| stack.planes == planes).unwrap_or(Stack::plain(planes))
}

/// The upright pixels of a page, counted from 1, with all its channels.
pub(super) fn photo(file: &mut dyn Source, page: usize, max_pixels: u64) -> Result<(Raster, Turn), Cause> {
    let notes = TiffNotes::read(file);
    // Only a file with channels need be walked to its end.
    let has_channels = notes.as_ref().and_then(Stack::declared).is_some_and(|stack| stack.channels > 1);
    let stack = if has_channels { stack(file) } else { Stack::plain(page) };
    if page == 0 || page > stack.pages() {
        return Err(Cause::NoSuchPage { page, pages: self::stack(file).pages() });
    }
    let (mut channels, orientation) = decode(file, stack.first_plane(page), max_pixels)?;
    let mut raster = if channels.len() == 1 && stack.channels == 1 {
        channels.swap_remove(0)
    } else {
        let mut composite = Composite::like(&channels[0])?;
        channels.into_iter().try_for_each(|channel| composite.add(channel))?;
        for plane in stack.planes_of(page).skip(1) {
            decode(file, plane, max_pixels)?.0.into_iter().try_for_each(|channel| composite.add(channel))?;
        }
        composite.finish()
    };
    if let Some([offset, factor]) = notes.and_then(|notes| notes.calibration()).filter(|&it| it != notes::RAISED) {
        raster.own = raster.take_levels().map(|all| all.into_iter().map(|level| offset + factor * level).collect());
    }
    Ok(raster.upright(orientation))
}

/// The upright pixels of a plane's first channel.
pub(super) fn plane(file: &mut dyn Source, plane: usize, max_pixels: u64) -> Result<(Raster, Turn), Cause> {
    let (mut channels, orientation) = decode(file, plane, max_pixels)?;
    Ok(channels.swap_remove(0).upright(orientation))
}

/// The numbers in a plane's first channel, unless it means what it shows.
pub(super) fn labels(file: &mut dyn Source, plane: usize, max_pixels: u64) -> Result<Option<Labels>, Cause> {
    Plane::find(file, plane, max_pixels).and_then(|mut plane| Labels::read(&mut plane)).map_err(with_remedy)
}

/// At least one channel, as it is stored.
fn decode(file: &mut dyn Source, plane: usize, max_pixels: u64) -> Result<(Vec<Raster>, Orientation), Cause> {
    let mut plane = Plane::find(file, plane, max_pixels).map_err(with_remedy)?;
    Ok((samples::decode(&mut plane).map_err(with_remedy)?, plane.orientation))
}

fn with_remedy(cause: Cause) -> Cause {
    match cause {
        Cause::BadImage(fault) => Cause::BadImage(format!("{fault}; `tiffcp -c lzw FILE new.tif` may mend it")),
        other => other,
    }
}

/// An upright page of one bit a pixel, kept as bits. Nothing for any other, or for one with a fault, which [`photo`] names.
pub(super) fn two_tone(file: &mut dyn Source, page: usize, max_pixels: u64) -> Option<(Image, Turn)> {
    if TiffNotes::read(file).as_ref().and_then(Stack::declared).is_some_and(|stack| stack.channels > 1) {
        return None;
    }
    let mut plane = Plane::find(file, page, max_pixels).ok()?;
    let turn = Turn::of(plane.orientation);
    Some((bilevel::decode(&mut plane, turn)?, turn))
}

/// The width and height of the first page.
pub(super) fn dimensions(file: &mut dyn Source) -> Option<(u32, u32)> {
    let patches = directories::pages(file, 1).ok()?.first()?.patches.clone();
    patched::reader(&mut patched::Patched::new(file, patches).ok()?).ok()?.dimensions().ok()
}
