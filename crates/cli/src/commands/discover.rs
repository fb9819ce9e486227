//! `aog discover`.

use anyhow::{Context, Result};
use aog::discover::{self, AspectReport, DiscoverReport};
use aog::{Model, Progress};
use serde_json::{Value, json};

use crate::arguments::Discover;
use crate::backgrounds::{Backgrounds, Likeness};
use crate::console::{Summary, counted};
use crate::data::list_pages;
use crate::guard::resolve;
use crate::output::{check_writable, locate};
use crate::pages::Page;
use crate::session::Session;
use crate::stream;

pub(super) fn run(arguments: &Discover, session: &Session) -> Result<Summary> {
    let output = &arguments.output;
    let settings = arguments.settings(session.seed);
    session.guard.claim_model(output)?;
    arguments.idle_option().iter().for_each(|words| session.console.warn(words));
    let listed = list_photos(arguments, session)?;
    let mut backgrounds = Backgrounds::list(&arguments.backgrounds, session)?;
    backgrounds.leave_out(&listed);
    let chosen = settings.choose(listed.len());
    if chosen.len() < listed.len().min(settings.examples.unwrap_or(usize::MAX)) {
        session.console.note(format_args!("Using {} of the {} images, drawn by --seed", chosen.len(), listed.len()));
    }
    let read = |&index: &usize| {
        Ok((listed[index].to_string(), discover::compact_image(listed[index].read(&session.reading)?)))
    };
    let (names, images): (Vec<_>, Vec<_>) = session.collect("reading", &chosen, read)?.into_iter().unzip();
    let compared = names.iter().zip(&images).filter(|_| !backgrounds.is_empty());
    let photos: Vec<_> = compared.map(|(name, image)| Likeness::of_image(name.clone(), image)).collect();
    let choose = |count| settings.choose_backgrounds(count);
    let backgrounds = backgrounds.read(&photos, choose, discover::compact_image, session)?;
    check_writable(output)?;

    let observer = |now: Progress| session.console.progress(now.stage, now.done, now.total);
    let found =
        stream::pool(session.threads)?.install(|| discover::discover(&images, &backgrounds, &settings, &observer));
    let (model, report) = found.with_context(|| match &arguments.images[..] {
        [only] => only.display().to_string(),
        _ => "no model was written".to_owned(),
    })?;
    report.warnings.iter().for_each(|warning| session.console.warn(warning));
    Model::from(model).save(output)?;

    let aspect = |AspectReport { label, images, triplets, .. }: &AspectReport| {
        let images: Value = images.iter().map(|&index| &names[index][..]).collect();
        json!({"label": label, "triplets": triplets, "images": images})
    };
    Ok(Summary {
        text: format!("{}Wrote {}", describe(&report), output.display()),
        json: json!({
            "model": output.to_string_lossy(),
            "images": report.images,
            "backgrounds": report.backgrounds,
            "levels": report.levels.iter().map(|level| level.kept.count).collect::<Value>(),
            "triplets": report.triplets,
            "aspects": report.aspects.iter().map(aspect).collect::<Value>(),
            "warnings": report.warnings,
        }),
    })
}

/// The images, less those in a subfolder that is named as the backgrounds, unless there are no others.
fn list_photos(arguments: &Discover, session: &Session) -> Result<Vec<Page>> {
    let named: Vec<_> = arguments.images.iter().map(|path| resolve(path)).collect();
    let folders = arguments.backgrounds.iter().map(|path| resolve(path));
    let inner: Vec<_> = folders.filter(|folder| !named.iter().any(|path| path.starts_with(folder))).collect();
    let (backgrounds, photos): (Vec<_>, Vec<_>) = list_pages(&arguments.images, session)?
        .into_iter()
        .partition(|page| inner.iter().any(|folder| locate(&page.file).starts_with(folder)));
    Ok(if photos.is_empty() { backgrounds } else { photos })
}

fn describe(report: &DiscoverReport) -> String {
    let sizes: Vec<String> = report.levels.iter().map(|level| level.kept.count.to_string()).collect();
    let dictionary = match sizes.len() {
        0 => format!("A dictionary of {}\n", counted(report.triplets, "triplet")),
        levels => format!("Dictionaries of {} concepts, in {}\n", sizes.join(" + "), counted(levels, "level")),
    };
    let aspects = report.aspects.iter().map(|AspectReport { label, images, triplets, .. }| {
        let points = if *triplets > 0 { format!(", with {}", counted(*triplets, "triplet")) } else { String::new() };
        format!("Found {label} in {} of {}{points}\n", images.len(), counted(report.images, "image"))
    });
    dictionary + &aspects.collect::<String>()
}
