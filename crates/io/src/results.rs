//! Tells what `aog parse` and `aog check` wrote from labels and photos, by its contents.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Component, Path, PathBuf};

use aog_vision::Image;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::paths::{above, files_below, has_extension, is_image};
use crate::{Instances, ReadSettings, file_checksum, instances, mask_from_run_lengths, read_image_with};

const PARSES: &str = "parses.jsonl";
const DRAWINGS: &str = "labels.jsonl";
/// The hidden file in which `aog export` lists what it wrote. Nothing in its folder is taken for labels or photos, unless
/// it is named.
pub const EXPORT_LIST: &str = ".aog-export";
/// Shares are written with six decimals.
const SHARE_TOLERANCE: f64 = 0.6e-6;

/// What the `parses.jsonl` of a folder says of the pictures in its `masks/`, `instances/` and `labels/`.
pub struct Results {
    folder: PathBuf,
    lines: Vec<Line>,
    /// The lines that a picture may belong to, by the stem of their photo.
    by_stem: HashMap<String, Vec<usize>>,
    /// The same by its whole name, which pictures take where stems clash.
    by_name: HashMap<String, Vec<usize>>,
}

/// Where a picture among results comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It shows just what its line says.
    Found,
    /// So does this one, but nothing was found, and a true mask may be blank too.
    Blank,
    /// It has a line, and shows something else.
    Corrected,
    /// It has no line, or is no image.
    Unknown,
}

#[derive(Deserialize)]
struct Line {
    image: PathBuf,
    page: usize,
    checksum: Option<String>,
    width: usize,
    height: usize,
    #[serde(default)]
    objects: Vec<Object>,
    #[serde(default)]
    classes: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
struct Object {
    mask: Option<RunLengths>,
}

#[derive(Deserialize)]
struct RunLengths {
    counts: String,
}

impl Results {
    /// Reads the lines that are whole. A folder without results has none.
    pub fn open(folder: &Path) -> Self {
        let lines: Vec<Line> = json_lines(&folder.join(PARSES)).collect();
        let index = |part: fn(&Path) -> Option<&OsStr>| {
            let mut index = HashMap::<_, Vec<_>>::new();
            for (place, Line { image, page, .. }) in lines.iter().enumerate() {
                let name = part(image).unwrap_or_default().to_string_lossy();
                index
                    .entry(if *page > 1 { format!("{name}.page{page}") } else { name.into() })
                    .or_default()
                    .push(place);
            }
            index
        };
        Self { folder: folder.to_owned(), by_stem: index(Path::file_stem), by_name: index(Path::file_name), lines }
    }

    /// The files in the subfolders that a parse fills, if they are of the kind that it writes there.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let kinds =
            [("masks", "png"), (instances::FOLDER, "png"), ("labels", "png"), ("labelme", "json"), ("imagej", "zip")];
        kinds.into_iter().flat_map(|(name, extension)| {
            files_below(&self.folder.join(name), usize::MAX).filter(move |file| has_extension(file, &[extension]))
        })
    }

    /// Compares a picture in the folder's `masks/`, `instances/` or `labels/` with its line.
    pub fn origin(&self, picture: &Path) -> Origin {
        let lines = self.lines_of(picture);
        let Some(most) = lines.iter().map(|line| line.width.saturating_mul(line.height) as u64).max() else {
            return Origin::Unknown;
        };
        let mut settings = ReadSettings::default();
        settings.max_pixels = settings.max_pixels.max(most);
        let shown = if picture.starts_with(self.folder.join(instances::FOLDER)) {
            let Ok(read) = Instances::read_untouched(picture, settings.max_pixels) else { return Origin::Unknown };
            read.and_then(|read| lines.into_iter().find(|line| line.has_instances(&read)))
        } else {
            let Ok(image) = read_image_with(picture, &settings) else { return Origin::Unknown };
            lines.into_iter().find(|line| line.is_shown_by(&image))
        };
        match shown {
            Some(line) if line.classes.is_empty() && line.objects.iter().all(|it| it.mask.is_none()) => Origin::Blank,
            Some(_) => Origin::Found,
            None => Origin::Corrected,
        }
    }

    /// The parsed photo that has this checksum, if its path leads to it from here or from beside the folder.
    pub(crate) fn photo(&self, checksum: u32) -> Option<PathBuf> {
        let written = format!("{checksum:08x}");
        let lines = self.lines.iter().filter(|line| line.checksum.as_ref() == Some(&written));
        let mut places = lines.flat_map(|line| [line.image.clone(), above(&self.folder).join(&line.image)]);
        places.find(|photo| file_checksum(photo) == Some(checksum))
    }

    fn lines_of(&self, picture: &Path) -> Vec<&Line> {
        let within = picture.strip_prefix(&self.folder).unwrap_or(picture);
        let stem = picture.file_stem().unwrap_or_default().to_string_lossy();
        // Names that clash even in full are numbered.
        let unnumbered = stem.rsplit_once('.').filter(|(_, end)| end.parse::<usize>().is_ok()).map(|(name, _)| name);
        let short = self.by_stem.get(&*stem).filter(|_| within.iter().count() == 2);
        let long = std::iter::once(&*stem).chain(unnumbered).filter_map(|name| self.by_name.get(name));
        let lines = short.into_iter().chain(long).flatten().map(|&place| &self.lines[place]);
        lines.filter(|line| line.classes.is_empty() != within.starts_with("labels")).collect()
    }
}

impl Line {
    fn is_shown_by(&self, image: &Image) -> bool {
        (image.width(), image.height()) == (self.width, self.height)
            && if self.classes.is_empty() { self.instances().is_merged_in(image) } else { self.has_shares(image) }
    }

    fn has_instances(&self, read: &Instances) -> bool {
        (self.width, self.height) == read.size() && self.instances() == *read
    }

    fn instances(&self) -> Instances {
        let Self { width, height, .. } = *self;
        let mask = |object: &Object| mask_from_run_lengths(&object.mask.as_ref()?.counts, width, height);
        let masks: Vec<_> = self.objects.iter().map(mask).collect();
        Instances::new(width, height, masks.iter().map(Option::as_ref))
    }

    /// A scene's line has no pixels, but each class has a colour of its own.
    fn has_shares(&self, image: &Image) -> bool {
        let (pixels, _) = image.rgb().as_chunks::<3>();
        let mut counts = HashMap::<_, usize>::new();
        pixels.chunk_by(|one, next| one == next).for_each(|run| *counts.entry(run[0]).or_default() += run.len());
        let mut shown: Vec<_> = counts.into_values().map(|count| count as f64 / pixels.len() as f64).collect();
        let mut listed: Vec<_> = self.classes.values().copied().collect();
        shown.sort_by(f64::total_cmp);
        listed.sort_by(f64::total_cmp);
        shown.len() == listed.len()
            && shown.iter().zip(listed).all(|(one, other)| (one - other).abs() < SHARE_TOLERANCE)
    }
}

/// Whether `aog parse` has written into this folder.
pub(crate) fn has_parses(folder: &Path) -> bool {
    folder.join(PARSES).is_file()
}

/// Whether `aog export` has.
pub(crate) fn has_export(folder: &Path) -> bool {
    folder.join(EXPORT_LIST).is_file()
}

/// Whether a `masks`, `instances` or `labels` folder was filled by a parse. True labels may lie beside a
/// `parses.jsonl` too.
pub(crate) fn are_found_pictures(pictures: &Path) -> bool {
    let Some(folder) = pictures.parent().filter(|folder| has_parses(folder)) else { return false };
    let results = Results::open(folder);
    let mut origins = Vec::new();
    for picture in files_below(pictures, usize::MAX).filter(|file| is_image(file)) {
        match results.origin(&picture) {
            Origin::Found => return true,
            origin => origins.push(origin),
        }
    }
    origins.is_empty() || origins.contains(&Origin::Blank) && !origins.contains(&Origin::Corrected)
}

/// The pictures that `aog check` drew into a folder, which may have been moved since.
pub fn drawn_pictures(folder: &Path) -> HashSet<PathBuf> {
    #[derive(Deserialize)]
    struct Drawn {
        picture: PathBuf,
        /// Tells the list from someone else's of the same name.
        #[serde(rename = "page")]
        _page: usize,
    }
    // A line has the path as it was typed. Its end is the path within the folder.
    let within = |Drawn { picture, .. }| {
        let steps: Vec<_> = picture.components().rev().take_while(|it| matches!(it, Component::Normal(_))).collect();
        let end = |count: usize| folder.join(steps[..count].iter().rev().collect::<PathBuf>());
        (1..=steps.len()).rev().map(end).find(|file| file.is_file())
    };
    json_lines(&folder.join(DRAWINGS)).filter_map(within).collect()
}

fn json_lines<Item: DeserializeOwned>(path: &Path) -> impl Iterator<Item = Item> + use<Item> {
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let lines = file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    lines.filter_map(|line| serde_json::from_str(str::from_utf8(&line).ok()?).ok())
}
