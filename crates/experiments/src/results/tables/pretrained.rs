//! The tables of the models that read DINOv2.

use aog::vision::Scene;
use aog::{Findings, Model};

use super::labelled::ANIMALS;
use crate::results::metrics::{self, Metrics};
use crate::results::perturb::Perturbation;
use crate::results::probe;
use crate::results::run::Run;
use crate::results::table::{CheckedBy, ResultTable, Row};
use crate::results::training::{Kind, OBJECT, Training};
use crate::results::trial::{BACKGROUNDS, Photos, Trial};

pub(super) fn tables() -> Vec<ResultTable> {
    let table = |name, figures, rows| ResultTable { name, figures, rows };
    let cars = run(OBJECT, "cars", metrics::cars).few(10).draws(1);
    vec![
        table("results-pretrained-masks", metrics::MASKS, masks()),
        table("results-pretrained-backgrounds", &[metrics::FALSE_FINDS], false_finds()),
        table("results-pretrained-people", metrics::PEOPLE, people()),
        table("results-pretrained-boxes", metrics::CARS, vec![cars.row(CheckedBy::Full)]),
        table("results-pretrained-scenes", metrics::SCENES, scenes()),
    ]
}

fn run(kind: Kind, set: &str, figures: Metrics) -> Run {
    let mut run = Run::new(kind, set, figures);
    run.training.is_pretrained = true;
    run
}

fn masks() -> Vec<Row> {
    let [horses, elephants, butterflies] = ANIMALS.map(|set| run(OBJECT, set, metrics::masks));
    let discovered = horses.with("`discover --examples 12`", |run| {
        let training = Training::new(Kind::Hierarchy, "horses/train/images");
        run.training = Training { examples: Some(12), with_backgrounds: false, is_pretrained: true, ..training };
    });
    vec![
        horses.row(CheckedBy::Full),
        horses.few(5).draws(3).row(CheckedBy::None),
        probe::row(&horses.few(5).draws(3)),
        horses.few(1).draws(3).row(CheckedBy::None),
        horses.moved(Perturbation::Covered).row(CheckedBy::None),
        elephants.row(CheckedBy::Full),
        butterflies.row(CheckedBy::Full),
        discovered.row(CheckedBy::Full),
    ]
}

fn false_finds() -> Vec<Row> {
    let horses = run(OBJECT, ANIMALS[0], metrics::accepted);
    let empty = horses.on("on backgrounds", Photos::Unlabelled(BACKGROUNDS.to_owned()));
    let others = horses.on("on elephants", Photos::Labelled(format!("{}/SPLIT", ANIMALS[1])));
    let people = run(OBJECT, "people", metrics::accepted);
    let people = people.on("on backgrounds", Photos::Unlabelled(BACKGROUNDS.to_owned()));
    vec![empty.row(CheckedBy::Full), others.row(CheckedBy::Full), people.row(CheckedBy::None)]
}

fn people() -> Vec<Row> {
    let people = run(OBJECT, "people", metrics::people);
    let few = people.few(5).draws(2);
    vec![people.row(CheckedBy::Full), few.row(CheckedBy::None), probe::row(&few)]
}

fn scenes() -> Vec<Row> {
    let scenes = run(Kind::Scene, "scenes", metrics::scenes);
    let Run { training, photos, .. } = scenes.clone();
    let measure = move |trial: &Trial| {
        let (model, examples) = (trial.models.get(&training, trial.root)?, trial.examples(&photos)?);
        let Model::Scene(model) = &*model else { anyhow::bail!("it is no scene model") };
        let found = aog::numeric::try_par_map(&examples, |example| {
            let labels = model.evidence(&example.image)?.likeliest();
            let mut findings = Findings::default();
            findings.scene =
                Some(Scene::new(model.classes().into(), labels.resized(example.image.width(), example.image.height())));
            Ok::<_, anyhow::Error>(findings)
        })?;
        Ok(metrics::scenes(&examples, &found))
    };
    let alone =
        Row { options: "Without the tree".to_owned(), measure: Box::new(measure), ..scenes.row(CheckedBy::None) };
    vec![scenes.row(CheckedBy::Full), alone]
}
