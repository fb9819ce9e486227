//! The pages in pieces, at each level. Only so many are kept, so that time and memory do not grow with the pages.

use aog_numeric::{par_map, sort_by_number};
use aog_vision::{Point, Pose, Rect};
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::cutouts::{Cutout, Strokes};
use super::pages::MarkedPage;
use super::plane::{FINE, Plane};
use crate::features::{Ink, PAPER_BLOCK};
use crate::model::{Class, Level};

/// A box of a class, in model pixels.
#[derive(Debug, Clone, Copy)]
pub(super) struct Symbol {
    pub(super) class: usize,
    pub(super) bounds: Rect,
    /// If not, the loss asks nothing of this class here.
    pub(super) is_marked: bool,
}

pub(super) struct Tile {
    pub(super) level: Level,
    pub(super) plane: Plane,
    /// The part of the plane that is in no other tile.
    pub(super) core: Rect,
    pub(super) is_complete: bool,
    /// Each with the class that it is not of.
    pub(super) counter_examples: Vec<(usize, Rect)>,
    /// Places in the core on ink that is no ruling.
    pub(super) inked: Vec<Point>,
    /// Those of its level's classes.
    pub(super) symbols: Vec<Symbol>,
    pub(super) ignored: Vec<Rect>,
    /// The marked symbols in the core, with their classes.
    examples: Vec<(usize, Cutout)>,
    /// Every stroke in the core.
    marks: Vec<Cutout>,
}

impl Tile {
    pub(super) fn examples(&self, class: usize) -> impl Iterator<Item = &Cutout> {
        self.examples.iter().filter(move |example| example.0 == class).map(|example| &example.1)
    }

    /// The strokes that belong to no symbol, as far as is known.
    pub(super) fn other_marks(&self) -> impl Iterator<Item = &Cutout> {
        /// A stroke's box and its neighbour's share less than this of the smaller.
        const APART: f32 = 0.3;

        let taken = self.symbols.iter().map(|symbol| &symbol.bounds).chain(&self.ignored);
        self.marks.iter().filter(move |Cutout { source, .. }| {
            taken.clone().all(|other| other.intersection(source).area() < APART * other.area().min(source.area()))
        })
    }

    /// The boxes of the counter-examples in the core.
    pub(super) fn mistaken(&self) -> impl Iterator<Item = &Rect> {
        self.counter_examples.iter().map(|(_, bounds)| bounds).filter(|bounds| self.core.holds(bounds.centre()))
    }

    /// The other marks that those lie on.
    pub(super) fn mistaken_marks(&self) -> impl Iterator<Item = &Cutout> {
        self.other_marks().filter(|mark| self.mistaken().any(|bounds| bounds.iou(&mark.source) > 0.2))
    }

    pub(super) fn unmarked(&self, class: usize) -> usize {
        self.symbols
            .iter()
            .filter(|it| it.class == class && !it.is_marked && self.core.holds(it.bounds.centre()))
            .count()
    }
}

/// Where a tile will lie.
struct Plan {
    page: usize,
    /// In the page's pixels.
    core: Rect,
    level: Level,
}

pub(super) fn cut(pages: &[MarkedPage], inks: &[Ink], classes: &[Class], random: &mut ChaCha8Rng) -> Vec<Tile> {
    let mut levels: Vec<Level> = classes.iter().map(|class| class.level).collect();
    sort_by_number(&mut levels, |level| level.scale);
    levels.dedup();
    let plans: Vec<Plan> = levels.into_iter().flat_map(|level| plan(pages, classes, level, random)).collect();
    par_map(plans, |plan| read(&pages[plan.page], &inks[plan.page], classes, &plan))
}

/// Model pixels around a core, which hold the rest of a symbol at its border and most of a crop around it.
const MARGIN: f32 = 48.0;

fn plan(pages: &[MarkedPage], classes: &[Class], level: Level, random: &mut ChaCha8Rng) -> Vec<Plan> {
    /// The most model pixels along a side of a core, and in all tiles of a level: a dozen pages of music.
    const SIDE: f32 = 768.0;
    const BUDGET: f32 = 14e6;

    let mut plans = Vec::new();
    for (page, frame) in pages.iter().map(|page| page.image.bounds()).enumerate() {
        let [columns, rows] = [frame.width, frame.height].map(|side| (side / level.scale / SIDE).ceil());
        let cell = frame.stretched(columns.recip(), rows.recip());
        for (column, row) in (0..rows as usize).flat_map(|row| (0..columns as usize).map(move |column| (column, row))) {
            let core = Rect { x: column as f32 * cell.width, y: row as f32 * cell.height, ..cell };
            plans.push(Plan { page, core, level });
        }
    }
    plans.shuffle(random);
    // Each class has a tile with an example before any has a second, and tiles without any come last.
    let mut counts = vec![0; classes.len()];
    let mut turn = |plan: &Plan| {
        let inside = pages[plan.page].symbols().filter(|(_, bounds)| plan.core.holds(bounds.centre()));
        let own = inside.filter_map(|(label, _)| class_at(classes, label, level));
        let turns = own.map(|class| {
            counts[class] += 1;
            counts[class]
        });
        turns.min().unwrap_or(u32::MAX)
    };
    let mut ranked: Vec<_> = plans.into_iter().map(|plan| (turn(&plan), plan)).collect();
    sort_by_number(&mut ranked, |(turn, _)| *turn as f32);
    let mut spent = 0.0;
    let is_afforded = |(turn, plan): &(u32, Plan)| {
        spent += plan.core.grown(MARGIN * level.scale).area() / level.scale.powi(2);
        *turn == 1 || spent <= BUDGET
    };
    ranked.into_iter().take_while(is_afforded).map(|(_, plan)| plan).collect()
}

fn class_at(classes: &[Class], label: &str, level: Level) -> Option<usize> {
    classes.iter().position(|class| class.label == label && class.level == level)
}

fn read(page: &MarkedPage, ink: &Ink, classes: &[Class], &Plan { core, level, .. }: &Plan) -> Tile {
    let area = core.grown(MARGIN * level.scale);
    let pose = Pose { origin: Point::new(area.x, area.y), ..Pose::scaled(level.scale) };
    let in_tile = |bounds: Rect| Rect::around(bounds.corners().map(|corner| pose.to_model(corner)));
    let step = level.scale / FINE;
    let [width, height] = [area.width, area.height].map(|side| (side / step).ceil() as usize);
    let tones = ink.read(&Pose { scale: step, ..pose }, width, height, PAPER_BLOCK * FINE as usize);
    // A stroke that is thinner than a model pixel may pass 1, and is blurred before it is cut off there.
    let tones = tones.mapv_into(|tone| level.gain * tone.clamp(0.0, 1.0));
    let strokes = Strokes::new(&tones);
    let near = page.symbols().filter(|(_, bounds)| area.holds(bounds.centre()));
    let near: Vec<_> = near.filter_map(|(label, bounds)| Some((class_at(classes, label, level)?, bounds))).collect();
    let own = near.iter().filter(|(_, bounds)| core.holds(bounds.centre()));
    let examples = own.filter_map(|&(class, bounds)| Some((class, strokes.symbol(in_tile(bounds))?))).collect();
    let denied = |&(label, bounds): &(&str, Rect)| -> Vec<_> {
        let own = (0..classes.len()).filter(|&class| label.is_empty() || classes[class].label == label);
        own.map(|class| (class, in_tile(bounds))).collect()
    };
    let core = in_tile(core);
    Tile {
        level,
        plane: Plane::new(&tones),
        core,
        is_complete: page.is_complete,
        counter_examples: page.counter_examples.iter().flat_map(denied).collect(),
        inked: strokes.places().into_iter().filter(|&place| core.holds(place)).collect(),
        symbols: near
            .iter()
            .map(|&(class, bounds)| Symbol { class, bounds: in_tile(bounds), is_marked: true })
            .collect(),
        ignored: page.ignored.iter().map(|&region| in_tile(region)).collect(),
        examples,
        marks: strokes.marks().into_iter().filter(|mark| core.holds(mark.source.centre())).collect(),
    }
}
