//! The last word on a find: a nearest-neighbour test against the false finds that training could not get rid of.
//!
//! Each is the centre of a sphere that reaches most of the way to the nearest true object of its class, as in the
//! restricted Coulomb energy classifier of Reilly, Cooper and Elbaum. So a copy of it is rejected wherever it stands, and
//! no known object is. A true object that someone forgot to label gets a small sphere, and costs little.

mod descriptor;

use std::collections::BTreeSet;

use aog_numeric::{par_map, sort_by_number};
use aog_vision::{Annotation, Detection, Example, Findings, Image, ParseSettings, Rect};

use self::descriptor::{LENGTH, describe, distance};
use crate::Mistakes;
use crate::mistakes::{is_denied, is_labelled};

/// Each find is compared with all of its class, so a model keeps no more.
const MOST: usize = 4096;

#[derive(Debug, Clone, PartialEq)]
struct CounterExample {
    /// The class that it is not of.
    label: String,
    descriptor: Vec<u8>,
    radius: f32,
}

/// What a model must not find again.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CounterExamples(Vec<CounterExample>);

impl CounterExamples {
    /// The class, descriptor and radius of each, for a model's file.
    pub fn stored(&self) -> Vec<(String, Vec<u8>, f32)> {
        self.0.iter().cloned().map(|one| (one.label, one.descriptor, one.radius)).collect()
    }

    /// The reverse; `None` if they are not as [`learn`](Self::learn) makes them.
    pub fn from_stored(stored: Vec<(String, Vec<u8>, f32)>) -> Option<Self> {
        let opened = |(label, descriptor, radius): (String, Vec<u8>, f32)| {
            let is_sound = descriptor.len() == LENGTH && (0.0..2.0).contains(&radius);
            is_sound.then_some(CounterExample { label, descriptor, radius })
        };
        let all: Vec<_> = stored.into_iter().map(opened).collect::<Option<_>>()?;
        (all.len() <= MOST).then_some(Self(all))
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Learns from all `examples` of a model's `labels`, and what it finds in those that
    /// [can show mistakes](Mistakes::can_show).
    pub fn learn(labels: &[&str], examples: &[Example], reviewed: &[(&Example, Findings)]) -> Self {
        /// The radius, as a share of the way to the nearest true object. On another piping sheet it rejects four in five
        /// of the false finds and no true one; at 0.9, handwriting begins to lose true ones.
        const REACH: f32 = 0.85;

        let wrong = reviewed.iter().flat_map(|(example, findings)| false_places(example, findings));
        let wrong: Vec<_> = wrong.filter(|place| labels.contains(&place.label)).take(MOST).collect();
        let mut all = Vec::new();
        for label in wrong.iter().map(|place| place.label).collect::<BTreeSet<_>>() {
            let right = true_places(examples, reviewed).filter(|place| place.label == label);
            let right = par_map(right, |place| describe(place.image, place.bounds));
            all.extend(par_map(wrong.iter().filter(|place| place.label == label), |place| {
                let descriptor = describe(place.image, place.bounds)[0].to_vec();
                let nearest = right.iter().map(|turns| distance(&descriptor, turns)).fold(1.0, f32::min);
                CounterExample { label: label.to_owned(), descriptor, radius: REACH * nearest }
            }));
        }
        Self(all)
    }

    /// Adds those of other classes.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
        self.0.truncate(MOST);
    }

    /// Lowers the score of each find that is like a counter-example, which makes a near miss of it.
    pub fn reject(&self, image: &Image, findings: &mut Findings, settings: &ParseSettings) {
        /// Below the thresholds that people try in order to find more.
        const REJECTED: f32 = -1.0;

        if self.is_empty() {
            return;
        }
        par_map(findings.objects.iter_mut().chain(&mut findings.near_misses), |found| {
            if self.holds(image, found) {
                found.score = found.score.min(0.0) + REJECTED;
                found.parse.score = found.score;
            }
        });
        for mut found in findings.objects.extract_if(.., |found| found.score < settings.threshold) {
            found.mask = None;
            findings.near_misses.push(found);
        }
        sort_by_number(&mut findings.objects, |found| -found.score);
        sort_by_number(&mut findings.near_misses, |found| -found.score);
    }

    fn holds(&self, image: &Image, found: &Detection) -> bool {
        let mut own = self.0.iter().filter(|known| known.label == found.label).peekable();
        own.peek().is_some() && {
            let turns = describe(image, found.bounds);
            own.any(|known| distance(&known.descriptor, &turns) < known.radius)
        }
    }
}

struct Place<'a> {
    label: &'a str,
    image: &'a Image,
    bounds: Rect,
}

impl<'a> Place<'a> {
    fn new(example: &'a Example, label: &'a str, bounds: Rect) -> Self {
        Self { label, image: &example.image, bounds }
    }
}

/// A deleted find counts though the model no longer accepts it, since it may accept a copy.
fn false_places<'a>(example: &'a Example, findings: &'a Findings) -> Vec<Place<'a>> {
    let weak = findings.near_misses.iter().filter(|found| is_denied(example, found) && !is_labelled(example, found));
    let finds: Vec<_> = Mistakes::new(example, findings).false_finds.into_iter().chain(weak).collect();
    let is_found =
        |it: &Annotation| finds.iter().any(|found| found.label == it.label && found.bounds.iou(&it.bounds) > 0.9);
    let boxes = example.counter_examples.iter().filter(|it| it.bounds != example.image.bounds() && !is_found(it));
    let deleted = boxes.map(|it| Place::new(example, &it.label, it.bounds));
    finds.iter().map(|found| Place::new(example, &found.label, found.bounds)).chain(deleted).collect()
}

/// Objects as they were labelled, and as they are found.
fn true_places<'a>(examples: &'a [Example], reviewed: &'a [(&Example, Findings)]) -> impl Iterator<Item = Place<'a>> {
    let labelled = examples.iter().flat_map(|example| {
        example.objects.iter().map(move |object| Place::new(example, &object.label, object.bounds))
    });
    labelled.chain(reviewed.iter().flat_map(|(example, findings)| {
        let right = findings.objects.iter().filter(|found| is_labelled(example, found));
        right.map(|found| Place::new(example, &found.label, found.bounds))
    }))
}

#[cfg(test)]
mod tests {
    use aog_vision::Part;

    use super::*;

    /// A row of frames, of which those at the given places are crossed by a bar: level, or else upright.
    fn sheet(level: usize, upright: usize) -> Image {
        Image::from_fn(200, 40, |x, y| {
            let (place, x) = (x / 40, x % 40);
            let distance = x.abs_diff(20).max(y.abs_diff(20));
            let is_bar = place == level && y.abs_diff(20) < 2 || place == upright && x.abs_diff(20) < 2;
            [if (13..=15).contains(&distance) || distance < 15 && is_bar { 0 } else { 255 }; 3]
        })
    }

    fn frame(place: usize) -> Rect {
        Rect::new(40.0 * place as f32 + 5.0, 5.0, 31.0, 31.0)
    }

    fn all_five() -> Findings {
        let mut findings = Findings::default();
        findings.objects = (0..5).map(|place| Detection::new("frame", Part::new("frame", frame(place), 1.0))).collect();
        findings
    }

    fn kept(example: &Example) -> Vec<usize> {
        let known = CounterExamples::learn(&["frame"], std::slice::from_ref(example), &[(example, all_five())]);
        let mut findings = all_five();
        known.reject(&sheet(0, 3), &mut findings, &ParseSettings::default());
        assert_eq!(findings.objects.len() + findings.near_misses.len(), 5);
        findings.objects.iter().map(|found| found.bounds.x as usize / 40).collect()
    }

    #[test]
    fn copies_of_a_false_find_are_rejected_elsewhere_and_turned() {
        let objects = (0..4).map(|place| Annotation::from_box("frame", frame(place)).unwrap()).collect();
        let mut example = Example::new("a", sheet(4, 9), objects);
        assert_eq!(kept(&example), [0, 1, 2, 3, 4], "unlabelled is not background");
        example.is_complete = true;
        assert_eq!(kept(&example), [1, 2, 4]);
        example.is_complete = false;
        example.counter_examples.push(Annotation::from_box("", frame(4).grown(4.0)).unwrap());
        assert_eq!(kept(&example), [1, 2, 4]);
    }

    #[test]
    fn a_forgotten_object_costs_no_other() {
        let mut example = Example::new("a", sheet(9, 9), vec![Annotation::from_box("frame", frame(0)).unwrap()]);
        example.is_complete = true;
        assert_eq!(kept(&example), [0, 1, 2, 3, 4]);
    }
}
