//! The channels of one field as one colour image, like a composite of ImageJ. Each has a range of its own.

use image::{DynamicImage, RgbImage};

use super::limits::check_room;
use super::raster::Raster;
use super::rgb::to_photo;
use crate::Cause;

/// ImageJ's order: red, green, blue, grey, cyan, magenta and yellow.
const TINTS: [[u32; 3]; 7] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 1, 1], [1, 0, 1], [1, 1, 0]];

pub(super) struct Composite {
    size: (u32, u32),
    colours: Vec<[u32; 3]>,
    /// How many channels add to each colour.
    shares: [u32; 3],
    levels: Vec<f32>,
    channels: usize,
}

impl Composite {
    pub(super) fn like(first: &Raster) -> Result<Self, Cause> {
        let size = (first.image.width(), first.image.height());
        let pixels = size.0 as usize * size.1 as usize;
        check_room((pixels * size_of::<([u32; 3], f32)>()) as u64)?;
        Ok(Self { size, colours: vec![[0; 3]; pixels], shares: [0; 3], levels: vec![0.0; pixels], channels: 0 })
    }

    pub(super) fn add(&mut self, mut channel: Raster) -> Result<(), Cause> {
        if (channel.image.width(), channel.image.height()) != self.size {
            return Err(Cause::BadImage("its channels differ in size".to_owned()));
        }
        let tint = TINTS[self.channels % TINTS.len()];
        let own = channel.take_levels();
        // A palette may show the channel in any colour.
        for (at, &[red, green, blue]) in to_photo(channel.image)?.rgb().as_chunks().0.iter().enumerate() {
            let shown = red.max(green).max(blue);
            self.colours[at].iter_mut().zip(tint).for_each(|(sum, share)| *sum += share * u32::from(shown));
            self.levels[at] += own.as_ref().map_or(shown.into(), |own| own[at]);
        }
        self.shares.iter_mut().zip(tint).for_each(|(sum, share)| *sum += share);
        self.channels += 1;
        Ok(())
    }

    /// Channels that share a colour are averaged, so that none clips another.
    pub(super) fn finish(mut self) -> Raster {
        let mixed = |x: u32, y: u32| {
            let sums = self.colours[y as usize * self.size.0 as usize + x as usize];
            [0, 1, 2].map(|colour| (sums[colour] / self.shares[colour].max(1)) as u8).into()
        };
        let image = DynamicImage::ImageRgb8(RgbImage::from_fn(self.size.0, self.size.1, mixed));
        self.levels.iter_mut().for_each(|sum| *sum /= self.channels as f32);
        Raster { image, own: Some(self.levels) }
    }
}
