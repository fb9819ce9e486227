//! What is particular to COCO's outlines, Pascal VOC, YOLO and dlib.

use aog_io::{Cause, Dataset, ReadSettings, Split};
use image::{GrayImage, Luma};
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::{assert_complains, contents, with_file};

fn coco(annotations: Value) -> String {
    let images = json!([{"id": 0, "file_name": "C:\\Users\\me\\a.png", "width": 80, "height": 40}]);
    json!({"images": images, "categories": [{"id": 0, "name": "dog"}], "annotations": annotations}).to_string()
}

#[test]
fn crowds_are_ignored_and_outlines_of_boxes_are_boxes() {
    let boxed = json!({"image_id": 0, "category_id": 0, "segmentation": [[0, 0, 9, 0, 9, 4, 0, 4]]});
    let crowd = json!({"image_id": 0, "category_id": 0, "iscrowd": 1, "segmentation": {"size": [40, 80], "counts": [400, 80, 2720]}});
    let folder = with_file("annotations.json", coco(json!([boxed, crowd])));
    assert_eq!(contents(&folder.open("").unwrap()), ["a: dog 0,0 9x4; ignored dog 10,0 2x40 area 80"]);
}

#[test]
fn bad_segmentations_are_named() {
    for (segmentation, words) in [
        (json!([[0, 0, 9, 0, 9]]), "5 numbers"),
        (json!({"size": [40, 80], "counts": [1, 2]}), "do not add up"),
        (json!({"size": [80, 40], "counts": [0, 3200]}), "height, width"),
        (json!({"size": [40_000, 80_000], "counts": "0"}), "limit"),
    ] {
        let text = coco(json!([{"image_id": 0, "category_id": 0, "segmentation": segmentation}]));
        assert_complains("annotations.json", text, &["annotations[0]", words]);
    }
}

fn voc_object(name: &str, more: &str) -> String {
    format!("<name>{name}</name>{more}<bndbox><xmin>11</xmin><ymin>6.0</ymin><xmax>30</xmax><ymax>15</ymax></bndbox>")
}

#[test]
fn the_challenge_counts_from_one_and_has_parts_and_difficult_objects() {
    let part = format!("<part>{}</part>", voc_object("head", ""));
    let dog = voc_object("cat & dog", &part);
    let cat = voc_object("cat", "<difficult>1</difficult>");
    let source = "<source><annotation>PASCAL VOC2007</annotation></source>";
    let folder =
        with_file("a.xml", format!("<annotation>{source}<object>{dog}</object><object>{cat}</object></annotation>"));
    let expected = "a: cat & dog 10,5 20x10; cat & dog/head 10,5 20x10; ignored cat 10,5 20x10";
    assert_eq!(contents(&folder.open("a.xml").unwrap()), [expected]);
    assert_complains("a.xml", "<annotation>\n<object><name>dog</name></object></annotation>", &["line 2", "bndbox"]);
}

#[test]
fn pictures_of_classes_and_objects_part_what_touches() {
    let folder = with_file("class_names.txt", "_background_\ncat\ndog\n");
    let picture = |name: &str, values: [u8; 3]| {
        let level = |x: u32, y| if y < 10 && x < 30 { values[x as usize / 10] } else { 0 };
        GrayImage::from_fn(80, 40, |x, y| Luma([level(x, y)])).save(folder.file(name)).unwrap();
    };
    picture("SegmentationClass/a.png", [2, 2, 255]);
    assert_eq!(contents(&folder.open("").unwrap()), ["a: dog 0,0 20x10 area 200; ignored  20,0 10x10 area 100"]);
    picture("SegmentationObject/a.png", [1, 2, 0]);
    assert_eq!(contents(&folder.open("").unwrap()), ["a: dog 0,0 10x10 area 100; dog 10,0 10x10 area 100"]);
}

#[test]
fn yolo_reads_the_split_that_is_asked_for() {
    let folder = with_file("data.yaml", "path: /gone/away\ntrain: ../train/images\nval: valid/images\nnames: [dog]");
    for (split, photo) in [("train", "a"), ("valid", "b")] {
        std::fs::rename(folder.file(format!("images/{photo}.png")), folder.file(format!("{split}/images/{photo}.png")))
            .unwrap();
        folder.write(format!("{split}/labels/{photo}.txt"), "0 0.5 0.5 0.5 0.5");
    }
    let stems = |split| {
        let mut settings = ReadSettings::default();
        settings.split = split;
        contents(&Dataset::open(folder.file(""), &settings).unwrap()).iter().map(|it| &it[..1]).collect::<String>()
    };
    assert_eq!([Some(Split::Training), Some(Split::Validation), None].map(stems), ["a", "b", "ab"]);
}

#[test]
fn yolo_photos_without_a_file_are_not_empty_if_few_have_one() {
    let folder = with_file("labels/a.txt", "0 0,5 0,5 0,5 0,5\n");
    let dataset = folder.open("").unwrap();
    assert_eq!(contents(&dataset), ["a: object 20,10 40x20"]);
    assert!(dataset.notes()[0].text.contains("left out: 2"));
    assert_complains("labels/a.txt", "0 0.5 0.5 0.5 0.5\n0 20 10 40 20", &["line 2", "not pixels"]);
}

#[test]
fn dlib_orders_numbered_parts_and_ignores_marked_boxes() {
    let parts = "<part name='10' x='3' y='3'/><part name='2' x='2' y='2'/>";
    let place = "top='1' left='1' width='5' height='5'";
    let boxes = format!("<box {place}>{parts}</box><box {place} ignore='1'/>");
    let folder = with_file("x.xml", format!("<dataset><images><image file='a.png'>{boxes}</image></images></dataset>"));
    assert_eq!(contents(&folder.open("").unwrap()), ["a: object 1,1 5x5 2@2,2 10@3,3; ignored  1,1 5x5"]);
}

#[test]
fn a_folder_of_several_sets_names_them() {
    let folder = Folder::new();
    ["one.json", "two.json"].iter().for_each(|name| folder.write(name, coco(json!([]))));
    assert!(matches!(folder.open("").unwrap_err().cause, Cause::SeveralSets(files) if files.len() == 2));
}

#[test]
fn a_turned_box_gives_the_upright_one_around_it() {
    let turned = json!({"image_id": 0, "category_id": 0, "bbox": [10, 15, 20, 10], "attributes": {"rotation": 90}});
    assert_eq!(
        contents(&with_file("annotations.json", coco(json!([turned]))).open("").unwrap()),
        ["a: dog 15,10 10x20"]
    );
}

#[test]
fn yolo_files_are_found_in_any_case_and_beside_other_json() {
    let folder = with_file("labels/A.TXT", "0 0.5 0.5 0.5 0.5");
    folder.write("notes.json", r#"{"categories": [{"id": 0, "name": "dog"}], "info": {}}"#);
    folder.write("_darknet.labels", "dog");
    assert_eq!(contents(&folder.open("").unwrap()), ["a: dog 20,10 40x20"]);
}
