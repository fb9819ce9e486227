use aog::bits::BitMatrix;
use aog::io::{RowSettings, read_image, read_rows, write_image};
use aog::{Image, Model};

use crate::fixture::Place;

/// Rows of 36 bits: two in three have the first twelve ON, the others the last twelve, and each has one bit flipped.
fn bit(row: usize, column: usize) -> bool {
    (if row % 3 < 2 { column < 12 } else { column >= 24 }) != (column == row)
}

fn with_table() -> Place {
    let line = |row| {
        format!("r{row},{}\n", (0..36).map(|at| u8::from(bit(row, at)).to_string()).collect::<Vec<_>>().join(","))
    };
    let place = Place::new();
    place.write("table.csv", (0..30).map(line).collect::<String>().as_bytes());
    place
}

fn add_image(place: &Place, name: &str, row: usize, [off, on]: [u8; 2]) {
    let image = Image::from_fn(9, 4, |x, y| [if bit(row, 9 * y + x) { on } else { off }; 3]);
    write_image(place.new_file(name), &image).unwrap();
}

#[test]
fn a_table_gives_its_templates_assignments_and_likelihoods() {
    let place = with_table();
    let result = place.run("cluster table.csv -k auto -o out --json", 0).json();
    assert_eq!(result["sizes"], serde_json::json!([20, 10]));
    let templates = read_rows(place.path("out/templates.npy"), &RowSettings::default()).unwrap().bits;
    assert_eq!(templates, BitMatrix::from_fn(2, 36, |cluster, column| bit(99 + 2 * cluster, column)));
    let lines: String = (0..30).map(|row| format!("{row},{},1.0\n", row % 3 / 2)).collect();
    assert_eq!(place.text("out/assignments.csv"), format!("row,cluster,probability\n{lines}"));
    let first = (2.0f64 / 3.0).ln() + (1.0f64 / 36.0).ln() + 35.0 * (35.0f64 / 36.0).ln();
    assert!(place.text("out/rows.csv").starts_with(&format!("row,name,log_likelihood\n0,r0,{first:.3}\n")));
    assert!(!place.path("out/templates.png").exists());

    let again = place.run("cluster table.csv --model out/model.aog -o again --json", 0).json();
    assert_eq!(again["log_likelihood"], result["log_likelihood"]);
    assert_eq!(place.text("again/assignments.csv"), place.text("out/assignments.csv"));
}

#[test]
fn images_are_thresholded_aloud_and_new_ones_alike() {
    let place = Place::new();
    (0..12).for_each(|row| add_image(&place, &format!("old/{row:02}.png"), row, [20, 230]));
    place.write("old/broken.png", b"");
    let printed = place.run("cluster old -k 2 --noise per-bit --method two-round -o out", 3);
    printed.complains("broken.png").complains("ON");
    let sheet = read_image(place.path("out/templates.png")).unwrap();
    let across = (sheet.width() - 4) / 2;
    assert!(sheet.pixel(8, 8)[0] > 180 && sheet.pixel(across + 8, 8)[0] < 70);

    add_image(&place, "dim/a.png", 2, [20, 60]);
    place.run("cluster dim --model out/model.aog -o dim-out", 0).complains("every bit is OFF");
    place.run("cluster dim --model out/model.aog -o dim-out --threshold 40 --force", 0);
    assert_eq!(place.text("dim-out/assignments.csv"), "row,cluster,probability\n0,1,1.0\n");
}

#[test]
fn a_mixture_is_shown_and_bounded_but_parses_nothing() {
    let place = with_table();
    place.run("cluster table.csv -k 2 -o out", 0);
    assert_eq!(place.run("show out/model.aog --json", 0).json()["clusters"], 2);
    place.run("show out/model.aog -o model.svg", 0);
    place.run("bounds model out/model.aog", 0);
    let model = Model::load(place.path("out/model.aog")).unwrap();
    let graph = model.graph("mixture").unwrap();
    let sizes: Vec<_> = graph.children(graph.roots()[0]).iter().map(|&and| graph.children(and).len()).collect();
    assert_eq!(sizes, [12, 12]);
    place.run("parse out/model.aog a.png -o parsed", 1).complains("aog cluster --model");
}

#[test]
fn bad_requests_name_the_cause_and_write_nothing() {
    let place = with_table();
    place.run("cluster table.csv -k 31 -o out", 1).complains("table.csv").complains("only 30 rows");
    for (name, text) in [("ragged.csv", "0,1,1\n1,0\n"), ("nan.csv", "0,1,1\n1,NaN,0\n")] {
        place.write(name, text.as_bytes());
        place.run(&format!("cluster {name} -k 1 -o out"), 1).complains(name);
    }
    assert!(!place.path("out/assignments.csv").exists());
    for arguments in ["", "-k 0", "-k many", "-k 2 --model m.aog", "-k 2 --threshold nan"] {
        place.run(&format!("cluster table.csv -o out {arguments}"), 2);
    }
    place.run("cluster table.csv -k 2 -o out", 0);
    place.run("cluster table.csv -k 2 -o out", 1).complains("--force");
    place.write("narrow.csv", b"0,1\n1,0\n");
    place.run("cluster narrow.csv --model out/model.aog -o new", 1).complains("2 bits, but the mixture has 36");
}
