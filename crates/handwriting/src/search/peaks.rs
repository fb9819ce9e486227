//! The best parses in a window of ink.

use aog_numeric::network::Map;
use aog_vision::{Pose, Rect};

use crate::model::HandwritingModel;
use crate::model::boxes::{decoded, middle, weighted_mean};
use crate::model::grammar::{PARTS, probability};

/// A parse that is better than those of its class in the cells around it.
#[derive(Debug, Clone)]
pub(crate) struct Peak {
    pub(crate) class: usize,
    pub(crate) bounds: Rect,
    pub(crate) probability: f32,
    pub(crate) parts: [Placed; PARTS],
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Placed {
    pub(crate) branch: usize,
    pub(crate) bounds: Rect,
    /// What it adds to the log-odds.
    pub(crate) value: f32,
}

/// Those of these classes, with boxes where the pose puts them.
pub(crate) fn peaks(model: &HandwritingModel, inputs: Map, classes: &[usize], pose: &Pose) -> Vec<Peak> {
    /// One chance in a hundred is not even a near miss.
    const LEAST_ODDS: f32 = -4.5;

    let (responses, _) = model.network.forward(inputs);
    let odds = model.grammar.odds(&responses);
    let in_image = |bounds: Rect| Rect::around(bounds.corners().map(|corner| pose.to_image(corner)));
    let mut peaks = Vec::new();
    for (x, y) in (2..odds.height()).flat_map(|y| (2..odds.width()).map(move |x| (x - 1, y - 1))) {
        for &class in classes {
            let own = odds.at(x, y)[class];
            let around = (0..9).map(|at| [x + at % 3 - 1, y + at / 3 - 1]);
            if !(own > LEAST_ODDS && around.clone().all(|[x, y]| odds.at(x, y)[class] <= own)) {
                continue;
            }
            let vote =
                |[x, y]: [usize; 2]| (decoded(responses.at(x, y), [x, y]), probability(odds.at(x, y)[class]).powi(2));
            let bounds = weighted_mean(around.map(vote));
            let parts = std::array::from_fn(|part| {
                let choice = model.grammar.choose(&responses, class, part, [x, y]);
                Placed {
                    branch: choice.branch,
                    bounds: in_image(part_bounds(bounds, choice.cell)),
                    value: choice.value,
                }
            });
            peaks.push(Peak { class, bounds: in_image(bounds), probability: probability(own), parts });
        }
    }
    peaks
}

/// A part has half the sides of its symbol.
fn part_bounds(symbol: Rect, cell: [usize; 2]) -> Rect {
    let centre = middle(cell);
    let half = symbol.stretched(0.5, 0.5);
    Rect { x: centre.x - 0.5 * half.width, y: centre.y - 0.5 * half.height, ..half }
}

/// Whether two boxes claim the same strokes. Those of neighbours that touch share less.
pub(crate) fn clash(a: &Rect, b: &Rect) -> bool {
    a.intersection(b).area() > 0.6 * a.area().min(b.area())
}
