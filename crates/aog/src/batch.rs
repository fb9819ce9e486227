//! Parsing many images into a folder. `docs/formats.md` describes its files.
//!
//! One image goes through these modules in turn:
//!
//! | Module | Its part |
//! |---|---|
//! | [`folder`] | Lists the image as an input, and names its files |
//! | [`run`] | Reads it, and calls [`Model::parse`] |
//! | [`record`] | Turns the findings into all that is written of it, its line ([`json`](crate::export::json)) first |
//! | [`writer`] | Writes the records in the order of the images |
//! | [`journal`] | Appends the line to `parses.jsonl`, and finds it again on resuming |

mod coco;
mod corrections;
mod folder;
mod journal;
mod leftovers;
mod record;
mod report;
mod run;
mod writer;

use std::path::PathBuf;

use aog_vision::ParseSettings;

use self::folder::{Extras, OutputFolder};
pub use self::report::BatchReport;
use self::run::Run;
use crate::error::{Result, ensure};
use crate::{Model, Session};

/// How to parse many images into a folder. Start from [`new`](Self::new) and change fields.
///
/// It writes `parses.jsonl`, `objects.csv` and the masks, or for a scene model `parses.jsonl` and the label images.
/// Each image's results are written as they come, so an interrupted run can be resumed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Batch {
    /// The folder to write to.
    pub output: PathBuf,
    /// What is searched for.
    pub search: ParseSettings,
    /// Also writes `report.html`, a page that shows every image and its parse.
    pub report: bool,
    /// Also writes `coco.json`, results for pycocotools.
    pub coco: bool,
    /// Writes `coco.json` with the ids of this annotation file, and not of the images' own.
    pub coco_ids: Option<PathBuf>,
    /// Also writes `labelme/`, a file for each image to correct in LabelMe.
    pub labelme: bool,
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
            resume: false,
        }
    }

    /// Parses image files, folders of them, or those that COCO files list. What cannot be read is
    /// [skipped](Session::skipped).
    ///
    /// # Errors
    ///
    /// If no image could be parsed, a file cannot or [may not](Session) be written, or the observer cancels.
    pub fn run(&self, model: &Model, images: &[PathBuf], session: &Session) -> Result<BatchReport> {
        model.check_search(&self.search)?;
        let coco = (self.coco || self.coco_ids.is_some()).then(|| self.coco_ids.clone());
        for (flag, is_given) in [("--coco", coco.is_some()), ("--labelme", self.labelme)] {
            ensure!(
                !(is_given && matches!(model, Model::Scene(_))),
                "{flag} lists objects, and a scene model finds none"
            );
        }

        let folder =
            OutputFolder::new(&self.output, model, Extras { report: self.report, coco, labelme: self.labelme });
        session.step(|session| {
            Run { model, settings: &self.search, folder: &folder, session }.parse_all(images, self.resume)
        })
    }
}
