//! A training set: read from files, learned from, and cross-validated.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use aog_detect::Mistakes;
use aog_graph::Graph;
use aog_io::{Note, Split};
use aog_vision::{Annotation, Example, Image, ParseSettings, Progress};

use super::backgrounds::Backgrounds;
use super::method::{Method, TrainReport};
use super::thumbnails::Fingerprint;
use crate::error::{Context, Result, bail, ensure};
use crate::labelled::Labelled;
use crate::session::Observer;
use crate::{Error, Evaluation, Folds, Model, Selection, Session, read_graph, slips};

/// What to learn, and from which files. Start from [`new`](Self::new) and change fields.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Training {
    /// The labelled data.
    pub data: Selection,
    /// The kind of model.
    pub method: Method,
    /// Images, or folders of them, that hold no object. Copies of the labelled photos among them are left out.
    pub backgrounds: Vec<PathBuf>,
    /// For an object model, a TOML file with [a graph](read_graph) over the keypoints.
    pub graph: Option<PathBuf>,
}

/// Examples in memory, and how to learn from them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainingSet {
    /// The labelled photos.
    pub examples: Vec<Example>,
    /// Images that hold no object.
    pub backgrounds: Vec<Image>,
    /// The kind of model.
    pub method: Method,
}

impl Training {
    /// From all classes of some data, and from its training split if it has several.
    pub fn new(data: impl Into<PathBuf>, method: Method) -> Self {
        let data = Selection { split: Some(Split::Training), ..Selection::new(data) };
        Self { data, method, backgrounds: Vec::new(), graph: None }
    }

    /// Reads the examples and the backgrounds, and makes each small before the next is held. What cannot be used is
    /// [skipped](Session::skipped).
    ///
    /// # Errors
    ///
    /// If the data, the graph or a folder of backgrounds cannot be read, or no labelled photo is left.
    pub fn read(self, session: &Session) -> Result<TrainingSet> {
        let Self { data, mut method, backgrounds, graph } = self;
        session.guard().reads(&graph)?;
        let dataset = Labelled::open(&data, || match method {
            Method::Object(_) => data.objects(session),
            Method::Parts(_) => data.objects_or_crops(session),
            Method::Scene(_) => data.scenes(session),
        })?;
        match (&mut method, graph) {
            (_, None) => {}
            (Method::Object(settings), Some(file)) => settings.graph = Some(load_graph(&file, &data, &dataset)?),
            (_, Some(file)) => bail!("{}: a graph is for an object model", file.display()),
        }
        let backgrounds = Backgrounds::list(&backgrounds, session)?;
        let known = method.known_classes();
        let read = |mut example: Example| {
            let fingerprint = (!backgrounds.is_empty()).then(|| Fingerprint::of_example(&example)).flatten();
            set_aside(&mut example, &known);
            Ok((method.compact(example), fingerprint))
        };
        let mut all = (Vec::new(), Vec::new());
        dataset.for_each("reading", session, read, |one| {
            all.extend([one]);
            Ok(())
        })?;
        let (examples, fingerprints): (Vec<Example>, Vec<Option<Fingerprint>>) = all;
        let kept: Vec<_> = dataset.classes().into_iter().filter(|class| known.contains(class)).collect();
        if !kept.is_empty() {
            session
                .note(format_args!("The model has these classes already, which stay as they are: {}", kept.join(", ")));
        }
        ensure!(
            known.is_empty() || examples.iter().any(|example| !example.objects.is_empty()),
            "{data}: it labels no class that the model lacks. --class names a new one; to improve the others, train without --add-to"
        );
        ensure!(
            examples.iter().any(|example| !example.objects.is_empty() || example.scene.is_some()),
            "{data}: no photo with usable labels is left to learn from; `aog check` lists the problems"
        );
        let photos: Vec<_> = fingerprints.into_iter().flatten().collect();
        let backgrounds = backgrounds.read(&photos, |count| (0..count).collect(), method.compact_image(), session)?;
        Ok(TrainingSet { examples, backgrounds, method })
    }
}

impl TrainingSet {
    /// From examples that are in memory already.
    pub fn new(examples: Vec<Example>, method: Method) -> Self {
        Self { examples, backgrounds: Vec::new(), method }
    }

    /// Learns a model on the session's threads, and passes its warnings on. [Slips](crate::Landmarks::slips) among the
    /// keypoints are named and mended first.
    pub fn train(&self, session: &Session) -> Result<(Model, TrainReport)> {
        let (examples, slips) = self.mended(&self.examples);
        slips.iter().for_each(|slip| session.warn(slip));
        let (model, report) = session.learn(|observer| self.train_on(&examples, "", observer))??;
        report.warnings().iter().for_each(|warning| session.warn(warning));
        Ok((model, report))
    }

    /// The names of the photos that a model was learned from, with its report.
    pub fn photos(&self, report: &TrainReport) -> Vec<&str> {
        let used: HashSet<_> = report.photos().iter().collect();
        let is_used = |(at, example): &(usize, &Example)| used.contains(at) || Mistakes::can_show(example);
        self.examples.iter().enumerate().filter(is_used).map(|(_, example)| example.name.as_str()).collect()
    }

    /// The evaluation of each fold, under a model that is learned from the others.
    pub fn cross_validate(&self, folds: &Folds, session: &Session) -> Result<Vec<Evaluation>> {
        let evaluate = |fold: usize| {
            let name = format!("fold {} of {}", fold + 1, folds.count());
            let evaluated = session.learn(|observer| {
                let train =
                    |others: &[Example]| Ok(self.train_on(&self.mended(others).0, &format!("{name}, "), observer)?.0);
                folds.evaluate(fold, train, &ParseSettings::default())
            });
            evaluated?.context(&name)
        };
        (0..folds.count()).map(evaluate).collect()
    }

    /// Only object models learn from keypoints.
    fn mended<'a>(&self, examples: &'a [Example]) -> (Cow<'a, [Example]>, Vec<Note>) {
        if matches!(self.method, Method::Object(_)) { slips::mended(examples) } else { (examples.into(), Vec::new()) }
    }

    fn train_on(&self, examples: &[Example], prefix: &str, observer: Observer) -> Result<(Model, TrainReport)> {
        let observer = |now: Progress| observer(&format!("{prefix}{now}"), now.done, now.total);
        self.method.train(examples, &self.backgrounds, &observer)
    }
}

/// Objects of the classes that a model has already only show what the new ones are not.
fn set_aside(example: &mut Example, known: &[&str]) {
    let is_known = |object: &mut Annotation| known.contains(&object.label.split('/').next().unwrap_or_default());
    let others: Vec<_> = example.objects.extract_if(.., is_known).collect();
    // A background would lift the new thresholds above these, which their own classes claim anyway.
    example.is_complete &= others.is_empty() || !example.objects.is_empty();
    let is_apart =
        |other: &&Annotation| example.objects.iter().all(|own| own.bounds.intersection(&other.bounds).area() == 0.0);
    example
        .counter_examples
        .extend(others.iter().filter(is_apart).flat_map(|other| Annotation::from_box("", other.bounds)));
}

/// The one graph serves every class that has keypoints, so it must fit each.
fn load_graph(file: &Path, data: &Selection, dataset: &Labelled) -> Result<Graph> {
    let skeletons = dataset.skeletons();
    let mut graph = None;
    for (class, skeleton) in &skeletons {
        graph = Some(match read_graph(file, skeleton) {
            Err(error @ Error::GraphFile { .. }) if skeletons.len() > 1 => {
                bail!("for the class {class:?} (--class picks classes): {error}")
            }
            read => read?,
        });
    }
    graph.ok_or_else(|| Error::Refused(format!("{data}: --graph joins keypoints, and none are labelled")))
}
