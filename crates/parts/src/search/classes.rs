//! The sizes, turns and tiles in which each class is searched.

use aog_detect::{Sampling, Seen};
use aog_vision::terminals::TerminalKind;
use aog_vision::{ParseSettings, Rotation};

use crate::features::strokes::APRON;
use crate::model::class::Class;
use crate::model::graphs::Graphs;

/// Parts that move by two cells bridge these steps, at the rim of an object.
const SIZE_STEP: f32 = 1.12;
const ANGLE_STEP: f32 = 10.0;
/// The columns and rows of a tile with its margins. Votes are counted on every second cell, 512 at a time.
const TILE: (usize, usize) = (1024, 512);

/// What the search must know of each class. A model pixel is a cell.
pub(crate) fn classes(model: &Graphs, settings: &ParseSettings) -> Vec<aog_detect::Class> {
    let describe = |class: &Class| {
        let margins = 2 * margin(class, model.weights.reshaping);
        let [columns, rows] = [TILE.0, TILE.1].map(|side| side.saturating_sub(margins).max(side / 2));
        // A tracing stretches by more than a step.
        let spare = if class.is_traced() { SIZE_STEP } else { 1.0 };
        let sizes =
            ((class.sizes.0 * spare).min(class.sizes.0.max(1.0)), (class.sizes.1 / spare).max(class.sizes.1.min(1.0)));
        let pixels = Some((sizes.0 * class.length(), sizes.1 * class.length()));
        aog_detect::Class {
            label: class.label().to_owned(),
            length: class.length() / class.cell,
            seen: Seen { pixels, quarters: class.quarters, ..Seen::UPRIGHT },
            symmetric: false,
            other_turns: if class.may_turn { Rotation::Quarters } else { Rotation::None },
            sampling: Sampling {
                scale_step: SIZE_STEP,
                anchor: Some(class.cell),
                least_scale: if settings.size.is_some() { 0.0 } else { least_scale(class, model.terminals) },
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

/// The cells around an anchor that a search reads; even, so that tiles share the grid of the votes.
pub(super) fn margin(class: &Class, reshaping: f32) -> usize {
    (((class.root.reach() as f32 * reshaping) as i32 + APRON) as usize).next_multiple_of(2)
}

/// With fewer pixels across a cell, an object that training saw larger is too blurred to be told from clutter.
const LEGIBLE_DRAWING: f32 = 0.3;
const LEGIBLE_PHOTO: f32 = 1.1;

fn least_scale(class: &Class, kind: TerminalKind) -> f32 {
    let legible = if kind == TerminalKind::Gabor { LEGIBLE_PHOTO } else { LEGIBLE_DRAWING };
    legible.min(class.sizes.0 * class.cell / SIZE_STEP)
}
