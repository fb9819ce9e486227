//! The images of labelled data, in which every object is a person's.

use std::collections::HashMap;

use aog_io::{Dataset, Entry, Scale, TpsPhoto};
use aog_vision::conventions::natural_order;

use super::item::{Item, Settled, Source, Stems, photo_of};
use crate::classes::Classes;
use crate::error::Result;
use crate::export::json::ImageLine;
use crate::export::names::output_names;
use crate::export::table::{Change, Review};
use crate::files::{has_extension, locate};
use crate::pages::Page;
use crate::selection::{announced, with_advice};
use crate::{Findings, Selection, Session, Skip};

pub(super) fn open(data: &Selection, session: &Session) -> Result<Source> {
    let dataset = announced(
        data.open(|path, settings| Dataset::open_or_crops(path, settings), session).map_err(with_advice)?,
        session,
    )?;
    // Only a photo that is loaded tells the colours of scenes, and what a class without a name is called.
    let first = dataset.entries().iter().flat_map(Entry::load).find(|it| !it.objects.is_empty() || it.scene.is_some());
    let unnamed = first.as_ref().and_then(|example| example.objects.first()).map_or("object", |it| &it.label);
    let mut classes = Classes::of_data(&dataset, unnamed);
    classes.scene = first.as_ref().and_then(|example| Some(example.scene.as_ref()?.classes.clone()));

    let mut entries = dataset.entries().to_vec();
    entries.sort_by(|a, b| {
        natural_order(&a.path().to_string_lossy(), &b.path().to_string_lossy()).then(a.page().cmp(&b.page()))
    });
    let places: Vec<_> = entries.iter().map(|it| Page { file: locate(it.path()), number: it.page() }).collect();
    let mut specimens = specimens(&dataset);
    let mut stems = Stems::default();
    let item = |((entry, place), name): ((Entry, &Page), std::path::PathBuf)| {
        let page = Page { file: entry.path().to_owned(), number: entry.page() };
        let name = stems.next(&name);
        let (id, scale) = specimens.remove(place).unwrap_or_default();
        Item {
            id: id.unwrap_or_else(|| name.clone()),
            name,
            scale: scale.or_else(|| Scale::of_image(&page.file)),
            page: page.clone(),
            is_reviewed: true,
            settle: Box::new(move |_, session| settle(&page, &entry, session)),
        }
    };
    let items = entries.into_iter().zip(&places).zip(output_names(&places)).map(item).collect();
    Ok(Source { classes, items })
}

/// The name and the scale that TPS files give their photos.
fn specimens(dataset: &Dataset) -> HashMap<Page, (Option<String>, Option<Scale>)> {
    let mut files: Vec<_> = dataset.files().filter(|file| has_extension(file, "tps")).collect();
    files.sort();
    files.dedup();
    let photos = files.into_iter().flat_map(TpsPhoto::list).flatten().flatten().rev();
    photos.map(|it| (Page { file: locate(&it.path), number: it.page }, (it.id, it.scale))).collect()
}

fn settle(page: &Page, entry: &Entry, session: &Session) -> Result<Settled, Skip> {
    let loaded = entry.load_in_full()?;
    let photo = photo_of(page, &loaded, session);
    let mut findings = Findings::default();
    findings.scene = loaded.example.scene.clone();
    let mut settled = Settled::new(ImageLine::new(page, None, &photo, &findings), findings, None);
    settled.findings.objects = settled.absorb(loaded);
    settled.line = ImageLine::new(page, None, &photo, &settled.findings);
    let drawn = Change { is_corrected: true, kept_points: Vec::new() };
    settled.review = Review { is_reviewed: true, changes: vec![drawn; settled.findings.objects.len()] };
    settled.image = Some(photo.image);
    Ok(settled)
}
