//! The tables of the models that learn from labels.

use aog::object::{Kernel, Learner};

use crate::results::metrics;
use crate::results::perturb::Perturbation;
use crate::results::run::Run;
use crate::results::table::{CheckedBy, ResultTable, Row};
use crate::results::torn;
use crate::results::training::{Kind, OBJECT};
use crate::results::trial::{BACKGROUNDS, Photos};

pub(super) const ANIMALS: [&str; 3] = ["horses", "animals/elephant", "animals/butterfly"];

pub(super) fn tables() -> Vec<ResultTable> {
    let faces = Run::new(OBJECT, "faces", metrics::faces);
    let people = Run::new(OBJECT, "people", metrics::people);
    let scenes = Run::new(Kind::Scene, "scenes", metrics::scenes);
    let sheet = |name, figures, rows| ResultTable { name, figures, rows };
    vec![
        sheet("results-masks", metrics::MASKS, masks()),
        sheet("results-accepted", &["Images with an accepted object"], accepted()),
        sheet("results-backgrounds", &[metrics::FALSE_FINDS], false_finds()),
        sheet("results-ingredients", metrics::MASKS, mask_ingredients()),
        sheet("results-jointed", metrics::PEOPLE, people_ingredients()),
        sheet("results-cells", metrics::CELLS, ["nuclei", "blood"].map(cells).into()),
        sheet("results-boxes", metrics::CARS, boxes()),
        sheet("results-faces", metrics::FACES, vec![faces.row(CheckedBy::Full), faces.few(10).row(CheckedBy::None)]),
        sheet("results-wings", metrics::LANDMARKS, wings()),
        sheet("results-people", metrics::PEOPLE, vec![people.row(CheckedBy::Full)]),
        sheet("results-few-people", metrics::RECALL, vec![few_people().row(CheckedBy::Full)]),
        sheet("results-doubt", metrics::DOUBT, doubt()),
        sheet("results-torn", torn::HIDDEN, vec![torn_wings().row(CheckedBy::Full)]),
        sheet("results-parts", metrics::CARS, parts()),
        sheet("results-scenes", metrics::SCENES, vec![scenes.row(CheckedBy::Full)]),
    ]
}

fn cells(set: &str) -> Row {
    Run::new(OBJECT, set, metrics::cells).row(CheckedBy::Full)
}

fn horses() -> Run {
    Run::new(OBJECT, "horses", metrics::masks)
}

fn masks() -> Vec<Row> {
    let mut rows = vec![
        horses().row(CheckedBy::Quick),
        horses().few(5).row(CheckedBy::Full),
        horses().few(1).row(CheckedBy::Full),
    ];
    let grey = horses().on("grey", Photos::Grey("horses/SPLIT".to_owned()));
    let moved = [Perturbation::Padded, Perturbation::Covered].map(|perturbation| horses().moved(perturbation));
    let animals = ANIMALS[1..].iter().map(|set| Run::new(OBJECT, set, metrics::masks));
    rows.extend([grey].into_iter().chain(moved).chain(animals).map(|run| run.row(CheckedBy::Full)));
    rows.extend(
        [Perturbation::Nothing, Perturbation::Turned]
            .map(|perturbation| horses().moved(perturbation).row(CheckedBy::None)),
    );
    rows
}

fn with_backgrounds(run: &Run) -> Run {
    run.with("`--background`", |run| run.training.with_backgrounds = true)
}

fn accepted() -> Vec<Row> {
    let runs = ANIMALS.map(|set| Run::new(OBJECT, set, metrics::accepted));
    runs.iter().map(|run| run.row(CheckedBy::Full)).chain([with_backgrounds(&runs[0]).row(CheckedBy::None)]).collect()
}

fn false_finds() -> Vec<Row> {
    let run = |set| Run::new(OBJECT, set, metrics::accepted);
    let empty = ANIMALS.map(|set| run(set).on("on backgrounds", Photos::Unlabelled(BACKGROUNDS.to_owned())));
    let others = ANIMALS.map(|set| {
        let folders = ANIMALS.iter().filter(|other| **other != set).map(|other| format!("{other}/SPLIT"));
        run(set).on("on the other two", Photos::Pooled(folders.collect()))
    });
    let rows = empty.iter().chain(&others).map(|run| run.row(CheckedBy::Full));
    let people = run("people").on("on backgrounds", Photos::Unlabelled(BACKGROUNDS.to_owned()));
    let unguarded = [with_backgrounds(&empty[0]), people.clone(), with_backgrounds(&people)];
    rows.chain(unguarded.map(|run| run.row(CheckedBy::None))).collect()
}

fn wings() -> Vec<Row> {
    let wings = Run::new(OBJECT, "wings", metrics::landmarks);
    let turned = wings.on("upside down", Photos::UpsideDown("wings/SPLIT".to_owned()));
    let any = wings.on("at any turn", Photos::AtAnyTurn("wings/SPLIT".to_owned()));
    let any = any.with("Trained on such", |run| run.training.at_any_turn = true);
    [wings, turned, any].map(|run| run.row(CheckedBy::Full)).into()
}

fn doubt() -> Vec<Row> {
    let [faces, people, wings] = ["faces", "people", "wings"].map(|set| Run::new(OBJECT, set, metrics::doubt));
    let few = [faces.few(10), wings.few(5)];
    let guarded = [faces, people].map(|run| run.row(CheckedBy::Full));
    guarded.into_iter().chain([wings].iter().chain(&few).map(|run| run.row(CheckedBy::None))).collect()
}

fn torn_wings() -> Run {
    Run::new(OBJECT, "wings", torn::hidden).on("torn", Photos::Torn("wings/SPLIT".to_owned()))
}

/// One draw, since people take long to learn and to search for.
fn few_people() -> Run {
    Run { seeds: 1, ..Run::new(OBJECT, "people", metrics::recall).few(10) }
}

/// The run as it is, and with one piece changed at a time.
fn ingredients(run: &Run, learners: [(&str, Learner); 2]) -> Vec<Run> {
    let trained = |option, learner, kernel, triplets, types| {
        run.with(option, |run| run.training.kind = Kind::Object { learner, kernel, triplets, types })
    };
    let learners = learners.map(|(option, learner)| trained(option, Some(learner), Kernel::Linear, false, true));
    [run.clone(), trained("One type a part", None, Kernel::Linear, false, false)].into_iter().chain(learners).collect()
}

const PERCEPTRON: (&str, Learner) = ("`--learner perceptron`", Learner::Perceptron);

fn mask_ingredients() -> Vec<Row> {
    let run = horses().moved(Perturbation::Covered).few(5).draws(2);
    let mut runs = ingredients(&run, [PERCEPTRON, ("`--learner max-margin`", Learner::MaxMargin)]);
    let triplets = Kind::Object { learner: None, kernel: Kernel::Linear, triplets: true, types: true };
    runs.push(run.with("Triplet terms", |run| run.training.kind = triplets));
    runs.push(horses().with("`--exact`", |run| run.search.exact = true));
    runs.iter().map(|run| run.row(CheckedBy::None)).collect()
}

fn people_ingredients() -> Vec<Row> {
    let run = Run::new(OBJECT, "people", metrics::people).few(20).draws(1);
    let runs = ingredients(&run, [("`--learner closed-form`", Learner::ClosedForm), PERCEPTRON]);
    runs.iter().map(|run| run.row(CheckedBy::None)).collect()
}

fn scaled(cars: &Run) -> Run {
    cars.on("scaled", Photos::Labelled("cars/SPLIT-scaled".to_owned()))
}

fn boxes() -> Vec<Row> {
    let cars = Run::new(OBJECT, "cars", metrics::cars);
    let others = [cars.few(10), scaled(&cars), scaled(&cars.few(10))];
    std::iter::once(cars.row(CheckedBy::Full)).chain(others.map(|run| run.row(CheckedBy::None))).collect()
}

fn parts() -> Vec<Row> {
    let cars = Run::new(Kind::Parts, "cars", metrics::cars);
    let others = [cars.few(30), cars.few(10), cars.few(3), scaled(&cars).sized(80.0, 220.0)];
    std::iter::once(cars.row(CheckedBy::Quick)).chain(others.map(|run| run.row(CheckedBy::None))).collect()
}
