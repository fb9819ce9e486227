//! A model at work on one image, and the precedence among fits that clash.

use aog_vision::terminals::{TerminalKind, Terminals};
use aog_vision::{Image, ParseSettings};

use super::classes::classes;
use crate::model::class::Class;
use crate::model::graphs::Graphs;

/// A symmetric symbol fits several turns equally but for noise. So many points of score make it come out upright and
/// unmirrored.
const TURN_PRICE: f32 = 0.1;
/// An accepted object outranks a smaller class by so many points for each factor e of area, since it may contain it.
const AREA_BONUS: f32 = 1.0;
/// A model at work on one image.
pub(crate) struct Searcher<'a> {
    pub(super) model: &'a Graphs,
    pub(super) image: &'a Image,
    pub(super) terminals: Terminals<'a>,
    pub(super) settings: &'a ParseSettings,
    pub(super) classes: Vec<aog_detect::Class>,
    /// For each class, what an accepted object gains against smaller ones.
    pub(super) bonuses: Vec<f32>,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(
        model: &'a Graphs,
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
    pub(super) fn lead(&self, class: usize, score: f32, is_turned: bool, is_mirrored: bool) -> f32 {
        let turns = f32::from(is_turned) + 2.0 * f32::from(is_mirrored);
        let price = if self.model.terminals == TerminalKind::Gabor { 0.0 } else { TURN_PRICE * turns };
        if score < 0.0 { -price } else { self.bonuses[class] - price }
    }
}
