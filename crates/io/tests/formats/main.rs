//! The formats of annotation tools. `samples/` holds four labellings of the same photos, each in several formats.

mod alike;
mod crops;
mod damage;
mod exports;
mod fields;
mod folder;
mod foreign;
mod habits;
mod imagej;
mod instances;
mod joining;
mod labelme;
mod landmarks;
mod masks;
mod microscopes;
mod mutator;
mod scales;
mod spellings;
mod tables;
mod turns;
mod yolo;

use std::path::{Path, PathBuf};

use aog_io::Dataset;
use aog_vision::{Annotation, Rect};

use crate::folder::Folder;

/// The folder of each format for `boxes`, `outlines`, `points` or `landmarks`.
fn samples(labelling: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(labelling);
    let mut samples: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    samples.sort();
    samples
}

fn with_file(name: &str, text: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write(name, text);
    folder
}

/// Each photo's stem with its objects and ignored regions, in words. Nothing may have been left out.
#[track_caller]
fn contents(dataset: &Dataset) -> Vec<String> {
    assert_eq!(problems(dataset), [""; 0]);
    let photo = |entry: &aog_io::Entry| {
        let example = entry.load().unwrap();
        let ignored = example.ignored.iter().map(|region| format!("ignored {}", describe(region)));
        let objects: Vec<_> = example.objects.iter().map(describe).chain(ignored).collect();
        format!("{}: {}", entry.path().file_stem().unwrap().display(), objects.join("; "))
    };
    dataset.entries().iter().map(photo).collect()
}

#[track_caller]
fn assert_notes(dataset: &Dataset, words: &str) {
    assert!(dataset.notes().iter().any(|note| note.text.contains(words)), "{:?}", dataset.notes());
}

fn describe(object: &Annotation) -> String {
    let short = |number: f32| (number * 100.0).round() / 100.0;
    let Rect { x, y, width, height } = object.bounds;
    let mut words = format!("{} {},{} {}x{}", object.label, short(x), short(y), short(width), short(height));
    words.extend(object.mask.iter().map(|mask| format!(" area {}", mask.area())));
    for all in object.keypoints.iter() {
        for (name, point) in
            all.skeleton().names().iter().zip(all.points()).filter_map(|(name, it)| Some((name, (*it)?)))
        {
            let mark = if point.visible { '@' } else { '?' };
            words += &format!(" {name}{mark}{},{}", short(point.position.x), short(point.position.y));
        }
    }
    words
}

fn problems(dataset: &Dataset) -> Vec<String> {
    let late =
        dataset.entries().iter().flat_map(|entry| entry.load_in_full().map_or_else(|it| vec![it], |it| it.problems));
    dataset.problems().iter().map(ToString::to_string).chain(late.map(|error| error.to_string())).collect()
}

/// The file must be refused, or a part of it left out, in words that hold all of these.
#[track_caller]
fn assert_complains(name: &str, text: impl AsRef<[u8]>, words: &[&str]) {
    let folder = with_file(name, text);
    let said = folder.open(name).map_or_else(|error| error.to_string(), |dataset| problems(&dataset).join("\n"));
    assert!(said.contains(name) && words.iter().all(|word| said.contains(word)), "{said}");
}
