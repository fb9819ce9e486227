//! From a plane's samples to what is shown: palettes, few or many bits, several channels, opacity, inks and YCbCr.

use std::ops::Range;

use image::DynamicImage;
use tiff::decoder::DecodingResult;

use super::layout::{Format, Model};
use super::numbers::Numbers;
use super::plane::Plane;
use crate::Cause;
use crate::decode::depth::{opaque_level, spare_bits};
use crate::decode::limits::check_room;
use crate::decode::raster::{Raster, deep, shallow};

/// One raster, or one for each channel.
pub(super) fn decode(plane: &mut Plane) -> Result<Vec<Raster>, Cause> {
    let samples = plane.samples()?;
    let layout = &plane.layout;
    // For the copies on the way to 8 bits.
    check_room((layout.pixels() * layout.bands * layout.sample_bytes()) as u64)?;
    let has_channels = layout.model == Model::Grey && layout.colours > 1;
    let is_plain = !has_channels
        && layout.bands == layout.colours + usize::from(layout.has_alpha)
        && matches!(layout.model, Model::Grey | Model::Rgb)
        && !(layout.is_premultiplied || plane.is_inverted)
        && layout.bits >= 8;
    let only = |image: Option<DynamicImage>| Some(vec![Raster::plain(image?)]);
    let rasters = match (samples, &plane.palette) {
        (samples, Some(palette)) => {
            let all = Numbers::of(&samples);
            let indices = (0..layout.pixels()).map(|pixel| all.at(pixel * layout.bands) as usize);
            only(shallow((layout.width, layout.height), coloured(indices, palette)))
        }
        (DecodingResult::U8(samples), _) if is_plain => only(shallow((layout.width, layout.height), samples)),
        (DecodingResult::U16(samples), _) if is_plain && layout.no_data.is_none() => {
            only(deep((layout.width, layout.height), samples))
        }
        (DecodingResult::U8(mut levels), _) if layout.bands == 1 => {
            let white = (1 << layout.bits) - 1;
            let flip = if plane.is_inverted { u8::MAX } else { 0 };
            levels.iter_mut().for_each(|level| *level = (255 * u32::from(*level) / white) as u8 ^ flip);
            only(shallow((layout.width, layout.height), levels))
        }
        (DecodingResult::U8(samples), _) if layout.model == Model::YCbCr => only(shallow(
            (layout.width, layout.height),
            samples.chunks_exact(layout.bands).flat_map(from_luma_and_chroma).collect(),
        )),
        (samples, _) => {
            // Levels of 16 bits and of the file's own are made for each band.
            check_room((layout.pixels() * layout.bands * size_of::<(u16, f32)>()) as u64)?;
            let all = Numbers::of(&samples);
            let step = if has_channels { 1 } else { layout.colours };
            (0..layout.colours).step_by(step).map(|band| toned(&all, band..band + step, plane)).collect()
        }
    };
    rasters.ok_or_else(|| Cause::BadImage("its samples do not fit its size".to_owned()))
}

/// Some bands as one raster, with one range. Opacity has a range of its own.
fn toned(all: &Numbers, bands: Range<usize>, plane: &Plane) -> Option<Raster> {
    let layout = &plane.layout;
    let mut count = bands.len();
    let colours = all.picked(layout.pixels() * count, move |at| at / count * layout.bands + bands.start + at % count);
    let has_own = !layout.is_shallow() && layout.model != Model::Cmyk;
    let mut white = if layout.is_shallow() { u8::MAX.into() } else { u16::MAX };
    let mut levels = match layout.is_shallow() {
        true => colours.over(f64::from((1 << layout.bits) - 1), white),
        false => colours.fitted(layout.no_data),
    };
    let own = has_own.then(|| colours.means(count));
    if plane.is_inverted {
        // The range must be found first, since the bits that are not in use would all be set.
        let shift = if layout.is_shallow() { 0 } else { spare_bits(levels.iter().copied()) };
        white = u8::MAX.into();
        levels.iter_mut().for_each(|level| *level = white.saturating_sub(*level >> shift));
    }
    if layout.model == Model::Cmyk {
        let left = |ink: u16| u32::from(white.saturating_sub(ink));
        let light = |inks: &[u16; 4]| [0, 1, 2].map(|at| (left(inks[at]) * left(inks[3]) / u32::from(white)) as u16);
        levels = levels.as_chunks().0.iter().flat_map(light).collect();
        count = 3;
    }
    if layout.has_alpha {
        let alphas = all.picked(layout.pixels(), |pixel| pixel * layout.bands + layout.colours);
        let opaque = match (layout.format, alphas.greatest()) {
            _ if layout.is_shallow() => f64::from((1 << layout.bits) - 1),
            (Format::Unsigned, most) if layout.bits == 16 => opaque_level(most as u16).into(),
            (_, most) => most.max(1.0),
        };
        let mut veiled = Vec::with_capacity(levels.len() + layout.pixels());
        for (pixel, alpha) in levels.chunks_exact(count).zip(alphas.over(opaque, white)) {
            let share = u32::from(if layout.is_premultiplied { alpha.max(1) } else { white });
            let plain = |level: u16| ((u32::from(level) * u32::from(white) + share / 2) / share).min(white.into());
            veiled.extend(pixel.iter().map(|&level| plain(level) as u16).chain([alpha]));
        }
        levels = veiled;
    }
    let image = match white {
        u16::MAX => deep((layout.width, layout.height), levels),
        _ => shallow((layout.width, layout.height), levels.into_iter().map(|level| level as u8).collect()),
    };
    Some(Raster { image: image?, own })
}

pub(super) fn coloured(indices: impl Iterator<Item = usize>, palette: &[u16]) -> Vec<u8> {
    // The samples have 16 bits, but old programs wrote 8.
    let shift = if palette.iter().any(|&sample| sample > 255) { 8 } else { 0 };
    let sample = |at: usize| palette.get(at).map_or(0, |sample| (sample >> shift) as u8);
    indices.flat_map(|index| [0, 1, 2].map(|channel| sample(channel * (palette.len() / 3) + index))).collect()
}

/// As JPEG defines them, over the full range.
fn from_luma_and_chroma(pixel: &[u8]) -> [u8; 3] {
    let luma = f32::from(pixel[0]);
    let blue = f32::from(pixel[1]) - 128.0;
    let red = f32::from(pixel[2]) - 128.0;
    [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue].map(|it| it.round() as u8)
}
