//! The models, on generated data.

use super::quick;

#[test]
fn generated_digits_stand_in_and_more_examples_help() {
    let outcome = quick("mnist");
    assert!(outcome.stand_in.is_some());
    for method in ["parts", "nearest neighbour"] {
        let [one, ten] = ["1", "10"].map(|size| {
            let draws = outcome.tables[0].numbers(method, &[("examples a class", size)]);
            draws.iter().sum::<f64>() / draws.len() as f64
        });
        assert!(0.3 < one && one < ten && 0.75 < ten, "{:?}", outcome.tables);
    }
}

#[test]
fn symbols_are_found_and_many_wires_hide_some() {
    let table = &quick("symbols").tables[0];
    let score = |name, swept, value| table.numbers(name, &[("swept", swept), ("value", value)])[0];
    for name in ["ap", "f1"] {
        assert!(score(name, "marked examples", "5") > 0.8 && score(name, "wires", "0") > 0.8, "{table:?}");
        assert!(score(name, "wires", "60") < score(name, "wires", "0"), "{table:?}");
    }
}

#[test]
fn generated_deer_stand_in_for_cars_and_are_found() {
    let outcome = quick("cars");
    let table = &outcome.tables[0];
    assert_eq!(table.numbers("examples", &[]), [3.0, 10.0]);
    assert!(outcome.stand_in.is_some() && table.numbers("equal-error recall", &[])[1] > 0.6, "{table:?}");
}

#[test]
fn generated_deer_stand_in_for_horses_and_are_found() {
    let outcome = quick("horses");
    assert_eq!(outcome.tables[0].numbers("examples", &[]), [1.0]);
    assert!(outcome.stand_in.is_some() && outcome.tables[0].numbers("iou", &[])[0] > 0.3, "{:?}", outcome.tables);
}

#[test]
fn generated_scenes_stand_in_and_are_labelled() {
    let outcome = quick("scenes");
    let [stages, terms] = [0, 1].map(|table| outcome.tables[table].numbers("global", &[]));
    assert!(stages.iter().chain(&terms).all(|&share| share > 0.6), "{:?}", outcome.tables);
    // With all six terms it is the default model again.
    assert_eq!((terms.len(), terms[5]), (8, stages[1]));
}
