//! `aog discover`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use aog::discover::{self, AspectReport, DiscoverReport, Progress};
use aog::io::{list_images, read_image_with};
use aog::{Image, Model};
use serde_json::{Value, json};

use crate::arguments::Discover;
use crate::console::{Summary, counted};
use crate::output::create_parent;
use crate::session::Session;
use crate::stream;

pub(super) fn run(arguments: &Discover, session: &Session) -> Result<Summary> {
    let (output, settings) = (&arguments.output, arguments.settings(session.seed));
    session.claim(output)?;
    arguments.idle_option().iter().for_each(|words| session.console.warn(words));
    let listed = list(&arguments.images, session);
    let chosen = settings.choose(listed.len());
    if chosen.len() < listed.len().min(settings.examples.unwrap_or(usize::MAX)) {
        session.console.note(format_args!("Using {} of the {} images, drawn by --seed", chosen.len(), listed.len()));
    }
    let (names, images): (Vec<_>, Vec<_>) = read("reading", &listed, &chosen, session)?.into_iter().unzip();
    let listed = list(&arguments.backgrounds, session);
    let backgrounds = read("reading backgrounds", &listed, &settings.choose_backgrounds(listed.len()), session)?;
    // A model learned without them would look sound, and accept too much.
    ensure!(arguments.backgrounds.is_empty() || !backgrounds.is_empty(), "--background: no image could be read");
    let backgrounds: Vec<Image> = backgrounds.into_iter().map(|(_, image)| image).collect();
    create_parent(output)?;

    let observer = |Progress { stage, done, total, .. }| session.console.progress(stage, done, total);
    let found =
        stream::pool(session.threads)?.install(|| discover::discover(&images, &backgrounds, &settings, &observer));
    let (model, report) = found.with_context(|| match &arguments.images[..] {
        [only] => only.display().to_string(),
        _ => "no model was written".to_owned(),
    })?;
    report.warnings.iter().for_each(|warning| session.console.warn(warning));
    Model::from(model).save(output)?;

    let aspect = |AspectReport { label, images, triplets, .. }: &AspectReport| json!({"label": label, "triplets": triplets, "images": images.iter().map(|&index| &names[index][..]).collect::<Value>()});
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

/// The image files among and under some paths. A path that has none is named and skipped.
fn list(paths: &[PathBuf], session: &Session) -> Vec<PathBuf> {
    let files = paths.iter().flat_map(list_images);
    files.filter_map(|file| file.map_err(|error| session.console.skip(&error.into())).ok()).collect()
}

/// The chosen files that can be read, each with its name.
fn read(task: &str, files: &[PathBuf], chosen: &[usize], session: &Session) -> Result<Vec<(String, Image)>> {
    session.collect(task, chosen, |&index| {
        let image = read_image_with(&files[index], &session.reading)?;
        Ok((files[index].to_string_lossy().into_owned(), discover::compact(image)))
    })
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
