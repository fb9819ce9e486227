//! One image's results, in a form that can be sent to another process.

use aog_io::ReadSettings;
use aog_vision::{LabelMap, Scene};
use serde::{Deserialize, Serialize};

use crate::classes::Classes;
use crate::error::{Context, Result};
use crate::export::json::ImageLine;
use crate::export::restore;
use crate::files::checksum;
use crate::{Findings, Image, Model, Page, ParseSettings, Photo, Skip};

/// All that a [`Batch`](crate::Batch) writes of one image.
#[derive(Clone, Serialize, Deserialize)]
pub struct Parsed {
    pub(crate) line: ImageLine,
    classes: Classes,
    /// A scene's labels, and then its levels.
    maps: Vec<Runs>,
}

/// A label map by rows: each class, if any, with the length of its run.
#[derive(Clone, Serialize, Deserialize)]
struct Runs {
    size: (usize, usize),
    runs: Vec<(Option<usize>, usize)>,
}

impl Parsed {
    /// Parses a photo on the current rayon pool. `page` only names it.
    pub fn of_photo(model: &Model, page: &Page, photo: &Photo, search: &ParseSettings) -> Result<Self> {
        model.check_search(search)?;
        let findings = model.parse(&photo.image, search)?;
        Ok(Self::new(ImageLine::new(page, None, photo, &findings), &findings, Classes::of_model(model, search)))
    }

    /// Reads a page, and parses it.
    pub fn of_page(model: &Model, page: &Page, search: &ParseSettings, reading: &ReadSettings) -> Result<Self, Skip> {
        model.check_search(search).map_err(|error| Skip::new(page, error))?;
        let (line, _, findings) = parse_page(model, page, search, reading)?;
        Ok(Self::new(line, &findings, Classes::of_model(model, search)))
    }

    fn new(line: ImageLine, findings: &Findings, classes: Classes) -> Self {
        let maps = findings.scene.iter().flat_map(|scene| std::iter::once(&scene.labels).chain(&scene.levels));
        Self { line, classes, maps: maps.map(Runs::of).collect() }
    }

    /// What was found, rounded as in `parses.jsonl`.
    pub fn findings(&self) -> Findings {
        let mut findings = restore::findings(&self.line, &self.classes);
        let mut maps = self.maps.iter().map(Runs::map);
        findings.scene = self.classes.scene.clone().zip(maps.next()).map(|(classes, labels)| {
            let mut scene = Scene::new(classes, labels);
            scene.levels = maps.collect();
            scene
        });
        findings
    }

    /// An object whose `line` is that of `parses.jsonl`. The rest may change in any release.
    pub fn to_json(&self) -> Result<String> {
        serde_json::to_string(self).context(&self.line.image)
    }

    /// The inverse of [`to_json`](Self::to_json).
    pub fn from_json(text: &str) -> Result<Self> {
        serde_json::from_str(text).context("the results of an image")
    }
}

/// A page's line, with its pixels and what was found in them.
pub(crate) fn parse_page(
    model: &Model,
    page: &Page,
    search: &ParseSettings,
    reading: &ReadSettings,
) -> Result<(ImageLine, Image, Findings), Skip> {
    // First, so that a photo that is replaced meanwhile does not pass for the one that was parsed.
    let checksum = checksum(&page.file);
    let photo = page.read_in_full(reading)?;
    let findings = model.parse(&photo.image, search).map_err(|error| Skip::new(page, error))?;
    Ok((ImageLine::new(page, checksum, &photo, &findings), photo.image, findings))
}

impl std::fmt::Debug for Parsed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Parsed({}, {} objects)", self.line.image, self.line.objects().len())
    }
}

impl Runs {
    fn of(map: &LabelMap) -> Self {
        let mut runs: Vec<(Option<usize>, usize)> = Vec::new();
        for class in (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| map.get(x, y))) {
            match runs.last_mut() {
                Some((last, length)) if *last == class => *length += 1,
                _ => runs.push((class, 1)),
            }
        }
        Self { size: (map.width(), map.height()), runs }
    }

    fn map(&self) -> LabelMap {
        let mut classes = self.runs.iter().flat_map(|&(class, length)| std::iter::repeat_n(class, length));
        LabelMap::from_fn(self.size.0, self.size.1, |_, _| classes.next().flatten())
    }
}
