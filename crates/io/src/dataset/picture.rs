//! A label image as its distinct values, and each pixel's.

use std::collections::HashMap;
use std::path::Path;

use image::ImageFormat;

use crate::Cause;
use crate::decode::{ImageFile, Labels, palette_indices, read_labels};
use crate::region::{self, Region};
use crate::turn::Size;

/// More distinct values than this are shades, not labels.
const MOST_VALUES: usize = 4096;

/// What a pixel holds. A grey one, or one of a palette, has both.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Value {
    pub(super) number: Option<u32>,
    pub(super) colour: Option<[u8; 3]>,
}

pub(super) struct Picture {
    pub(super) width: usize,
    /// `None` is transparent.
    pub(super) values: Vec<Option<Value>>,
    /// Each pixel's place among the values, by rows.
    pub(super) pixels: Vec<u16>,
}

impl Picture {
    pub(super) fn read(path: &Path, max_pixels: u64) -> Result<Self, Cause> {
        if let Some(labels) = read_labels(path, 1, max_pixels)? {
            return Self::of_labels(&labels);
        }
        let file = ImageFile::read(path, max_pixels)?;
        if file.format == ImageFormat::Jpeg {
            return Err(Cause::ShadedLabels);
        }
        let image = file.decode(max_pixels)?;
        let width = image.width() as usize;
        let is_grey = !image.color().has_color();
        if image.color().bytes_per_pixel() == 2 * image.color().channel_count() {
            let value = |&[red, green, blue, alpha]: &[u16; 4]| {
                let levels = [red, green, blue];
                let number = (red == green && green == blue).then_some(red.into());
                // An 8-bit level is stretched to 16 bits by repeating its byte.
                let is_colour = number.is_none() || !is_grey && red.is_multiple_of(257);
                let colour = is_colour.then(|| levels.map(|level| (level >> 8) as u8));
                (alpha > 0).then_some(Value { number, colour })
            };
            return Self::of(width, image.into_rgba16().as_chunks().0.iter().map(value));
        }
        let (indices, has_colours) =
            palette_indices(&file, width).map_or((None, true), |it| (Some(it.indices), !it.is_unfilled));
        let value = |(place, &[red, green, blue, alpha]): (usize, &[u8; 4])| {
            let number = indices.as_ref().map(|indices| indices[place]).or(is_grey.then_some(red.into()));
            (alpha > 0).then_some(Value { number, colour: has_colours.then_some([red, green, blue]) })
        };
        Self::of(width, image.into_rgba8().as_chunks().0.iter().enumerate().map(value))
    }

    pub(super) fn size(&self) -> Size {
        (self.width, self.pixels.len() / self.width.max(1))
    }

    /// The pixels of each value that is not transparent.
    pub(super) fn regions(&self) -> Vec<(Value, Region)> {
        let mut regions = vec![Region::default(); self.values.len()];
        region::runs(&self.pixels, self.width, usize::from).for_each(|(place, run)| regions[place].runs.push(run));
        self.values.iter().zip(regions).filter_map(|(value, region)| Some(((*value)?, region))).collect()
    }

    /// Negative numbers and missing data are void.
    fn of_labels(labels: &Labels) -> Result<Self, Cause> {
        if !labels.are_whole() {
            return Err(Cause::ShadedLabels);
        }
        if let Some(number) = labels.numbers.iter().find(|&&number| number > u32::MAX.into()) {
            return Err(Cause::BadImage(format!("the label {number} has more than 32 bits")));
        }
        let value = |number: f64| Value { number: Some(number as u32), colour: labels.colour(number) };
        Self::of(labels.width, labels.numbers.iter().map(|&number| (number >= 0.0).then(|| value(number))))
    }

    fn of(width: usize, all: impl ExactSizeIterator<Item = Option<Value>>) -> Result<Self, Cause> {
        let mut picture = Self { width, values: Vec::new(), pixels: Vec::with_capacity(all.len()) };
        let mut places = HashMap::new();
        for value in all {
            let last = picture.pixels.last().copied().filter(|&last| picture.values[usize::from(last)] == value);
            let place = last.unwrap_or_else(|| *places.entry(value).or_insert(picture.values.len() as u16));
            picture.values.extend((usize::from(place) == picture.values.len()).then_some(value));
            picture.pixels.push(place);
            if picture.values.len() > MOST_VALUES {
                return Err(Cause::ShadedLabels);
            }
        }
        Ok(picture)
    }
}

impl Value {
    /// Whether it is no more than a number: a grey level, or an index into a palette of greys or of nothing.
    pub(super) fn is_plain(self) -> bool {
        self.number.is_some_and(|number| self.colour.is_none_or(|colour| colour.map(u32::from) == [number; 3]))
    }

    /// A number may also be stored in all three channels.
    pub(super) fn as_number(self) -> Option<u32> {
        self.number
            .or(self.colour.filter(|&[red, green, blue]| red == green && green == blue).map(|grey| grey[0].into()))
    }
}
