//! Handwritten signs, from a few boxes to their scores on another page.

use aog::synthetic::notes;

use crate::fixture::Place;

#[test]
fn handwriting_is_told_from_print_and_learned_among_unmarked_copies() {
    let place = Place::new();
    place.boxed("marked", &notes(0, 10));
    place.boxed("new", &notes(1, 10));
    let trained = place.run("train parts marked --examples 8 -o zed.aog --json", 0).json();
    assert!(trained["handwriting"] == true && trained["classes"][0]["objects"] == 8, "{trained}");
    let scores = place.run("eval zed.aog new --json", 0).json();
    assert!(scores["objects"] == 20 && scores["f1"].as_f64().unwrap() > 0.9, "{scores}");

    place.run("show zed.aog -o zed.svg", 0);
    assert!(place.text("zed.svg").contains("upper left"));
    // Whoever names the terminals gets the Bernoulli graphs.
    let graphs = place.run("train parts marked --examples 3 --terminals sketch -o graphs.aog --json", 0).json();
    assert_eq!(graphs["handwriting"], false);
}
