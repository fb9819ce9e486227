//! The gradient of the loss on one crop: cross-entropy against a Gaussian around each symbol's middle, and the Huber
//! loss of its box. It reaches a part's responses and spring through the best parse alone, as in a latent SVM.

use aog_numeric::network::Map;
use aog_vision::Rect;
use ndarray::{Array2, Array3, s};

use super::crop::{Crop, SIDE};
use super::plane::spans;
use crate::model::boxes::{BOX, encoded, middle};
use crate::model::grammar::{Grammar, PARTS, probability};
use crate::network::CELL;

const CELLS: usize = SIDE / CELL;

/// That of the responses. That of the springs is added to `springs`.
pub(super) fn gradient(grammar: &Grammar, crop: &Crop, responses: &Map, springs: &mut Array2<f32>) -> Map {
    /// Below these log-odds, a cell without a symbol has nothing to teach.
    const SETTLED: f32 = -9.0;
    /// Finding the parts of every cell would take most of the time. Smaller errors are summed until they reach this, and
    /// then charged to one cell (systematic resampling). Dropping them instead costs 0.1 of mean precision.
    const LEAST_ERROR: f32 = 0.02;

    let odds = grammar.odds(responses);
    let mut slopes = box_gradient(crop, responses);
    let targets = targets(crop, grammar.classes);
    for &class in &crop.classes {
        let mut owed = 0.5 * LEAST_ERROR;
        for (x, y) in (0..CELLS).flat_map(|y| (0..CELLS).map(move |x| (x, y))) {
            let own = odds.at(x, y)[class];
            let Some(target) = targets[[y, x, class]].filter(|&target| target > 0.0 || own > SETTLED) else { continue };
            let mut error = probability(own) - target;
            if (0.0..LEAST_ERROR).contains(&error) {
                owed += error;
                if owed < LEAST_ERROR {
                    continue;
                }
                owed -= LEAST_ERROR;
                error = LEAST_ERROR;
            }
            slopes.at_mut(x, y)[BOX + class] += error;
            for part in 0..PARTS {
                let choice = grammar.choose(responses, class, part, [x, y]);
                slopes.at_mut(choice.cell[0], choice.cell[1])[grammar.channel(choice.spring)] += error;
                for (axis, strain) in choice.strain.into_iter().enumerate() {
                    let pull = error * grammar.springs[[2 + axis, choice.spring]].exp() * strain;
                    springs[[axis, choice.spring]] += 2.0 * pull;
                    springs[[2 + axis, choice.spring]] -= pull * strain;
                }
            }
        }
    }
    slopes
}

/// The cells near the middle of a box, each with how near: 1 for the nearest.
fn near_middle(bounds: Rect) -> impl Iterator<Item = ([usize; 2], f32)> {
    /// The deviation, as a share of a side, and in model pixels at least.
    const SPREAD: (f32, f32) = (0.18, 2.4);
    /// The nearest cell reaches 1 though the middle lie at its rim.
    const HEIGHT: f32 = 1.3;

    let centre = bounds.centre();
    let [across, down] = [bounds.width, bounds.height].map(|side| (SPREAD.0 * side).max(SPREAD.1));
    let reach = Rect::new(centre.x - 2.5 * across, centre.y - 2.5 * down, 5.0 * across, 5.0 * down);
    let (rows, columns) = spans(in_cells(reach), (CELLS, CELLS));
    rows.flat_map(move |y| columns.clone().map(move |x| [x, y])).map(move |cell| {
        let way = middle(cell) - centre;
        (cell, (HEIGHT * (-0.5 * ((way.x / across).powi(2) + (way.y / down).powi(2))).exp()).min(1.0))
    })
}

fn in_cells(bounds: Rect) -> Rect {
    bounds.stretched((CELL as f32).recip(), (CELL as f32).recip())
}

/// By row, column and class; `None` where nothing is asked.
fn targets(crop: &Crop, classes: usize) -> Array3<Option<f32>> {
    let mut targets = Array3::from_elem((CELLS, CELLS, classes), Some(0.0));
    for &region in &crop.ignored {
        let (rows, columns) = spans(in_cells(region), (CELLS, CELLS));
        targets.slice_mut(s![rows, columns, ..]).fill(None);
    }
    for symbol in crop.symbols.iter().filter(|symbol| !symbol.is_marked) {
        near_middle(symbol.bounds).for_each(|([x, y], _)| targets[[y, x, symbol.class]] = None);
    }
    for symbol in crop.symbols.iter().filter(|symbol| symbol.is_marked) {
        for ([x, y], nearness) in near_middle(symbol.bounds) {
            let target = &mut targets[[y, x, symbol.class]];
            *target = Some(nearness.max(target.unwrap_or(0.0)));
        }
    }
    targets
}

fn box_gradient(crop: &Crop, responses: &Map) -> Map {
    /// Of the way to the middle, which is in cells, and of the sides.
    const WEIGHTS: [f32; BOX] = [0.3, 0.3, 1.0, 1.0];
    /// The loss is quadratic up to this error.
    const HUBER: f32 = 0.15;
    /// Cells further out never give the box.
    const NEAR: f32 = 0.2;

    let mut slopes = Map::zeros(CELLS, CELLS, responses.channels());
    for symbol in crop.symbols.iter().filter(|symbol| symbol.is_marked) {
        for ([x, y], nearness) in near_middle(symbol.bounds).filter(|&(_, nearness)| nearness > NEAR) {
            for (channel, wanted) in encoded(symbol.bounds, [x, y]).into_iter().enumerate() {
                let error = responses.at(x, y)[channel] - wanted;
                slopes.at_mut(x, y)[channel] += WEIGHTS[channel] * nearness * (error / HUBER).clamp(-1.0, 1.0);
            }
        }
    }
    slopes
}
