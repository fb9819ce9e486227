//! Tells what a mask's pixel values mean: instance ids, or a figure with soft or noisy edges.

use std::collections::BTreeMap;
use std::path::Path;

use image::{DynamicImage, ImageFormat};

use super::tally::{Tally, tallies};
use super::{band, ids};
use crate::Cause;
use crate::decode::{ImageFile, Labels, palette_indices, read_labels, read_plane};
use crate::region::{self, Region, Run};

/// No one shades an edge below this level: lower values are ids or, in a JPEG, noise.
const FAINT: u32 = 32;

/// One number for each pixel: a grey level, a palette index or a packed colour.
pub(super) struct Values {
    pub(super) width: usize,
    pub(super) height: usize,
    values: Vec<u32>,
    is_colour: bool,
    is_lossy: bool,
    /// Whether it is grey of more than 8 bits.
    is_deep: bool,
    /// What brightness is measured from.
    ground: u32,
}

impl Values {
    /// Only a TIFF has planes after the first.
    pub(super) fn read(path: &Path, plane: usize, max_pixels: u64) -> Result<Self, Cause> {
        Self::of_either(read_labels(path, plane, max_pixels)?.as_ref(), || Self::as_shown(path, plane, max_pixels))
    }

    pub(super) fn of_either(
        labels: Option<&Labels>,
        shown: impl FnOnce() -> Result<Self, Cause>,
    ) -> Result<Self, Cause> {
        let mut values = labels.and_then(Self::of_labels).map_or_else(shown, Ok)?;
        values.find_ground();
        Ok(values)
    }

    fn of_labels(labels: &Labels) -> Option<Self> {
        let &Labels { width, height, is_deep, .. } = labels;
        Some(Self { width, height, values: ids::of(labels)?, is_colour: false, is_deep, is_lossy: false, ground: 0 })
    }

    fn as_shown(path: &Path, plane: usize, max_pixels: u64) -> Result<Self, Cause> {
        let (image, file) = match read_plane(path, plane, max_pixels) {
            Some(image) => (image?, None),
            None => ImageFile::read(path, max_pixels).and_then(|file| Ok((file.decode(max_pixels)?, Some(file))))?,
        };
        Ok(Self::of_picture(image, file))
    }

    pub(super) fn of_picture(image: DynamicImage, file: Option<ImageFile>) -> Self {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let is_deep = matches!(image, DynamicImage::ImageLuma16(_));
        let is_lossy = file.as_ref().is_some_and(|file| file.format == ImageFormat::Jpeg);
        let (values, is_colour) = match file.and_then(|file| colourless_indices(&file, width)) {
            Some(indices) => (indices, false),
            None => levels_or_colours(image),
        };
        Self { width, height, values, is_colour, is_deep, is_lossy, ground: 0 }
    }

    /// Where nothing is near black, as with red on white, the ground is the commonest value on the border.
    fn find_ground(&mut self) {
        let range = |this: &Self| {
            let levels = this.values.iter().map(|&value| this.brightness(value));
            levels.fold((u32::MAX, 0), |(least, most), level| (least.min(level), most.max(level)))
        };
        let (least, most) = range(self);
        if 4 * least > most {
            self.ground = self.tallies().into_iter().max_by_key(|(_, tally)| tally.on_border).map_or(0, |it| it.0);
            if range(self).1 < FAINT {
                self.ground = 0;
            }
        }
    }

    /// A region for each id, or a single one for a figure; none for a blank mask.
    pub(super) fn regions(&self) -> Vec<Region> {
        let peak = self.values.iter().map(|&value| self.brightness(value)).max().unwrap_or(0);
        if peak == 0 || self.is_lossy && peak < FAINT {
            return Vec::new();
        }
        match self.ids(peak) {
            Some(ids) => self.regions_by(|value| ids.binary_search(&value).ok()),
            None => self.regions_by(|value| (2 * self.brightness(value) > peak).then_some(0)),
        }
    }

    /// The sorted values that stand for objects, unless the values are shades.
    fn ids(&self, peak: u32) -> Option<Vec<u32>> {
        /// A value fills an area, and is no edge shade or noise, when this share of its pixels have only it for neighbours.
        const SOLID_SHARE: f64 = 0.4;
        if self.is_lossy {
            return None;
        }
        let mut tallies = self.tallies();
        if let Some(ids) = self.numbering(&tallies) {
            return Some(ids);
        }
        // Where nothing is black, the ground is what surrounds the rest.
        let mut ground = 0;
        if tallies.remove(&0).is_none() && tallies.len() > 1 {
            ground = *tallies.iter().max_by_key(|(_, tally)| tally.on_border)?.0;
            tallies.remove(&ground);
        }
        let is_id = |tally: &Tally| {
            let is_solid = tally.interior as f64 >= SOLID_SHARE * tally.pixels as f64;
            peak < FAINT || is_solid || tallies.len() == 1
        };
        let mut ids: Vec<_> = tallies.iter().filter(|(_, tally)| is_id(tally)).map(|(&id, _)| id).collect();
        // Thin values brighter than a lone id are a "void" outline, as in Pascal VOC; darker ones are its soft edge.
        let has_soft_edge = tallies.len() > 1 && matches!(ids[..], [id] if self.brightness(id) == peak);
        let are_ids = 2 * ids.len() >= tallies.len() && !has_soft_edge;
        let band = (are_ids && ids.len() > 1).then(|| band::find(&self.values, self.width, ground)).flatten();
        ids.retain(|&id| Some(id) != band);
        are_ids.then_some(ids)
    }

    /// The ids of a label image as segmenters write it, in which even the smallest object counts.
    fn numbering(&self, tallies: &BTreeMap<u32, Tally>) -> Option<Vec<u32>> {
        /// So many compact values are no accident of shading, and leave no doubt that none of them is the ground.
        const MANY: usize = 16;
        let (&peak, _) = tallies.last_key_value().filter(|_| !self.is_colour)?;
        let objects = || tallies.range(1..);
        let count = objects().count();
        let are_compact = 2 * objects().filter(|(_, tally)| tally.is_compact()).count() > count;
        // Shades run up to the greatest value of some depth, which is also the one that marks void.
        let is_white = |value: u32| value >= u8::MAX.into() && (value + 1).is_power_of_two();
        let is_plain = self.is_deep && tallies.contains_key(&0) && (are_compact || !is_white(peak));
        let ids = objects().filter(|&(&id, tally)| !(id == peak && is_white(id)) || tally.is_compact());
        (is_plain || count >= MANY && are_compact && self.ground == 0).then(|| ids.map(|(&id, _)| id).collect())
    }

    fn tallies(&self) -> BTreeMap<u32, Tally> {
        tallies(&self.values, (self.width, self.height))
    }

    fn regions_by(&self, region_of: impl Fn(u32) -> Option<usize>) -> Vec<Region> {
        let mut regions = BTreeMap::<_, Region>::new();
        for (region, run) in self.runs(region_of).filter_map(|(region, run)| Some((region?, run))) {
            regions.entry(region).or_default().runs.push(run);
        }
        regions.into_values().collect()
    }

    fn runs<Key: PartialEq>(&self, key: impl Fn(u32) -> Key) -> impl Iterator<Item = (Key, Run)> {
        region::runs(&self.values, self.width, key)
    }

    fn brightness(&self, value: u32) -> u32 {
        let channel = |shift: u32| (value >> shift & 0xff).abs_diff(self.ground >> shift & 0xff);
        if self.is_colour { channel(16).max(channel(8)).max(channel(0)) } else { value.abs_diff(self.ground) }
    }
}

/// The values, and whether they are packed colours. Where there is transparency, that is the mask.
fn levels_or_colours(image: DynamicImage) -> (Vec<u32>, bool) {
    /// Transparency in less than this share of a mask, beside more black, is a slip and not the ground.
    const STRAY_SHARE: f64 = 0.05;
    match image {
        DynamicImage::ImageLuma8(grey) => (grey.iter().map(|&level| level.into()).collect(), false),
        DynamicImage::ImageLuma16(grey) => (grey.iter().map(|&level| level.into()).collect(), false),
        DynamicImage::ImageRgb16(rgb) if rgb.iter().all(|&sample| sample < 256) => (
            rgb.pixels().map(|pixel| pixel.0.iter().fold(0, |packed, &it| packed << 8 | u32::from(it))).collect(),
            true,
        ),
        other => {
            let rgba = other.into_rgba8();
            let clear = rgba.pixels().filter(|pixel| pixel[3] == 0).count();
            let black = rgba.pixels().filter(|pixel| pixel.0 == [0, 0, 0, 255]).count();
            let is_stray = (clear as f64) < STRAY_SHARE * rgba.pixels().len() as f64 && clear < black;
            if clear > 0 && !is_stray {
                (rgba.pixels().map(|pixel| pixel[3].into()).collect(), false)
            } else {
                (
                    rgba.pixels().map(|pixel| u32::from(pixel[3] > 0) * (u32::from_be_bytes(pixel.0) >> 8)).collect(),
                    true,
                )
            }
        }
    }
}

/// The indices of a palette PNG whose colours would lose ids: where the palette is all one colour, as when a program
/// never filled it, or where transparency marks the ground. Other palettes are read by colour.
fn colourless_indices(file: &ImageFile, width: usize) -> Option<Vec<u32>> {
    palette_indices(file, width).filter(|it| it.is_unfilled || it.first_is_clear).map(|it| it.indices)
}
