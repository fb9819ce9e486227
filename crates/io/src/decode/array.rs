//! Pixels that are in memory already. They mean what they would in a TIFF.

use aog_vision::{Image, Mask};
use image::DynamicImage;
use tiff::decoder::DecodingResult;

use super::composite::Composite;
use super::limits::check_size;
use super::raster::{Raster, deep, shallow};
use super::rgb::to_photo;
use super::tiff::{Labels, Numbers};
use crate::{Cause, ReadSettings, mask};

/// The values of an array, by rows and with the channels of a pixel together.
#[derive(Debug)]
#[non_exhaustive]
pub enum Samples {
    /// From 0 to 255.
    Bytes(Vec<u8>),
    /// A camera's levels, of which not all bits need be in use.
    Words(Vec<u16>),
    /// Whole numbers of any range.
    Integers(Vec<i64>),
    /// From 0 to 1, or of any other range.
    Floats(Vec<f64>),
}

/// An array of pixels.
///
/// ```
/// use aog_io::{Pixels, ReadSettings, Samples};
///
/// let pixels = Pixels::new((3, 1, 1), Samples::Floats(vec![0.0, 0.5, 1.0]), false, &ReadSettings::default())?;
/// let (image, levels) = pixels.photo()?;
/// assert_eq!((image.pixel(1, 0), levels), ([128; 3], Some(vec![0.0, 0.5, 1.0])));
/// # Ok::<(), aog_io::Cause>(())
/// ```
#[derive(Debug)]
pub struct Pixels {
    size: (usize, usize),
    channels: usize,
    samples: DecodingResult,
    has_alpha: bool,
}

impl Pixels {
    /// From the width, height and channels. One channel is grey and three are RGB, each before any of opacity. Any
    /// other number are a microscope's.
    pub fn new(
        (width, height, channels): (usize, usize, usize),
        samples: Samples,
        has_alpha: bool,
        settings: &ReadSettings,
    ) -> Result<Self, Cause> {
        let side = |length: usize| length.try_into().unwrap_or(u32::MAX);
        check_size((side(width), side(height)), settings.max_pixels)?;
        let (count, samples) = match samples {
            Samples::Bytes(all) => (all.len(), DecodingResult::U8(all)),
            Samples::Words(all) => (all.len(), DecodingResult::U16(all)),
            Samples::Integers(all) => (all.len(), DecodingResult::I64(all)),
            Samples::Floats(all) => (all.len(), DecodingResult::F64(all)),
        };
        let is_whole = count > 0 && count == width.saturating_mul(height).saturating_mul(channels);
        let fits = is_whole && (!has_alpha || matches!(channels, 2 | 4));
        fits.then_some(Self { size: (width, height), channels, samples, has_alpha }).ok_or_else(misfit)
    }

    /// The photo, and its own levels as [`read_page_with_levels`](crate::read_page_with_levels) gives them.
    pub fn photo(self) -> Result<(Image, Option<Vec<f32>>), Cause> {
        let mut raster = self.raster()?;
        let levels = raster.take_levels();
        Ok((to_photo(raster.image)?, levels))
    }

    /// The objects that it marks as a mask file would. Only bytes can be dark on light.
    pub fn masks(self) -> Result<Vec<Mask>, Cause> {
        let (width, height) = self.size;
        let is_picture = self.channels > 1 || matches!(self.samples, DecodingResult::U8(_));
        let labels = (!is_picture).then(|| {
            let all = Numbers::of(&self.samples);
            let numbers = (0..width * height).map(|at| all.at(at)).collect();
            Labels { width, height, numbers, palette: None, is_deep: true }
        });
        mask::of_array(labels, || Ok(self.raster()?.image))
    }

    fn raster(self) -> Result<Raster, Cause> {
        let Self { size, channels, samples, has_alpha } = self;
        let plain = |image: Option<DynamicImage>| image.map(Raster::plain).ok_or_else(misfit);
        let is_picture = has_alpha || matches!(channels, 1 | 3);
        let samples = match samples {
            DecodingResult::U8(all) if is_picture => return plain(shallow(size, all)),
            DecodingResult::U16(all) if is_picture => return plain(deep(size, all)),
            other => other,
        };
        let all = Numbers::of(&samples);
        let bands = |first: usize, count: usize| {
            all.picked(size.0 * size.1 * count, move |at| at / count * channels + first + at % count)
        };
        let toned = |shown: &Numbers, own: Vec<f32>| {
            Ok::<_, Cause>(Raster { own: Some(own), ..plain(deep(size, shown.fitted(None)))? })
        };
        if is_picture {
            let colours = channels - usize::from(has_alpha);
            return toned(&all, bands(0, colours).means(colours));
        }
        let channel = |index: usize| toned(&bands(index, 1), bands(index, 1).means(1));
        let first = channel(0)?;
        let mut composite = Composite::like(&first)?;
        composite.add(first)?;
        (1..channels).try_for_each(|index| composite.add(channel(index)?))?;
        Ok(composite.finish())
    }
}

fn misfit() -> Cause {
    Cause::BadImage("its samples do not fit its size".to_owned())
}
