//! One photo's entry and body.

use std::collections::BTreeMap;

use aog_vision::metrics::LabelScores;
use aog_vision::{Example, Findings, Image, Rect};
use serde_json::{Value, json};

use super::checks::Check;
use super::doubts::doubts;
use super::json::{number, script_text};
use super::marks::Marks;
use super::mistakes::Judge;
use super::store::Body;
use super::totals::Totals;
use super::{scene, tiles};

/// One photo and its findings, ready for a [`HtmlReport`](crate::HtmlReport). Cards can be made in parallel.
///
/// A card is about as large as a JPEG of its photo.
#[derive(Debug, Clone)]
pub struct Card {
    pub(super) entry: String,
    pub(super) body: Body,
    /// Those of a large photo, which are not in its body.
    pub(super) tiles: Vec<Body>,
    pub(super) totals: Totals,
}

impl Card {
    /// A photo with what was found in it, and what is doubtful in that.
    pub fn new(name: &str, image: &Image, findings: &Findings) -> Self {
        Self::at_threshold(name, image, findings, 0.0)
    }

    /// The same for a search that accepted objects from another score than 0.
    pub fn at_threshold(name: &str, image: &Image, findings: &Findings, threshold: f32) -> Self {
        Draft::new(name, image.bounds(), Some(image), findings).unlabelled(threshold)
    }

    /// The same for a photo that can no longer be read, but fills this box.
    pub fn without_image(name: &str, frame: Rect, findings: &Findings, threshold: f32) -> Self {
        Draft::new(name, frame, None, findings).unlabelled(threshold)
    }

    /// A photo with each miss, false find and confusion, as [`BoxScores`](aog_vision::metrics::BoxScores) counts them.
    /// A candidate's keypoints are compared with an object's if their boxes share `overlap` of their union.
    pub fn against_labels(example: &Example, findings: &Findings, overlap: f32) -> Self {
        let mut draft = Draft::new(&example.name, example.image.bounds(), Some(&example.image), findings);
        if let Some((found, truth)) = findings.scene.as_ref().zip(example.scene.as_ref()) {
            draft.body["layers"] = scene::layers(found, Some(truth));
            draft.entry["labelled"] = scene::shares(truth);
            return draft.finish(scene::mistake(&LabelScores::of_image(truth, found)).as_slice());
        }
        let mut labelled = BTreeMap::<&str, usize>::new();
        example.objects.iter().filter(|it| !it.is_part()).for_each(|it| *labelled.entry(&it.label).or_default() += 1);
        draft.entry["labelled"] = json!(Vec::from_iter(labelled));
        let Judge { checks, verdicts, .. } = Judge::of(example, findings, overlap, &mut draft.marks);
        draft.totals.verdicts = verdicts;
        draft.finish(&checks)
    }
}

struct Draft<'a> {
    findings: &'a Findings,
    entry: Value,
    body: Value,
    marks: Marks,
    totals: Totals,
}

impl<'a> Draft<'a> {
    fn new(name: &str, frame: Rect, image: Option<&Image>, findings: &'a Findings) -> Self {
        let mut scores = BTreeMap::<&str, Vec<Value>>::new();
        findings.objects.iter().for_each(|found| scores.entry(&found.label).or_default().push(number(found.score)));
        let mut entry = json!({"name": name, "scores": Vec::from_iter(scores)});
        findings.scene.iter().for_each(|found| entry["shares"] = scene::shares(found));
        let mut body = json!({"width": number(frame.width), "height": number(frame.height)});
        body["picture"] = image.map(tiles::pyramid).into();
        let objects = findings.scene.is_none().then_some(findings.objects.len());
        let totals =
            Totals { photos: 1, objects, without_object: usize::from(objects == Some(0)), ..Totals::default() };
        Self { findings, entry, body, marks: Marks::of(findings, frame), totals }
    }

    fn unlabelled(mut self, threshold: f32) -> Card {
        let findings = self.findings;
        let Some(found) = &findings.scene else { return self.finish(&doubts(findings, threshold)) };
        self.body["layers"] = scene::layers(found, None);
        self.finish(&[])
    }

    fn finish(mut self, checks: &[Check]) -> Card {
        self.marks.add_to(&mut self.body);
        let tiles = tiles::set_apart(&mut self.body["picture"]);
        let body = Body::new(&self.body);
        self.entry["key"] = body.key().into();
        self.entry["checks"] = checks.iter().map(Check::json).collect();
        Card { entry: script_text(&self.entry), body, tiles, totals: self.totals }
    }
}
