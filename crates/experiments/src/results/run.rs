//! The usual row of a table: a model is trained, and tested on some photos.

use anyhow::Result;
use aog::{ParseSettings, Rotation};

use super::metrics::Metrics;
use super::perturb::Perturbation;
use super::table::{CheckedBy, Row};
use super::training::{Kind, Training};
use super::trial::{Photos, Trial};

/// Draws of a few examples, over which a row gives the mean.
const SEEDS: u64 = 5;

/// The usual row: a model is trained, and tried on some photos.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) data: String,
    pub(super) options: Vec<String>,
    pub(super) training: Training,
    pub(super) seeds: u64,
    pub(super) photos: Photos,
    pub(super) search: ParseSettings,
    pub(super) figures: Metrics,
}

impl Run {
    /// With default settings, on a set that has a folder for each split.
    pub(super) fn new(kind: Kind, set: &str, figures: Metrics) -> Self {
        Self {
            data: format!("`{set}`"),
            options: Vec::new(),
            training: Training::new(kind, format!("{set}/train")),
            seeds: 1,
            photos: Photos::Labelled(format!("{set}/SPLIT")),
            search: ParseSettings::default(),
            figures,
        }
    }

    /// The same with a change, and the words for it.
    pub(super) fn with(&self, option: &str, change: impl FnOnce(&mut Self)) -> Self {
        let mut run = self.clone();
        run.options.push(option.to_owned());
        change(&mut run);
        run
    }

    pub(super) fn few(&self, examples: usize) -> Self {
        self.with(&format!("`--examples {examples}`"), |run| {
            (run.training.examples, run.seeds) = (Some(examples), SEEDS)
        })
    }

    /// The same, as the mean over fewer draws.
    pub(super) fn draws(self, seeds: u64) -> Self {
        Self { seeds, ..self }
    }

    pub(super) fn sized(&self, least: f32, most: f32) -> Self {
        self.with(&format!("`--size {least}:{most}`"), |run| run.search.size = Some((least, most)))
    }

    pub(super) fn on(&self, words: &str, photos: Photos) -> Self {
        Self { data: format!("{}, {words}", self.data), photos, ..self.clone() }
    }

    pub(super) fn moved(&self, perturbation: Perturbation) -> Self {
        let photos = Photos::Moved(self.photos.needs()[0].to_owned(), perturbation);
        match perturbation {
            Perturbation::Nothing => self.on("moved", photos),
            Perturbation::Padded => self.on("moved and padded", photos),
            Perturbation::Covered => self.on("covered", photos),
            Perturbation::Turned => {
                self.on("turned", photos).with("`--rotate 30`", |run| run.search.rotation = Rotation::Within(30.0))
            }
        }
    }

    fn measure(&self, trial: &Trial) -> Result<Vec<f64>> {
        let examples = trial.examples(&self.photos)?;
        let mut means = Vec::new();
        for seed in 0..self.seeds {
            let found = trial.parse(&Training { seed, ..self.training.clone() }, &examples, &self.search)?;
            let values = (self.figures)(&examples, &found);
            means.resize(values.len(), 0.0);
            means.iter_mut().zip(values).for_each(|(mean, value)| *mean += value / self.seeds as f64);
        }
        Ok(means)
    }

    pub(super) fn row(&self, guard: CheckedBy) -> Row {
        let run = self.clone();
        let needs = self.training.needs().chain(self.photos.needs()).map(str::to_owned).collect();
        let options = self.options.join(" ");
        Row { data: self.data.clone(), options, needs, guard, measure: Box::new(move |trial| run.measure(trial)) }
    }
}
