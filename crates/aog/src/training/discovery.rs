//! Discovery from image files.

use std::path::PathBuf;

use aog_discover::{DiscoverReport, DiscoverSettings, compact_image, discover};
use aog_vision::Progress;

use super::backgrounds::Backgrounds;
use super::thumbnails::Fingerprint;
use crate::error::{Context, Result};
use crate::files::locate;
use crate::pages::{Page, list_pages};
use crate::session::resolve;
use crate::{Image, Model, Session};

/// What was discovered in some files.
#[derive(Debug)]
#[non_exhaustive]
pub struct Discovery {
    /// The model.
    pub model: Model,
    /// What it found where.
    pub report: DiscoverReport,
    /// The name of each image that the report counts.
    pub names: Vec<String>,
}

/// Learns what repeats in image files, or folders of them. Only the images that the settings choose are read.
///
/// # Errors
///
/// If the images have nothing in common, or a folder of backgrounds cannot be read.
pub fn discover_in(
    paths: &[PathBuf],
    backgrounds: &[PathBuf],
    settings: &DiscoverSettings,
    session: &Session,
) -> Result<Discovery> {
    let listed = list_photos(paths, backgrounds, session)?;
    let mut backgrounds = Backgrounds::list(backgrounds, session)?;
    backgrounds.leave_out(&listed);
    let chosen = settings.choose(listed.len());
    if chosen.len() < listed.len().min(settings.examples.unwrap_or(usize::MAX)) {
        session.note(format_args!("Using {} of the {} images, drawn by --seed", chosen.len(), listed.len()));
    }
    let read = |&index: &usize| Ok((listed[index].to_string(), compact_image(listed[index].read(&session.reading)?)));
    let (names, images): (Vec<_>, Vec<_>) = session.collect("reading", &chosen, read)?.into_iter().unzip();
    let compared = names.iter().zip(&images).filter(|_| !backgrounds.is_empty());
    let photos: Vec<_> = compared.map(|(name, image)| Fingerprint::of_image(name.clone(), image)).collect();
    let backgrounds = backgrounds.read(&photos, |count| settings.choose_backgrounds(count), compact_image, session)?;

    let source = if let [only] = paths { Some(only.display().to_string()) } else { None };
    learn(source, (names, &images), &backgrounds, settings, session)
}

/// The same for images in memory, each with its name.
pub fn discover_among(
    images: Vec<(String, Image)>,
    backgrounds: &[Image],
    settings: &DiscoverSettings,
    session: &Session,
) -> Result<Discovery> {
    let chosen = settings.choose(images.len());
    let kept = images.into_iter().enumerate().filter(|(index, _)| chosen.contains(index));
    let (names, images): (Vec<_>, Vec<_>) = kept.map(|(_, (name, image))| (name, compact_image(image))).unzip();
    learn(None, (names, &images), backgrounds, settings, session)
}

fn learn(
    source: Option<String>,
    (names, images): (Vec<String>, &[Image]),
    backgrounds: &[Image],
    settings: &DiscoverSettings,
    session: &Session,
) -> Result<Discovery> {
    let found = session.learn(|observer| {
        discover(images, backgrounds, settings, &|now: Progress| observer(now.stage, now.done, now.total))
    })?;
    let (model, report) = found.context(source.as_deref().unwrap_or("no model was made"))?;
    report.warnings.iter().for_each(|warning| session.warn(warning));
    Ok(Discovery { model: model.into(), report, names })
}

/// The images, less those in a subfolder that is named as the backgrounds, unless there are no others.
fn list_photos(images: &[PathBuf], backgrounds: &[PathBuf], session: &Session) -> Result<Vec<Page>> {
    let named: Vec<_> = images.iter().map(|path| resolve(path)).collect();
    let folders = backgrounds.iter().map(|path| resolve(path));
    let inner: Vec<_> = folders.filter(|folder| !named.iter().any(|path| path.starts_with(folder))).collect();
    let (backgrounds, photos): (Vec<_>, Vec<_>) = list_pages(images, session)?
        .into_iter()
        .partition(|page| inner.iter().any(|folder| locate(&page.file).starts_with(folder)));
    Ok(if photos.is_empty() { backgrounds } else { photos })
}
