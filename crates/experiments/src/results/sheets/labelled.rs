//! The tables of the models that learn from labels.

use aog::object::{Kernel, Learner};

use super::Run;
use crate::results::disturb::Extra;
use crate::results::recipe::{Kind, OBJECT};
use crate::results::trial::{BACKGROUNDS, Photos};
use crate::results::{Guard, Row, Sheet, figures};

const ANIMALS: [&str; 2] = ["animals/elephant", "animals/butterfly"];

pub(super) fn sheets() -> Vec<Sheet> {
    let (faces, people) = (Run::new(OBJECT, "faces", figures::faces), Run::new(OBJECT, "people", figures::people));
    let scenes = Run::new(Kind::Scene, "scenes", figures::scenes);
    let sheet = |name, figures, rows| Sheet { name, figures, rows };
    vec![
        sheet("results-masks", figures::MASKS, masks()),
        sheet("results-backgrounds", &["Images with an accepted object"], backgrounds()),
        sheet("results-ingredients", figures::MASKS, ingredients()),
        sheet("results-boxes", figures::CARS, boxes()),
        sheet("results-faces", figures::FACES, vec![faces.row(Guard::Full), faces.few(10).row(Guard::None)]),
        sheet("results-people", figures::PEOPLE, vec![people.row(Guard::Full)]),
        sheet("results-parts", figures::CARS, parts()),
        sheet("results-scenes", figures::SCENES, vec![scenes.row(Guard::Full)]),
    ]
}

fn horses() -> Run {
    Run::new(OBJECT, "horses", figures::masks)
}

fn masks() -> Vec<Row> {
    let mut rows = vec![horses().row(Guard::Quick), horses().few(5).row(Guard::Full), horses().few(1).row(Guard::Full)];
    let moved = [Extra::Nothing, Extra::Turned, Extra::Covered].map(|extra| horses().sized(80.0, 400.0).moved(extra));
    let animals = ANIMALS.map(|set| Run::new(OBJECT, set, figures::masks));
    rows.extend(moved.iter().chain(&animals).map(|run| run.row(Guard::None)));
    rows
}

fn backgrounds() -> Vec<Row> {
    let warned = |run: &Run| run.with("`--background`", |run| run.recipe.with_backgrounds = true);
    let without = |run: &Run| run.on("on backgrounds", Photos::Unlabelled(BACKGROUNDS.to_owned()));
    let [horses, elephants, butterflies] =
        ["horses", ANIMALS[0], ANIMALS[1]].map(|set| Run::new(OBJECT, set, figures::accepted));
    let runs = [
        &horses,
        &without(&horses),
        &warned(&horses),
        &without(&warned(&horses)),
        &without(&elephants),
        &without(&butterflies),
    ];
    runs.map(|run| run.row(Guard::None)).into()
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
