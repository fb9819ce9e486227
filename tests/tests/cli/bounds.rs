use serde_json::{Value, json};

use crate::fixture::{FARM, Place, column};

const CAPACITY: &str = "bounds capacity --depth 2 --and 5 --or 5 --terminals 4050";
const EM: &str = "bounds em -k 2 --noise 0.1 --separation 0.6 --delta 0.1";

fn answer(arguments: &str) -> Value {
    Place::new().run(&format!("{arguments} --json"), 0).json()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() / expected - 1.0).abs() < 1e-6, "{found} is not {expected}");
}

#[track_caller]
fn assert_says(arguments: &str, words: &[&str]) {
    let text = Place::new().run(arguments, 0).out;
    assert!(words.iter().all(|words| text.contains(words)), "{text}");
}

#[test]
fn capacity_gives_the_worked_examples_with_their_caveat() {
    let anywhere = answer(CAPACITY);
    let local = answer(&format!("{CAPACITY} --locality 450 --examples 409593"));
    assert_near(&anywhere["capacity"], 5191.5451);
    assert_near(&anywhere["unordered_capacity"], 4444.5422);
    assert_near(&local["capacity"], 4092.9328);
    assert_near(&local["error_bound"], 0.01);
    assert_eq!((&anywhere["examples"], &local["examples"]), (&json!(51946), &json!(40960)));
    assert_near(&answer(&format!("{CAPACITY} --negation"))["capacity"], 625.0 * 8100f64.ln());
    assert_says(&format!("{CAPACITY} --examples 9"), &["5191.55", "51946", "nothing is guaranteed", "noisy data"]);
}

#[test]
fn a_capacity_that_overflows_keeps_its_logarithm() {
    let arguments = "bounds capacity --depth 200 --and 10 --or 10 --terminals 100";
    assert_eq!(answer(arguments)["capacity"], Value::Null);
    assert_near(&answer(arguments)["log10_capacity"], 400.0 + 100f64.ln().log10());
    assert_says(arguments, &["4.605e400"]);
}

#[test]
fn each_class_of_a_model_is_bounded_by_its_shape() {
    let place = Place::with(&FARM, 0);
    let classes = &place.run("bounds model model.aog --json", 0).json()["classes"];
    assert_eq!(column(classes, "label"), json!(["deer", "goose"]));
    let [depth, and, or, terminals] = ["depth", "and", "or", "terminals"].map(|key| classes[0][key].as_f64().unwrap());
    assert!((2.0..=4.0).contains(&depth) && terminals >= 48.0, "{classes}");
    assert_near(&classes[0]["capacity"], (and * or).powf(depth) * terminals.ln());
    assert!(place.run("bounds model model.aog", 0).out.contains("Class goose"));
    place.run("bounds model absent.aog", 1).complains("absent.aog");
}

#[test]
fn em_names_the_conditions_that_fail_and_the_sizes_that_suffice() {
    let small = answer(&format!("{EM} --bits 4050 --examples 1000"));
    assert_eq!((&small["least_bits"], &small["least_examples"]), (&json!(17107), &json!(534044)));
    let failing = small["conditions"].as_array().unwrap().iter().filter(|condition| condition["holds"] == false);
    assert_eq!(column(&failing.cloned().collect(), "name"), json!(["C3", "C4", "T4"]));
    assert_eq!(answer(&format!("{EM} --bits 17107 --examples 534044"))["holds"], true);
    assert_says(EM, &["17107 bits", "534044 examples"]);
    assert_says("bounds em -k 2 --noise 0.2 --separation 1", &["it needs noise below 1/6"]);
}

#[test]
fn part_gives_both_rates() {
    assert_near(&answer("bounds part --bits 9 --noise 0.1")["miss"], 0.000_890_92);
    let sparse = answer("bounds part --bits 450 --differing 9 --noise 0.1 --threshold 225");
    assert_near(&sparse["false_alarm"], 1.0);
    assert_near(&sparse["best"]["miss"], 0.286_202_76);
    assert_near(&sparse["differing_only"]["false_alarm"], 0.000_890_92);
    assert_says("bounds part --bits 9 --noise 0.1", &["4 wrong bits", "0.0008909"]);
}

#[test]
fn values_out_of_range_are_refused_by_name() {
    let place = Place::new();
    for bad in ["0", "1", "-0.1", "nan"] {
        place.run(&format!("{CAPACITY} --epsilon {bad}"), 2).complains("--epsilon").complains("above 0 and below 1");
    }
    place.run("bounds part --bits 9 --noise 0.5", 2).complains("--noise");
    place.run(&format!("{EM} --bits 9"), 2).complains("--examples");
    place.run(&format!("{EM} --least-weight 0.6"), 1).complains("at most 1/2");
    place.run("bounds part --bits 9 --noise 0.1 --differing 10", 1).complains("from 1 to 9");
}
