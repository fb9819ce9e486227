//! The images of a parse's folder, each with what a person made of it since.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use aog_io::{Dataset, Entry, Note, Origin, Results, is_untouched_rois, read_image_with};
use aog_vision::{LabelMap, Scene, SceneClass};

use super::changes::{self, Tool};
use super::item::{Item, Settled, Source, Stems, photo_of};
use crate::batch::corrections::is_changed;
use crate::batch::folder::{IMAGEJ, LABELME, PARSES, TABLES, TPS};
use crate::batch::journal::{Span, each_line, read_line};
use crate::batch::manifest::Manifest;
use crate::batch::originals;
use crate::classes::Classes;
use crate::error::{Result, bail};
use crate::export::json::{ImageLine, Object};
use crate::export::restore;
use crate::files::{checksum, has_extension};
use crate::pages::Page;
use crate::selection::announced;
use crate::session::resolve;
use crate::{Selection, Session, Skip};

/// One image's line, and the labels that replace its objects.
struct Parsed {
    page: Page,
    parses: PathBuf,
    span: Span,
    /// An earlier run's line, if its finds are those that were corrected.
    original: Option<ImageLine>,
    correction: Option<(Entry, Tool)>,
    /// For a scene, its label image and whether that was painted over.
    labels: Option<(PathBuf, bool)>,
}

pub(super) fn open(folder: &Path, session: &Session) -> Result<Source> {
    let manifest = Manifest::read(folder)?;
    let mut classes = manifest.classes();
    let parses = folder.join(PARSES);
    let results = Results::open(folder);
    session.guard().reads(results.files().chain([parses.clone()]).chain(TABLES.map(|name| folder.join(name))))?;
    let mut corrections = corrections(folder, &results, &mut classes, session)?;
    let mut stems = Stems::default();
    let mut items = Vec::new();
    each_line(&parses, |number, span, line| {
        let Some(listing) = manifest.listing(&Page { file: line.image.clone().into(), number: line.page }) else {
            bail!("{}: line {number} is of {}, which the parse did not list", parses.display(), line.image);
        };
        let page = Page { file: manifest.locate(folder, &line.image), number: line.page };
        let correction = corrections.remove(&Page { file: resolve(&page.file), number: page.number });
        let original = correction.as_ref().filter(|(_, tool)| *tool != Tool::Tps).and_then(|_| {
            let earlier =
                serde_json::from_slice(&std::fs::read(originals::file_of(folder, &listing.name)).ok()?).ok()?;
            Some(ImageLine { image: line.image.clone(), ..earlier })
        });
        let labels = classes.scene.as_ref().map(|_| folder.join("labels").join(&listing.name));
        let labels = labels.map(|file| (file.clone(), results.origin(&file) == Origin::Corrected));
        let parsed = Parsed { page: page.clone(), parses: parses.clone(), span, original, correction, labels };
        items.push(Item {
            page,
            name: stems.next(Path::new(&listing.name)),
            id: listing.id.clone(),
            scale: listing.scale(),
            is_reviewed: parsed.correction.is_some() || parsed.labels.as_ref().is_some_and(|it| it.1),
            settle: Box::new(move |classes, session| parsed.settle(classes, session)),
        });
        Ok(())
    })?;
    session.guard().reads(items.iter().map(|item| &item.page.file))?;
    let mut strays: Vec<_> = corrections.into_values().map(|(entry, _)| entry.path().to_owned()).collect();
    strays.sort();
    let words =
        "these corrections are left out: their photo is not among the parsed ones, or has been replaced by another";
    strays.iter().for_each(|file| session.skip(&Skip::new(file.display(), words)));
    Ok(Source { classes, items })
}

/// By their photos. A class that a person has added joins the others.
fn corrections(
    folder: &Path,
    results: &Results,
    classes: &mut Classes,
    session: &Session,
) -> Result<HashMap<Page, (Entry, Tool)>> {
    let is_corrected_set = |file: &PathBuf| file.starts_with(folder.join(IMAGEJ)) && !is_untouched_rois(file);
    let has_labelme = results.files().any(|file| file.starts_with(folder.join(LABELME)));
    let sources = [
        (Tool::Tps, Vec::from_iter(Some(folder.join(TPS)).filter(|file| is_changed(file)))),
        (
            Tool::ImageJ,
            Vec::from_iter(results.files().any(|file| is_corrected_set(&file)).then(|| folder.join(IMAGEJ))),
        ),
        (Tool::LabelMe, Vec::from_iter(has_labelme.then(|| folder.join(LABELME)))),
    ];
    let mut all = HashMap::new();
    let mut notes = Vec::new();
    for (tool, paths) in sources.into_iter().filter(|(_, paths)| !paths.is_empty()) {
        let dataset = Selection::of_all(paths).open(|path, settings| Dataset::open(path, settings), session);
        let dataset = match dataset {
            Ok(dataset) => announced(dataset, session)?,
            Err(error) => {
                session.skip(&error.into());
                continue;
            }
        };
        let skeletons = dataset.skeletons();
        dataset.classes().into_iter().for_each(|label| classes.add(label, skeletons.get(label).copied()));
        for entry in dataset.entries() {
            let page = Page { file: resolve(entry.path()), number: entry.page() };
            let earlier = all.insert(page, (entry.clone(), tool));
            let words = "it was corrected in two tools; LabelMe counts before ImageJ, and that before the TPS file";
            notes.extend(earlier.map(|_| Note::new(entry.path(), words)));
        }
    }
    let tables =
        TABLES.into_iter().filter(|&name| name != TPS).map(|name| folder.join(name)).filter(|it| is_changed(it));
    let is_painted = |file: &PathBuf| has_extension(file, "png") && results.origin(file) == Origin::Corrected;
    let unread = tables.chain(results.files().filter(|_| classes.scene.is_none()).filter(is_painted));
    notes.extend(
        unread
            .map(|file| Note::new(file, "its changes are not exported; make them in LabelMe, ImageJ or the TPS file")),
    );
    let earlier = folder.join(TPS).with_extension("corrected1.tps");
    let words = "its corrections were made on an earlier parse, and are not exported with this one; it can be exported by itself";
    notes.extend(earlier.is_file().then(|| Note::new(&earlier, words)));
    session.warn_of(&notes);
    Ok(all)
}

impl Parsed {
    fn settle(&self, classes: &Classes, session: &Session) -> Result<Settled, Skip> {
        let latest = read_line(&self.parses, &self.span).map_err(|error| Skip::new(&self.page, error))?;
        let is_replaced =
            latest.checksum.is_some() && checksum(&self.page.file).is_some_and(|now| Some(now) != latest.checksum);
        let line = self.original.clone().unwrap_or_else(|| latest.clone());
        let findings = restore::findings(&line, classes);
        let mut settled = Settled::new(line, findings, None);
        settled.findings.near_misses.clear();
        match &self.correction {
            Some((entry, tool)) => self.correct(&mut settled, entry, *tool, classes, session)?,
            None => settled.image = self.page.read(&session.reading).map_err(|skip| settled.skips.push(skip)).ok(),
        }
        if let Some(reviewed) =
            self.correction.as_ref().filter(|_| self.original.is_some()).and_then(|it| it.0.reviewed_classes())
        {
            let finds = restore::findings(&latest, classes).objects.into_iter().zip(latest.objects());
            let (seen, ignored) = (&settled.findings.objects, &settled.ignored);
            let (finds, rows): (Vec<_>, Vec<_>) =
                finds.filter(|it| changes::is_unseen(&it.0, reviewed, ignored, seen)).unzip();
            settled.findings.objects.extend(finds);
            settled.line.objects.get_or_insert_default().extend(rows.into_iter().cloned());
        }
        if let Some(((file, is_painted), legend)) = self.labels.as_ref().zip(classes.scene.as_ref()) {
            settled.findings.scene =
                Some(read_scene(file, legend, session).map_err(|error| Skip::new(&self.page, error))?);
            settled.review.is_reviewed = *is_painted;
        }
        settled.notes.extend(is_replaced.then(|| Note::new(&self.page.file, "it has changed since it was parsed")));
        Ok(settled)
    }

    fn correct(
        &self,
        settled: &mut Settled,
        entry: &Entry,
        tool: Tool,
        classes: &Classes,
        session: &Session,
    ) -> Result<(), Skip> {
        let loaded = entry.load_in_full()?;
        let photo = photo_of(&self.page, &loaded, session);
        let labels = settled.absorb(loaded);
        for name in labels.iter().flat_map(|label| changes::strange_points(label, classes)) {
            settled.skips.push(Skip::new(
                &self.page,
                format_args!("the point {name:?} is none of the model's, and is not exported"),
            ));
        }
        let ImageLine { objects: rows, .. } = &mut settled.line;
        let found = std::mem::take(&mut settled.findings.objects);
        let outcomes = changes::compare(&found, labels, tool, classes, &photo.image.bounds());
        settled.deleted = found.len() - outcomes.iter().filter(|it| it.original.is_some()).count();
        // A TPS file holds all photos, so that it was saved says nothing of this one.
        let is_changed = settled.deleted > 0 || outcomes.iter().any(|it| it.change.is_corrected);
        settled.review.is_reviewed = tool != Tool::Tps || is_changed;
        let before = rows.replace(Vec::new()).unwrap_or_default();
        for outcome in outcomes {
            let kept = outcome.original.filter(|_| !outcome.change.is_corrected).map(|at| before[at].clone());
            rows.get_or_insert_default().push(kept.unwrap_or_else(|| Object::measured(&outcome.object, &photo)));
            settled.findings.objects.push(outcome.object);
            settled.review.changes.push(outcome.change);
        }
        settled.image = Some(photo.image);
        Ok(())
    }
}

fn read_scene(file: &Path, legend: &Arc<[SceneClass]>, session: &Session) -> Result<Scene> {
    let image = read_image_with(file, &session.reading)?;
    let class = |x, y| legend.iter().position(|class| class.colour == image.pixel(x, y));
    Ok(Scene::new(legend.clone(), LabelMap::from_fn(image.width(), image.height(), class)))
}
