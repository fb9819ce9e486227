//! A model at work on one image, and the precedence among fits that clash.

use aog_vision::terminals::{TerminalKind, Terminals};
use aog_vision::{Image, ParseSettings, Pose, Rect};

use super::classes::classes;
use super::trace::Trace;
use crate::model::class::Class;
use crate::model::graphs::Graphs;

/// A symmetric symbol fits several turns equally but for noise. So many points of score make it come out upright and
/// unmirrored.
const TURN_PRICE: f32 = 0.1;
/// An accepted object outranks a smaller class by so many points for each factor e of area, since it may contain it.
const AREA_BONUS: f32 = 1.0;
/// Sound traces outrank all others. Among them, a factor e in their gain is worth so many points.
const SOUND: f32 = 10.0;
const GAIN_BONUS: f32 = 10.0;

/// What decides whether two fits clash.
#[derive(Clone, Copy)]
pub(super) struct Rival<'a> {
    pub(super) class: usize,
    pub(super) bounds: Rect,
    pub(super) quality: f32,
    pub(super) trace: Option<&'a Trace>,
}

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
    pub(super) fn lead(
        &self,
        class: usize,
        score: f32,
        trace: Option<&Trace>,
        is_turned: bool,
        is_mirrored: bool,
    ) -> f32 {
        let turns = f32::from(is_turned) + 2.0 * f32::from(is_mirrored);
        let price = if self.model.terminals == TerminalKind::Gabor { 0.0 } else { TURN_PRICE * turns };
        match trace {
            Some(trace) if self.is_sound(class, trace) => SOUND + GAIN_BONUS * trace.gain.max(1.0).ln() - score - price,
            None if score >= 0.0 && !self.model.classes[class].is_traced() => self.bonuses[class] - price,
            _ => -price,
        }
    }

    /// The same for a fit at a pose in the image.
    pub(super) fn lead_at(&self, class: usize, score: f32, trace: Option<&Trace>, pose: &Pose) -> f32 {
        self.lead(class, score, trace, pose.angle.abs() > 45.0, pose.mirrored)
    }

    /// Whether the symbol is all there, whatever else is.
    pub(super) fn is_sound(&self, class: usize, trace: &Trace) -> bool {
        trace.found >= self.model.classes[class].calibration.threshold
    }

    /// Sound symbols clash if they claim the same edges. Of anything else only the box is known. `a` ranks higher.
    pub(super) fn clash(&self, a: Rival, b: Rival) -> bool {
        /// Two boxes clash if they share more than this of the smaller one. Cars that park in a row share less.
        const CLASH: f32 = 0.35;

        match [a, b].map(|rival| rival.trace.filter(|trace| self.is_sound(rival.class, trace))) {
            [Some(a), Some(b)] => a.claim.clashes(&b.claim),
            // Its rank says nothing against a class that has no tracings.
            [Some(_), None]
                if !self.model.classes[b.class].is_traced()
                    && a.quality < self.model.classes[a.class].calibration.threshold =>
            {
                false
            }
            _ => a.bounds.intersection(&b.bounds).area() > CLASH * a.bounds.area().min(b.bounds.area()),
        }
    }
}
