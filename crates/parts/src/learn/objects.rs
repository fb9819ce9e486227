//! From annotations to the objects of each class, and the cells that they are measured in.

use std::collections::BTreeMap;

use aog_vision::terminals::TerminalKind;
use aog_vision::{Annotation, Example, Rect};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::statistics::upper_median;
use crate::settings::TrainSettings;

pub(super) struct Object<'a> {
    pub(super) example: &'a Example,
    /// The example's index.
    pub(super) sheet: usize,
    pub(super) bounds: Rect,
    /// The part boxes in it, at any depth.
    pub(super) parts: Vec<&'a Annotation>,
    /// Whether a model of the others has missed it.
    pub(super) is_hard: bool,
    /// The cell that its class had in that model.
    pub(super) cell: Option<f32>,
}

pub(super) type ByClass<'a> = BTreeMap<&'a str, Vec<Object<'a>>>;

impl Object<'_> {
    pub(super) fn size(&self) -> f32 {
        self.bounds.area().sqrt()
    }

    fn length(&self) -> f32 {
        self.bounds.width.max(self.bounds.height)
    }

    /// The start of a warning about it.
    pub(super) fn describe(&self, label: &str) -> String {
        describe(self.example, label, self.bounds)
    }
}

/// Whoever chooses terminals, borrows or labels parts wants the graphs to find the objects.
pub(super) fn wants_graphs<'a>(mut objects: impl Iterator<Item = &'a Object<'a>>, settings: &TrainSettings) -> bool {
    settings.terminals.is_some() || settings.borrow.is_some() || objects.any(|object| !object.parts.is_empty())
}

fn describe(example: &Example, label: &str, bounds: Rect) -> String {
    let [x, y] = [bounds.x, bounds.y].map(|length| length * example.shrunk_by);
    format!("{}: the `{label}` at x {x:.0}, y {y:.0}", example.name)
}

/// Boxes this many times the size or the length of their class's usual one are slips of the hand.
const MOST_FACTOR: f32 = 16.0;

/// The usable objects of each class, in random order, and no more than the settings keep.
pub(super) fn by_class<'a>(
    examples: &'a [Example],
    settings: &TrainSettings,
    warnings: &mut Vec<String>,
) -> ByClass<'a> {
    let mut by_class = ByClass::new();
    for (sheet, example) in examples.iter().enumerate() {
        for (label, object) in objects_of(example, sheet, warnings) {
            by_class.entry(label).or_default().push(object);
        }
    }
    for (label, objects) in &mut by_class {
        let size = upper_median(objects.iter().map(Object::size));
        let is_odd = |object: &mut Object| (object.size() / size).max(size / object.size()) > MOST_FACTOR;
        let odd = objects.extract_if(.., is_odd);
        warnings.extend(
            odd.map(|object| format!("{} was left out: its size is far from the others'", object.describe(label))),
        );
        objects.shuffle(&mut ChaCha8Rng::seed_from_u64(settings.seed));
        objects.truncate(settings.examples.unwrap_or(usize::MAX));
    }
    by_class
}

/// A smaller box, in pixels each way, holds no shape.
const LEAST_LENGTH: f32 = 6.0;
const MOST_LABEL_DEPTH: usize = 8;

fn objects_of<'a>(example: &'a Example, sheet: usize, warnings: &mut Vec<String>) -> Vec<(&'a str, Object<'a>)> {
    let frame = example.image.bounds();
    let mut leave_out = |annotation: &Annotation, reason: &str| {
        warnings.push(format!("{} was left out: {reason}", describe(example, &annotation.label, annotation.bounds)));
    };
    let mut objects = Vec::new();
    for annotation in example.objects.iter().filter(|annotation| !annotation.is_part()) {
        let object =
            Object { example, sheet, bounds: annotation.bounds, parts: Vec::new(), is_hard: false, cell: None };
        if annotation.label.is_empty() {
            leave_out(annotation, "it has no label");
        } else if !(object.length() >= LEAST_LENGTH && object.size() * MOST_FACTOR >= object.length()) {
            leave_out(annotation, "its box is too small or too thin");
        } else if object.bounds.intersection(&frame).area() < 0.5 * object.bounds.area() {
            leave_out(annotation, "most of its box is outside the image");
        } else {
            objects.push((annotation.label.as_str(), object));
        }
    }
    for part in example.objects.iter().filter(|annotation| annotation.is_part()) {
        let class = part.label.split('/').next().unwrap_or_default();
        let holds = |object: &Object| object.bounds.intersection(&part.bounds).area() > 0.5 * part.bounds.area();
        let owners = objects.iter_mut().filter(|(label, object)| *label == class && holds(object));
        match owners.min_by(|a, b| a.1.size().total_cmp(&b.1.size())) {
            _ if part.label.split('/').count() > MOST_LABEL_DEPTH => {
                leave_out(part, "its label has more than 8 levels")
            }
            Some((_, object)) => object.parts.push(part),
            None => leave_out(part, &format!("it lies in no box labelled `{class}`")),
        }
    }
    objects
}

/// An object is about so many cells across: enough for a mark inside a frame.
const CELLS_ACROSS: f32 = 32.0;
/// However thin it is, it is at most so many cells long.
const MOST_CELLS_LONG: f32 = 128.0;
/// Classes whose cells are within this factor use the same, so that they can share parts and one reading of the image.
const SHARING_FACTOR: f32 = 1.4;

/// The side of a cell for each class, in pixels.
pub(super) fn cells(by_class: &ByClass, kind: TerminalKind, settings: &TrainSettings) -> Vec<f32> {
    let ideal = |objects: &Vec<Object>| {
        let across = upper_median(objects.iter().map(Object::size)) / CELLS_ACROSS;
        across.max(upper_median(objects.iter().map(Object::length)) / MOST_CELLS_LONG)
    };
    let ideals: Vec<f32> = by_class.values().map(ideal).collect();
    let distance = |a: f32, b: f32| (a / b).max(b / a);
    let mut chosen: Vec<f32> = settings
        .borrow
        .iter()
        .chain(&settings.add_to)
        .flat_map(|model| &model.lent().classes)
        .map(|class| class.cell)
        .collect();
    chosen.extend(by_class.values().filter_map(|objects| objects[0].cell));
    let nearest = |chosen: &[f32], ideal: f32| {
        let near = chosen.iter().copied().filter(|&cell| distance(cell, ideal) <= SHARING_FACTOR);
        near.min_by(|&a, &b| distance(a, ideal).total_cmp(&distance(b, ideal)))
    };
    let mut cell_for = |ideal: f32| {
        nearest(&chosen, ideal).unwrap_or_else(|| {
            let shared = upper_median(ideals.iter().copied().filter(|&other| distance(other, ideal) <= 1.25));
            // Cells of whole pixels pool a stroke alike wherever it lies.
            let is_nearly_whole = kind != TerminalKind::Gabor && distance(shared.round().max(1.0), shared) <= 1.2;
            chosen.push(if is_nearly_whole { shared.round().max(1.0) } else { shared });
            chosen[chosen.len() - 1]
        })
    };
    by_class.values().zip(&ideals).map(|(objects, &ideal)| objects[0].cell.unwrap_or_else(|| cell_for(ideal))).collect()
}
