//! The items of `coco.json`, in COCO's format for results.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use aog_io::{CocoIndex, CocoPhoto, ReadSettings, find_landmark};
use serde_json::{Value, json};

use super::folder::Input;
use super::listing::is_annotation_file;
use crate::error::{Result, ensure};
use crate::export::json::{RunLengths, SCORE_DECIMALS, numbers};
use crate::export::label_sets::coco::triple;
use crate::export::rounded;
use crate::files::locate;
use crate::pages::Page;
use crate::session::{Session, counted};
use crate::{Detection, Findings, Model};

/// The id of each photo and class. Those that have none are left out, since scorers refuse unknown ids.
pub(super) struct CocoIds {
    photos: HashMap<Page, Photo>,
    classes: HashMap<String, Value>,
    /// For a class whose category names keypoints, the place of each among the model's.
    orders: HashMap<String, Vec<Option<usize>>>,
    reading: ReadSettings,
}

struct Photo {
    id: Value,
    listed: Option<CocoPhoto>,
}

impl CocoIds {
    /// Takes the ids from the file that is named, or is among the arguments, or lies beside them; or else counts.
    pub(super) fn new(
        named: Option<&Path>,
        arguments: &[PathBuf],
        inputs: &[&Input],
        model: &Model,
        session: &Session,
    ) -> Result<Self> {
        let labels = &model.labels();
        let reading = session.reading.clone();
        let given = named.or_else(|| arguments.iter().map(PathBuf::as_path).find(|it| is_annotation_file(it)));
        if let Some(file) = given.map(Path::to_owned).or_else(|| arguments.iter().find_map(CocoIndex::file_beside)) {
            let CocoIndex { photos, categories, keypoints, .. } = CocoIndex::open(&file)?;
            let photos = listed(photos.into_iter().flatten(), inputs);
            ensure!(!photos.is_empty() || given.is_none(), "{}: it lists none of the images", file.display());
            if !photos.is_empty() {
                let mut ids = Self { photos, classes: classes(&categories, labels), orders: HashMap::new(), reading };
                ids.explain(&file, inputs.len(), labels, session);
                ids.order_keypoints(&file, &keypoints, model, session);
                return Ok(ids);
            }
        }
        session.note(
            "No annotation file lists these images, so coco.json numbers images and classes from 1; \
             --coco=FILE takes the ids from one",
        );
        let photo = |(input, id): (&&Input, u64)| (input.page.clone(), Photo { id: id.into(), listed: None });
        let classes = labels.iter().zip(1u64..).map(|(&label, id)| (label.to_owned(), id.into())).collect();
        Ok(Self { photos: inputs.iter().zip(1..).map(photo).collect(), classes, orders: HashMap::new(), reading })
    }

    fn explain(&self, file: &Path, images: usize, labels: &[&str], session: &Session) {
        let file = file.display();

        session.note(format_args!("coco.json takes its ids from {file}"));
        if self.photos.len() < images {
            let others = counted(images - self.photos.len(), "image");
            session.warn(format_args!("coco.json leaves out {others} that {file} does not list"));
        }
        for label in labels.iter().filter(|&&label| !self.classes.contains_key(label)) {
            session.warn(format_args!("coco.json leaves out the class {label:?}, for which {file} has no category"));
        }
    }

    /// Scorers pair keypoints by their places in the category's list.
    fn order_keypoints(&mut self, file: &Path, named: &HashMap<String, Vec<String>>, model: &Model, session: &Session) {
        for label in model.labels() {
            let theirs = self.classes.get(label).and_then(|id| named.get(&id.to_string()));
            let Some((theirs, ours)) = theirs.zip(model.skeleton(label)) else { continue };
            let order: Vec<_> = theirs.iter().map(|name| find_landmark(name, ours.names())).collect();
            let file = file.display();
            if order.iter().all(Option::is_none) {
                session.warn(format_args!(
                    "{file} has other names for the points of {label:?}, so coco.json keeps the model's order"
                ));
                continue;
            }
            for (name, _) in theirs.iter().zip(&order).filter(|(_, place)| place.is_none()) {
                session.warn(format_args!(
                    "coco.json leaves the point {name:?} of {label:?} at 0, 0, as the model lacks it"
                ));
            }
            self.orders.insert(label.to_owned(), order);
        }
    }

    /// An item for each candidate, in the pixels that the photo was labelled in.
    pub(super) fn results(&self, input: &Input, size: (usize, usize), findings: &Findings) -> Vec<Value> {
        let Some(photo) = self.photos.get(&input.page) else { return Vec::new() };
        let item = |(rank, object): (usize, &Detection)| {
            let mut item = json!({
                "image_id": photo.id,
                "category_id": self.classes.get(&object.label)?,
                "score": rounded(object.score, SCORE_DECIMALS),
                "bbox": numbers(object.bounds),
                "image": input.page.file.to_string_lossy(),
                "label": object.label,
                "accepted": rank < findings.objects.len(),
            });
            if let Some(mask) = &object.mask {
                item["segmentation"] = json!(RunLengths::new(mask));
            }
            if let Some(keypoints) = &object.keypoints {
                let points = keypoints.points();
                item["keypoints"] = match self.orders.get(&object.label) {
                    Some(order) => order.iter().flat_map(|place| triple(&place.and_then(|at| points[at]))).collect(),
                    None => points.iter().flat_map(triple).collect(),
                };
            }
            Some(item)
        };
        // Near misses have no masks, and a scorer would take their boxes for those.
        let misses = findings.near_misses.iter().filter(|_| input.mask.is_none());
        let mut candidates: Vec<_> = findings.objects.iter().chain(misses).cloned().collect();
        photo.listed.iter().for_each(|listed| listed.move_to_labels(&mut candidates, size, &self.reading));
        candidates.iter().enumerate().filter_map(item).collect()
    }
}

fn listed(photos: impl Iterator<Item = CocoPhoto>, inputs: &[&Input]) -> HashMap<Page, Photo> {
    // Links are followed only if need be, since two listed photos may be links to one file.
    let target = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let photos: Vec<_> = photos.collect();
    let by_place: HashMap<_, _> = photos.iter().map(|photo| (locate(&photo.path), photo)).collect();
    let by_target: HashMap<_, _> = photos.iter().map(|photo| (target(&photo.path), photo)).collect();
    let entry = |Input { page, .. }: &&Input| {
        let photo = by_place.get(&locate(&page.file)).or_else(|| by_target.get(&target(&page.file)))?;

        Some((page.clone(), Photo { id: photo.id.parse().ok()?, listed: Some((*photo).clone()) }))
    };
    inputs.iter().filter(|input| input.page.number == 1).filter_map(entry).collect()
}

/// Classes and categories are paired by name, or because each is the only one.
fn classes(categories: &[(String, String)], labels: &[&str]) -> HashMap<String, Value> {
    let is_only_pair = categories.len() == 1 && labels.len() == 1;
    let entry = |&label: &&str| {
        let (_, id) = categories.iter().find(|(name, _)| is_only_pair || name.replace('/', "-") == label)?;
        Some((label.to_owned(), id.parse().ok()?))
    };
    labels.iter().filter_map(entry).collect()
}
