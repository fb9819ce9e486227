//! LabelMe's shapes, and the way back to it.

use std::sync::Arc;

use aog_io::{opens_in_labelme, write_labelme};
use aog_vision::{Detection, Image, Keypoint, Keypoints, Mask, Part, Point, Rect, Skeleton};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::DynamicImage;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::{assert_complains, contents, with_file};

fn document(shapes: Value) -> String {
    json!({"shapes": shapes, "imagePath": "..\\old\\a.png", "imageWidth": 80, "imageHeight": 40}).to_string()
}

#[test]
fn every_kind_of_shape_is_read() {
    let folder = Folder::new();
    aog_io::write_mask(folder.file(".patch.png"), &Mask::from_fn(4, 2, |x, y| x > y)).unwrap();
    let patch = STANDARD.encode(std::fs::read(folder.file(".patch.png")).unwrap());
    for (kind, points, expected) in [
        ("line", json!([[10, 20], [30, 20]]), "10,15 20x10"),
        ("linestrip", json!([[10, 20], [30, 20], [30, 30]]), "10,15 25x15"),
        // 80 centres of pixels lie within 5 of a corner between them.
        ("circle", json!([[20, 20], [23, 24]]), "15,15 10x10 area 80"),
        ("point", json!([[20, 20]]), "15,15 10x10 area 80"),
        ("oriented_rectangle", json!([[10, 0.25], [20, 10.25], [10, 20.25], [0, 10.25]]), "0,1 20x19 area 200"),
        ("mask", json!([[7, 8], [10, 9]]), "8,8 3x2 area 5"),
    ] {
        folder.write("a.json", document(json!([{"label": "x", "shape_type": kind, "points": points, "mask": patch}])));
        let read = contents(&folder.open("a.json").unwrap()).remove(0);
        assert!(read.starts_with(&format!("a: x {expected}")), "{kind}: {read}");
    }
    assert_complains(
        "a.json",
        document(json!([{"label": "x", "shape_type": "cuboid", "points": []}])),
        &["shapes[0]", "cuboid"],
    );
}

#[test]
fn a_rectangle_is_filled_beside_its_groups_polygon_but_not_around_it() {
    let read = |corners: [[u8; 2]; 2]| {
        let polygon =
            json!({"label": "x", "group_id": 1, "points": [[0, 0], [10, 0], [10, 5], [5, 5], [5, 10], [0, 10]]});
        let rectangle = json!({"label": "x", "group_id": 1, "shape_type": "rectangle", "points": corners});
        contents(&with_file("a.json", document(json!([rectangle, polygon]))).open("a.json").unwrap())
    };
    assert_eq!(read([[20, 0], [30, 10]]), ["a: x 0,0 30x10 area 175"]);
    assert_eq!(read([[0, 0], [10, 10]]), ["a: x 0,0 10x10 area 75"]);
}

#[test]
fn only_plain_photos_are_left_for_labelme_to_open() {
    let folder = Folder::new();
    let opens = |name: &str, image: DynamicImage| {
        image.save(folder.file(name)).unwrap();
        opens_in_labelme(&folder.file(name))
    };
    assert!(opens("a.jpg", DynamicImage::new_rgb8(4, 4)) && opens("a.png", DynamicImage::new_luma8(4, 4)));
    assert!(!opens("a.png", DynamicImage::new_luma16(4, 4)) && !opens("a.gif", DynamicImage::new_rgba8(4, 4)));
}

#[test]
fn an_embedded_photo_needs_no_file() {
    let folder = with_file("notes.txt", "");
    let image = Image::from_fn(5, 4, |x, y| [x as u8, y as u8, 7]);
    let found = Detection::new("dog", Part::new("dog", Rect::new(1.0, 1.0, 2.5, 2.0), 1.0));
    write_labelme(folder.file("scan.json"), "gone.tif", (5, 4), &[found], Some(&image)).unwrap();
    let dataset = folder.open("scan.json").unwrap();
    assert_eq!(
        (contents(&dataset), dataset.entries()[0].load().unwrap().image),
        (vec!["scan: dog 1,1 2.5x2".into()], image)
    );
}

#[test]
fn keypoints_come_back_with_their_bones() {
    let folder = Folder::new();
    let skeleton = Arc::new(Skeleton::new(vec!["z".into(), "a".into()], vec![[0, 1]]).unwrap());
    let mut found = Detection::new("dog", Part::new("dog", Rect::new(1.0, 1.0, 20.0, 20.0), 1.0));
    let points = [(2.5, true), (60.0, false)].map(|(x, visible)| Some(Keypoint::new(Point::new(x, 3.0), visible)));
    found.keypoints = Keypoints::new(skeleton, points.to_vec()).ok();
    write_labelme(folder.file("out/a.json"), folder.file("images/a.png"), (80, 40), &[found.clone()], None).unwrap();
    assert_eq!(folder.open("out").unwrap().entries()[0].load().unwrap().objects[0].keypoints, found.keypoints);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn masks_come_back_with_their_pieces_and_holes(cells in prop::collection::vec(any::<bool>(), 32)) {
        // The first two cells keep it from being a plain box.
        let mask = Mask::from_fn(80, 40, |x, y| match (x / 10, y / 10) {
            (0, 0) | (2, 1) => true,
            (1, 0) => false,
            (column, row) => cells[row * 8 + column],
        });
        let folder = Folder::new();
        let mut found = Detection::new("dog", Part::new("dog", mask.bounds().unwrap(), 1.0));
        found.mask = Some(mask);
        write_labelme(folder.file("a.json"), folder.file("images/a.png"), (80, 40), &[found.clone()], None).unwrap();
        let objects = folder.open("a.json").unwrap().entries()[0].load().unwrap().objects;
        prop_assert_eq!(objects.into_iter().map(|object| object.mask).collect::<Vec<_>>(), [found.mask]);
    }
}
