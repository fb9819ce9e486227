//! YOLO's YAML file, or the plain list of names that older tools write.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, Yaml, YamlLoader};

use crate::dataset::photos::portable;
use crate::paths::{files_below, has_extension};
use crate::text::{self, MOST_DEPTH};
use crate::{Cause, Error};

pub(super) const FORMAT: &str = "a YOLO data file";
const NAME_LISTS: [&str; 4] = ["classes.txt", "_darknet.labels", "obj.names", "classes.names"];
/// Each alias may double the size of the document.
const MOST_ALIASES: usize = 4;
const MOST_POINTS: i64 = 1000;

#[derive(Default)]
pub(super) struct Config {
    pub(super) home: PathBuf,
    root: Option<String>,
    pub(super) splits: BTreeMap<&'static str, Vec<String>>,
    /// Subsets whose names tell no split.
    pub(super) other_lists: Vec<String>,
    pub(super) names: BTreeMap<u64, String>,
    /// The number of keypoints, and of numbers for each.
    pub(super) point_shape: Option<(usize, usize)>,
    pub(super) point_names: BTreeMap<u64, Vec<String>>,
    pub(super) skips_bare_photos: bool,
}

pub(crate) fn is_config(start: &str) -> bool {
    let has = |key: &str| {
        text::lines(start).any(|(_, line)| line.strip_prefix(key).is_some_and(|it| it.trim_start().starts_with(':')))
    };
    has("names") || has("nc") && (has("train") || has("Train"))
}

impl Config {
    /// From the first of the folders that has a YAML file or a list of names.
    pub(super) fn find<'a>(folders: impl Iterator<Item = &'a Path>) -> Result<Self, Error> {
        for folder in folders {
            let is_yaml = |file: &PathBuf| has_extension(file, &["yaml", "yml"]) && is_config(&text::start(file));
            if let Some(file) = files_below(folder, 1).find(is_yaml) {
                return Self::read(&file).map_err(|cause| Error::new(file, cause));
            }
            if let Some(text) = text::read_first(folder, &NAME_LISTS)? {
                let names = text::lines(&text).map(|(_, line)| line.to_owned()).filter(|line| !line.is_empty());
                return Ok(Self { names: (0..).zip(names).collect(), ..Self::default() });
            }
        }
        Ok(Self::default())
    }

    pub(super) fn read(file: &Path) -> Result<Self, Cause> {
        let document = load(&text::read(file)?)?;
        let mut splits = BTreeMap::<_, Vec<_>>::new();
        let mut other_lists = Vec::new();
        for (key, value) in entries(&document) {
            let sources: Vec<_> = numbered(value).filter_map(|(_, it)| word(it)).chain(word(value)).collect();
            match split_of(&key) {
                Some(split) if !sources.is_empty() => splits.entry(split).or_default().extend(sources),
                // CVAT lists each subset, whatever its name, in a file that is called like it.
                None if sources == [format!("{key}.txt")] => other_lists.push(key),
                _ => {}
            }
        }
        let point_shape =
            match (&document["kpt_shape"], document["kpt_shape"][0].as_i64(), document["kpt_shape"][1].as_i64()) {
                (Yaml::BadValue | Yaml::Null, ..) => None,
                (_, Some(points @ 1..=MOST_POINTS), Some(numbers @ (2 | 3))) => {
                    Some((points as usize, numbers as usize))
                }
                _ => return Err(Cause::not(FORMAT, "its `kpt_shape` is not a number of points followed by 2 or 3")),
            };
        let words = |list| numbered(list).filter_map(|(_, name)| word(name)).collect();
        Ok(Self {
            home: file.parent().unwrap_or(Path::new("")).to_owned(),
            root: word(&document["path"]),
            splits,
            other_lists,
            names: numbered(&document["names"]).filter_map(|(number, name)| Some((number, word(name)?))).collect(),
            point_shape,
            point_names: numbered(&document["kpt_names"]).map(|(class, list)| (class, words(list))).collect(),
            skips_bare_photos: document["skip_if_label_file_missing"].as_bool().unwrap_or(false),
        })
    }

    /// Where a path of the file leads. It may start from `path`, or be that of another machine, of which only the end fits.
    pub(super) fn locate(&self, name: &str, list_folder: Option<&Path>) -> Option<PathBuf> {
        let path = portable(name);
        let root = self.root.as_deref().map(|root| self.home.join(portable(root)));
        let bases: Vec<&Path> = list_folder.into_iter().chain(root.as_deref()).chain([self.home.as_path()]).collect();
        // Roboflow writes `../train/images` for a folder that lies beside the file.
        let names: Vec<_> = path.components().filter(|it| matches!(it, Component::Normal(_))).collect();
        let is_foreign = path.has_root() || path.starts_with("..") || name.get(1..2) == Some(":");
        let tail = |skipped: usize| names[skipped..].iter().collect::<PathBuf>();
        let near = path.starts_with("..").then(|| tail(0));
        // Without its split's name, a relative path would lead to the photos of every split.
        let tails = (1..names.len().saturating_sub(usize::from(!is_foreign))).map(tail);
        let mut ways = near.into_iter().chain([path.clone()]).chain(tails);
        ways.find_map(|way| bases.iter().map(|base| base.join(&way)).find(|found| found.exists()))
    }
}

/// The limits are checked on the stream of events, since building the document recurses.
fn load(text: &str) -> Result<Yaml, Cause> {
    let mut parser = Parser::new_from_str(text);
    let mut depth = 0usize;
    let mut aliases = 0;
    loop {
        match parser.next_token().map_err(|error| syntax(&error))?.0 {
            Event::StreamEnd => break,
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == MOST_DEPTH => return Err(Cause::TooDeep),
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth = depth.saturating_sub(1),
            Event::Alias(_) if aliases == MOST_ALIASES => return Err(Cause::not(FORMAT, "it has more than 4 aliases")),
            Event::Alias(_) => aliases += 1,
            _ => {}
        }
    }
    let documents = YamlLoader::load_from_str(text).map_err(|error| syntax(&error))?;
    let has_keys = |it: &Yaml| entries(it).any(|(key, _)| key == "names" || split_of(&key).is_some());
    documents.into_iter().find(has_keys).ok_or_else(|| Cause::not(FORMAT, "it has neither `names` nor `train`"))
}

fn syntax(error: &yaml_rust2::ScanError) -> Cause {
    if error.info().contains("recursion limit") { Cause::TooDeep } else { Cause::not(FORMAT, error) }
}

fn entries(document: &Yaml) -> impl Iterator<Item = (String, &Yaml)> {
    document.as_hash().into_iter().flatten().filter_map(|(key, value)| Some((word(key)?, value)))
}

fn split_of(key: &str) -> Option<&'static str> {
    match key.to_lowercase().as_str() {
        "train" | "training" => Some("train"),
        "val" | "valid" | "validation" | "dev" => Some("val"),
        "test" | "testing" => Some("test"),
        _ => None,
    }
}

/// The items of a list, or of a mapping from numbers.
fn numbered(value: &Yaml) -> impl Iterator<Item = (u64, &Yaml)> {
    let mapped = value.as_hash().into_iter().flatten().filter_map(|(key, item)| Some((word(key)?.parse().ok()?, item)));
    (0..).zip(value.as_vec().into_iter().flatten()).chain(mapped)
}

fn word(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}
