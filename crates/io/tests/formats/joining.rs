//! Several sets as one, folders of mixed formats, and the corrections of a parse.

use aog_io::{Dataset, Draft, Error, ReadSettings};
use aog_vision::{Detection, Part, Rect};
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::{assert_notes, contents};

const BOXES: &str = "image,label,x,y,width,height\n";

fn open_all(folder: &Folder, names: &[&str], classes: &[&str]) -> Result<Dataset, Error> {
    let mut settings = ReadSettings::default();
    settings.classes = classes.iter().map(|&class| class.to_owned()).collect();
    let paths: Vec<_> = names.iter().map(|name| folder.file(name)).collect();
    Dataset::open_all(&paths, &settings, &|path, settings| Dataset::open(path, settings))
}

/// What a search for dogs and cats found in a photo, and what a person then did.
fn parsed(folder: &Folder, file: &str, photo: &str, edit: impl FnOnce(&mut Value)) {
    let finds = [("dog", 2.0), ("cat", 40.0)]
        .map(|(label, x)| Detection::new(label, Part::new(label, Rect::new(x, 4.0, 20.0, 10.0), 1.0)));
    let photo = folder.file(format!("images/{photo}.png"));
    let mut draft = Draft::new(&photo, (80, 40), &finds);
    draft.classes = vec!["cat", "dog"];
    draft.write(folder.file(file)).unwrap();
    let mut document = serde_json::from_slice(&std::fs::read(folder.file(file)).unwrap()).unwrap();
    edit(&mut document);
    folder.write(file, format!("{document:#}"));
}

fn delete_cat(document: &mut Value) {
    document["shapes"].as_array_mut().unwrap().pop();
}

#[test]
fn a_later_label_replaces_that_of_the_same_photo_or_of_its_copy() {
    let folder = Folder::new();
    folder.write("first.csv", format!("{BOXES}a.png,dog,1,1,9,9\nb.png,cat,2,2,9,9\n"));
    folder.write("copies/later.csv", format!("{BOXES}b.png,dog,3,3,9,9\n"));
    folder.write("copies/b.png", std::fs::read(folder.file("images/b.png")).unwrap());
    let both = open_all(&folder, &["first.csv", "copies"], &[]).unwrap();
    assert_eq!(contents(&both), ["a: dog 1,1 9x9", "b: dog 3,3 9x9"]);
    assert_notes(&both, "no \"cat\" is left");
    assert!(both.files().any(|file| file.ends_with("images/b.png")), "what was replaced is still an input");
    assert_eq!(
        contents(&open_all(&folder, &["copies", "first.csv"], &[]).unwrap()),
        ["b: cat 2,2 9x9", "a: dog 1,1 9x9"]
    );

    assert!(open_all(&folder, &["first.csv", "copies"], &["cat"]).unwrap().entries().is_empty());

    aog_io::write_image(folder.file("copies/b.png"), &aog_vision::Image::from_fn(80, 40, |_, _| [8; 3])).unwrap();
    assert_eq!(open_all(&folder, &["first.csv", "copies"], &[]).unwrap().entries().len(), 3);
    assert_eq!(contents(&open_all(&folder, &["first.csv", "copies"], &["cat"]).unwrap()), ["b: cat 2,2 9x9"]);
    let error = open_all(&folder, &["first.csv", "copies"], &["cat", "fox"]).unwrap_err().to_string();
    assert!(error.contains("\"fox\"; the classes are cat, dog"), "{error}");
}

#[test]
fn nameless_points_take_the_class_and_the_order_of_the_others() {
    let folder = Folder::new();
    folder.write("first.csv", "image,Tip_x,Tip_y,base_x,base_y\na.png,1,2,30,20\n");
    folder.write("later.csv", "image,label,base_x,base_y,Tip_x,Tip_y\nb.png,wing,31,21,3,4\n");
    let both = open_all(&folder, &["first.csv", "later.csv"], &[]).unwrap();
    assert_eq!(contents(&both), ["a: wing 1,2 29x18 Tip@1,2 base@30,20", "b: wing 3,4 28x17 Tip@3,4 base@31,21"]);
}

#[test]
fn a_folder_of_mixed_formats_is_read_whole_but_for_another_split() {
    let folder = Folder::new();
    let coco = json!({"images": [{"id": 1, "file_name": "a.png"}, {"id": 2, "file_name": "empty.png"}], "categories": [{"id": 1, "name": "dog"}],
                      "annotations": [{"image_id": 1, "category_id": 1, "bbox": [1, 1, 9, 9]}]});
    folder.write("annotations.json", coco.to_string());
    folder.write("more.csv", format!("{BOXES}a.png,dog,5,5,9,9\nb.png,dog,2,2,9,9\nempty.png,dog,2,2,9,9\n"));
    folder.write("val/b.json", r#"{"shapes": [], "imagePath": "../images/b.png"}"#);
    folder.write("test.xml", r#"<dataset><images><image file="images/empty.png"><box top="1" left="1" width="5" height="5"/></image></images></dataset>"#);
    let dataset = folder.open("").unwrap();
    assert_eq!(contents(&dataset), ["a: dog 1,1 9x9", "empty: ", "b: dog 2,2 9x9"]);
    assert_notes(&dataset, "may be another split");

    parsed(&folder, "a.json", "a", delete_cat);
    // As LabelMe saves a file in which nothing was changed.
    parsed(&folder, "b.json", "b", |document| document["shapes"][0]["mask"] = json!(null));
    let dataset = folder.open("").unwrap();
    assert_eq!(contents(&dataset), ["a: dog 2,4 20x10", "empty: ", "b: dog 2,2 9x9"]);
    assert_eq!([dataset.reviews().reviewed, dataset.reviews().untouched], [1, 1]);
}

#[test]
fn a_reviewed_photo_is_complete_only_for_the_classes_that_were_searched() {
    let folder = Folder::new();
    parsed(&folder, "round2/labelme/a.json", "a", |document| document["flags"]["checked"] = true.into());
    parsed(&folder, "round10/labelme/a.json", "a", delete_cat);
    parsed(&folder, "round10/labelme/empty.json", "empty", |document| document["shapes"] = json!([]));
    let loaded = |dataset: Dataset| -> Vec<_> { dataset.entries().iter().map(|entry| entry.load().unwrap()).collect() };
    let [a, empty] = &loaded(folder.open("").unwrap())[..] else { panic!() };
    assert!(a.is_complete && a.objects.len() == 1 && empty.is_background());
    assert_eq!(a.counter_examples.iter().map(crate::describe).collect::<Vec<_>>(), ["cat 40,4 20x10"]);

    folder.write("foxes.csv", format!("{BOXES}b.png,fox,2,2,9,9\nb.png,not this,30,2,9,9\nb.png,not fox,50,2,9,9\n"));
    let [b, a, empty] = &loaded(open_all(&folder, &["foxes.csv", "round10"], &[]).unwrap())[..] else { panic!() };
    assert!(!a.is_complete && !empty.is_background());
    assert_eq!(
        a.counter_examples.iter().map(crate::describe).collect::<Vec<_>>(),
        ["cat 40,4 20x10", "cat 0,0 80x40", "dog 0,0 80x40"]
    );
    assert_eq!([b.objects.len(), b.counter_examples.len()], [2, 1]);
}

#[test]
fn a_copy_is_another_object_and_a_denied_find_is_gone() {
    let folder = Folder::new();
    parsed(&folder, "a.json", "a", |document| {
        let mut copy = document["shapes"][0].clone();
        copy["points"] = json!([[2, 24], [22, 34]]);
        let denial = json!({"label": "not this", "shape_type": "rectangle", "points": [[38, 2], [70, 20]]});
        document["shapes"].as_array_mut().unwrap().extend([copy, denial]);
    });
    let dataset = folder.open("").unwrap();
    assert_eq!(contents(&dataset), ["a: dog 2,4 20x10; dog 2,24 20x10"]);
    assert!(dataset.notes().is_empty() && dataset.entries()[0].load().unwrap().counter_examples[0].label == "cat");
}

#[test]
fn slips_in_corrections_are_named_and_rename_no_other_labels() {
    let folder = Folder::new();
    folder.write("first.csv", "image,tip_x,tip_y,base_x,base_y\nb.png,1,2,30,20\n");
    let of_dogs = |document: &mut Value| document["aogParse"]["classes"] = json!(["dog"]);
    parsed(&folder, "out/a.json", "a", |document| {
        of_dogs(document);
        document["shapes"][1]["label"] = "dgo".into();
    });
    parsed(&folder, "out/empty.json", "empty", |document| {
        of_dogs(document);
        let point =
            |label: &str, at: [u8; 2]| json!({"label": label, "shape_type": "point", "points": [at], "group_id": 1});
        document["shapes"] = json!([point("tip", [2, 4]), point("base", [22, 14])]);
    });
    let both = open_all(&folder, &["first.csv", "out"], &[]).unwrap();
    assert_eq!((both.classes(), both.entries().len()), (vec!["dgo", "dog"], 2));
    assert_notes(&both, "the parse has no class");
    assert!(both.problems()[0].to_string().contains("the box of group 1 is gone"));
}

#[test]
fn a_review_leaves_the_labels_that_it_did_not_reach() {
    let folder = Folder::new();
    folder.write("first.csv", format!("{BOXES}a.png,dog,30,20,9,9\na.png,fox,1,25,9,9\na.png,dog,65,25,9,9\n"));
    parsed(&folder, "out/a.json", "a", |document| {
        delete_cat(document);
        let left_out = json!({"label": "__ignore__", "shape_type": "rectangle", "points": [[60, 20], [80, 40]]});
        document["shapes"].as_array_mut().unwrap().push(left_out);
    });
    let both = open_all(&folder, &["first.csv", "out"], &[]).unwrap();
    assert_eq!(contents(&both), ["a: dog 2,4 20x10; fox 1,25 9x9; dog 65,25 9x9; ignored  60,20 20x20"]);
    assert!(both.classes() == ["dog", "fox"] && both.notes().is_empty());
}
