//! `aog export`: every format reads back as it was written, and nothing of anyone's is replaced.

use aog::io::{Dataset, ReadSettings};
use aog::synthetic::{Animal, DrawingSettings};
use aog::vision::Annotation;

use crate::fixture::{DEER, Place};

/// The objects of each photo, by its stem.
fn objects(place: &Place, data: &str) -> Vec<(String, Vec<Annotation>)> {
    let dataset = Dataset::open(place.path(data), &ReadSettings::default()).unwrap();
    assert!(dataset.problems().is_empty() && dataset.notes().is_empty(), "{data}: {dataset:?}");
    let read = |entry: &aog::io::Entry| {
        (entry.path().file_stem().unwrap().display().to_string(), entry.load().unwrap().objects)
    };
    dataset.entries().iter().map(read).collect()
}

/// Exports `data`, and holds each object of each format against its original.
fn round_trip(place: &Place, formats: &str, are_alike: impl Fn(&str, &Annotation, &Annotation) -> bool) {
    place.run(&format!("export data -o final --format {formats}"), 0);
    let truth = objects(place, "data");
    for format in formats.split(',') {
        let read = objects(place, &format!("final/formats/{format}"));
        assert_eq!(read.len(), truth.len(), "{format}");
        for ((name, truth), (own_name, read)) in truth.iter().zip(read) {
            assert_eq!((name, truth.len()), (&own_name, read.len()), "{format}");
            for object in truth {
                assert!(
                    read.iter().any(|own| are_alike(format, object, own)),
                    "{format}: {object:?} is not in {read:?}"
                );
            }
        }
    }
}

#[test]
fn boxes_and_odd_names_survive_every_format() {
    let place = Place::new();
    let mut settings = DrawingSettings::default();
    settings.size = (300, 200);
    settings.each = 1;
    let mut sheet = aog::synthetic::drawing(1, &settings);
    let names = ["symbol10", "symbol3", "a <b> & \"c\", d", "Ventil ö: #1"];
    sheet.objects.iter_mut().zip(names.iter().cycle()).for_each(|(object, name)| object.label = name.to_string());
    place.boxed("data", &sheet);
    round_trip(&place, "coco,voc,labelme,yolo,dlib,csv,imagej", |format, object, read| {
        object.label == read.label && object.bounds.iou(&read.bounds) > if format == "dlib" { 0.93 } else { 0.999 }
    });
    assert!(place.text("final/counts.csv").lines().next().unwrap().ends_with("symbol3,symbol10,reviewed"));
    assert_eq!(aog::io::read_image(place.path("final/marked/sheet.png")).unwrap().width(), 300);
    place.run("export data -o other --format tps", 1).complains("needs keypoints");
}

#[test]
fn masks_survive_their_formats() {
    let place = Place::new();
    place.labelled("data/deer", 1, &[Animal::Deer, Animal::Deer]);
    round_trip(&place, "coco,masks,imagej,labelme,yolo", |format, object, read| {
        let least = if matches!(format, "labelme" | "yolo") { 0.93 } else { 1.0 };
        read.label == "deer" && read.mask.as_ref().unwrap().iou(object.mask.as_ref().unwrap()) >= least
    });
}

#[test]
fn keypoints_survive_their_formats() {
    let place = Place::new();
    let mut labels = place.people("data", 0..2);
    (0..3).for_each(|at| labels["annotations"][1]["keypoints"][3 + at] = 0.into());
    labels["annotations"][1]["keypoints"][8] = 1.into();
    place.write("data/annotations.json", labels.to_string().as_bytes());
    round_trip(&place, "coco,labelme,yolo,csv,dlib,tps,deeplabcut", |format, object, read| {
        let [object, read] = [object, read].map(|it| it.keypoints.as_ref().unwrap());
        object.skeleton().names().iter().zip(object.points()).enumerate().all(|(at, (name, point))| {
            let place =
                if format == "tps" { Some(at) } else { read.skeleton().names().iter().position(|own| own == name) };
            match (point.filter(|it| it.visible || format != "deeplabcut"), place.and_then(|at| read.points()[at])) {
                (Some(point), Some(own)) => {
                    (point.position - own.position).length() < if format == "dlib" { 0.71 } else { 0.01 }
                        && (point.visible == own.visible || matches!(format, "dlib" | "tps"))
                }
                (point, own) => point.is_none() && own.is_none(),
            }
        })
    });
    assert_eq!(place.cells("final/keypoints.csv", "x")[15], "");
}

#[test]
fn scenes_keep_their_pixels() {
    let place = Place::new();
    place.scenes("data", 0..2);
    place.run("export data -o final --format scenes", 0);
    let shares = |data: &str| place.run(&format!("check {data} --json"), 0).json()["classes"].clone();
    assert_eq!(shares("final/formats/scenes"), shares("data"));
    let image = aog::io::read_image(place.path("data/images/0.png")).unwrap();
    let pixels: usize = place.cells("final/counts.csv", "total")[0].parse().unwrap();
    assert!((1..=image.width() * image.height()).contains(&pixels) && !place.path("final/objects.csv").exists());
}

#[test]
fn an_export_replaces_only_its_own_unchanged_files_and_is_never_taken_for_labels() {
    let place = Place::with(&DEER, 2);
    place.run("parse model.aog data/images -o out --labelme --imagej", 0);
    place.confirm("out/labelme/101.json");
    place.run("train object out/imagej -o never.aog", 1).complains("Read 0 of 2 files");
    place.run("export out -o out", 1).complains("is the folder of a parse");
    place.run("export out -o data", 1).complains("holds labels");
    place.run("export out -o data/final --format coco,masks", 0).complains("1 image hold finds that nobody");
    // A confirmed object keeps its exact mask and its score.
    let rows = place.text("data/final/objects.csv").replace(",false,false\n", "\n").replace(",true,false\n", "\n");
    assert_eq!(rows.replace(",reviewed,corrected", ""), place.text("out/objects.csv"));
    let read = place.run("check data --json", 0).json();
    assert!(read["objects"] == 2 && read["notes"].as_array().unwrap().is_empty(), "{read}");
    assert_eq!(aog::Page::list(&place.path("data")).len(), 2);

    place.run("export out -o data/final", 1).complains("--force");
    place.write("data/final/notes.txt", b"mine");
    let labels = place.bytes("data/final/formats/coco/annotations.json");
    place.write("data/final/formats/coco/annotations.json", b"{}");
    place.run("export out -o data/final --force", 1).complains("annotations.json has been changed");
    place.write("data/final/formats/coco/annotations.json", &labels);
    place.run("export out -o data/final --force --reviewed", 0);
    assert_eq!(
        ["notes.txt", "marked/101.png", "marked/100.png", "formats"]
            .map(|it| place.path("data/final").join(it).exists()),
        [true, true, false, false]
    );

    std::fs::remove_file(place.path("data/images/100.png")).unwrap();
    let mut elsewhere = place.command("export ../out -o ../again");
    assert_eq!(elsewhere.current_dir(place.path("data")).output().unwrap().status.code(), Some(3));
    assert!(place.path("again/marked/101.png").exists() && place.cells("again/objects.csv", "label").len() == 2);
}
