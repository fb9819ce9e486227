//! What a search covers, in words.

use aog_vision::{ParseSettings, Rotation};

use crate::range::WIDENING;
use crate::{Class, Medium};

/// More classes than this are counted, not named.
const MOST_NAMED: usize = 3;

/// The sizes, facings and turns that [`detect`](crate::detect) searches with these settings.
pub fn describe(classes: &[Class], medium: Medium, settings: &ParseSettings) -> String {
    let alike = classes.chunk_by(|class, next| poses(class, medium, settings) == poses(next, medium, settings));
    let describe = |classes: &[Class]| {
        let mut labels: Vec<&str> = classes.iter().map(|class| class.label.as_str()).collect();
        labels.dedup();
        let names = match labels.len() {
            ..=MOST_NAMED => labels.join(", "),
            count => format!("{count} classes"),
        };
        format!("{names} {}; {}", sizes(classes, medium, settings), poses(&classes[0], medium, settings))
    };
    alike.map(describe).collect::<Vec<_>>().join("; ")
}

fn sizes(classes: &[Class], medium: Medium, settings: &ParseSettings) -> String {
    if let Some((least, greatest)) = settings.size {
        return format!("{least} to {greatest} pixels long");
    }
    let widened = |seen: fn(&Class) -> Option<(f32, f32)>| {
        let (least, greatest) = classes.iter().filter_map(seen).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some((least / WIDENING, greatest * WIDENING))
    };
    let legible = classes.iter().filter(|_| medium == Medium::Photo).map(|class| class.least_legible() * class.length);
    let legible = legible.reduce(f32::min).unwrap_or(0.0);
    let pixels = widened(|class| class.seen.pixels)
        .map(|(least, most)| format!("{:.0} to {most:.0} pixels long", least.max(legible)));
    let shares = widened(|class| class.seen.shares).map(|(least, greatest)| {
        let greatest = if greatest < 1.0 { format!("{:.0}%", 100.0 * greatest) } else { "all".to_owned() };
        format!("from {:.1}% to {greatest} of the image's mean side", 100.0 * least)
    });
    let sizes = [pixels, shares].into_iter().flatten().collect::<Vec<_>>().join(", or ");
    if medium != Medium::Photo { format!("{sizes}, at one scale in each image") } else { sizes }
}

fn poses(class: &Class, medium: Medium, settings: &ParseSettings) -> String {
    let facing = if settings.mirror { "facing either way" } else { "not mirrored" };
    let turns = |rotation: Rotation| match rotation {
        Rotation::Quarters => "at the four right angles".to_owned(),
        Rotation::Within(180.0) => "at any turn".to_owned(),
        Rotation::Within(degrees) if degrees > 0.0 => format!("turned up to {degrees:.0}° either way"),
        _ if class.seen.quarters[1..].contains(&true) => "at the right angles that were marked".to_owned(),
        _ => "upright".to_owned(),
    };
    let seen = turns(Rotation::Within(class.seen.turn));
    match (settings.rotation, class.other_turns, medium) {
        (_, _, Medium::Slide) => "at any turn".to_owned(),
        (chosen, _, Medium::Manuscript) => format!("not mirrored; {}", turns(chosen)),
        (Rotation::AsTrained, other, _) if other == Rotation::None || seen == turns(other) => {
            format!("{facing}; {seen}")
        }
        (Rotation::AsTrained, other, Medium::Sheet) => format!("{facing}; {}", turns(other)),
        (Rotation::AsTrained, other, Medium::Photo) => {
            format!("{facing}; {seen}, or {} where that fits poorly", turns(other))
        }
        (chosen, ..) => format!("{facing}; {}", turns(chosen)),
    }
}
