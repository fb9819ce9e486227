//! `aog discover`.

use anyhow::Result;
use aog::discover::{AspectReport, DiscoverReport};
use aog::{Discovery, Session, counted, discover_in};
use serde_json::{Value, json};

use crate::arguments::Discover;
use crate::summary::Summary;

pub(super) fn run(arguments: &Discover, seed: u64, session: &Session) -> Result<Summary> {
    let output = &arguments.output;
    session.guard().claim_model(output)?;
    // A mistyped input leaves no empty folder.
    if arguments.images.iter().any(|path| path.exists()) {
        session.check_writable(output)?;
    }
    arguments.idle_option().iter().for_each(|words| session.warn(words));
    let mut settings = arguments.settings(seed);
    settings.features = arguments.features.load(session)?;
    let found = discover_in(&arguments.images, &arguments.backgrounds, &settings, session)?;
    found.model.save(output)?;
    let Summary { text, mut json } = summarise(&found);
    json["model"] = output.to_string_lossy().into();
    Ok(Summary { text: format!("{text}Wrote {}", output.display()), json })
}

pub(crate) fn summarise(Discovery { report, names, .. }: &Discovery) -> Summary {
    let aspect = |AspectReport { label, images, triplets, .. }: &AspectReport| {
        let images: Value = images.iter().map(|&index| &names[index][..]).collect();
        json!({"label": label, "triplets": triplets, "images": images})
    };
    Summary {
        text: describe(report),
        json: json!({
            "images": report.images,
            "backgrounds": report.backgrounds,
            "levels": report.levels.iter().map(|level| level.kept.count).collect::<Value>(),
            "triplets": report.triplets,
            "aspects": report.aspects.iter().map(aspect).collect::<Value>(),
            "warnings": report.warnings,
        }),
    }
}

fn describe(report: &DiscoverReport) -> String {
    let sizes: Vec<String> = report.levels.iter().map(|level| level.kept.count.to_string()).collect();
    let dictionary = match sizes.len() {
        0 if report.triplets == 0 => String::new(),
        0 => format!("A dictionary of {}\n", counted(report.triplets, "triplet")),
        levels => format!("Dictionaries of {} concepts, in {}\n", sizes.join(" + "), counted(levels, "level")),
    };
    let aspects = report.aspects.iter().map(|AspectReport { label, images, triplets, .. }| {
        let points = if *triplets > 0 { format!(", with {}", counted(*triplets, "triplet")) } else { String::new() };
        format!("Found {label} in {} of {}{points}\n", images.len(), counted(report.images, "image"))
    });
    dictionary + &aspects.collect::<String>()
}
