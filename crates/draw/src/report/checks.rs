//! One reason to look at a place in a photo. `page/checks.js` ranks those of all photos.

use aog_vision::{Detection, Keypoints};
use serde_json::{Value, json};

use super::json::number;
use crate::landmarks::numbers;

#[derive(Default)]
pub(super) struct Check<'a> {
    /// One of those that `page/checks.js` names.
    pub(super) kind: &'static str,
    /// Higher is worse; at 1, an object is as likely wrong as right.
    pub(super) severity: f32,
    pub(super) words: String,
    /// Its place among the photo's marks, unless it is of the whole photo.
    pub(super) mark: Option<usize>,
    pub(super) classes: Vec<&'a str>,
    pub(super) score: Option<f32>,
    /// The landmark that it is about.
    pub(super) point: Option<usize>,
}

impl<'a> Check<'a> {
    pub(super) fn of(kind: &'static str, (mark, found): (usize, &'a Detection), severity: f32, words: String) -> Self {
        Self {
            kind,
            severity,
            words,
            mark: Some(mark),
            classes: vec![&found.label],
            score: Some(found.score),
            point: None,
        }
    }

    /// Of the landmark with the most `pixels` of error. Its severity is those in percent of the object's size, and only
    /// the page, which knows what is usual in the run, tells whether that is much.
    pub(super) fn of_worst_landmark(
        marked: (usize, &'a Detection),
        pixels: impl Iterator<Item = Option<f32>>,
        words: impl Fn(String, f32) -> String,
    ) -> Option<Self> {
        let found = marked.1;
        let known = pixels.enumerate().filter_map(|(point, pixels)| Some((point, pixels?)));
        let (point, pixels) = known.max_by(|one, other| one.1.total_cmp(&other.1))?;
        let percent = 100.0 * pixels / found.bounds.width.max(found.bounds.height).max(1.0);
        let words = words(called(found.keypoints.as_ref()?, point), pixels);
        Some(Self { point: Some(point), ..Self::of("landmark", marked, percent, words) })
    }

    pub(super) fn json(&self) -> Value {
        json!([
            self.kind,
            number(self.severity),
            self.words,
            self.mark,
            self.classes,
            self.score.map(number),
            self.point
        ])
    }
}

/// A landmark's number, and its name if that is another.
fn called(keypoints: &Keypoints, point: usize) -> String {
    let number = numbers(keypoints.skeleton()).swap_remove(point);
    let name = &keypoints.skeleton().names()[point];
    if number == *name { number } else { format!("{number} ({name})") }
}
