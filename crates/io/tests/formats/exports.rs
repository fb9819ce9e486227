//! What Roboflow, CVAT and Label Studio export.

use aog_io::CocoIndex;
use image::{GrayImage, Luma};
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::{assert_notes, contents, problems, with_file};

fn coco(categories: &Value, annotations: Value) -> Folder {
    let image = |(name, id)| json!({"id": id, "file_name": name, "width": 80, "height": 40});
    let images: Value = [("a.png", 0), ("b.png", 1)].into_iter().map(image).collect();
    let document = json!({"images": images, "categories": categories, "annotations": annotations});
    with_file("annotations.json", document.to_string())
}

#[test]
fn results_take_the_category_that_has_the_objects() {
    let ids = |categories: &Value, annotations| {
        let index = CocoIndex::open(coco(categories, annotations).file("annotations.json")).unwrap();
        index.categories.into_iter().map(|(_, id)| id).collect::<Vec<_>>()
    };
    let rooted =
        json!([{"id": 0, "name": "lamp", "supercategory": "none"}, {"id": 1, "name": "lamp", "supercategory": "lamp"}]);
    assert_eq!(ids(&rooted, Value::Null), ["1"]);
    let twins = json!([{"id": 0, "name": "lamp"}, {"id": 1, "name": "lamp"}]);
    assert_eq!(ids(&twins, json!([7, {"category_id": 1}])), ["1", "0"]);
}

#[test]
fn iscrowd_on_every_mask_from_cvat_is_no_crowd() {
    let dog = json!([{"id": 1, "name": "dog"}]);
    let polygon = json!({"image_id": 0, "category_id": 1, "iscrowd": 0, "segmentation": [[0, 0, 8, 0, 8, 4, 0, 4]]});
    let mask = |iscrowd: u8, attributes: Value| {
        let runs = json!({"size": [40, 80], "counts": [400, 80, 2720]});
        json!({"image_id": 1, "category_id": 1, "iscrowd": iscrowd, "segmentation": runs, "attributes": attributes})
    };
    let brushed = mask(1, json!({"occluded": false}));
    let object = "dog 10,0 2x40 area 80";
    for (annotations, expected) in [
        (json!([polygon, brushed]), format!("b: {object}")),
        (json!([mask(1, Value::Null)]), format!("b: {object}")),
        (json!([brushed, mask(1, json!({"ignore": true}))]), format!("b: {object}; ignored {object}")),
    ] {
        let folder = coco(&dog, annotations);
        let dataset = folder.open("").unwrap();
        assert_eq!(contents(&dataset)[1], expected);
        assert_notes(&dataset, "iscrowd");
    }
    let chosen = coco(&dog, json!([mask(0, Value::Null), brushed]));
    assert_eq!(contents(&chosen.open("").unwrap())[1], format!("b: {object}; ignored {object}"));
}

#[test]
fn keypoints_from_label_studio_join_their_box() {
    let categories = json!([{"id": 0, "name": "dog"}, {"id": 1, "name": "default", "keypoints": ["nose", "tail"]}]);
    let boxed = |image: u8| json!({"image_id": image, "category_id": 0, "bbox": [10, 5, 20, 20], "segmentation": []});
    let points = |image: u8, values: [u8; 6]| json!({"image_id": image, "category_id": 1, "keypoints": values});
    let both = points(0, [12, 6, 2, 28, 14, 2]);
    let read = |annotations| contents(&coco(&categories, annotations).open("").unwrap());
    assert_eq!(
        read(json!([both, boxed(0), boxed(1), points(1, [0, 0, 0, 20, 9, 2])])),
        ["a: dog 10,5 20x20 nose@12,6 tail@28,14", "b: dog 10,5 20x20 tail@20,9"]
    );
    assert_eq!(read(json!([both]))[0], "a: default 12,6 16x8 nose@12,6 tail@28,14");
    let astray = coco(&categories, json!([both, boxed(0), boxed(1), points(1, [12, 6, 2, 70, 9, 2])]));
    assert!(matches!(&problems(&astray.open("").unwrap())[..], [only] if only.contains("no one box")));
}

#[test]
fn voc_pictures_lie_in_the_folders_of_their_photos() {
    let folder = with_file("class_names.txt", "_background_\ndog\n");
    for (name, width) in [("b", 10), ("cam/b", 12), ("side/b", 14)] {
        GrayImage::new(80, 40).save(folder.file(format!("JPEGImages/{name}.png"))).unwrap();
        let picture = GrayImage::from_fn(80, 40, |x, y| Luma([u8::from(x < width && y < 10)]));
        picture.save(folder.file(format!("SegmentationClass/{name}.png"))).unwrap();
    }
    std::fs::remove_dir_all(folder.file("images")).unwrap();
    let corners = "<xmin>0</xmin><ymin>0</ymin><xmax>13</xmax><ymax>10</ymax>";
    let object = format!("<object><name>dog</name><bndbox>{corners}</bndbox></object>");
    folder.write("Annotations/cam/b.xml", format!("<annotation>{object}</annotation>"));
    let expected = ["b: dog 0,0 10x10 area 100", "b: dog 0,0 12x10 area 120", "b: dog 0,0 14x10 area 140"];
    assert_eq!(contents(&folder.open("").unwrap()), expected);
    folder.write("ImageSets/Main/train.txt", "cam/b\nside/b\n");
    assert_eq!(contents(&folder.open("ImageSets/Main/train.txt").unwrap()), expected[1..]);
}

#[test]
fn stale_paths_find_their_photos_among_many_namesakes() {
    let folder = Folder::new();
    let names: Vec<_> = (0..300).map(|it| format!("Day{}/cam{}/1.png", it / 20, it % 20)).collect();
    names.iter().for_each(|name| folder.write(name, ""));
    let image = |(id, name): (usize, &String)| json!({"id": id, "file_name": format!("/old/{}", name.to_lowercase())});
    let images: Value = names.iter().enumerate().map(image).collect();
    folder.write("annotations.json", json!({"images": images}).to_string());
    let found = CocoIndex::open(folder.file("annotations.json")).unwrap().photos;
    assert!(found.into_iter().map(|it| it.unwrap().path).eq(names.iter().map(|name| folder.file(name))));
}
