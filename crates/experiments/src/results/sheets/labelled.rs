//! The tables of the models that learn from labels.

use aog::object::{Kernel, Learner};

use super::Run;
use crate::results::disturb::Extra;
use crate::results::recipe::{Kind, OBJECT};
use crate::results::trial::{BACKGROUNDS, Photos};
use crate::results::{Guard, Row, Sheet, figures};

const ANIMALS: [&str; 3] = ["horses", "animals/elephant", "animals/butterfly"];

pub(super) fn sheets() -> Vec<Sheet> {
    let faces = Run::new(OBJECT, "faces", figures::faces);
    let people = Run::new(OBJECT, "people", figures::people);
    let scenes = Run::new(Kind::Scene, "scenes", figures::scenes);
    let sheet = |name, figures, rows| Sheet { name, figures, rows };
    vec![
        sheet("results-masks", figures::MASKS, masks()),
        sheet("results-accepted", &["Images with an accepted object"], accepted()),
        sheet("results-backgrounds", &[figures::FALSE_FINDS], false_finds()),
        sheet("results-ingredients", figures::MASKS, ingredients()),
        sheet("results-boxes", figures::CARS, boxes()),
        sheet("results-faces", figures::FACES, vec![faces.row(Guard::Full), faces.few(10).row(Guard::None)]),
        sheet("results-wings", figures::LANDMARKS, wings()),
        sheet("results-people", figures::PEOPLE, vec![people.row(Guard::Full)]),
        sheet("results-few-people", figures::RECALL, vec![few_people().row(Guard::Full)]),
        sheet("results-parts", figures::CARS, parts()),
        sheet("results-scenes", figures::SCENES, vec![scenes.row(Guard::Full)]),
    ]
}

fn horses() -> Run {
    Run::new(OBJECT, "horses", figures::masks)
}

fn masks() -> Vec<Row> {
    let mut rows = vec![horses().row(Guard::Quick), horses().few(5).row(Guard::Full), horses().few(1).row(Guard::Full)];
    let grey = horses().on("grey", Photos::Grey("horses/SPLIT".to_owned()));
    let moved = [Extra::Padded, Extra::Covered].map(|extra| horses().moved(extra));
    let animals = ANIMALS[1..].iter().map(|set| Run::new(OBJECT, set, figures::masks));
    rows.extend([grey].into_iter().chain(moved).chain(animals).map(|run| run.row(Guard::Full)));
    rows.extend([Extra::Nothing, Extra::Turned].map(|extra| horses().moved(extra).row(Guard::None)));
    rows
}

fn with_backgrounds(run: &Run) -> Run {
    run.with("`--background`", |run| run.recipe.with_backgrounds = true)
}

fn accepted() -> Vec<Row> {
    let runs = ANIMALS.map(|set| Run::new(OBJECT, set, figures::accepted));
    runs.iter().map(|run| run.row(Guard::Full)).chain([with_backgrounds(&runs[0]).row(Guard::None)]).collect()
}

fn false_finds() -> Vec<Row> {
    let run = |set| Run::new(OBJECT, set, figures::accepted);
    let empty = ANIMALS.map(|set| run(set).on("on backgrounds", Photos::Unlabelled(BACKGROUNDS.to_owned())));
    let others = ANIMALS.map(|set| {
        let folders = ANIMALS.iter().filter(|other| **other != set).map(|other| format!("{other}/SPLIT"));
        run(set).on("on the other two", Photos::Pooled(folders.collect()))
    });
    let rows = empty.iter().chain(&others).map(|run| run.row(Guard::Full));
    rows.chain([with_backgrounds(&empty[0]).row(Guard::None)]).collect()
}

fn wings() -> Vec<Row> {
    let wings = Run::new(OBJECT, "wings", figures::landmarks);
    let turned = wings.on("upside down", Photos::UpsideDown("wings/SPLIT".to_owned()));
    vec![wings.row(Guard::Full), turned.row(Guard::Full)]
}

/// One draw, since people take long to learn and to search for.
fn few_people() -> Run {
    Run { seeds: 1, ..Run::new(OBJECT, "people", figures::recall).few(10) }
}

fn ingredients() -> Vec<Row> {
    let trained = |option, learner, kernel, triplets| {
        horses().with(option, |run| run.recipe.kind = Kind::Object { learner, kernel, triplets })
    };
    let runs = [
        horses().with("`--exact`", |run| run.search.exact = true),
        trained("No triplet terms", None, Kernel::Linear, false),
        trained("`--learner closed-form`", Some(Learner::ClosedForm), Kernel::Linear, true),
        trained("`--learner max-margin`", Some(Learner::MaxMargin), Kernel::Linear, true),
        trained("`--kernel rbf`", None, Kernel::Rbf, true),
    ];
    runs.map(|run| run.row(Guard::None)).into()
}

fn scaled(cars: &Run) -> Run {
    cars.on("scaled", Photos::Labelled("cars/SPLIT-scaled".to_owned()))
}

fn boxes() -> Vec<Row> {
    let cars = Run::new(OBJECT, "cars", figures::cars);
    let others = [cars.few(10), scaled(&cars), scaled(&cars.few(10))];
    std::iter::once(cars.row(Guard::Full)).chain(others.map(|run| run.row(Guard::None))).collect()
}

fn parts() -> Vec<Row> {
    let cars = Run::new(Kind::Parts, "cars", figures::cars);
    let others = [cars.few(30), cars.few(10), cars.few(3), scaled(&cars).sized(80.0, 220.0)];
    std::iter::once(cars.row(Guard::Quick)).chain(others.map(|run| run.row(Guard::None))).collect()
}
