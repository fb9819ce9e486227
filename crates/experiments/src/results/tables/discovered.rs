//! The tables of the models that learn without labels.

use anyhow::Result;
use aog::ParseSettings;
use aog::discover::{DiscoverSettings, Method, Propagation};

use crate::hybrid::Hybrid;
use crate::results::metrics;
use crate::results::perturb::Perturbation;
use crate::results::run::Run;
use crate::results::table::{CheckedBy, ResultTable, Row};
use crate::results::training::{Kind, Training};
use crate::results::trial::{Photos, Trial};
use crate::unlabelled::{Class, presence};

const CLASSES: [&str; 3] = ["faces", "motorbikes", "airplanes"];
const BACKGROUND: &str = "background";

pub(super) fn tables() -> Vec<ResultTable> {
    vec![
        ResultTable { name: "results-discovery", figures: metrics::MASKS, rows: masks() },
        ResultTable { name: "results-presence", figures: &["Right", "Reframed", "Points alone"], rows: presences() },
        ResultTable { name: "results-hybrid", figures: &["Right"], rows: vec![hybrid()] },
    ]
}

fn masks() -> Vec<Row> {
    let run = |kind, set: &str| {
        let training = Training::new(kind, format!("{set}/train/images"));
        Run { training, ..Run::new(kind, set, metrics::masks) }
    };
    let horses = run(Kind::Hierarchy, "horses").with("`--examples 12`", |run| run.training.examples = Some(12));
    let butterflies = run(Kind::Grammar(Propagation::Full), "animals/butterfly").with("`--method grammar`", |_| {});
    vec![
        horses.row(CheckedBy::Full),
        horses.moved(Perturbation::Nothing).row(CheckedBy::None),
        butterflies.row(CheckedBy::None),
    ]
}

fn folder(split: &str, class: &str) -> String {
    format!("caltech/{split}/{class}")
}

fn needs(classes: &[&str]) -> Vec<String> {
    classes.iter().chain(&[BACKGROUND]).flat_map(|class| ["train", "SPLIT"].map(|split| folder(split, class))).collect()
}

fn presences() -> Vec<Row> {
    let row = |class: &'static str| Row {
        data: format!("`caltech`, {class}"),
        options: "`--method grammar`".to_owned(),
        needs: needs(&[class]),
        guard: CheckedBy::Full,
        measure: Box::new(move |trial| {
            let told = |propagation, photos: fn(String) -> Photos| -> Result<f64> {
                let training = Training::new(Kind::Grammar(propagation), folder("train", class));
                let parse = |class| {
                    trial.parse(&training, &trial.examples(&photos(folder("SPLIT", class)))?, &ParseSettings::default())
                };
                Ok(presence(&parse(class)?, &parse(BACKGROUND)?))
            };
            Ok(vec![
                told(Propagation::Full, Photos::Unlabelled)?,
                told(Propagation::Full, Photos::Reframed)?,
                told(Propagation::None, Photos::Unlabelled)?,
            ])
        }),
    };
    CLASSES.map(row).into()
}

fn hybrid() -> Row {
    let measure = |trial: &Trial| {
        let class = |name| -> Result<Class> {
            let training = trial.examples(&Photos::Unlabelled(folder("train", name)))?;
            Ok(Class { name, training, test: trial.examples(&Photos::Reframed(folder("SPLIT", name)))? })
        };
        let mut settings = DiscoverSettings::default();
        settings.method = Method::Grammar;
        let classes = CLASSES.into_iter().map(class).collect::<Result<Vec<_>>>()?;
        Ok(vec![Hybrid::learn(&classes, &class(BACKGROUND)?, &settings)?.accuracy])
    };
    Row {
        data: "`caltech`, mixed and reframed".to_owned(),
        options: "`--method grammar`".to_owned(),
        needs: needs(&CLASSES),
        guard: CheckedBy::None,
        measure: Box::new(measure),
    }
}
