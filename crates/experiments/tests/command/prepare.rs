//! `prepare-data`, on small imitations of the published sets.

use std::fs;
use std::path::Path;

use aog::io::{Dataset, ReadSettings, read_image, write_image};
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

/// The class and the box of each object in a split.
fn objects(root: &Path, folder: &str) -> Vec<(String, [f32; 4])> {
    let all = examples(root, folder).into_iter().flat_map(|it| it.objects);
    all.map(|it| (it.label, [it.bounds.x, it.bounds.y, it.bounds.width, it.bounds.height])).collect()
}

/// What is said of the only set that is there.
fn outcome(root: &Path) -> String {
    let (passed, words) = prepare(root);
    assert!(passed, "{words}");
    words.lines().filter(|line| !line.ends_with("not found")).collect()
}

fn assert_fails_at(root: &Path, name: &str) {
    fs::remove_dir_all(root.join("out")).unwrap();
    let (passed, words) = prepare(root);
    assert!(!passed && words.contains(name), "{words}");
}

/// A level 5 MAT-file of arrays of doubles, each with its name and its sides.
fn mat_file(arrays: &[(&str, &[u32], &[f64])]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let element = |kind, bytes: &[u8]| {
        [&words(&[kind, bytes.len() as u32]), bytes, &vec![0; bytes.len().next_multiple_of(8) - bytes.len()]].concat()
    };
    let mut file = [&[b' '; 124][..], &[0, 1], b"IM"].concat();
    for (name, sides, values) in arrays {
        let values: Vec<_> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let head = [element(6, &words(&[6, 0])), element(5, &words(sides)), element(1, name.as_bytes())];
        file.extend(element(14, &[head.concat(), element(9, &values)].concat()));
    }
    file
}

/// The array `ptsAll` of 14 × 2 × 102, which counts up from 0 in sixty-fourths.
fn joints() -> Vec<u8> {
    let values: Vec<_> = (0..14 * 2 * 102).map(|index| f64::from(index) / 64.0).collect();
    mat_file(&[("ptsAll", &[14, 2, 102], &values)])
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
    let absent = ["animals", "wings", "nuclei", "blood", "piping", "music", "bench"];
    let absent = absent.map(|set| format!("{set:<9}not found\n")).concat();
    assert_eq!(prepare(root), (true, expected.to_owned() + &absent));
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

#[test]
fn outlines_of_animals_are_filled_where_their_boxes_lie() {
    let place = tempfile::tempdir().unwrap();
    let root = place.path();
    let corners = [0.0, 0.0, 40.0, 0.0, 40.0, 10.0, 10.0, 10.0, 10.0, 30.0, 0.0, 30.0];
    let outline = mat_file(&[("box_coord", &[1, 4], &[20.0, 50.0, 70.0, 110.0]), ("obj_contour", &[2, 6], &corners)]);
    for (class, numbers) in [("elephant", [1, 2, 62]), ("butterfly", [73, 76, 78])] {
        for number in numbers {
            images(root, &format!("101/{class}"), &[&format!("image_{number:04}.jpg")]);
            file(root, &format!("Annotations/{class}/annotation_{number:04}.mat"), &outline);
        }
    }
    assert_eq!(outcome(root), "animals  2 butterfly/train, 1 elephant/dev, 1 elephant/train");
    let elephant = examples(root, "animals/elephant/dev").remove(0).objects.remove(0);
    assert_eq!((elephant.bounds, elephant.mask.unwrap().area()), (Rect::new(70.0, 20.0, 40.0, 30.0), 600));

    file(root, "Annotations/elephant/annotation_0002.mat", joints());
    assert_fails_at(root, "annotation_0002.mat");
}

#[test]
fn wings_are_dealt_in_turn_with_y_from_the_top() {
    let place = tempfile::tempdir().unwrap();
    let root = place.path();
    let names = ["1.jpg", "2.jpg", "4.jpg", "7.jpg", "8.jpg"];
    images(root, "ml-morph/image-examples", &names);
    let points: String = (1..=12).map(|at| format!("{}. {}.\n", 10 * at, 5 * at)).collect();
    let records = names.map(|name| format!("LM=12\n{points}IMAGE={name}\n"));
    file(root, "ml-morph/landmark-examples/tps-example.tps", records.concat());
    assert_eq!(outcome(root), "wings    1 dev, 1 test, 3 train");
    assert_eq!(point(&examples(root, "wings/dev")[0], 2), Point::new(30.0, 85.0));
    assert!(root.join("out/wings/test/images/7.jpg").is_file());

    fs::remove_file(root.join("in/ml-morph/image-examples/2.jpg")).unwrap();
    assert_fails_at(root, "2.jpg");
}

#[test]
fn nuclei_that_touch_stay_apart() {
    let place = tempfile::tempdir().unwrap();
    let root = place.path();
    for name in ["00071198aa", "00ae65c1aa", "07761fa3aa"] {
        images(root, &format!("stage1_train/{name}/images"), &[&format!("{name}.png")]);
        for (mask, columns) in [("a", 10..20), ("b", 20..50), ("empty", 0..0)] {
            let image = Image::from_fn(200, 100, |x, y| [255 * u8::from(columns.contains(&x) && y < 8); 3]);
            write_image(new_file(root, &format!("in/stage1_train/{name}/masks/{mask}.png")), &image).unwrap();
        }
    }
    assert_eq!(outcome(root), "nuclei   1 dev, 1 train");
    let nuclei = examples(root, "nuclei/dev").remove(0).objects;
    assert_eq!(nuclei.iter().map(|it| it.mask.as_ref().unwrap().area()).collect::<Vec<_>>(), [80, 240]);
    assert_eq!(nuclei[1].bounds, Rect::new(20.0, 0.0, 30.0, 8.0));
    assert!(root.join("out/nuclei/train/images/00071198.png").is_file());
}

#[test]
fn blood_takes_the_heads_of_its_lists() {
    let place = tempfile::tempdir().unwrap();
    let root = place.path();
    let names: Vec<_> = (0..12).map(|number| format!("BloodImage_{number:05}")).collect();
    let cell = |class, left| {
        let bounds = format!("<xmin>{left}</xmin><ymin>5</ymin><xmax>90</xmax><ymax>45</ymax>");
        format!("<object><name>{class}</name><bndbox>{bounds}</bndbox></object>")
    };
    for name in &names {
        images(root, "BCCD/JPEGImages", &[&format!("{name}.jpg")]);
        let cells = cell("WBC", 10) + &cell("RBC", 60);
        let text = format!("<annotation><filename>{name}.jpg</filename>{cells}</annotation>");
        file(root, &format!("BCCD/Annotations/{name}.xml"), text);
    }
    file(root, "BCCD/Annotations/BloodImage_00011.xml", "<annotation><object>");
    file(root, "BCCD/ImageSets/Main/val.txt", &names[0]);
    file(root, "BCCD/ImageSets/Main/train.txt", names[1..].join("\n"));
    assert_eq!(outcome(root), "blood    1 dev, 10 train");
    let expected = [("WBC".to_owned(), [10.0, 5.0, 80.0, 40.0]), ("RBC".to_owned(), [60.0, 5.0, 30.0, 40.0])];
    assert_eq!(objects(root, "blood/dev"), expected);

    file(root, "BCCD/ImageSets/Main/val.txt", &names[11]);
    assert_fails_at(root, "BloodImage_00011.xml");
}

#[test]
fn piping_marks_three_of_a_class_for_training_and_all_for_measuring() {
    let place = tempfile::tempdir().unwrap();
    let root = place.path();
    let folder = "PID/data/sample_dataset/original";
    for number in [0, 1, 2, 3, 5] {
        images(root, folder, &[&format!("{number}.jpg")]);
        let lines = "20 0.25 0.5 0.125 0.25\n20 0.5 0.5 0.125 0.25\n3 0.75 0.5 0.125 0.25\n";
        file(root, &format!("{folder}/{number}.txt"), lines);
    }
    assert_eq!(outcome(root), "piping   1 dev, 1 dev-finer, 2 train");
    let [first, second, third] = [("symbol20", 37.5), ("symbol20", 87.5), ("symbol3", 137.5)]
        .map(|(class, left)| (class.to_owned(), [left, 37.5, 25.0, 25.0]));
    assert_eq!(objects(root, "piping/train"), [&first, &second, &third, &first, &third].map(Clone::clone));
    assert_eq!(objects(root, "piping/dev-finer"), [first, second, third]);
    assert!(root.join("out/piping/dev/images/sheet2.jpg").is_file());
}

#[test]
fn pages_of_music_are_drawn_from_their_masks() {
    let place = tempfile::tempdir().unwrap();
    let root = place.path();
    let node = |class, left, mask| {
        let bounds = format!("<Top>10</Top><Left>{left}</Left><Width>4</Width><Height>3</Height>");
        format!("<Node><ClassName>{class}</ClassName>{bounds}<Mask>{mask}</Mask></Node>\n")
    };
    let clefs = [10, 20, 30].map(|left| node("gClef", left, "0:3 1:3 0:5 1:1")).concat();
    let page = format!("<Nodes>{clefs}{}{}</Nodes>\n", node("stem", 40, "1:1 0:11"), node("staffSpace", 50, "1:12"));
    let path = |page| format!("v2.0/data/annotations/CVC-MUSCIMA_W-{page}_D-ideal.xml");
    let pages = "01_N-19 03_N-18 05_N-19 07_N-08 09_N-17 11_N-20 13_N-16 15_N-15 17_N-18 \
                 02_N-17 06_N-16 10_N-18 14_N-08 18_N-20 22_N-15";
    pages.split(' ').for_each(|name| file(root, &path(name), &page));
    assert_eq!(outcome(root), "music    6 dev, 9 train");
    let counts = |split| examples(root, split).iter().map(|it| it.objects.len()).collect::<Vec<_>>();
    assert_eq!((counts("music/train"), counts("music/dev")), (vec![2, 2, 2, 2, 2, 0, 0, 0, 0], vec![3; 6]));
    assert_eq!(objects(root, "music/dev")[2], ("gClef".to_owned(), [30.0, 10.0, 4.0, 3.0]));
    let image = read_image(root.join("out/music/dev/images/W-02_N-17.png")).unwrap();
    assert_eq!((image.width(), image.height()), (100, 72));
    let ink = |y| (0..100).filter(|&x| image.pixel(x, y) == [0; 3]).collect::<Vec<_>>();
    assert_eq!([10, 11, 12].map(ink), [vec![13, 23, 33, 40], vec![10, 11, 20, 21, 30, 31], vec![13, 23, 33]]);

    file(root, &path("06_N-16"), page.replace("0:11", "0:12"));
    assert_fails_at(root, "W-06_N-16_D-ideal.xml: its node 4");
}

#[test]
fn each_scene_of_the_bench_gets_its_own_crop() {
    let place = tempfile::tempdir().unwrap();
    let root = place.path();
    images(root, "Test Images", &["Src3.bmp", "Src6.jpg", "Src8.bmp"]);
    for (number, width, height) in [(3, 140, 102), (6, 848, 446), (8, 200, 200)] {
        let crop = Image::from_fn(width, height, |_, _| [number; 3]);
        write_image(root.join(format!("in/Test Images/Dst{number}.bmp")), &crop).unwrap();
    }
    assert_eq!(outcome(root), "bench    1 clips, 1 fixtures, 1 pads");
    let level = |name| read_image(root.join("out/bench").join(name)).unwrap().pixel(60, 0)[0];
    let names = ["clips/template.png", "pads/template.png", "pads/scene.png", "fixtures/scene.jpg"];
    assert_eq!(names.map(level), [8, 3, 128, 128]);

    images(root, "Test Images", &["Dst8.bmp"]);
    assert_fails_at(root, "Dst8.bmp");
}
