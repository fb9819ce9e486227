//! YOLO's lines, whose form follows from all of them, and the names of its splits.

use aog_io::{Dataset, ReadSettings, Split};

use crate::{assert_complains, assert_notes, contents, with_file};

/// The objects of a photo with these lines, in a set with these further keys.
fn read(keys: &str, lines: &str) -> String {
    let folder = with_file("labels/a.txt", lines);
    folder.write("data.yaml", format!("names: [x]\n{keys}"));
    contents(&folder.open("").unwrap()).remove(0).split_off(3)
}

#[test]
fn a_detectors_confidences_and_track_ids_are_passed_over() {
    assert_eq!(read("", "0 .5 .5 .2 .4 .91 1"), "x 32,12 16x16");
    assert_eq!(read("", "0 .5 .5 .2 .4 .91 7\n0 .5 .5 .2 .4 .8"), "x 32,12 16x16; x 32,12 16x16");
    let polygon = "0 .1 .1 .6 .1 .6 .8 .3 .5";
    for tail in [".9", ".9 3", "3"] {
        assert_eq!(read("", &format!("{polygon} {tail}")), read("", polygon), "{tail}");
    }
    assert_complains("labels/a.txt", format!("{polygon}\n0 .1 .1 .6 .1 .6 .8\n{polygon} .2"), &["line 3"]);
    for keys in ["", "kpt_shape: [3, 3]"] {
        for tail in ["", ".9", ".9 3"] {
            let line = format!("0 .25 .5 .25 .5 .2 .3 .98 .3 .7 .8 .25 .4 .1 {tail}");
            assert_eq!(read(keys, &line), "x 10,10 20x20 point1@16,12 point2@24,28", "{keys} {tail}");
        }
    }
}

#[test]
fn one_line_does_not_decide_between_polygons_and_poses() {
    let at_borders = read("", "0 0 0 .3 .2 .6 .1 1 .3 .8 1 .5 .7 0 .9 .1 0");
    assert!(at_borders.contains("area") && !at_borders.contains("point"), "{at_borders}");
    let poses = "0 .25 .5 .25 .5 .2 .3 2 .3 .7 2\n0 .5 .5 .2 .4 0 0 0 0 0 0";
    assert_eq!(read("", poses), "x 10,10 20x20 point1@16,12 point2@24,28; x 32,12 16x16");
    // The first two corners would do for a box around all others.
    assert!(read("", "0 .5 .5 .6 .5 .65 .55 .65 .6 .6 .65 .5 .6").contains("area"));
}

#[test]
fn splits_are_known_by_any_usual_name() {
    for [train, val] in [["Train", "Validation"], ["train", "validation"]] {
        let keys = format!("{train}: {train}.txt\n{val}: {val}.txt\nspare: spare.txt\nnames: [x]\npath: .");
        let folder = with_file("data.yaml", keys);
        for (split, photo) in [(train, "a"), (val, "b")] {
            folder.write(format!("{split}.txt"), format!("data/images/{photo}.png"));
            folder.write(format!("labels/{photo}.txt"), "0 .5 .5 .5 .5");
        }
        let stems = |split| {
            let mut settings = ReadSettings::default();
            settings.split = split;
            let dataset = Dataset::open(folder.file(""), &settings).unwrap();
            assert_notes(&dataset, "`spare` is not read");
            contents(&dataset).iter().map(|it| &it[..1]).collect::<String>()
        };
        assert_eq!([Some(Split::Training), Some(Split::Validation), None].map(stems), ["a", "b", "ab"]);
    }
}
