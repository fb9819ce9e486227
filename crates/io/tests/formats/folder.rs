//! A temporary copy of a sample, with photos. The fuzzer uses it too.

use std::fs;
use std::path::{Path, PathBuf};

use aog_io::{Dataset, Error, ReadSettings, write_image};
use aog_vision::Image;
use tempfile::TempDir;

/// The data lies a level down, since photos are also looked for beside it.
pub(crate) struct Folder(TempDir);

impl Folder {
    /// With the photos `a`, `b` and `empty` of 80×40 pixels in `images/`.
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for name in ["a", "b", "empty"] {
            write_image(folder.file(format!("images/{name}.png")), &Image::from_fn(80, 40, |_, _| [9; 3])).unwrap();
        }
        folder
    }

    pub(crate) fn copy_of(sample: &Path) -> Self {
        let folder = Self::new();
        files(sample).iter().for_each(|file| folder.write(file, fs::read(sample.join(file)).unwrap()));
        folder
    }

    /// The path of a file, whose folder is made.
    pub(crate) fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.0.path().join("data").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        fs::write(self.file(name), bytes).unwrap();
    }

    pub(crate) fn open(&self, name: impl AsRef<Path>) -> Result<Dataset, Error> {
        let mut settings = ReadSettings::default();
        settings.max_pixels = 1 << 20;
        Dataset::open(self.file(name), &settings)
    }

    /// Whatever the files hold, each object that is read must lie in its photo.
    pub(crate) fn assert_is_refused_or_sound(&self) {
        let Ok(dataset) = self.open("") else { return };
        for example in dataset.entries().iter().flat_map(|entry| entry.load()) {
            for object in example.objects.iter().chain(&example.ignored) {
                let area = object.bounds.area();
                assert!(
                    area.is_finite() && object.bounds.intersection(&example.image.bounds()).area() > 0.0,
                    "{object:?}"
                );
                let mut points = object.keypoints.iter().flat_map(|all| all.points()).flatten();
                assert!(points.all(|point| point.position.x.is_finite() && point.position.y.is_finite()));
            }
        }
    }
}

/// The files below a folder, from it.
pub(crate) fn files(folder: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    walk.filter(|it| it.file_type().is_file()).map(|it| it.path().strip_prefix(folder).unwrap().to_owned()).collect()
}
