//! Learning from positive and unlabelled examples.
//!
//! People mark ten copies of two hundred. The rest count against their class at first, which lowers its probability
//! everywhere by about one factor (Elkan and Noto). So whatever comes near the marked symbols is left out of the loss.
//! It is not taken as a further example: on music, classes then drift to whatever common mark is like them.

use aog_detect::suppress;
use aog_numeric::{median, par_map};
use aog_vision::{Point, Pose, Rect};

use super::tiles::{Symbol, Tile};
use crate::features::inputs;
use crate::model::HandwritingModel;
use crate::network::CELL;
use crate::search::peaks::{Peak, clash, peaks};

/// Replaces the tiles' unmarked symbols by what the model finds now. On a complete page, those are counter-examples.
pub(super) fn excuse(model: &HandwritingModel, tiles: &mut [Tile]) {
    /// A find with this share of the marked symbols' probability may be a copy. At 0.4, most copies of a common class
    /// stay among its negatives.
    const DOUBTFUL: f32 = 0.15;
    /// A class that is not learned yet would excuse everything.
    const LEAST_USUAL: f32 = 0.1;

    let is_bare = |tile: &Tile| tile.is_complete && tile.symbols.is_empty();
    let found = par_map(&*tiles, |tile| if is_bare(tile) { Vec::new() } else { finds(model, tile) });
    let usual = |class: usize| {
        let marked = tiles.iter().zip(&found).flat_map(|(tile, found)| {
            tile.examples(class).map(move |example| {
                let same = found.iter().filter(|peak| peak.class == class && clash(&peak.bounds, &example.source));
                same.map(|peak| peak.probability).fold(0.0, f32::max)
            })
        });
        median(marked).max(LEAST_USUAL)
    };
    let usual: Vec<f32> = (0..model.classes.len()).map(usual).collect();
    for (tile, mut found) in tiles.iter_mut().zip(found) {
        tile.symbols.retain(|symbol| symbol.is_marked);
        found.retain(|peak| peak.probability >= DOUBTFUL * usual[peak.class]);
        found.retain(|peak| !tile.symbols.iter().any(|marked| clash(&marked.bounds, &peak.bounds)));
        let denies =
            |peak: &Peak, &(class, bounds): &(usize, Rect)| class == peak.class && bounds.holds(peak.bounds.centre());
        found.retain(|peak| !tile.counter_examples.iter().any(|known| denies(peak, known)));
        for Peak { class, bounds, .. } in found {
            match tile.is_complete {
                true => tile.counter_examples.push((class, bounds)),
                false => tile.symbols.push(Symbol { class, bounds, is_marked: false }),
            }
        }
    }
}

fn finds(model: &HandwritingModel, tile: &Tile) -> Vec<Peak> {
    let classes: Vec<usize> =
        (0..model.classes.len()).filter(|&class| model.classes[class].level == tile.level).collect();
    let frame = tile.plane.bounds();
    let [width, height] = [frame.width, frame.height].map(|side| (side as usize).next_multiple_of(CELL));
    let ink = tile.plane.window(Point::default(), width, height);
    let found = peaks(model, inputs(ink.view(), 1.0), &classes, &Pose::scaled(1.0));
    suppress(found, |peak| peak.bounds, |peak| peak.probability, |a, b| clash(&a.bounds, &b.bounds))
}
