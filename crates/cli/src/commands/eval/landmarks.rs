//! The error of each landmark, in pixels.

use aog::Evaluation;
use aog::export::rounded;
use aog::numeric::{mean, median};
use serde_json::{Value, json};

use crate::summary::{Summary, in_order};

/// Hundredths of a pixel are finer than any label.
const DECIMALS: i32 = 2;
const FIGURES: [&str; 3] = ["mean", "median", "worst"];

/// Adds a table for each class whose keypoints were found.
pub(super) fn add(total: &Evaluation, Summary { text, json }: &mut Summary) {
    for (class, errors) in in_order(total.keypoints_by_class.iter().filter(|it| it.1.has_candidates()), |it| it.0) {
        let points = errors.in_pixels();
        let width = points.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let mut lines = String::new();
        let mut landmarks = Vec::new();
        for (name, misses) in &points {
            let each = || misses.iter().copied();
            let figures = each().reduce(f32::max).map(|worst| [mean(each()), median(each()), worst]);
            let mut landmark = json!({"name": name, "matched": misses.len()});
            for (at, key) in FIGURES.into_iter().enumerate() {
                landmark[key] = figures.map(|figures| rounded(figures[at], DECIMALS)).into();
            }
            landmarks.push(landmark);
            lines.extend(figures.map(|it| format!("\n  {name:width$}{}", it.map(|it| format!(" {it:7.2}")).concat())));
        }
        if !lines.is_empty() {
            let headings = FIGURES.map(|heading| format!(" {heading:>7}")).concat();
            *text +=
                &format!("\nLandmarks of {class}, error in pixels where matched:\n  {:width$}{headings}{lines}", "");
        }
        let mut classes = json["classes"].as_array_mut().into_iter().flatten();
        if let Some(figures) = classes.find(|figures| figures["label"] == class.as_str()) {
            figures["landmarks"] = Value::from(landmarks);
        }
    }
}
