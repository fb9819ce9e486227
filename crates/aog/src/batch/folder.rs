//! Which files a run reads and writes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use aog_io::CocoIndex;

use crate::Model;
use crate::error::{Result, ensure};
use crate::export::names::output_names;
use crate::files::locate;
use crate::pages::Page;
use crate::session::{Guard, Skip};

pub(super) const TABLE: &str = "objects.csv";
const COCO: &str = "coco.json";
const LABELME: &str = "labelme";
const REPORT: &str = "report.html";

/// The outputs that are written only if asked for.
pub(super) struct Extras {
    pub(super) report: bool,
    /// With the annotation file that was named for its ids.
    pub(super) coco: Option<Option<PathBuf>>,
    pub(super) labelme: bool,
}

pub(super) struct OutputFolder {
    pub(super) root: PathBuf,
    pub(super) report: Option<PathBuf>,
    pub(super) coco: Option<PathBuf>,
    /// The annotation file that was named for the ids of `coco`.
    pub(super) coco_ids: Option<PathBuf>,
    pub(super) labelme: Option<PathBuf>,
    pub(super) parses: PathBuf,
    /// Not for a scene model.
    pub(super) table: Option<PathBuf>,
    /// The folder of masks for a model that segments, or of labels for a scene model.
    masks: Option<PathBuf>,
}

/// An image to parse, and where its own files go.
pub(super) struct Input {
    pub(super) page: Page,
    /// Of its picture, within the folder of masks.
    name: PathBuf,
    pub(super) mask: Option<PathBuf>,
    pub(super) labelme: Option<PathBuf>,
}

impl Input {
    pub(super) fn own_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.mask.iter().chain(&self.labelme)
    }
}

impl OutputFolder {
    pub(super) fn new(root: &Path, model: &Model, Extras { report, coco, labelme }: Extras) -> Self {
        let is_scene = matches!(model, Model::Scene(_));
        Self {
            root: root.to_owned(),
            report: report.then(|| root.join(REPORT)),
            coco: coco.is_some().then(|| root.join(COCO)),
            coco_ids: coco.flatten(),
            labelme: labelme.then(|| root.join(LABELME)),
            parses: root.join("parses.jsonl"),
            table: (!is_scene).then(|| root.join(TABLE)),
            masks: (is_scene || model.segments()).then(|| root.join(if is_scene { "labels" } else { "masks" })),
        }
    }

    /// Refuses labelled data, also where a link leads into it, and keeps other runs out.
    pub(super) fn claim(&self, guard: Guard) -> Result<()> {
        guard.claim_folder(&self.root)?;
        // An earlier step may have learned from them. Those that were corrected are kept anyway.
        guard.release(&self.root.join(LABELME));
        self.masks.iter().chain(&self.labelme).try_for_each(|folder| guard.check_apart(folder))
    }

    /// An earlier run's files that hold something of every image, and that this run does not write.
    pub(super) fn stale_files(&self) -> impl Iterator<Item = PathBuf> {
        let files = [TABLE, COCO, REPORT].map(|name| self.root.join(name));
        files.into_iter().filter(|file| file.is_file() && self.shared_files().all(|written| written != file))
    }

    /// An image's own files, whether or not this run is asked for them.
    pub(super) fn possible_files(&self, input: &Input) -> impl Iterator<Item = PathBuf> {
        input.mask.clone().into_iter().chain([self.root.join(LABELME).join(input.name.with_extension("json"))])
    }

    /// The images that the arguments stand for, each once and in order. The masks of an earlier run are not among them.
    pub(super) fn inputs(&self, arguments: &[PathBuf]) -> Result<Vec<Result<Input, Skip>>> {
        let masks = self.masks.as_ref().and_then(|masks| masks.canonicalize().ok());
        let is_output = |place: &Path| masks.as_ref().is_some_and(|masks| place.starts_with(masks));
        let mut pages = Vec::new();
        let mut places = Vec::new();
        let mut seen = HashSet::new();
        for argument in arguments {
            ensure!(!is_output(&locate(argument)), "{} lies where the masks are to be written", argument.display());
            for page in list(argument) {
                if let Ok(Page { file, number }) = &page {
                    let place = Page { file: locate(file), number: *number };
                    if is_output(&place.file) || !seen.insert(place.clone()) {
                        continue;
                    }
                    places.push(place);
                }
                pages.push(page);
            }
        }
        let mut names = output_names(&places).into_iter();
        let mut input = |page| {
            let name = names.next().unwrap_or_default();
            let labelme = self.labelme.as_ref().map(|folder| folder.join(name.with_extension("json")));
            Input { page, mask: self.masks.as_ref().map(|folder| folder.join(&name)), labelme, name }
        };
        Ok(pages.into_iter().map(|page| page.map(&mut input)).collect())
    }

    /// The files that hold something of every image.
    pub(super) fn shared_files(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.parses).chain(&self.table).chain(&self.coco).chain(&self.report)
    }

    pub(super) fn written(&self) -> Vec<PathBuf> {
        let others = [&self.table, &self.masks, &self.labelme, &self.coco, &self.report].into_iter().flatten();
        std::iter::once(&self.parses).chain(others).cloned().collect()
    }
}

pub(super) fn is_annotation_file(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

fn list(argument: &Path) -> Vec<Result<Page, Skip>> {
    match is_annotation_file(argument).then(|| CocoIndex::open(argument)) {
        Some(Ok(index)) => index.photos.into_iter().map(|photo| Ok(Page { file: photo?.path, number: 1 })).collect(),
        Some(Err(error)) => vec![Err(error.into())],
        None => Page::list(argument),
    }
}
