//! Views that are sure to hold no object.

use aog_vision::{Image, Point, Pose, Pyramid, Rect};
use rand::RngExt;
use rayon::prelude::*;

use super::Subject;
use crate::features::{View, image_area};
use crate::learn::clutter::dead_leaves;
use crate::learn::random::{Stream, generator};
use crate::learn::whitening::{Source, Whitening};
use crate::model::{Level, Sizes};
use crate::{Error, tune};

const CLUTTER_IMAGES: usize = 12;
const CLUTTER_SIDE: usize = 320;
/// Backgrounds less than this many objects long are laid side by side, so that objects can be sought across them.
const LEAST_LENGTHS: f32 = 1.5;
const SHEET_TILES: usize = 24;
/// Views that the statistics of ordinary photos come from, of the training photos and of the backgrounds.
const WHITENING_VIEWS: usize = 40;

/// Images without objects, and image pixels per model pixel at which they are first searched.
pub(in crate::learn) struct Grounds<'a> {
    given: Vec<(std::borrow::Cow<'a, Image>, f32)>,
    clutter: Vec<Image>,
}

impl<'a> Grounds<'a> {
    pub(in crate::learn) fn new(backgrounds: &[&'a Image], subjects: &[Subject], sizes: &Sizes, seed: u64) -> Self {
        let least = |image: &Image| sizes.least_length(image.width(), image.height());
        let is_small = |image: &&Image| (image.width().max(image.height()) as f32) < LEAST_LENGTHS * least(image);
        let (small, large): (Vec<&Image>, Vec<&Image>) = backgrounds.iter().copied().partition(is_small);
        let sheets = small.chunks(SHEET_TILES).map(|tiles| (std::borrow::Cow::Owned(sheet(tiles)), least(tiles[0])));
        let given = large.into_iter().map(|image| (std::borrow::Cow::Borrowed(image), least(image))).chain(sheets);
        let clutter = (0..CLUTTER_IMAGES).into_par_iter().map(|index| {
            let palette = subjects[index % subjects.len()].pyramid.image();
            dead_leaves(CLUTTER_SIDE, CLUTTER_SIDE, palette, &mut generator(seed, Stream::Clutter, index))
        });
        Self { given: given.map(|(image, least)| (image, least / sizes.length)).collect(), clutter: clutter.collect() }
    }

    pub(in crate::learn) fn pyramids(&self) -> Negatives<'_> {
        Negatives {
            given: self.given.iter().map(|(image, scale)| (Pyramid::new(image), *scale)).collect(),
            clutter: self.clutter.iter().map(Pyramid::new).collect(),
        }
    }
}

/// The tiles in rows, each in a place the size of the first.
fn sheet(tiles: &[&Image]) -> Image {
    let (width, height) = (tiles[0].width(), tiles[0].height());
    let columns = ((tiles.len() * height) as f32 / width as f32 * 2.0).sqrt().ceil() as usize;
    let columns = columns.clamp(1, tiles.len());
    Image::from_fn(columns * width, tiles.len().div_ceil(columns) * height, |x, y| {
        let tile = tiles[(y / height * columns + x / width) % tiles.len()];
        tile.pixel(x % width * tile.width() / width, y % height * tile.height() / height)
    })
}

pub(in crate::learn) struct Negatives<'a> {
    given: Vec<(Pyramid<'a>, f32)>,
    clutter: Vec<Pyramid<'a>>,
}

impl<'a> Negatives<'a> {
    pub(in crate::learn) fn are_given(&self) -> bool {
        !self.given.is_empty()
    }

    /// The statistics of the photos, the backgrounds and the clutter.
    pub(in crate::learn) fn whitening(
        &self,
        subjects: &[Subject],
        levels: &[Level],
        seed: u64,
    ) -> Result<Whitening, Error> {
        let photos = subjects.iter().cycle().take(WHITENING_VIEWS.min(4 * subjects.len()));
        let photos = photos.map(|one| Source { image: one.pyramid.image(), pose: one.pose });
        let given = self.given.iter().cycle().take(WHITENING_VIEWS).map(|(pyramid, scale)| (pyramid, 1.5 * scale));
        let others = given.chain(self.clutter.iter().map(|pyramid| (pyramid, 1.0))).map(|(pyramid, scale)| Source {
            image: pyramid.image(),
            pose: Pose { origin: pyramid.image().bounds().centre(), ..Pose::scaled(scale) },
        });
        Whitening::of_levels(&photos.chain(others).collect::<Vec<_>>(), levels, seed)
    }

    /// Views with room for an object of `size`: of the backgrounds, of clutter, and of the subjects' photos at `turns`
    /// at which they show no object.
    pub(in crate::learn) fn views(
        &'a self,
        count: usize,
        size: Point,
        (subjects, turns): (&'a [Subject], &[f32]),
        seed: u64,
    ) -> Vec<(&'a Pyramid<'a>, View)> {
        let view = |index: usize| {
            let mut random = generator(seed, Stream::Rivals, index);
            let (pyramid, scale, angle) = if self.are_given() && random.random::<f32>() < tune("GIVEN", 0.75) {
                let (pyramid, least) = &self.given[random.random_range(0..self.given.len())];
                // Small sizes have the most places to go wrong in.
                (pyramid, least * (tune("NEG_LO", -0.3) + 2.0 * random.random::<f32>().powi(2)).exp2(), 0.0)
            } else if !turns.is_empty() && random.random::<f32>() < tune("TURNED", 0.8) {
                let Subject { pyramid, pose, .. } = &subjects[random.random_range(0..subjects.len())];
                let turn = turns[random.random_range(0..turns.len())];
                (*pyramid, pose.scale * random.random_range(-1.3..0.3f32).exp2(), turn)
            } else {
                (&self.clutter[index % self.clutter.len()], random.random_range(-1.0..0.5f32).exp2(), 0.0)
            };
            let pose = Pose { angle, mirrored: random.random(), ..Pose::scaled(scale) };
            let area = image_area(pyramid, &pose);
            let (width, height) = (area.width.min(size.x), area.height.min(size.y));
            let x = area.x + random.random::<f32>() * (area.width - width);
            let y = area.y + random.random::<f32>() * (area.height - height);
            (pyramid, View::covering(&pose, &Rect::new(x, y, width, height).grown(4.0)))
        };
        (0..count).map(view).collect()
    }
}
