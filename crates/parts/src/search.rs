//! The model as a [`Detector`]: a tile is read as terminals, votes propose places, and the best fits there compete.

mod judge;
mod peaks;
mod propose;
mod tile;

use aog_detect::{Candidate, Detail, Detector, Medium, Sampling, Scored, Seen, USUAL_SCORE, View};
use aog_vision::terminals::{TerminalKind, Terminals};
use aog_vision::{Detection, Image, ParseSettings, Part, Rect, Rotation};

use tile::Tile;

use crate::model::Class;
use crate::{Error, PartsModel};

/// Parts that move by two cells bridge these steps, at the rim of an object.
const SIZE_STEP: f32 = 1.12;
const ANGLE_STEP: f32 = 10.0;
/// The columns and rows of a tile with its margins. Votes are counted on every second cell, 512 at a time.
const TILE: (usize, usize) = (1024, 512);
/// With fewer pixels across a cell, an object that training saw larger is too blurred to be told from clutter.
const LEGIBLE_DRAWING: f32 = 0.3;
const LEGIBLE_PHOTO: f32 = 1.1;
/// Two boxes clash if they share more than this of the smaller one. Cars that park in a row share less.
const CLASH: f32 = 0.35;
/// A symmetric symbol fits several turns equally but for noise. So many points of score make it come out upright and
/// unmirrored.
const TURN_PRICE: f32 = 0.1;
/// An accepted object outranks a smaller class by so many points for each factor e of area, since it may contain it.
const AREA_BONUS: f32 = 1.0;

/// Which part of a candidate lies where.
pub(crate) struct Parse {
    tree: Part,
    /// How many times as far apart as at rest its parts lie.
    growth: f32,
}

/// A model at work on one image.
pub(crate) struct Spotter<'a> {
    model: &'a PartsModel,
    image: &'a Image,
    terminals: Terminals<'a>,
    settings: &'a ParseSettings,
    classes: Vec<aog_detect::Class>,
    /// For each class, what an accepted object gains against smaller ones.
    bonuses: Vec<f32>,
}

impl<'a> Spotter<'a> {
    pub(crate) fn new(
        model: &'a PartsModel,
        terminals: Terminals<'a>,
        image: &'a Image,
        settings: &'a ParseSettings,
    ) -> Self {
        let area = |class: &Class| class.root.branches[0].bounds.area() * class.cell * class.cell;
        let least_area = model.classes.iter().map(area).fold(f32::INFINITY, f32::min);
        // Classes of about one size cannot contain each other.
        let bonus = |class| AREA_BONUS * ((area(class) / least_area).ln() - 0.5).max(0.0);
        Self {
            model,
            image,
            terminals,
            settings,
            classes: classes(model, settings),
            bonuses: model.classes.iter().map(bonus).collect(),
        }
    }

    /// What a fit gains against those that it clashes with.
    fn lead(&self, class: usize, score: f32, is_turned: bool, is_mirrored: bool) -> f32 {
        let turns = f32::from(is_turned) + 2.0 * f32::from(is_mirrored);
        let price = if self.model.terminals == TerminalKind::Gabor { 0.0 } else { TURN_PRICE * turns };
        if score < 0.0 { -price } else { self.bonuses[class] - price }
    }
}

impl Detector for Spotter<'_> {
    type Parse = Parse;
    type Error = Error;

    fn image(&self) -> &Image {
        self.image
    }

    fn classes(&self) -> &[aog_detect::Class] {
        &self.classes
    }

    fn medium(&self) -> Medium {
        Medium::Sheet
    }

    fn propose(&self, view: &View) -> Result<Vec<Candidate<Parse>>, Error> {
        Tile::new(self, view).map_or(Ok(Vec::new()), |tile| tile.search())
    }

    fn clashes(&self, a: &Candidate<Parse>, b: &Candidate<Parse>) -> bool {
        clash(&a.bounds, &b.bounds)
    }

    fn precedence(&self, Scored { candidate: Candidate { class, pose, .. }, score }: &Scored<Parse>) -> f32 {
        self.lead(*class, *score, pose.angle.abs() > 45.0, pose.mirrored)
    }

    fn suggested_scale(&self, candidate: &Candidate<Parse>) -> f32 {
        candidate.pose.scale * candidate.parse.growth
    }

    fn chance(&self, class: usize) -> f32 {
        let class = &self.model.classes[class];
        class.calibration.score(class.clutter).clamp(0.0, USUAL_SCORE)
    }

    fn finish(&self, candidate: &Candidate<Parse>, _: Detail) -> Result<Detection, Error> {
        let mut detection = Detection::new(self.model.classes[candidate.class].label(), candidate.parse.tree.clone());
        detection.mirrored = candidate.pose.mirrored;
        Ok(detection)
    }
}

fn clash(a: &Rect, b: &Rect) -> bool {
    a.intersection(b).area() > CLASH * a.area().min(b.area())
}

/// What the search must know of each class. A model pixel is a cell.
pub(crate) fn classes(model: &PartsModel, settings: &ParseSettings) -> Vec<aog_detect::Class> {
    let legible = if model.terminals == TerminalKind::Gabor { LEGIBLE_PHOTO } else { LEGIBLE_DRAWING };
    let describe = |class: &Class| {
        let margins = 2 * tile::margin(class, model.weights.reshaping);
        let [columns, rows] = [TILE.0, TILE.1].map(|side| side.saturating_sub(margins).max(side / 2));
        let pixels = Some((class.sizes.0 * class.length(), class.sizes.1 * class.length()));
        aog_detect::Class {
            label: class.label().to_owned(),
            length: class.length() / class.cell,
            seen: Seen { pixels, quarters: class.quarters, ..Seen::UPRIGHT },
            symmetric: false,
            other_turns: if class.may_turn { Rotation::Quarters } else { Rotation::None },
            sampling: Sampling {
                scale_step: SIZE_STEP,
                anchor: Some(class.cell),
                least_scale: if settings.size.is_some() {
                    0.0
                } else {
                    legible.min(class.sizes.0 * class.cell / SIZE_STEP)
                },
                angle_step: ANGLE_STEP,
                turns_itself: true,
                tile: (columns, rows),
                patience: None,
            },
            calibration: class.calibration,
        }
    };
    model.classes.iter().map(describe).collect()
}
