//! A folder to run the command in, and the models that many tests use.

mod data;
mod labelme;
pub(crate) mod network;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use aog::Mask;
use aog::io::read_image;
use aog::synthetic::Animal;
use serde_json::Value;
use tempfile::TempDir;

/// The summary, report and model of `aog demo`, run beside an earlier demo that it must leave alone.
pub(crate) static DEMO: LazyLock<(Value, String, Vec<u8>)> = LazyLock::new(|| {
    let place = Place::new();
    place.write("aog-demo/deer.aog", b"earlier");
    let summary = place.run("demo --json", 0).json();
    assert_eq!(place.text("aog-demo/deer.aog"), "earlier");
    let [report, model] = ["report", "model"].map(|file| summary[file].as_str().unwrap());
    (summary.clone(), place.text(report), place.bytes(model))
});
/// A model of deer. It is the demo's, which saves a training.
pub(crate) static DEER: LazyLock<Vec<u8>> = LazyLock::new(|| DEMO.2.clone());
/// A model of deer and geese.
pub(crate) static FARM: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let place = Place::new();
    for animal in [Animal::Deer, Animal::Goose] {
        (0..4).for_each(|seed| _ = place.labelled(&format!("data/{}", animal.label()), seed, &[animal]));
    }
    let summary = place.run("train object data -o model.aog --examples 3 --json", 0).json();
    assert_eq!(column(&summary["classes"], "objects"), serde_json::json!([3, 3]));
    place.bytes("model.aog")
});
/// The summary and the model of a cross-validated training, on three threads, of the deer `100` and `101`.
pub(crate) static PAIR: LazyLock<(Value, Vec<u8>)> = LazyLock::new(|| {
    let place = Place::with(b"", 2);
    (place.run("train object data -o pair.aog --folds 2 --threads 3 --json", 0).json(), place.bytes("pair.aog"))
});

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
        command.env("AOG_WEIGHTS", checked_in("tests/models")).env("HF_HUB_OFFLINE", "1");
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
}

/// One field of every object in a JSON array.
pub(crate) fn column(array: &Value, field: &str) -> Value {
    array.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The figures of one class in a summary.
pub(crate) fn class<'a>(summary: &'a Value, label: &str) -> &'a Value {
    summary["classes"].as_array().unwrap().iter().find(|class| class["label"] == label).unwrap()
}

/// A file of this repository.
pub(crate) fn checked_in(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

/// Whether tests are to write the files that they otherwise compare with.
pub(crate) fn is_blessing() -> bool {
    std::env::var_os("BLESS").is_some()
}
