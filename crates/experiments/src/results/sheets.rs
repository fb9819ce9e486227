//! The rows of each table.

mod discovered;
mod labelled;
mod mixtures;
mod symbols;

use anyhow::Result;
use aog::{ParseSettings, Rotation};

use super::disturb::Extra;
use super::figures::Figures;
use super::recipe::{Kind, Recipe};
use super::trial::{Photos, Trial};
use super::{Guard, Row, Sheet};

/// Draws of a few examples, over which a row gives the mean.
const SEEDS: u64 = 5;

pub(super) fn all() -> Vec<Sheet> {
    [labelled::sheets(), symbols::sheets(), discovered::sheets(), vec![mixtures::sheet()]]
        .into_iter()
        .flatten()
        .collect()
}

/// The usual row: a model is trained, and tried on some photos.
#[derive(Clone)]
struct Run {
    data: String,
    options: Vec<String>,
    recipe: Recipe,
    seeds: u64,
    photos: Photos,
    search: ParseSettings,
    figures: Figures,
}

impl Run {
    /// With default settings, on a set that has a folder for each split.
    fn new(kind: Kind, set: &str, figures: Figures) -> Self {
        Self {
            data: format!("`{set}`"),
            options: Vec::new(),
            recipe: Recipe::new(kind, format!("{set}/train")),
            seeds: 1,
            photos: Photos::Labelled(format!("{set}/SPLIT")),
            search: ParseSettings::default(),
            figures,
        }
    }

    /// The same with a change, and the words for it.
    fn with(&self, option: &str, change: impl FnOnce(&mut Self)) -> Self {
        let mut run = self.clone();
        run.options.push(option.to_owned());
        change(&mut run);
        run
    }

    fn few(&self, examples: usize) -> Self {
        self.with(&format!("`--examples {examples}`"), |run| (run.recipe.examples, run.seeds) = (Some(examples), SEEDS))
    }

    fn sized(&self, least: f32, most: f32) -> Self {
        self.with(&format!("`--size {least}:{most}`"), |run| run.search.size = Some((least, most)))
    }

    fn on(&self, words: &str, photos: Photos) -> Self {
        Self { data: format!("{}, {words}", self.data), photos, ..self.clone() }
    }

    fn moved(&self, extra: Extra) -> Self {
        let photos = Photos::Moved(self.photos.needs()[0].to_owned(), extra);
        match extra {
            Extra::Nothing => self.on("moved", photos),
            Extra::Padded => self.on("moved and padded", photos),
            Extra::Covered => self.on("covered", photos),
            Extra::Turned => {
                self.on("turned", photos).with("`--rotate 30`", |run| run.search.rotation = Rotation::Within(30.0))
            }
        }
    }

    fn measure(&self, trial: &Trial) -> Result<Vec<f64>> {
        let examples = trial.examples(&self.photos)?;
        let mut means = Vec::new();
        for seed in 0..self.seeds {
            let found = trial.parse(&Recipe { seed, ..self.recipe.clone() }, &examples, &self.search)?;
            let values = (self.figures)(&examples, &found);
            means.resize(values.len(), 0.0);
            means.iter_mut().zip(values).for_each(|(mean, value)| *mean += value / self.seeds as f64);
        }
        Ok(means)
    }

    fn row(&self, guard: Guard) -> Row {
        let run = self.clone();
        let needs = self.recipe.needs().chain(self.photos.needs()).map(str::to_owned).collect();
        let options = self.options.join(" ");
        Row { data: self.data.clone(), options, needs, guard, measure: Box::new(move |trial| run.measure(trial)) }
    }
}
