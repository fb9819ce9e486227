//! Which files a run reads and writes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use aog::Model;
use aog::io::{CocoIndex, list_images};

use super::mask_names::mask_names;

const REPORT: &str = "report.html";

pub(crate) struct OutputFolder {
    pub(crate) root: PathBuf,
    pub(crate) report: Option<PathBuf>,
    pub(crate) coco: Option<PathBuf>,
    /// The annotation file that was named for the ids of `coco`.
    pub(crate) coco_ids: Option<PathBuf>,
    pub(super) parses: PathBuf,
    /// Not for a scene model.
    pub(super) table: Option<PathBuf>,
    /// The folder of masks for a model that segments, or of labels for a scene model.
    masks: Option<PathBuf>,
}

/// An image to parse, and where its mask goes.
pub(crate) struct Input {
    pub(crate) image: PathBuf,
    pub(super) mask: Option<PathBuf>,
}

impl OutputFolder {
    pub(crate) fn new(root: &Path, model: &Model, with_report: bool, coco: Option<Option<PathBuf>>) -> Self {
        let is_scene = matches!(model, Model::Scene(_));
        Self {
            root: root.to_owned(),
            report: with_report.then(|| root.join(REPORT)),
            coco: coco.is_some().then(|| root.join("coco.json")),
            coco_ids: coco.flatten(),
            parses: root.join("parses.jsonl"),
            table: (!is_scene).then(|| root.join("objects.csv")),
            masks: (is_scene || model.segments()).then(|| root.join(if is_scene { "labels" } else { "masks" })),
        }
    }

    /// Refuses a folder of labelled data, whose masks `--force` would replace with guesses.
    pub(crate) fn check_holds_no_labels(&self) -> Result<()> {
        let Some(masks) = &self.masks else { return Ok(()) };
        let has_masks = masks.read_dir().is_ok_and(|mut files| files.next().is_some());
        ensure!(
            !(has_masks && self.root.join("images").is_dir() && !self.parses.exists()),
            "{} holds labels, which found ones must not replace or join; choose another output folder",
            masks.display()
        );
        Ok(())
    }

    /// An earlier run's report, if this run leaves it as it is.
    pub(crate) fn stale_report(&self) -> Option<PathBuf> {
        Some(self.root.join(REPORT)).filter(|report| self.report.is_none() && report.exists())
    }

    /// The images that the arguments stand for, each once and in order. The masks of an earlier run are not among them.
    pub(crate) fn inputs(&self, arguments: &[PathBuf]) -> Result<Vec<Result<Input, aog::io::Error>>> {
        let masks = self.masks.as_ref().and_then(|masks| masks.canonicalize().ok());
        let is_output = |place: &Path| masks.as_ref().is_some_and(|masks| place.starts_with(masks));
        let (mut images, mut places, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for argument in arguments {
            ensure!(!is_output(&locate(argument)), "{} lies where the masks are to be written", argument.display());
            for image in list(argument) {
                if let Ok(place) = image.as_deref().map(locate) {
                    if is_output(&place) || !seen.insert(place.clone()) {
                        continue;
                    }
                    places.push(place);
                }
                images.push(image);
            }
        }
        let mut names = mask_names(&places).into_iter();
        let mut input =
            |image| Input { image, mask: self.masks.as_ref().zip(names.next()).map(|(masks, name)| masks.join(name)) };
        Ok(images.into_iter().map(|image| image.map(&mut input)).collect())
    }

    /// Every file that a run on these inputs writes.
    pub(crate) fn files<'a>(
        &'a self,
        inputs: &'a [Result<Input, aog::io::Error>],
    ) -> impl Iterator<Item = &'a PathBuf> {
        std::iter::once(&self.parses)
            .chain(&self.table)
            .chain(&self.report)
            .chain(&self.coco)
            .chain(inputs.iter().flatten().flat_map(|input| &input.mask))
    }

    pub(crate) fn describe(&self) -> String {
        let files =
            std::iter::once(&self.parses).chain(&self.table).chain(&self.masks).chain(&self.coco).chain(&self.report);
        files.map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn is_annotation_file(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

fn list(argument: &Path) -> Vec<Result<PathBuf, aog::io::Error>> {
    match is_annotation_file(argument).then(|| CocoIndex::open(argument)) {
        Some(Ok(index)) => index.photos.into_iter().map(|photo| Ok(photo?.path)).collect(),
        Some(Err(error)) => vec![Err(error)],
        None => list_images(argument),
    }
}

/// An absolute path without `..`. A link keeps its own name, which is the one that the user knows.
pub(super) fn locate(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    resolved().unwrap_or(absolute)
}
