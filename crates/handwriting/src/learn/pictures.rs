//! What a class and its parts look like: the marked symbols that they fit best, lit where the part lies.

use aog_numeric::argmax;
use aog_vision::Point;

use super::cutouts::Cutout;
use super::plane::centre;
use super::tiles::Tile;
use crate::features::inputs;
use crate::model::boxes::middle;
use crate::model::grammar::{PARTS, TYPES};
use crate::model::{HandwritingModel, PICTURE};
use crate::network::CELL;

/// So many examples are tried.
const MOST_TRIED: usize = 30;
/// The cell of a window on which a symbol's middle lies.
const ROOT: [usize; 2] = [9, 9];

/// The class must have an example.
pub(super) fn of(model: &HandwritingModel, class: usize, tiles: &[Tile]) -> Vec<Vec<u8>> {
    let examples: Vec<&Cutout> = tiles.iter().flat_map(|tile| tile.examples(class)).take(MOST_TRIED).collect();
    let corner = |example: &Cutout| example.bounds.centre() - middle(ROOT);
    let respond = |example: &&Cutout| {
        let side = (2 * ROOT[0] + 1) * CELL;
        model.network.forward(inputs(example.plane.window(corner(example), side, side).view(), 1.0)).0
    };
    let responses: Vec<_> = examples.iter().map(respond).collect();
    let best = argmax(responses.iter().map(|own| model.grammar.odds(own).at(ROOT[0], ROOT[1])[class]));
    let mut pictures = vec![picture(examples[best], None)];
    for (part, branch) in (0..PARTS).flat_map(|part| (0..TYPES).map(move |branch| (part, branch))) {
        let choices: Vec<_> = responses.iter().map(|own| model.grammar.place(own, class, part, branch, ROOT)).collect();
        let best = argmax(choices.iter().map(|choice| choice.value));
        pictures.push(picture(examples[best], Some(corner(examples[best]) + middle(choices[best].cell))));
    }
    pictures
}

/// Strokes fade with their distance from the place that is lit.
fn picture(example: &Cutout, lit: Option<Point>) -> Vec<u8> {
    const PAPER: f32 = 244.0;
    const INK: f32 = 50.0;
    const FADED: f32 = 0.2;

    let length = example.bounds.width.max(example.bounds.height);
    let grey = |at: usize| {
        let way = centre(at % PICTURE, at / PICTURE) * (PICTURE as f32).recip() - Point::new(0.5, 0.5);
        let place = example.bounds.centre() + way * (1.15 * length);
        let light = lit.map_or(1.0, |lit| (2.0 - 5.0 * (place - lit).length() / length).clamp(FADED, 1.0));
        (PAPER + (INK - PAPER) * light * example.plane.at(place)) as u8
    };
    (0..PICTURE * PICTURE).map(grey).collect()
}
