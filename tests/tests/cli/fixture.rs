//! A folder to run the command in, and the models that many tests use.

mod data;
mod labelme;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use aog::Mask;
use aog::io::read_image;
use aog::synthetic::Animal;
use serde_json::Value;
use tempfile::TempDir;

/// A model of deer.
pub(crate) static DEER: LazyLock<Vec<u8>> = LazyLock::new(|| trained(&[Animal::Deer], 10));
/// A model of deer and geese.
pub(crate) static FARM: LazyLock<Vec<u8>> = LazyLock::new(|| trained(&[Animal::Deer, Animal::Goose], 5));

fn trained(animals: &[Animal], photos: u64) -> Vec<u8> {
    let place = Place::new();
    for &animal in animals {
        (0..photos).for_each(|seed| _ = place.labelled(&format!("data/{}", animal.label()), seed, &[animal]));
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
