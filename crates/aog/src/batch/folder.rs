//! Which files a run reads and writes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use aog_io::Scale;

use super::listing::{Listed, list_once};
use crate::classes::Classes;
use crate::error::{Result, ensure};
use crate::export::names::output_names;
use crate::files::locate;
use crate::pages::Page;
use crate::report_files;
use crate::session::{Guard, Skip};

pub(crate) const PARSES: &str = "parses.jsonl";
pub(crate) const TABLE: &str = "objects.csv";
pub(crate) const COUNTS: &str = "counts.csv";
pub(crate) const KEYPOINTS: &str = "keypoints.csv";
pub(crate) const TPS: &str = "landmarks.tps";
const DEEPLABCUT: &str = "deeplabcut.csv";
/// The files that people may correct in place.
pub(crate) const TABLES: [&str; 5] = [TABLE, COUNTS, KEYPOINTS, TPS, DEEPLABCUT];
const COCO: &str = "coco.json";
pub(crate) const LABELME: &str = "labelme";
pub(crate) const IMAGEJ: &str = "imagej";
pub(super) const REPORT: &str = "report.html";

/// The outputs that are written only if asked for.
pub(super) struct Extras {
    pub(super) report: bool,
    /// With the annotation file that was named for its ids.
    pub(super) coco: Option<Option<PathBuf>>,
    pub(super) labelme: bool,
    pub(super) imagej: bool,
    pub(super) tps: bool,
    pub(super) deeplabcut: bool,
}

pub(super) struct OutputFolder {
    pub(super) root: PathBuf,
    pub(super) classes: Classes,
    pub(super) report: Option<PathBuf>,
    pub(super) coco: Option<PathBuf>,
    /// The annotation file that was named for the ids of `coco`.
    pub(super) coco_ids: Option<PathBuf>,
    pub(super) labelme: Option<PathBuf>,
    pub(super) imagej: Option<PathBuf>,
    pub(super) tps: Option<PathBuf>,
    pub(super) deeplabcut: Option<PathBuf>,
    pub(super) parses: PathBuf,
    /// Not for a scene model.
    pub(super) table: Option<PathBuf>,
    pub(super) counts: Option<PathBuf>,
    /// For a model that has keypoints.
    pub(super) keypoints: Option<PathBuf>,
    /// The folder of masks for a model that segments, or of labels for a scene model.
    masks: Option<PathBuf>,
    /// For a model that segments.
    instances: Option<PathBuf>,
}

/// An image to parse, and where its own files go.
pub(super) struct Input {
    pub(super) page: Page,
    /// Of its picture, within the folder of masks.
    pub(super) name: PathBuf,
    /// What a TPS file calls it.
    pub(super) id: String,
    pub(super) scale: Option<Scale>,
    pub(super) mask: Option<PathBuf>,
    pub(super) instances: Option<PathBuf>,
    pub(super) labelme: Option<PathBuf>,
    pub(super) imagej: Option<PathBuf>,
}

impl Input {
    pub(super) fn own_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.pictures().chain(self.correctables())
    }

    /// These are written before the image's line, which vouches for them.
    pub(super) fn pictures(&self) -> impl Iterator<Item = &PathBuf> {
        self.mask.iter().chain(&self.instances)
    }

    /// These can be made from the line, and show by themselves whether they were corrected.
    pub(super) fn correctables(&self) -> impl Iterator<Item = &PathBuf> {
        self.labelme.iter().chain(&self.imagej)
    }
}

impl OutputFolder {
    pub(super) fn new(root: &Path, classes: Classes, extras: Extras) -> Self {
        let is_scene = classes.scene.is_some();
        let has_keypoints = !classes.skeletons.is_empty();
        let named = |name: &str, is_written: bool| is_written.then(|| root.join(name));
        Self {
            root: root.to_owned(),
            report: named(REPORT, extras.report),
            coco: named(COCO, extras.coco.is_some()),
            coco_ids: extras.coco.flatten(),
            labelme: named(LABELME, extras.labelme),
            imagej: named(IMAGEJ, extras.imagej),
            tps: named(TPS, extras.tps),
            deeplabcut: named(DEEPLABCUT, extras.deeplabcut),
            parses: root.join(PARSES),
            table: named(TABLE, !is_scene),
            counts: named(COUNTS, !is_scene),
            keypoints: named(KEYPOINTS, has_keypoints),
            masks: named(if is_scene { "labels" } else { "masks" }, is_scene || classes.segments),
            instances: named("instances", classes.segments),
            classes,
        }
    }

    /// Refuses labelled data, also where a link leads into it, and keeps other runs out.
    pub(super) fn claim(&self, guard: Guard) -> Result<()> {
        guard.claim_folder(&self.root)?;
        // An earlier step may have learned from them. Those that were corrected are kept anyway.
        [LABELME, IMAGEJ].iter().for_each(|name| guard.release(&self.root.join(name)));
        self.subfolders().try_for_each(|folder| guard.check_apart(folder))
    }

    pub(super) fn claim_report(&self, resume: bool, guard: Guard) -> Result<()> {
        let is_resumed = resume && self.parses.is_file();
        self.report.iter().try_for_each(|page| report_files::claim_data(page, is_resumed, guard))
    }

    /// An earlier run's files that hold something of every image, and that this run does not write.
    pub(super) fn stale_files(&self) -> impl Iterator<Item = PathBuf> {
        let files = TABLES.into_iter().chain([COCO, REPORT]).map(|name| self.root.join(name));
        files.filter(|file| file.is_file() && self.shared_files().all(|written| written != file))
    }

    /// An image's own files, whether or not this run is asked for them.
    pub(super) fn possible_files(&self, input: &Input) -> impl Iterator<Item = PathBuf> {
        let file = |(folder, extension)| self.root.join(folder).join(input.name.with_extension(extension));
        input.pictures().cloned().chain([(LABELME, "json"), (IMAGEJ, "zip")].map(file))
    }

    /// The images that the arguments stand for, each once and in order. The masks of an earlier run are not among them.
    /// `scale` holds for all, whatever their files say.
    pub(super) fn inputs(&self, arguments: &[PathBuf], scale: Option<Scale>) -> Result<Vec<Result<Input, Skip>>> {
        let masks: Vec<_> = self.masks.iter().chain(&self.instances).flat_map(|it| it.canonicalize()).collect();
        let is_output = |place: &Path| masks.iter().any(|masks| place.starts_with(masks));
        for argument in arguments {
            ensure!(!is_output(&locate(argument)), "{} lies where the masks are to be written", argument.display());
        }
        let mut all = list_once(arguments);
        all.retain(|listed| !listed.as_ref().is_ok_and(|(_, place)| is_output(&place.file)));
        let places: Vec<_> = all.iter().flatten().map(|(_, place)| place.clone()).collect();
        let mut names = output_names(&places).into_iter();
        let mut recorded = HashMap::new();
        let mut input = |(mut listed, _): (Listed, Page)| {
            let file = &listed.page.file;
            listed.scale = scale
                .or(listed.scale)
                .or_else(|| *recorded.entry(file.clone()).or_insert_with(|| Scale::of_image(file)));
            self.input(listed, names.next().unwrap_or_default())
        };
        Ok(all.into_iter().map(|listed| listed.map(&mut input)).collect())
    }

    fn input(&self, Listed { page, id, scale }: Listed, name: PathBuf) -> Input {
        let within = |folder: &Option<PathBuf>, extension| Some(folder.as_ref()?.join(name.with_extension(extension)));
        Input {
            page,
            id: id.unwrap_or_else(|| name.with_extension("").to_string_lossy().into_owned()),
            scale,
            mask: within(&self.masks, "png"),
            instances: within(&self.instances, "png"),
            labelme: within(&self.labelme, "json"),
            imagej: within(&self.imagej, "zip"),
            name,
        }
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.table, &self.counts, &self.keypoints, &self.tps, &self.deeplabcut].into_iter().flatten()
    }

    fn subfolders(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.masks, &self.instances, &self.labelme, &self.imagej].into_iter().flatten()
    }

    /// The files that hold something of every image.
    pub(super) fn shared_files(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.parses).chain(self.tables()).chain(&self.coco).chain(&self.report)
    }

    pub(super) fn written(&self) -> Vec<PathBuf> {
        let others = self.tables().chain(self.subfolders()).chain(&self.coco).chain(&self.report);
        std::iter::once(&self.parses).chain(others).cloned().collect()
    }
}
