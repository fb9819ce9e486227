//! Generated data, the models trained on it, and a folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use aog::io::{read_image, write_image, write_mask};
use aog::synthetic::{self, Animal, DrawingSettings};
use aog::vision::{Annotation, Keypoint, Rect};
use aog::{Example, Mask};
use serde_json::{Value, json};
use tempfile::TempDir;

const TRAINING_SEEDS: std::ops::Range<u64> = 0..10;

/// A model of deer.
pub(crate) static DEER: LazyLock<Vec<u8>> = LazyLock::new(|| trained(&[Animal::Deer]));
/// A model of deer and geese.
pub(crate) static FARM: LazyLock<Vec<u8>> = LazyLock::new(|| trained(&[Animal::Deer, Animal::Goose]));

fn trained(animals: &[Animal]) -> Vec<u8> {
    let place = Place::new();
    for &animal in animals {
        TRAINING_SEEDS.for_each(|seed| _ = place.labelled(&format!("data/{}", animal.label()), seed, &[animal]));
    }
    place.run("train object data -o model.aog", 0);
    place.bytes("model.aog")
}

/// What a run printed.
pub(crate) struct Printed {
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Printed {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub(crate) fn complains(&self, words: &str) -> &Self {
        assert!(self.err.contains(words), "{words:?} is not in:\n{}", self.err);
        self
    }
}

/// A temporary working folder. Every path given to it is relative.
pub(crate) struct Place(TempDir);

impl Place {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the model as `model.aog`, and unseen deer named `100`, `101` and so on in `data`.
    pub(crate) fn with(model: &[u8], deer: u64) -> Self {
        let place = Self::new();
        place.write("model.aog", model);
        (100..100 + deer).for_each(|seed| _ = place.labelled("data", seed, &[Animal::Deer]));
        place
    }

    /// The arguments are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aog-under-test"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Runs the command and checks its exit status.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &str, status: i32) -> Printed {
        let checked = assert_cmd::Command::from_std(self.command(arguments)).assert().code(status);
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
        Printed { out: text(&checked.get_output().stdout), err: text(&checked.get_output().stderr) }
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// The path of a file to write, whose folder is made.
    pub(crate) fn new_file(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        self.path(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.new_file(name), bytes).unwrap();
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub(crate) fn json_lines(&self, name: &str) -> Vec<Value> {
        self.text(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Reads a mask that must hold only 0 and 255.
    pub(crate) fn mask(&self, name: &str) -> Mask {
        let image = read_image(self.path(name)).unwrap();
        assert!(image.rgb().iter().all(|level| [0, 255].contains(level)));
        Mask::from_fn(image.width(), image.height(), |x, y| image.pixel(x, y)[0] > 0)
    }

    /// Adds a photo named after its seed, and one mask of all its animals, to a data folder.
    pub(crate) fn labelled(&self, folder: &str, seed: u64, animals: &[Animal]) -> Example {
        let example = synthetic::example(seed, animals);
        let masks = example.objects.iter().flat_map(|object| &object.mask);
        let mask = Mask::union(example.image.width(), example.image.height(), masks);
        write_image(self.new_file(&format!("{folder}/images/{seed}.png")), &example.image).unwrap();
        write_mask(self.new_file(&format!("{folder}/masks/{seed}.png")), &mask).unwrap();
        example
    }

    /// Makes a data folder of people with keypoints, named and numbered after their seeds, and returns its labels.
    pub(crate) fn people(&self, folder: &str, seeds: std::ops::Range<u64>) -> Value {
        let (mut images, mut annotations, mut category) = (Vec::new(), Vec::new(), Value::Null);
        for seed in seeds {
            let Example { image, objects, .. } = synthetic::person(seed);
            write_image(self.new_file(&format!("{folder}/images/{seed}.png")), &image).unwrap();
            let (Rect { x, y, width, height }, keypoints) = (objects[0].bounds, objects[0].keypoints.as_ref().unwrap());
            let triple = |it: Keypoint| [it.position.x, it.position.y, if it.visible { 2.0 } else { 1.0 }];
            let points: Vec<_> = keypoints.points().iter().flat_map(|point| point.map_or([0.0; 3], triple)).collect();
            let bones: Vec<_> = keypoints.skeleton().bones().iter().map(|bone| bone.map(|end| end + 1)).collect();
            category = json!({"id": 1, "name": "person", "keypoints": keypoints.skeleton().names(), "skeleton": bones});
            images.push(json!({"id": seed, "file_name": format!("{seed}.png")}));
            annotations
                .push(json!({"image_id": seed, "category_id": 1, "bbox": [x, y, width, height], "keypoints": points}));
        }
        let labels = json!({"images": images, "categories": [category], "annotations": annotations});
        self.write(&format!("{folder}/annotations.json"), labels.to_string().as_bytes());
        labels
    }

    /// Makes a data folder of one drawing and its boxes, in COCO form.
    pub(crate) fn sheet(&self, folder: &str, seed: u64, settings: &DrawingSettings) {
        let sheet = synthetic::drawing(seed, settings);
        write_image(self.new_file(&format!("{folder}/images/sheet.png")), &sheet.image).unwrap();
        let category = |object: &Annotation| json!({"id": object.label, "name": object.label});
        let annotation = |object: &Annotation| {
            let Rect { x, y, width, height } = object.bounds;
            json!({"image_id": 0, "category_id": object.label, "bbox": [x, y, width, height]})
        };
        let labels = json!({
            "images": [{"id": 0, "file_name": "sheet.png"}],
            "categories": sheet.objects.iter().map(category).collect::<Value>(),
            "annotations": sheet.objects.iter().map(annotation).collect::<Value>(),
        });
        self.write(&format!("{folder}/annotations.json"), labels.to_string().as_bytes());
    }
}

/// One field of every object in a JSON array.
pub(crate) fn column(array: &Value, field: &str) -> Value {
    array.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The figures of one class in a summary.
pub(crate) fn class<'a>(summary: &'a Value, label: &str) -> &'a Value {
    summary["classes"].as_array().unwrap().iter().find(|class| class["label"] == label).unwrap()
}
