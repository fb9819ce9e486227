//! Counts of what labelled data holds.

use std::collections::{BTreeMap, BTreeSet};

use aog::export::rounded;
use aog::{Example, counted};
use serde_json::{Value, json};

use crate::summary::{by_class, in_order};

#[derive(Default)]
pub(super) struct Census {
    pub(super) images: usize,
    /// Images that are known to hold no object.
    empty: usize,
    ignored: usize,
    counter_examples: usize,
    /// Of objects and of their parts.
    classes: BTreeMap<String, Class>,
    /// For each class of scenes, the number of images that it is in, and the sum of its shares of them.
    scene_classes: BTreeMap<String, (usize, f64)>,
}

#[derive(Default)]
struct Class {
    images: usize,
    objects: usize,
    masks: usize,
    with_keypoints: usize,
    keypoint_names: Vec<String>,
    /// The least and the greatest longer side.
    lengths: Option<(f32, f32)>,
}

impl Class {
    fn merge(&mut self, other: Self) {
        self.images += other.images;
        self.objects += other.objects;
        self.masks += other.masks;
        self.with_keypoints += other.with_keypoints;
        if self.keypoint_names.is_empty() {
            self.keypoint_names = other.keypoint_names;
        }
        self.lengths = self.lengths.into_iter().chain(other.lengths).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }

    fn describe(&self) -> String {
        let (least, most) = self.lengths.unwrap_or_default();
        let mut text =
            format!("{} in {}, {least:.0} to {most:.0} pixels long", self.objects, counted(self.images, "image"));
        if self.masks > 0 {
            text += &format!("; {} with a mask", self.masks);
        }
        if self.with_keypoints > 0 {
            text +=
                &format!("; {} with keypoints, of {}", self.with_keypoints, counted(self.keypoint_names.len(), "name"));
        }
        text
    }
}

impl Census {
    pub(super) fn of(example: &Example) -> Self {
        let empty = usize::from(example.is_background());
        // Those that fill the photo only say which classes a person has gone over.
        let counter_examples = example.counter_examples.iter().filter(|it| it.bounds != example.image.bounds()).count();
        let mut census = Self { images: 1, empty, ignored: example.ignored.len(), counter_examples, ..Self::default() };
        let mut seen = BTreeSet::new();
        for object in &example.objects {
            let length = object.bounds.width.max(object.bounds.height);
            census.classes.entry(object.label.clone()).or_default().merge(Class {
                images: usize::from(seen.insert(&object.label)),
                objects: 1,
                masks: usize::from(object.mask.is_some()),
                with_keypoints: usize::from(object.keypoints.is_some()),
                keypoint_names: object.keypoints.as_ref().map(|it| it.skeleton().names().to_vec()).unwrap_or_default(),
                lengths: Some((length, length)),
            });
        }
        let shares = example.scene.iter().flat_map(|scene| scene.shares());
        census.scene_classes = shares.map(|(class, share)| (class.name.clone(), (1, share))).collect();
        census
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.images += other.images;
        self.empty += other.empty;
        self.ignored += other.ignored;
        self.counter_examples += other.counter_examples;
        other.classes.into_iter().for_each(|(label, class)| self.classes.entry(label).or_default().merge(class));
        for (name, (images, share)) in other.scene_classes {
            let sums = self.scene_classes.entry(name).or_default();
            *sums = (sums.0 + images, sums.1 + share);
        }
    }

    /// Parts are no objects.
    fn objects(&self) -> usize {
        self.classes.iter().filter(|(label, _)| !label.contains('/')).map(|(_, class)| class.objects).sum()
    }

    pub(super) fn describe(&self, is_labelled: bool) -> String {
        let mut text = counted(self.images, "image");
        if is_labelled && self.scene_classes.is_empty() {
            let empty = if self.empty > 0 { format!(" ({} without any)", self.empty) } else { String::new() };
            text = format!("{} in {text}{empty}", counted(self.objects(), "object"));
        }
        if self.ignored > 0 {
            text += &format!(", {}", counted(self.ignored, "ignored region"));
        }
        if self.counter_examples > 0 {
            text += &format!(", {}", counted(self.counter_examples, "counter-example"));
        }
        for (label, class) in in_order(&self.classes, |it| it.0) {
            text += &format!("\n  {label}: {}", class.describe());
        }
        for (name, &(images, share)) in &self.scene_classes {
            let percent = 100.0 * share / self.images as f64;
            text += &format!("\n  {name}: {percent:.1}% of the pixels, in {}", counted(images, "image"));
        }
        text
    }

    pub(super) fn json(&self) -> Value {
        let objects = self.classes.iter().map(|(label, Class { images, objects, masks, with_keypoints, keypoint_names, .. })| {
            (label, json!({"images": images, "objects": objects, "masks": masks, "keypoints": with_keypoints, "keypoint_names": keypoint_names}))
        });
        let scenes = self.scene_classes.iter().map(|(name, (images, share))| {
            (name, json!({"images": images, "share": rounded(share / self.images as f64, 4)}))
        });
        let classes = by_class(objects.chain(scenes).map(|(label, figures)| (label.clone(), figures)));
        json!({"images": self.images, "empty": self.empty, "objects": self.objects(), "ignored": self.ignored, "counter_examples": self.counter_examples, "classes": classes})
    }
}
