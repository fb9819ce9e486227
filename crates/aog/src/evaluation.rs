//! Measuring a model on labelled data.

mod counts;
mod report;
mod scores;

use std::collections::BTreeMap;
use std::path::PathBuf;

use aog_draw::Card;
use aog_io::Split;
use aog_scene::SceneModel;
use aog_vision::metrics::KeypointErrors;
use aog_vision::{Example, Findings, ParseSettings, Scene, SceneClass, Skeleton};

pub use self::counts::CountErrors;
use self::report::Mistakes;
pub use self::scores::Evaluation;
use crate::classes::Classes;
use crate::error::{Result, ensure};
use crate::labelled::Labelled;
use crate::report_files::{Heading, data_folder};
use crate::slips::respell;
use crate::{Model, Selection, Session, Skip};

/// Labelled data, opened to measure one model.
#[derive(Debug)]
pub struct TestSet<'a> {
    /// The least IoU of their boxes at which a candidate's keypoints count for an object.
    pub overlap: f32,
    /// A page of HTML to write, which shows each miss, false find and confusion. If it is `NAME.html`, a large one keeps
    /// its data in `NAME-files/`.
    pub report: Option<PathBuf>,
    model: &'a Model,
    selection: Selection,
    dataset: Labelled,
}

impl<'a> TestSet<'a> {
    /// Opens the data as scenes for a scene model, and otherwise as objects. Of data with several splits it takes the
    /// one for validation, unless another is selected. It reads no photo yet.
    pub fn open(model: &'a Model, selection: &Selection, session: &Session) -> Result<Self> {
        let selection = Selection { split: selection.split.or(Some(Split::Validation)), ..selection.clone() };
        let is_scene = matches!(model, Model::Scene(_));
        let open = || if is_scene { selection.scenes(session) } else { selection.objects(session) };
        let dataset = Labelled::open(&selection, open)?;
        Ok(Self { overlap: KeypointErrors::OVERLAP, report: None, model, selection, dataset })
    }

    /// The data's classes. None if its only one has no name.
    pub fn classes(&self) -> Vec<&str> {
        self.dataset.classes()
    }

    /// The keypoints of each class that has any.
    pub fn skeletons(&self) -> BTreeMap<&str, &Skeleton> {
        self.dataset.skeletons()
    }

    /// Parses every photo, and compares the findings with its labels.
    ///
    /// # Errors
    ///
    /// If no photo with usable labels is left, the report cannot or [may not](Session) be written, or the observer
    /// cancels.
    pub fn evaluate(&self, search: &ParseSettings, session: &Session) -> Result<Evaluation> {
        self.model.check_search(search)?;
        let total = session.step(|session| self.measure(search, session));
        // The lock has kept the folder of an earlier, larger report.
        self.report.iter().for_each(|page| _ = std::fs::remove_dir(data_folder(page)));
        total
    }

    fn measure(&self, search: &ParseSettings, session: &Session) -> Result<Evaluation> {
        let words = self.model.announce_search(search, session);
        let mut shown = Classes::of_model(self.model, search).labels;
        if shown.iter().any(|label| self.selection.classes.contains(label)) {
            shown.retain(|label| self.selection.classes.contains(label));
        }
        let photos = self.dataset.len();
        let heading = Heading { subject: "Mistakes", model: self.model, classes: &shown, search: &words, photos };
        let mut report = self.report.as_deref().map(|page| Mistakes::claim(page, heading, session)).transpose()?;
        let scene_model = if let Model::Scene(model) = self.model { Some(model) } else { None };
        let known = self.model.labels();
        let classes = self.dataset.classes();
        // What was discovered has no name of its own, so it is taken for the data's class if there is only one.
        let is_nameless = classes.is_empty() || classes.len() == 1 && matches!(self.model, Model::Discovered(_));
        for class in classes.iter().filter(|class| scene_model.is_none() && !is_nameless && !known.contains(class)) {
            session.warn(format_args!("the model has no class {class:?}, only {}", known.join(", ")));
        }
        let compare = |mut example: Example| {
            let mut findings = self.model.parse(&example.image, search).map_err(|it| Skip::new(&example.name, it))?;
            if let Some(model) = scene_model {
                example.scene = example.scene.map(|truth| named(truth, model));
            } else if is_nameless {
                rename(&mut findings, &example, classes.first().copied());
            } else if !self.selection.classes.is_empty() {
                findings.objects.retain(|found| classes.contains(&found.label.as_str()));
                findings.near_misses.retain(|found| classes.contains(&found.label.as_str()));
            }
            let frame = example.image.bounds();
            example.objects.retain(|object| search.covers(&object.bounds, &frame));
            for object in &mut example.objects {
                self.model.skeleton(&object.label).into_iter().for_each(|known| respell(object, known));
            }
            let scores = Evaluation::with_overlap(&example, &findings, self.overlap);
            if let ([only], []) = (&known[..], &classes[..]) {
                call_all(only, &mut example, &mut findings);
            }
            Ok((scores, self.report.as_ref().map(|_| Card::against_labels(&example, &findings, self.overlap))))
        };
        let mut total = Evaluation::default();
        self.dataset.for_each("measuring", session, compare, |(photo, card)| {
            total.merge(&photo);
            report.as_mut().zip(card).map_or(Ok(()), |(report, card)| report.add(&card))
        })?;
        report.map_or(Ok(()), |report| report.finish(&session.skipped()))?;
        let labelled = total.scenes.classes().iter().enumerate().filter(|&(class, _)| total.scenes.pixels(class) > 0);
        let labelled: Vec<&str> = labelled.map(|(_, name)| name.as_str()).collect();
        ensure!(
            if scene_model.is_some() { !labelled.is_empty() } else { total.images > 0 },
            "{}: no photo with usable labels is left to measure on; `aog check` lists the problems",
            self.selection
        );
        for name in labelled.iter().filter(|name| !known.contains(name)) {
            session.warn(format_args!("the model has no class {name:?}, so all its pixels count as wrong"));
        }
        Ok(total)
    }
}

/// Data whose one class has no name is taken to show whatever the model finds.
fn rename(findings: &mut Findings, example: &Example, only: Option<&str>) {
    if let Some(label) = example.objects.first().map(|object| object.label.as_str()).or(only) {
        findings.objects.iter_mut().chain(&mut findings.near_misses).for_each(|it| label.clone_into(&mut it.label));
    }
}

/// A report shows data without a name under that of the model's class.
fn call_all(label: &str, example: &mut Example, findings: &mut Findings) {
    let marks = example.objects.iter_mut().chain(&mut example.ignored);
    marks.filter(|it| !it.is_part() && !it.label.is_empty()).for_each(|it| label.clone_into(&mut it.label));
    rename(findings, example, Some(label));
}

/// Where the data or the model knows a class only by its colour or number, the colours pair them.
fn named(mut truth: Scene, model: &SceneModel) -> Scene {
    let is_unnamed = |class: &SceneClass| class.name.starts_with('#') || class.name.parse::<u32>().is_ok();
    let paired = |class: &SceneClass| {
        let is_twin = |own: &&SceneClass| own.colour == class.colour && [own, class].iter().any(|it| is_unnamed(it));
        model.classes().iter().find(is_twin).unwrap_or(class).clone()
    };
    truth.classes = truth.classes.iter().map(paired).collect();
    truth
}
