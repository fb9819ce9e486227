//! `aog eval` of a scene model.

use anyhow::{Result, ensure};
use aog::scene::SceneModel;
use aog::vision::metrics::LabelScores;
use aog::vision::{Scene, SceneClass};
use serde_json::{Value, json};

use super::DECIMALS;
use crate::console::{Skip, Summary};
use crate::data::{Selection, map_examples};
use crate::output::{by_class, rounded};
use crate::session::Session;

/// The least share that each shade of the printed confusion plot stands for.
const SHADES: [(f64, char); 5] = [(0.75, '█'), (0.4, '▓'), (0.15, '▒'), (0.03, '░'), (0.0, '·')];

/// The scores, and the number of photos.
pub(super) fn evaluate(model: &SceneModel, data: Selection<'_>, session: &Session) -> Result<(LabelScores, usize)> {
    let photos = map_examples("measuring", &data.scenes(session)?, session, |example| {
        let found = model.parse(&example.image).map_err(|error| Skip::new(&example.name, error))?;
        Ok(example.scene.map(|truth| LabelScores::of_image(&named(truth, model), &found)).unwrap_or_default())
    })?;
    let mut total = LabelScores::default();
    photos.iter().for_each(|photo| total.merge(photo));
    let labelled: Vec<_> = total.classes().iter().enumerate().filter(|&(class, _)| total.pixels(class) > 0).collect();
    ensure!(
        !labelled.is_empty(),
        "{}: no photo with usable labels is left to measure on; `aog check` lists the problems",
        data.path.display()
    );
    for (_, name) in labelled.into_iter().filter(|(_, name)| model.classes().iter().all(|class| class.name != **name)) {
        session.console.warn(format_args!("the model has no class {name:?}, so all its pixels count as wrong"));
    }
    Ok((total, photos.len()))
}

/// Where the data or the model knows a class only by its colour or number, the colours pair them.
fn named(mut truth: Scene, model: &SceneModel) -> Scene {
    let is_unnamed = |class: &SceneClass| class.name.starts_with('#') || class.name.parse::<u32>().is_ok();
    let paired = |class: &SceneClass| {
        let is_twin = |own: &&SceneClass| own.colour == class.colour && [own, class].iter().any(|it| is_unnamed(it));
        model.classes().iter().find(is_twin).unwrap_or(class).clone()
    };
    truth.classes = truth.classes.iter().map(paired).collect();
    truth
}

pub(super) fn summarise(scores: &LabelScores) -> Summary {
    let names = scores.classes();
    let number = |share: f64| rounded(share, DECIMALS);
    let global = scores.pixel_accuracy();
    let mean = scores.class_mean();
    let iou = scores.mean_iou();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let mut text =
        format!("Pixels: {:.1}% right, class mean {:.1}%, mean IoU {iou:.3}\n", 100.0 * global, 100.0 * mean);
    text += &format!("  {:width$}  right    IoU  found as, in the order of the rows", "");
    let mut classes = Vec::new();
    for (class, name) in names.iter().enumerate() {
        text += &format!("\n  {name:width$}");
        let Some((accuracy, iou)) = scores.accuracy(class).zip(scores.iou(class)) else { continue };
        let row: Vec<f64> = (0..names.len()).filter_map(|found| scores.confusion(class, found)).collect();
        let shade = |share: &f64| SHADES.iter().find(|(least, _)| share >= least).map(|&(_, shade)| shade);
        text += &format!(" {:5.1}%  {iou:.3}  {}", 100.0 * accuracy, row.iter().filter_map(shade).collect::<String>());
        let found = names.iter().zip(row).filter(|&(_, share)| number(share) > 0.0);
        let found: Value = found.map(|(name, share)| (name.clone(), number(share))).collect();
        let figures = json!({"pixels": scores.pixels(class), "accuracy": number(accuracy), "iou": number(iou), "found_as": found});
        classes.push((name.clone(), figures));
    }
    Summary {
        text,
        json: json!({"pixel_accuracy": number(global), "class_mean": number(mean), "mean_iou": number(iou), "classes": by_class(classes)}),
    }
}
