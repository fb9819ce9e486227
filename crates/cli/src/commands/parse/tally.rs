//! Counts of what `aog parse` found.

use std::collections::BTreeMap;

use aog::Model;
use serde_json::json;

use crate::console::{Summary, counted};
use crate::output::{Record, rounded};

pub(super) struct Tally {
    pub(super) images: usize,
    without_object: usize,
    /// Every class of the model, so that one that was never found shows as such.
    by_class: BTreeMap<String, usize>,
    /// For a scene model, the sum over images of the share of each class that was found.
    shares: BTreeMap<String, f64>,
}

impl Tally {
    pub(super) fn new(model: &Model) -> Self {
        let by_class = model.labels().into_iter().map(|label| (label.to_owned(), 0)).collect();
        Self { images: 0, without_object: 0, by_class, shares: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, record: &Record) {
        self.images += 1;
        record.shares().for_each(|(class, share)| *self.shares.entry(class.to_owned()).or_default() += share);
        self.without_object += usize::from(record.labels().next().is_none());
        record.labels().for_each(|label| *self.by_class.entry(label.to_owned()).or_default() += 1);
    }

    pub(super) fn summary(&self) -> Summary {
        if !self.shares.is_empty() {
            return self.scene_summary();
        }
        let objects = self.by_class.values().sum();
        let mut text = format!("Found {} in {}", counted(objects, "object"), counted(self.images, "image"));
        if self.without_object > 0 {
            text += &format!(" ({} without any)", self.without_object);
        }
        // The count of an only class is the total.
        for (label, count) in self.by_class.iter().filter(|_| self.by_class.len() > 1) {
            text += &format!("\n  {count:>digits$} {label}", digits = objects.to_string().len());
        }
        Summary { text, json: json!({"images": self.images, "objects": objects, "counts": self.by_class}) }
    }

    fn scene_summary(&self) -> Summary {
        let mut shares: Vec<_> = self.shares.iter().map(|(class, sum)| (class, sum / self.images as f64)).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let lines: String = shares.iter().map(|(class, share)| format!("\n  {:5.1}% {class}", 100.0 * share)).collect();
        let classes: BTreeMap<_, _> = shares.into_iter().map(|(class, share)| (class, rounded(share, 4))).collect();
        let text = format!("Labelled {}{lines}", counted(self.images, "image"));
        Summary { text, json: json!({"images": self.images, "classes": classes}) }
    }
}
