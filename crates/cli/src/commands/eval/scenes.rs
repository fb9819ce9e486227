//! `aog eval` of a scene model.

use aog::export::rounded;
use aog::vision::metrics::LabelScores;
use serde_json::{Value, json};

use crate::summary::{DECIMALS, Summary, by_class};

/// The least share that each shade of the printed confusion plot stands for.
const SHADES: [(f64, char); 5] = [(0.75, '█'), (0.4, '▓'), (0.15, '▒'), (0.03, '░'), (0.0, '·')];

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
