//! A training crop: a warped piece of a page, with symbols and other marks pasted on it (Ghiasi and others' copy-paste).
//!
//! Other marks are pasted and warped just as symbols are, or being bent or alone would be the sign of a symbol.

use aog_vision::{Point, Rect};
use ndarray::{Array2, s};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::cutouts::Cutout;
use super::plane::{centre, spans};
use super::tiles::{Symbol, Tile};
use super::warp::Warp;
use crate::model::Class;

/// In model pixels.
pub(super) const SIDE: usize = 96;
const FRAME: Rect = Rect::new(0.0, 0.0, SIDE as f32, SIDE as f32);

pub(super) struct Crop {
    pub(super) ink: Array2<f32>,
    /// The classes that are read at its level.
    pub(super) classes: Vec<usize>,
    pub(super) symbols: Vec<Symbol>,
    pub(super) ignored: Vec<Rect>,
}

/// What the crops of one level are made of.
struct Stock<'a> {
    classes: Vec<usize>,
    places: Vec<(&'a Tile, Point)>,
    marks: Vec<&'a Cutout>,
    /// The places and marks of the counter-examples. Their like on other pages is excused, so they must come up often.
    hard_places: Vec<(&'a Tile, Point)>,
    hard_marks: Vec<&'a Cutout>,
}

/// Picks what corrections have brought for a set share of the time, however much or little that is beside the rest.
fn either<'a, T>(corrected: &'a [T], rest: &'a [T], random: &mut ChaCha8Rng) -> &'a [T] {
    const SHARE: f64 = 0.4;
    /// So many get half of that share.
    const FEW: f64 = 10.0;

    let count = corrected.len() as f64;
    if count > 0.0 && (rest.is_empty() || random.random_bool(SHARE * count / (count + FEW))) { corrected } else { rest }
}

pub(super) struct Sampler<'a> {
    stocks: Vec<Stock<'a>>,
    /// By class: those of complete pages, and the others. The first are many, but in few hands.
    examples: Vec<[Vec<(&'a Tile, &'a Cutout)>; 2]>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(tiles: &'a [Tile], classes: &[Class]) -> Self {
        let stock = |tiles: &'a [Tile]| Stock {
            classes: (0..classes.len()).filter(|&class| classes[class].level == tiles[0].level).collect(),
            places: tiles.iter().flat_map(|tile| tile.inked.iter().map(move |&place| (tile, place))).collect(),
            marks: tiles.iter().flat_map(Tile::other_marks).collect(),
            hard_places: tiles.iter().flat_map(|tile| tile.mistaken().map(move |it| (tile, it.centre()))).collect(),
            hard_marks: tiles.iter().flat_map(Tile::mistaken_marks).collect(),
        };
        let examples = |class| {
            let all = tiles.iter().flat_map(|tile| tile.examples(class).map(move |it| (tile, it)));
            all.partition(|(tile, _)| tile.is_complete).into()
        };
        Self {
            stocks: tiles.chunk_by(|a, b| a.level == b.level).map(stock).collect(),
            examples: (0..classes.len()).map(examples).collect(),
        }
    }

    /// Every class must have an example.
    pub(super) fn draw(&self, random: &mut ChaCha8Rng) -> Crop {
        /// The share of the crops that show a marked symbol where it stands.
        const IN_PLACE: f64 = 0.2;
        /// The share that show a page far too large.
        const ENLARGED: f64 = 0.06;
        /// So many cutouts are tried on a crop, and this share of them are symbols.
        const PASTES: usize = 8;
        const SYMBOLS: f64 = 0.45;
        /// How much the pen of a whole crop varies.
        const PEN: f32 = 0.6;

        let example = |class: usize, random: &mut ChaCha8Rng| {
            let [complete, marked] = &self.examples[class];
            let pool = either(complete, marked, random);
            pool[random.random_range(0..pool.len())]
        };
        let class = random.random_range(0..self.examples.len());
        let stock = self.stocks.iter().find(|stock| stock.classes.contains(&class)).unwrap_or(&self.stocks[0]);
        let (tile, marked) = example(class, random);
        let anywhere = either(&stock.hard_places, &stock.places, random)
            .choose(random)
            .copied()
            .filter(|_| !random.random_bool(IN_PLACE));
        let (tile, middle) = anywhere.unwrap_or((tile, marked.source.centre()));
        if random.random_bool(ENLARGED) {
            return Crop::enlarged(tile, middle, stock.classes.clone(), random);
        }
        let mut crop = Crop::of(tile, middle, 1.0, stock.classes.clone(), random);
        for _ in 0..PASTES {
            if random.random_bool(SYMBOLS) {
                let class = *stock.classes.choose(random).unwrap_or(&class);
                let bounds = crop.paste(example(class, random).1, random);
                crop.symbols.extend(bounds.map(|bounds| Symbol { class, bounds, is_marked: true }));
            } else if let Some(mark) = either(&stock.hard_marks, &stock.marks, random).choose(random) {
                crop.paste(mark, random);
            }
        }
        let pen = Pen::random(PEN, random);
        crop.ink.mapv_inplace(|ink| pen.tone(ink));
        crop
    }
}

fn within(margin: f32, random: &mut ChaCha8Rng) -> Point {
    let [x, y] = [(); 2].map(|()| random.random_range(margin..SIDE as f32 - margin));
    Point::new(x, y)
}

impl Crop {
    /// Without such crops, bits of broad strokes pass for symbols, and a page's scale cannot be told.
    fn enlarged(tile: &Tile, middle: Point, classes: Vec<usize>, random: &mut ChaCha8Rng) -> Self {
        let factor = 2f32.powf(random.random_range(1.2..2.8));
        let mut crop = Self::of(tile, middle, factor, classes, random);
        crop.symbols.iter_mut().for_each(|symbol| symbol.is_marked = false);
        // A finer scan has sharper edges than the plane.
        let gain = random.random_range(1.0..factor);
        crop.ink.mapv_inplace(|ink| (0.5 + gain * (ink - 0.5)).clamp(0.0, 1.0));
        crop
    }

    fn of(tile: &Tile, middle: Point, factor: f32, classes: Vec<usize>, random: &mut ChaCha8Rng) -> Self {
        /// A page is warped less than a cutout, since its rulings are straight.
        const STRENGTH: f32 = 0.6;
        /// About a symbol's side.
        const SIZE: f32 = 22.0;
        /// With less of it in the crop, a symbol is not asked for.
        const WHOLE: f32 = 0.8;

        let warp =
            Warp::random(middle, within(SIZE, random), Point::new(SIZE, SIZE), STRENGTH, random).enlarged(factor);
        let moved = |symbol: &Symbol| {
            // A symbol seldom fills the corners of its box, so the middles of the sides follow it better.
            let [a, b, c, d] = symbol.bounds.corners();
            let bounds = Rect::around([a + b, b + c, c + d, d + a].map(|ends| warp.to_crop(ends * 0.5)));
            let is_whole = bounds.intersection(&FRAME).area() > WHOLE * bounds.area();
            Symbol { bounds, is_marked: symbol.is_marked && is_whole, ..*symbol }
        };
        let near = tile.symbols.iter().filter(|it| FRAME.grown(SIZE).holds(warp.to_crop(it.bounds.centre())));
        Self {
            ink: Array2::from_shape_fn((SIDE, SIDE), |(y, x)| tile.plane.at(warp.to_source(centre(x, y)))),
            classes,
            symbols: near.map(moved).collect(),
            ignored: tile.ignored.iter().map(|it| Rect::around(it.corners().map(|at| warp.to_crop(at)))).collect(),
        }
    }

    /// Gives the cutout's box, unless it found no room.
    fn paste(&mut self, cutout: &Cutout, random: &mut ChaCha8Rng) -> Option<Rect> {
        /// The mean square of the ink that it may land on. Rulings have less than the least.
        const CROWDED: std::ops::Range<f32> = 0.03..0.15;
        const TRIES: usize = 10;
        const PEN: f32 = 0.7;

        let size = Point::new(cutout.bounds.width, cutout.bounds.height);
        let mut warp = Warp::random(cutout.bounds.centre(), Point::default(), size, 1.0, random);
        let own = warp.bounds(cutout.bounds, &cutout.points);
        let at = |place: Point| Rect { x: own.x + place.x, y: own.y + place.y, ..own };
        let tolerated = random.random_range(CROWDED) * own.area();
        let has_room = |place: &Point| {
            let bounds = at(*place);
            let is_apart = |other: &Rect| other.intersection(&bounds).area() < 0.1 * other.area().min(own.area());
            let (rows, columns) = spans(bounds, self.ink.dim());
            bounds.intersection(&FRAME).area() > 0.95 * own.area()
                && self.symbols.iter().all(|other| is_apart(&other.bounds))
                && self.ink.slice(s![rows, columns]).fold(0.0, |sum, ink| sum + ink * ink) < tolerated
        };
        warp.target = (0..TRIES).map(|_| within(4.0, random)).find(has_room)?;
        let covered = Rect::around(cutout.plane.bounds().corners().map(|corner| warp.to_crop(corner))).grown(1.0);
        let (rows, columns) = spans(covered, self.ink.dim());
        let pen = Pen::random(PEN, random);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let ink = &mut self.ink[[y, x]];
            *ink += (1.0 - *ink) * pen.tone(cutout.plane.at(warp.to_source(centre(x, y))));
        }
        Some(at(warp.target))
    }
}

/// A tone curve, which makes blurred strokes thicker or thinner.
#[derive(Clone, Copy)]
struct Pen {
    floor: f32,
    gain: f32,
}

impl Pen {
    fn random(strength: f32, random: &mut ChaCha8Rng) -> Self {
        let weight = strength * random.random_range(-1.0..1.0f32);
        let floor = 0.5 * (-weight).max(0.0);
        let ceiling = 1.0 - 0.6 * weight.max(0.0) + 0.3 * floor;
        Self { floor, gain: (ceiling - floor).recip() }
    }

    fn tone(self, ink: f32) -> f32 {
        ((ink - self.floor) * self.gain).clamp(0.0, 1.0)
    }
}
