//! The strip below a marked-up image: each class's colour, with its count or its share of a scene.

use std::collections::BTreeMap;

use aog_vision::conventions::natural_order;
use aog_vision::{Findings, Image};

use crate::canvas::{Align, Drawing, INK, Style, text_width};
use crate::markup::counted;
use crate::palette::Colour;

/// As wide as the image, and as high as its entries need.
pub(super) fn draw(image: &Image, findings: &Findings, colour: &dyn Fn(&str) -> Colour) -> Drawing {
    /// Text of this share of the width can be read when the whole image is in view.
    const TEXT_SHARE: f64 = 0.011;
    const LEAST_TEXT: f64 = 11.0;
    let width = image.width() as f64;
    let size = (TEXT_SHARE * width).max(LEAST_TEXT).round();
    let margin = 0.6 * size;
    let entries = entries(findings, colour);
    let length = |(words, swatch): &(String, Option<Colour>)| {
        text_width(words, size) + if swatch.is_some() { 1.3 * size } else { 0.0 }
    };
    let pitch = entries.iter().map(length).fold(0.0, f64::max) + 1.2 * size;
    let columns = ((width / pitch) as usize).max(1);
    let line = 1.5 * size;
    let mut drawing = Drawing::new(width, entries.len().div_ceil(columns) as f64 * line + margin);
    for (index, (words, swatch)) in entries.iter().enumerate() {
        let mut x = margin + (index % columns) as f64 * pitch;
        let y = 0.5 * margin + ((index / columns) as f64 + 0.5) * line;
        if let Some(Colour(colour)) = swatch {
            drawing.rectangle((x, y - 0.45 * size), (0.9 * size, 0.9 * size), Style::fill(*colour, 1.0));
            x += 1.3 * size;
        }
        drawing.text(words, (x, y), size, Align::Left);
    }
    let height = drawing.size().1;
    drawing.line([(0.0, 0.5), (width, 0.5)], Style::stroke(INK, (height / 200.0).max(1.0)));
    drawing
}

fn entries(findings: &Findings, colour: &dyn Fn(&str) -> Colour) -> Vec<(String, Option<Colour>)> {
    if let Some(scene) = &findings.scene {
        let shares = scene.shares().into_iter();
        return shares
            .map(|(class, it)| (format!("{} {:.1}%", class.name, 100.0 * it), Some(Colour(class.colour))))
            .collect();
    }
    let mut counts = BTreeMap::<&str, usize>::new();
    findings.objects.iter().for_each(|object| *counts.entry(&object.label).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by(|one, other| natural_order(one.0, other.0));
    let total = (counts.len() != 1).then(|| (counted(findings.objects.len(), "object"), None));
    counts.iter().map(|(label, count)| (format!("{label} × {count}"), Some(colour(label)))).chain(total).collect()
}
