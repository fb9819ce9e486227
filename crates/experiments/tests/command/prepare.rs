//! `prepare-data`, on small imitations of the published sets.

use std::fs;
use std::path::Path;

use aog::io::{Dataset, ReadSettings, write_image};
use aog::vision::{Point, Rect};
use aog::{Example, Image};

use crate::{new_file, run};

/// Readers go by contents, so a PNG stands in for each format.
fn images(root: &Path, folder: &str, names: &[&str]) {
    for name in names {
        let image = Image::from_fn(200, 100, |x, _| if x < 50 { [0, 128, 0] } else { [128; 3] });
        write_image(new_file(root, &format!("in/{folder}/{name}")), &image).unwrap();
    }
}

fn file(root: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    fs::write(new_file(root, &format!("in/{name}")), bytes).unwrap();
}

fn prepare(root: &Path) -> (bool, String) {
    run(root, "prepare-data", "in -o out")
}

fn examples(root: &Path, folder: &str) -> Vec<Example> {
    let dataset = Dataset::open(root.join("out").join(folder), &ReadSettings::default()).unwrap();
    dataset.entries().iter().map(|entry| entry.load().unwrap()).collect()
}

fn point(example: &Example, index: usize) -> Point {
    example.objects[0].keypoints.as_ref().unwrap().points()[index].unwrap().position
}

/// A level 5 MAT-file with the array `ptsAll` of 14 × 2 × 102, which counts up from 0 in sixty-fourths.
fn joints() -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let values: Vec<_> = (0..14 * 2 * 102).flat_map(|index| (f64::from(index) / 64.0).to_le_bytes()).collect();
    let head = words(&[6, 8, 6, 0, 5, 12, 14, 2, 102, 0, 1, 6]);
    let array = [&head[..], b"ptsAll\0\0", &words(&[9, values.len() as u32]), &values].concat();
    [&[b' '; 124][..], &[0, 1], b"IM", &words(&[14, array.len() as u32]), &array].concat()
}

#[test]
fn each_set_gets_its_splits_and_its_labels() {
    let place = tempfile::tempdir().unwrap();
    let root = place.path();
    for name in ["horse001.jpg", "horse018.jpg", "horse052.jpg", "horse153.jpg"] {
        images(root, "a/b/rgb", &[name]);
        let mask =
            Image::from_fn(200, 100, |x, y| [255 * u8::from((50..120).contains(&x) && (10..60).contains(&y)); 3]);
        write_image(new_file(root, &format!("in/a/b/figure_ground/{name}")), &mask).unwrap();
    }
    images(root, "cars/TrainImages", &["pos-0.pgm", "neg-0.pgm"]);
    images(root, "cars/TestImages", &["test-1.pgm", "test-2.pgm"]);
    images(root, "cars/TestImages_Scale", &["test-0.pgm"]);
    file(root, "cars/trueLocations.txt", "1: (1,2)\r\n2: (30,20) (5,90)\r\n\r\n");
    file(root, "cars/trueLocations_Scale.txt", "0: (7,1,150)\n");
    images(root, "", &["06-1m.jpg"]);
    let rows = (0..58)
        .map(|at| format!("0 4 {} {} {at} 0 {}\n", 0.25 + at as f32 / 100.0, 0.5 + at as f32 / 200.0, 57.min(at + 1)));
    file(root, "06-1m.asf", format!("# points\n58\n\n{}\n06-1m.jpg\n", rows.collect::<String>()));
    images(root, "PARSE", &["im0100.jpg", "im0101.jpg", "im0102.jpg"]);
    file(root, "PARSE/labels.mat", joints());
    images(root, "msrc", &["Images/1_s.bmp", "GroundTruth/1_s_GT.bmp"]);
    for (list, names) in [("Train", "2_s.bmp\n"), ("Validation", "1_s.bmp\r\n"), ("Test", "")] {
        file(root, &format!("splits/{list}.txt"), names);
    }
    for class in ["Faces", "Motorbikes", "airplanes", "BACKGROUND_Google"] {
        images(
            root,
            &format!("101/{class}"),
            &["image_0002.jpg", "image_0004.jpg", "image_0399.jpg", "image_0401.jpg"],
        );
    }

    let expected = "horses   1 dev, 1 test, 1 train\ncars     1 dev, 1 dev-scaled, 1 test, 2 train\nfaces    1 dev\n\
                    people   1 dev, 1 test, 1 train\nscenes   1 dev\ncaltech  4 dev, 4 test\nmnist    not found\n";
    assert_eq!(prepare(root), (true, expected.to_owned()));
    let boxes =
        |folder| examples(root, folder).into_iter().flat_map(|it| it.objects).map(|it| it.bounds).collect::<Vec<_>>();
    assert_eq!(boxes("horses/dev"), [Rect::new(50.0, 10.0, 70.0, 50.0)]);
    assert_eq!(boxes("cars/train"), [Rect::new(0.0, 0.0, 200.0, 100.0)]);
    assert_eq!(boxes("cars/dev"), [Rect::new(20.0, 30.0, 100.0, 40.0), Rect::new(90.0, 5.0, 100.0, 40.0)]);
    assert_eq!(boxes("cars/dev-scaled"), [Rect::new(1.0, 7.0, 150.0, 60.0)]);
    assert_eq!(point(&examples(root, "faces/dev")[0], 10), Point::new(70.0, 55.0));
    assert_eq!(point(&examples(root, "people/dev")[0], 2), Point::new(42.78, 43.0));
    let scene = examples(root, "scenes/dev").remove(0).scene.unwrap();
    assert_eq!(
        scene.shares().iter().map(|(class, share)| (&class.name[..], *share)).collect::<Vec<_>>(),
        [("sky", 0.75), ("grass", 0.25)]
    );
    assert!(root.join("out/caltech/test/background/image_0399.jpg").is_file());
    assert_eq!(prepare(root).1.matches("kept").count(), 6);
}

#[test]
fn a_set_that_fails_names_the_file_and_leaves_nothing() {
    let place = tempfile::tempdir().unwrap();
    images(place.path(), "", &["rgb/horse001.jpg"]);
    let (passed, words) = prepare(place.path());
    assert!(!passed && words.contains("holds none of the sets"), "{words}");

    images(place.path(), "", &["figure_ground/horse001.jpg", "rgb/horse002.jpg"]);
    let (passed, words) = prepare(place.path());
    assert!(!passed && words.contains("horse002.jpg"), "{words}");
    assert_eq!(fs::read_dir(place.path().join("out")).unwrap().count(), 0);
}
