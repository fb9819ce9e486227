//! What is learned of sheets of printed symbols: all at one resolution, and of corrected ones only what is needed.

use std::collections::{BTreeSet, HashMap, HashSet};

use aog_numeric::median;
use aog_vision::{Annotation, Example, Findings, Pose, Pyramid, Rect};

use super::crops;
use crate::model::graphs::Graphs;

/// That of a sheet among the examples, and of an object in it.
pub(super) type Place = (usize, usize);

pub(super) struct Syllabus {
    /// One for each that was given.
    pub(super) examples: Vec<Example>,
    /// The example and box of each object that a model has missed.
    pub(super) hard: Vec<(usize, Rect)>,
}

impl Syllabus {
    /// So many examples of a printed symbol show what in it varies.
    pub(super) const ENOUGH: usize = 3;

    pub(super) fn new(examples: &[Example], zooms: &[f32], hard: &BTreeSet<Place>) -> Self {
        let mut counts = HashMap::<_, usize>::new();
        let marked = examples.iter().filter(|example| !example.is_complete).flat_map(|example| &example.objects);
        marked.for_each(|object| *counts.entry(object.label.clone()).or_default() += 1);
        let corrected = examples.iter().filter(|example| example.is_complete).flat_map(|example| &example.objects);
        let on_sheets: HashSet<_> = corrected.map(|object| &object.label).collect();
        let mut syllabus = Self { examples: Vec::new(), hard: Vec::new() };
        for (sheet, (given, &zoom)) in examples.iter().zip(zooms).enumerate() {
            let is_mixed = given.objects.iter().any(|object| on_sheets.contains(&object.label));
            let mut example = is_mixed.then(|| crops::boxed(given)).flatten().unwrap_or_else(|| resampled(given, zoom));
            let mut places = (0..).map(|object| (sheet, object));
            let is_needless = |object: &mut Annotation| {
                let is_hard = places.next().is_some_and(|place| hard.contains(&place));
                syllabus.hard.extend(is_hard.then_some((sheet, object.bounds)));
                given.is_complete && !is_hard && !object.is_part() && {
                    let count = counts.entry(object.label.clone()).or_default();
                    *count += 1;
                    *count > Self::ENOUGH
                }
            };
            example.ignored.extend(example.objects.extract_if(.., is_needless));
            syllabus.examples.push(example);
        }
        syllabus
    }
}

/// A sheet's resolution over that of a model's examples, by its finds there. Learned as it is, a finer sheet would make
/// every class be searched at all sizes between.
pub(super) fn zoom(graphs: &Graphs, example: &Example, findings: &Findings) -> f32 {
    /// Without labels to confirm them, it takes so many finds of this score.
    const SURE: (usize, f32) = (3, 1.0);
    /// Within this factor, resampling would only blur.
    const SAME: f32 = 1.08;

    let scales = findings.objects.iter().filter(|found| found.score >= SURE.1).filter_map(|found| {
        let class = graphs.classes.iter().find(|class| class.label() == found.label)?;
        let is_denied = example.objects.iter().any(|it| it.label != found.label && it.bounds.iou(&found.bounds) > 0.5);
        // Only a traced symbol's scale is in pixels of its example.
        (!is_denied).then(|| found.parse.scale / if class.is_traced() { 1.0 } else { class.cell })
    });
    let scales: Vec<f32> = scales.collect();
    let zoom = (scales.len() >= SURE.0).then(|| median(scales));
    zoom.filter(|zoom| zoom.max(zoom.recip()) > SAME).unwrap_or(1.0)
}

fn resampled(example: &Example, zoom: f32) -> Example {
    let mut example = example.clone();
    if zoom != 1.0 {
        let [width, height] = [example.image.width(), example.image.height()].map(|side| (side as f32 / zoom) as usize);
        example.image = Pyramid::new(&example.image).picture(&Pose::scaled(zoom), width, height);
        example.shrunk_by *= zoom;
        let regions = example.objects.iter_mut().chain(&mut example.ignored).chain(&mut example.counter_examples);
        regions.for_each(|region| region.bounds = region.bounds.stretched(zoom.recip(), zoom.recip()));
    }
    example
}
