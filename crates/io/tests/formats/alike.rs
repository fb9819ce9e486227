//! One labelling gives the same examples, whatever its format and encoding.

use std::fs;

use aog_io::{Dataset, ReadSettings};
use aog_vision::Mask;

use crate::folder::{Folder, files};
use crate::{contents, samples};

const BOXES: [&str; 3] = ["a: dog 10,5 20x10; cat 40,10 30x25", "b: dog 0,0 40x20", "empty: "];

fn assert_all_give(labelling: &str, formats: usize, expected: [&str; 3]) {
    assert_eq!(samples(labelling).len(), formats);
    for sample in samples(labelling) {
        assert_eq!(contents(&Folder::copy_of(&sample).open("").unwrap()), expected, "{}", sample.display());
    }
}

#[test]
fn boxes() {
    assert_all_give("boxes", 6, BOXES);
}

#[test]
fn points() {
    assert_all_give("points", 5, ["a: dog 10,5 20x10 nose@12,6 tail@28,14", "b: dog 0,0 40x20 tail@20,10", "empty: "]);
}

#[test]
fn outlines() {
    assert_all_give(
        "outlines",
        4,
        ["a: dog 10,5 20x10 area 150; cat 40,10 30x25 area 675", "b: dog 0,0 40x20 area 700", "empty: "],
    );
    for sample in samples("outlines") {
        let folder = Folder::copy_of(&sample);
        for object in folder.open("").unwrap().entries().iter().flat_map(|entry| entry.load().unwrap().objects) {
            // Each is its box without five rows of the right half.
            let whole = Mask::from_box(80, 40, object.bounds);
            let middle = object.bounds.centre().x as usize;
            let is_on = |x, y| whole.get(x, y) && (x < middle || y >= object.bounds.y as usize + 5);
            assert_eq!(object.mask, Some(Mask::from_fn(80, 40, is_on)), "{}", sample.display());
        }
        let scenes = Dataset::open_scenes(folder.file(""), &ReadSettings::default()).unwrap();
        assert_eq!(scenes.classes(), ["background", "cat", "dog"]);
        assert_eq!(scenes.entries()[0].load().unwrap().scene.unwrap().labels.areas(), [3200 - 825, 675, 150]);
    }
}

#[test]
fn a_picked_class_leaves_out_the_photos_of_others() {
    let mut settings = ReadSettings::default();
    for sample in samples("boxes") {
        let folder = Folder::copy_of(&sample);
        settings.classes = vec!["cat".to_owned()];
        assert_eq!(contents(&Dataset::open(folder.file(""), &settings).unwrap()), ["a: cat 40,10 30x25", "empty: "]);
        settings.classes = vec!["cow".to_owned()];
        assert!(Dataset::open(folder.file(""), &settings).unwrap_err().to_string().contains("are cat, dog"));
    }
}

#[test]
fn encodings_line_ends_and_litter_change_nothing() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|letter| letter as u8).collect(),
    ];
    for (sample, encode) in samples("boxes").iter().flat_map(|sample| encodings.map(|encode| (sample, encode))) {
        let folder = Folder::new();
        fs::rename(folder.file("images/a.png"), folder.file("images/a.PNG")).unwrap();
        for file in files(sample) {
            folder.write(&file, encode(&fs::read_to_string(sample.join(&file)).unwrap().replace("dog", "chien âgé")));
            for litter in [".DS_Store", "Thumbs.db", &format!("._{}", file.file_name().unwrap().display())] {
                folder.write(file.with_file_name(litter), b"\0\x05\x16\x07");
            }
        }
        let expected = BOXES.map(|photo| photo.replace("dog", "chien âgé"));
        assert_eq!(contents(&folder.open("").unwrap()), expected, "{}", sample.display());
    }
}

#[test]
fn text_that_no_encoding_explains_is_named() {
    let folder = Folder::new();
    let table = "image,label,xmin,ymin,xmax,ymax\na.png,dog,1,1,9,9\n";
    folder.write("labels.csv", table.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    let error = folder.open("labels.csv").unwrap_err().to_string();
    assert!(error.contains("line 1 is not UTF-8"), "{error}");
}
