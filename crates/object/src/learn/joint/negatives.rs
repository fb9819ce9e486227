//! The views in which hard negatives are mined. Unlabelled is not background, so a training photo serves only at a
//! right angle at which the model does not resemble itself. The others are backgrounds and generated clutter.

use std::borrow::Cow;
use std::ops::Range;

use aog_numeric::par_map;
use aog_vision::{Image, Point, Pose, Pyramid, Rect};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{Positive, Warp, WeightedHierarchy};
use crate::Error;
use crate::features::{CELL, CellGrid, image_area};
use crate::learn::clutter::dead_leaves;
use crate::learn::random::{Stream, generator};
use crate::learn::whitening::{Source, Whitening};
use crate::level::Level;

const CLUTTER_IMAGES: usize = 12;
const CLUTTER_SIDE: usize = 320;
/// The share of views that come from backgrounds if there are any, and of the rest from turned photos.
const GIVEN_SHARE: f64 = 0.75;
const TURNED_SHARE: f64 = 0.8;
const TURNS: [f32; 3] = [90.0, 180.0, -90.0];

/// Images without objects.
pub(in crate::learn) struct NegativeImages<'a> {
    /// Each with the least image pixels per model pixel at which it would be searched.
    given: Vec<(Cow<'a, Image>, f32)>,
    clutter: Vec<Image>,
    seed: u64,
}

/// The same, ready to be sampled.
pub(in crate::learn) struct NegativePyramids<'a> {
    given: Vec<(Pyramid<'a>, f32)>,
    clutter: Vec<Pyramid<'a>>,
    seed: u64,
}

impl<'a> NegativeImages<'a> {
    pub(in crate::learn) fn new(backgrounds: &[&'a Image], positives: &[Positive], seed: u64) -> Self {
        /// Backgrounds less than this many objects long are laid side by side, so that objects can be sought across
        /// them.
        const LEAST_LENGTHS: f32 = 1.5;
        const SHEET_TILES: usize = 24;

        let sizes = Positive::sizes(positives);
        let least = |image: &Image| sizes.seen().least_usual(&image.bounds()).unwrap_or(sizes.length);
        let is_small = |image: &&Image| (image.width().max(image.height()) as f32) < LEAST_LENGTHS * least(image);
        let (small, large): (Vec<&Image>, Vec<&Image>) = backgrounds.iter().copied().partition(is_small);
        let sheets = small.chunks(SHEET_TILES).map(|tiles| (Cow::Owned(sheet(tiles)), least(tiles[0])));
        let given = large.into_iter().map(|image| (Cow::Borrowed(image), least(image))).chain(sheets);
        let clutter = par_map(0..CLUTTER_IMAGES, |index| {
            let palette = positives[index % positives.len()].pyramid.image();
            dead_leaves(CLUTTER_SIDE, CLUTTER_SIDE, palette, &mut generator(seed, Stream::Clutter, index))
        });
        let given = given.map(|(image, least)| (image, least / sizes.length)).collect();
        Self { given, clutter, seed }
    }

    /// The statistics of the photos, the backgrounds and the clutter.
    pub(in crate::learn) fn whitening(
        &self,
        positives: &[Positive],
        levels: &[Level],
        ridge: f32,
    ) -> Result<Whitening, Error> {
        /// Views that the statistics of ordinary photos come from, of the training photos and of the backgrounds.
        const WHITENING_VIEWS: usize = 40;

        let photos = positives.iter().cycle().take(WHITENING_VIEWS.min(4 * positives.len()));
        let photos = photos.map(|one| Source { image: one.pyramid.image(), pose: one.pose });
        let given = self.given.iter().cycle().take(WHITENING_VIEWS).map(|(image, least)| (&**image, 1.5 * least));
        let others = given.chain(self.clutter.iter().map(|image| (image, 1.0)));
        let others = others.map(|(image, scale)| Source {
            image,
            pose: Pose { origin: image.bounds().centre(), ..Pose::scaled(scale) },
        });
        Whitening::of_levels(&photos.chain(others).collect::<Vec<_>>(), levels, ridge, self.seed)
    }

    pub(in crate::learn) fn pyramids(&self) -> NegativePyramids<'_> {
        let given = self.given.iter().map(|(image, least)| (Pyramid::new(image), *least)).collect();
        NegativePyramids { given, clutter: self.clutter.iter().map(Pyramid::new).collect(), seed: self.seed }
    }
}

/// The tiles in rows, each in a place the size of the first.
fn sheet(tiles: &[&Image]) -> Image {
    let (width, height) = (tiles[0].width(), tiles[0].height());
    let columns = (((tiles.len() * height) as f32 / width as f32 * 2.0).sqrt().ceil() as usize).clamp(1, tiles.len());
    Image::from_fn(columns * width, tiles.len().div_ceil(columns) * height, |x, y| {
        let tile = tiles[(y / height * columns + x / width) % tiles.len()];
        tile.pixel(x % width * tile.width() / width, y % height * tile.height() / height)
    })
}

/// Backgrounds, clutter, and the training photos at turns at which they show no object.
pub(in crate::learn) struct Negatives<'a> {
    images: &'a NegativePyramids<'a>,
    warps: &'a [Warp<'a>],
    turns: Vec<f32>,
    /// The width and height of a view, in model pixels.
    room: Point,
    /// Whether the model fits the mirror images of its objects as they are.
    pub(in crate::learn) fits_mirrored: bool,
}

impl<'a> Negatives<'a> {
    /// Asks `model` at which turns its objects no longer look like themselves. A wheel has none, and neither has a
    /// class whose objects `turn`.
    pub(in crate::learn) fn new(
        images: &'a NegativePyramids<'a>,
        model: &WeightedHierarchy,
        warps: &'a [Warp<'a>],
        room: Point,
        turn: f32,
    ) -> Result<Self, Error> {
        /// An object that keeps this much of its appearance when it is turned or mirrored is still that object.
        const STILL_ITSELF: f32 = 0.65;

        let plain = Self { images, warps, turns: Vec::new(), room, fits_mirrored: false };
        let turns = if turn > 0.0 { &[][..] } else { &TURNS };
        let changes: Vec<_> = [(0.0, true)].into_iter().chain(turns.iter().map(|&turn| (turn, false))).collect();
        let resemblances = model.resemblances(warps, &plain.views(0..CLUTTER_IMAGES), &changes)?;
        let foreign = turns.iter().zip(&resemblances[1..]).filter(|(_, resemblance)| **resemblance < STILL_ITSELF);
        let turns = foreign.map(|(&turn, _)| turn).collect();
        Ok(Self { turns, fits_mirrored: resemblances[0] >= STILL_ITSELF, ..plain })
    }

    fn are_given(&self) -> bool {
        !self.images.given.is_empty()
    }

    /// The views with these numbers.
    pub(in crate::learn) fn views(&self, numbers: Range<usize>) -> Vec<(&'a Pyramid<'a>, CellGrid)> {
        let view = |number: usize| {
            let mut random = generator(self.images.seed, Stream::Negatives, number);
            let (pyramid, scale, angle) = self.source(number, &mut random);
            let pose = Pose { angle, mirrored: random.random(), ..Pose::scaled(scale) };
            let area = image_area(pyramid, &pose);
            let (width, height) = (area.width.min(self.room.x), area.height.min(self.room.y));
            let x = area.x + random.random::<f32>() * (area.width - width);
            let y = area.y + random.random::<f32>() * (area.height - height);
            (pyramid, CellGrid::covering(&pose, &Rect::new(x, y, width, height).grown(CELL)))
        };
        numbers.map(view).collect()
    }

    /// An image, and a scale and turn to see it at. Small sizes have the most places to go wrong in, and so are
    /// favoured.
    fn source(&self, number: usize, random: &mut ChaCha8Rng) -> (&'a Pyramid<'a>, f32, f32) {
        let NegativePyramids { given, clutter, .. } = self.images;
        if self.are_given() && random.random_bool(GIVEN_SHARE) {
            let (pyramid, least) = &given[random.random_range(0..given.len())];
            (pyramid, least * (2.0 * random.random::<f32>().powi(2) - 0.3).exp2(), 0.0)
        } else if !self.turns.is_empty() && random.random_bool(TURNED_SHARE) {
            let Positive { pyramid, pose, .. } = self.warps[random.random_range(0..self.warps.len())].positive;
            let turn = self.turns[random.random_range(0..self.turns.len())];
            (*pyramid, pose.scale * random.random_range(-1.3..0.3f32).exp2(), turn)
        } else {
            (&clutter[number % clutter.len()], random.random_range(-1.0..0.5f32).exp2(), 0.0)
        }
    }
}
