//! The items of `coco.json`, in COCO's format for results.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use aog_io::{CocoIndex, CocoPhoto};
use aog_vision::Keypoint;
use serde_json::{Value, json};

use super::folder::Input;
use super::listing::is_annotation_file;
use crate::error::{Result, ensure};
use crate::export::json::{LENGTH_DECIMALS, RunLengths, SCORE_DECIMALS, numbers};
use crate::export::rounded;
use crate::files::locate;
use crate::pages::Page;
use crate::session::{Session, counted};
use crate::{Detection, Findings};

/// The id of each photo and class. Those that have none are left out, since scorers refuse unknown ids.
pub(super) struct CocoIds {
    photos: HashMap<Page, Photo>,
    classes: HashMap<String, Value>,
}

struct Photo {
    id: Value,
    /// The width and height that its labels are in.
    size: Option<(usize, usize)>,
}

impl CocoIds {
    /// Takes the ids from the file that is named, or is among the arguments, or lies beside them; or else counts.
    pub(super) fn new(
        named: Option<&Path>,
        arguments: &[PathBuf],
        inputs: &[&Input],
        labels: &[&str],
        session: &Session,
    ) -> Result<Self> {
        let given = named.or_else(|| arguments.iter().map(PathBuf::as_path).find(|it| is_annotation_file(it)));
        if let Some(file) = given.map(Path::to_owned).or_else(|| arguments.iter().find_map(CocoIndex::file_beside)) {
            let CocoIndex { photos, categories, .. } = CocoIndex::open(&file)?;
            let photos = listed(photos.into_iter().flatten(), inputs, session.reading.max_pixels);
            ensure!(!photos.is_empty() || given.is_none(), "{}: it lists none of the images", file.display());
            if !photos.is_empty() {
                let ids = Self { photos, classes: classes(&categories, labels) };
                ids.explain(&file, inputs.len(), labels, session);
                return Ok(ids);
            }
        }
        session.note(
            "No annotation file lists these images, so coco.json numbers images and classes from 1; \
             --coco=FILE takes the ids from one",
        );
        let photo = |(input, id): (&&Input, u64)| (input.page.clone(), Photo { id: id.into(), size: None });
        let classes = labels.iter().zip(1u64..).map(|(&label, id)| (label.to_owned(), id.into())).collect();
        Ok(Self { photos: inputs.iter().zip(1..).map(photo).collect(), classes })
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

    /// An item for each candidate, in the pixels that the photo was labelled in.
    pub(super) fn results(&self, input: &Input, size: (usize, usize), findings: &Findings) -> Vec<Value> {
        let Some(photo) = self.photos.get(&input.page) else { return Vec::new() };
        let (width, height) = photo.size.unwrap_or(size);
        let (across, down) = (width as f32 / size.0 as f32, height as f32 / size.1 as f32);
        let item = |(object, is_accepted): (&Detection, bool)| {
            let mut item = json!({
                "image_id": photo.id,
                "category_id": self.classes.get(&object.label)?,
                "score": rounded(object.score, SCORE_DECIMALS),
                "bbox": numbers(object.bounds.stretched(across, down)),
                "image": input.page.file.to_string_lossy(),
                "label": object.label,
                "accepted": is_accepted,
            });
            if let Some(mask) = &object.mask {
                item["segmentation"] = json!(RunLengths::new(&mask.resized(width, height)));
            }
            if let Some(keypoints) = &object.keypoints {
                item["keypoints"] = keypoints.stretched(across, down).points().iter().flat_map(triple).collect();
            }
            Some(item)
        };
        // Near misses have no masks, and a scorer would take their boxes for those.
        let misses = findings.near_misses.iter().filter(|_| input.mask.is_none()).map(|miss| (miss, false));
        findings.objects.iter().map(|object| (object, true)).chain(misses).filter_map(item).collect()
    }
}

fn listed(photos: impl Iterator<Item = CocoPhoto>, inputs: &[&Input], max_pixels: u64) -> HashMap<Page, Photo> {
    // Links are followed only if need be, since two listed photos may be links to one file.
    let target = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let photos: Vec<_> = photos.collect();
    let by_place: HashMap<_, _> = photos.iter().map(|photo| (locate(&photo.path), photo)).collect();
    let by_target: HashMap<_, _> = photos.iter().map(|photo| (target(&photo.path), photo)).collect();
    let entry = |Input { page, .. }: &&Input| {
        let photo = by_place.get(&locate(&page.file)).or_else(|| by_target.get(&target(&page.file)))?;
        let size = photo.size.filter(|&(width, height)| width.saturating_mul(height) as u64 <= max_pixels);
        Some((page.clone(), Photo { id: photo.id.parse().ok()?, size }))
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

fn triple(point: &Option<Keypoint>) -> [Value; 3] {
    let Some(Keypoint { position, visible, .. }) = *point else { return [0, 0, 0].map(Value::from) };
    let [x, y] = [position.x, position.y].map(|length| rounded(length, LENGTH_DECIMALS).into());
    [x, y, (1 + u8::from(visible)).into()]
}
