//! How well findings match labels, by every metric that the labels allow.

use std::collections::{BTreeMap, BTreeSet};

use aog_vision::metrics::{BoxScores, KeypointErrors, LabelScores, MaskScores};
use aog_vision::{Annotation, Example, Findings, Image, Mask};

use super::counts::CountErrors;

/// How well findings match the labels of one or more photos. The default has seen none.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The number of photos.
    pub images: usize,
    /// All accepted objects against all labelled ones, whatever their classes.
    pub masks: MaskScores,
    /// The same for each labelled class, over the photos that it is labelled in.
    pub masks_by_class: BTreeMap<String, MaskScores>,
    /// The boxes of all candidates against those of the labelled objects of their classes, in one ranking.
    pub boxes: BoxScores,
    /// The same for each class that was labelled or found, over all photos.
    pub boxes_by_class: BTreeMap<String, BoxScores>,
    /// The numbers of accepted objects against those of labelled ones, whatever their classes.
    pub counts: CountErrors,
    /// The same for each class that was labelled or found.
    pub counts_by_class: BTreeMap<String, CountErrors>,
    /// For each labelled class, how far its keypoints lie from those of the candidates.
    pub keypoints_by_class: BTreeMap<String, KeypointErrors>,
    /// The classes of pixels, in the photos whose scenes were both labelled and found.
    pub scenes: LabelScores,
}

impl Evaluation {
    /// Compares what was found in a photo with its labels. Labelled parts, such as `dog/ear`, count for nothing,
    /// and so does what is found in an [ignored](Example::ignored) region.
    pub fn of_example(example: &Example, findings: &Findings) -> Self {
        Self::with_overlap(example, findings, KeypointErrors::OVERLAP)
    }

    /// The same, where a candidate's keypoints count for an object if their boxes share `overlap` of their union.
    pub fn with_overlap(example: &Example, findings: &Findings, overlap: f32) -> Self {
        let labels: BTreeSet<_> =
            example.objects.iter().filter(|object| !object.is_part()).map(|object| object.label.as_str()).collect();
        let of_class = |label: &str| Some((label.to_owned(), mask_scores(example, findings, |other| other == label)?));
        let found = findings.objects.iter().chain(&findings.near_misses).map(|found| found.label.as_str());
        let boxed: BTreeSet<_> = found.chain(labels.iter().copied()).collect();

        let box_scores =
            |counts: &dyn Fn(&str) -> bool| BoxScores::ignoring(&example.objects, &example.ignored, findings, counts);
        let boxes_of = |label: &str| (label.to_owned(), box_scores(&|other| other == label));
        let keypoints_of =
            |&label: &&str| (label.to_owned(), KeypointErrors::of_image(&example.objects, findings, label, overlap));
        let scenes = example.scene.as_ref().zip(findings.scene.as_ref());
        let boxes = box_scores(&|_| true);
        let boxes_by_class: BTreeMap<_, _> = boxed.into_iter().map(boxes_of).collect();
        Self {
            images: 1,
            scenes: scenes.map(|(truth, found)| LabelScores::of_image(truth, found)).unwrap_or_default(),
            keypoints_by_class: labels.iter().map(keypoints_of).collect(),
            masks: mask_scores(example, findings, |_| true).unwrap_or_default(),
            masks_by_class: labels.into_iter().filter_map(of_class).collect(),
            counts: CountErrors::of_image(&boxes),
            counts_by_class: boxes_by_class
                .iter()
                .map(|(label, it)| (label.clone(), CountErrors::of_image(it)))
                .collect(),
            boxes,
            boxes_by_class,
        }
    }

    /// Adds the evaluation of other photos.
    pub fn merge(&mut self, other: &Self) {
        self.images += other.images;
        self.scenes.merge(&other.scenes);
        self.masks.merge(&other.masks);
        for (label, scores) in &other.masks_by_class {
            self.masks_by_class.entry(label.clone()).or_default().merge(scores);
        }
        self.boxes.merge(&other.boxes);
        for (label, scores) in &other.boxes_by_class {
            self.boxes_by_class.entry(label.clone()).or_default().merge(scores);
        }
        self.counts.merge(&other.counts);
        for (label, errors) in &other.counts_by_class {
            self.counts_by_class.entry(label.clone()).or_default().merge(errors);
        }
        for (label, errors) in &other.keypoints_by_class {
            self.keypoints_by_class.entry(label.clone()).or_default().merge(errors);
        }
    }
}

impl<'a> std::iter::Sum<&'a Self> for Evaluation {
    fn sum<I: Iterator<Item = &'a Self>>(all: I) -> Self {
        let mut total = Self::default();
        all.for_each(|one| total.merge(one));
        total
    }
}

/// Nothing if no mask of the classes that count is labelled.
fn mask_scores(example: &Example, findings: &Findings, counts: impl Fn(&str) -> bool) -> Option<MaskScores> {
    let labelled = example.objects.iter().filter(|object| !object.is_part() && counts(&object.label));
    let masks: Vec<_> = labelled.filter_map(|object| object.mask.as_ref()).collect();
    // Each class's mask may have a resolution of its own.
    let (width, height) = masks.iter().map(|mask| (mask.width(), mask.height())).max()?;
    let truth: Vec<_> = masks.iter().map(|mask| mask.resized(width, height)).collect();
    let accepted = findings.objects.iter().filter(|object| counts(&object.label));
    let found = Mask::union(example.image.width(), example.image.height(), accepted.flat_map(|object| &object.mask));
    let truth = Mask::union(width, height, &truth);
    let regions = example.ignored.iter().filter(|region| region.label.is_empty() || counts(&region.label));
    let ignored: Vec<_> = regions.map(|region| pixels_of(region, &example.image).resized(width, height)).collect();
    Some(match ignored.is_empty() {
        true => MaskScores::of_image(&truth, &found),
        false => MaskScores::ignoring(&truth, &found, &Mask::union(width, height, &ignored)),
    })
}

fn pixels_of(region: &Annotation, image: &Image) -> Mask {
    region.mask.clone().unwrap_or_else(|| Mask::from_box(image.width(), image.height(), region.bounds))
}
