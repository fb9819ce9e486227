//! Parsing many images into a folder. `docs/formats.md` describes its files.
//!
//! One image goes through these modules in turn:
//!
//! | Module | Its part |
//! |---|---|
//! | [`folder`] | Lists the image as an input, and names its files |
//! | [`run`] | Has it read and parsed, here or by [`Workers`] |
//! | [`record`] | Turns the findings into all that is written of it, its line ([`json`](crate::export::json)) first |
//! | [`writer`] | Writes the records in the order of the images |
//! | [`journal`] | Appends the line to `parses.jsonl`, and finds it again on resuming |

mod coco;
pub(crate) mod corrections;
pub(crate) mod folder;
pub(crate) mod journal;
mod leftovers;
mod listing;
pub(crate) mod manifest;
pub(crate) mod originals;
mod record;
mod report;
mod run;
mod tables;
mod workers;
mod writer;

use std::path::PathBuf;

use aog_io::Scale;
use aog_vision::ParseSettings;

use self::folder::{Extras, OutputFolder};
pub use self::report::BatchReport;
use self::run::Run;
pub use self::workers::Workers;
use crate::classes::Classes;
use crate::error::{Result, ensure};
use crate::{Model, Page, Session, Skip};

/// How to parse many images into a folder. Start from [`new`](Self::new) and change fields.
///
/// It writes `parses.jsonl`, `objects.csv`, `counts.csv` and the masks or `keypoints.csv`, or for a scene model
/// `parses.jsonl` and the label images.
/// Each image's results are written as they come, so an interrupted run can be resumed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Batch {
    /// The folder to write to.
    pub output: PathBuf,
    /// What is searched for.
    pub search: ParseSettings,
    /// Also writes `report.html`, a page to review the images in, and for a large run its data in `report-files/`.
    pub report: bool,
    /// Also writes `coco.json`, results for pycocotools.
    pub coco: bool,
    /// Writes `coco.json` with the ids of this annotation file, and not of the images' own.
    pub coco_ids: Option<PathBuf>,
    /// Also writes `labelme/`, a file for each image to correct in LabelMe.
    pub labelme: bool,
    /// Also writes `imagej/`, a set of ROIs for each image that has objects.
    pub imagej: bool,
    /// Also writes `landmarks.tps`, the keypoints for tpsDig and geomorph.
    pub tps: bool,
    /// Also writes `deeplabcut.csv`, the keypoints as DeepLabCut predicts them.
    pub deeplabcut: bool,
    /// The real length of a pixel, in place of what a TPS file or a TIFF says.
    pub scale: Option<Scale>,
    /// Keeps what an earlier run of the same model and search finished.
    pub resume: bool,
}

impl Batch {
    /// The default search, into this folder.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        let search = ParseSettings::default();
        Self {
            output: output.into(),
            search,
            report: false,
            coco: false,
            coco_ids: None,
            labelme: false,
            imagej: false,
            tps: false,
            deeplabcut: false,
            scale: None,
            resume: false,
        }
    }

    /// Parses image files, folders of them, or those that COCO or TPS files list. What cannot be read is
    /// [skipped](Session::skipped).
    ///
    /// # Errors
    ///
    /// If no image could be parsed, a file cannot or [may not](Session) be written, or the observer cancels.
    pub fn run(&self, model: &Model, images: &[PathBuf], session: &Session) -> Result<BatchReport> {
        self.run_on(None, model, images, session)
    }

    /// The pages that [`run`](Self::run) would parse, each once and in order, or why an argument has none.
    pub fn pages(images: &[PathBuf]) -> Vec<Result<Page, Skip>> {
        listing::list_once(images).into_iter().map(|listed| Ok(listed?.0.page)).collect()
    }

    /// [`run`](Self::run), with the parsing left to workers if there are any. The files are the same.
    pub fn run_on(
        &self,
        workers: Option<&dyn Workers>,
        model: &Model,
        images: &[PathBuf],
        session: &Session,
    ) -> Result<BatchReport> {
        model.check_search(&self.search)?;
        let coco = (self.coco || self.coco_ids.is_some()).then(|| self.coco_ids.clone());
        let classes = Classes::of_model(model, &self.search);
        self.check_formats(&classes, coco.is_some())?;
        let Self { report, labelme, imagej, tps, deeplabcut, scale, .. } = *self;
        let folder =
            OutputFolder::new(&self.output, classes, Extras { report, coco, labelme, imagej, tps, deeplabcut });
        session.step(|session| {
            Run { model, settings: &self.search, scale, folder: &folder, workers, session }
                .parse_all(images, self.resume)
        })
    }

    /// Refuses the outputs that the model has nothing for.
    fn check_formats(&self, classes: &Classes, coco: bool) -> Result<()> {
        let is_scene = classes.scene.is_some();
        for (flag, is_given) in [("--coco", coco), ("--labelme", self.labelme), ("--imagej", self.imagej)] {
            ensure!(!(is_given && is_scene), "{flag} lists objects, and a scene model finds none");
        }
        ensure!(!(self.scale.is_some() && is_scene), "--scale measures objects, and a scene model finds none");
        for (flag, is_given) in [("--tps", self.tps), ("--deeplabcut", self.deeplabcut)] {
            ensure!(
                !(is_given && classes.skeletons.is_empty()),
                "{flag} lists keypoints, and the model was learned without any"
            );
        }
        ensure!(
            !self.tps || classes.point_count().is_some(),
            "--tps needs as many keypoints in every class; pick one with --class"
        );
        Ok(())
    }
}
