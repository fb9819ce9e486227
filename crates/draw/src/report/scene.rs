//! A scene's share of a card: its labels and those of each level of the tree, as layers to lay on the photo.

use aog_vision::metrics::LabelScores;
use aog_vision::{LabelMap, Scene};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::checks::Check;
use super::json::number;
use crate::palette::Colour;
use crate::raster::png_address;

/// Regions have no finer detail than shows at this size.
const LAYER_SIDE: usize = 1280;

/// Each class's name, colour and percent of the pixels.
pub(super) fn shares(scene: &Scene) -> Value {
    let shares = scene.shares().into_iter();
    shares.map(|(class, it)| json!([class.name, Colour(class.colour).to_string(), number(100.0 * it as f32)])).collect()
}

/// Each with its name. The first is shown at first.
pub(super) fn layers(found: &Scene, truth: Option<&Scene>) -> Value {
    let coloured =
        |scene: &Scene, labels: &LabelMap| layer(labels, &|_, _, class| Some(scene.classes.get(class)?.colour));
    let mut layers = Vec::new();
    if let Some(truth) = truth {
        let resized = found.labels.resized(truth.labels.width(), truth.labels.height());
        let wrong = |x, y, class: usize| {
            let own = found.classes.get(resized.get(x, y)?)?;
            (own.name != truth.classes.get(class)?.name).then_some(own.colour)
        };
        layers.push(json!(["Wrong pixels", layer(&truth.labels, &wrong)]));
        layers.push(json!(["Labelled", coloured(truth, &truth.labels)]));
    }
    layers.push(json!(["Snapped to edges", coloured(found, &found.labels)]));
    let level = |(labels, number)| json!([format!("Level {number}"), coloured(found, labels)]);
    layers.into_iter().chain(found.levels.iter().zip(1..).map(level)).collect()
}

/// It is clear where the map is void, and where `colour` gives none for a column, row and class.
fn layer(labels: &LabelMap, colour: &dyn Fn(usize, usize, usize) -> Option<[u8; 3]>) -> String {
    let step = labels.width().max(labels.height()).div_ceil(LAYER_SIDE).max(1);
    let [width, height] = [labels.width(), labels.height()].map(|side| side.div_ceil(step) as u32);
    png_address(&RgbaImage::from_fn(width, height, |x, y| {
        let [x, y] = [x, y].map(|at| at as usize * step);
        let colour = labels.get(x, y).and_then(|class| colour(x, y, class));
        Rgba(colour.map_or([0; 4], |[red, green, blue]| [red, green, blue, u8::MAX]))
    }))
}

/// The share of wrong pixels and the largest confusion, if there is any.
pub(super) fn mistake(scores: &LabelScores) -> Option<Check<'_>> {
    let names = scores.classes();
    let pairs = (0..names.len()).flat_map(|truth| (0..names.len()).map(move |found| [truth, found]));
    let pixels =
        |[truth, found]: [usize; 2]| scores.confusion(truth, found).unwrap_or(0.0) * scores.pixels(truth) as f64;
    let wrong = pairs.filter(|&pair| pair[0] != pair[1] && pixels(pair) > 0.0);
    let [truth, found] = wrong.max_by(|&one, &other| pixels(one).total_cmp(&pixels(other)))?.map(|at| &names[at][..]);
    let share = 1.0 - scores.pixel_accuracy() as f32;
    let words = format!("{:.0}% wrong, mostly {truth} taken for {found}", 100.0 * share);
    Some(Check { kind: "pixels", severity: 100.0 * share, words, classes: vec![found, truth], ..Check::default() })
}
