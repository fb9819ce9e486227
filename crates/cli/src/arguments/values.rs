//! The parsers of values that several options take.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use aog::export::Format;
use aog::{ParseSettings, Rotation};

pub(super) fn model_export(path: PathBuf) -> Result<(PathBuf, Format), &'static str> {
    let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => Format::Svg,
        Some("png") => Format::Png,
        Some("dot") => Format::Dot,
        Some("json") => Format::Json,
        _ => return Err("the name must end in .svg, .png, .dot or .json"),
    };
    Ok((path, format))
}

pub(super) fn drawing(path: PathBuf) -> Result<(PathBuf, Format), &'static str> {
    model_export(path)
        .ok()
        .filter(|it| matches!(it.1, Format::Svg | Format::Png))
        .ok_or("the name must end in .svg or .png")
}

pub(super) fn count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "expected a whole number of at least 1")
}

pub(super) fn number(text: &str) -> Result<f32, String> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| format!("{text:?} is not a number"))
}

pub(super) fn share(text: &str) -> Result<f32, &'static str> {
    number(text).ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

pub(super) fn rotation(text: &str) -> Result<Rotation, String> {
    let rotation = match text {
        "quarters" => Rotation::Quarters,
        _ => match number(text).map_err(|_| "expected degrees, such as 30, or `quarters`")? {
            0.0 => Rotation::None,
            degrees => Rotation::Within(degrees),
        },
    };
    check(|settings| settings.rotation = rotation).map(|()| rotation)
}

pub(super) fn size(text: &str) -> Result<(f32, f32), String> {
    let (least, most) = text.split_once(':').ok_or("expected two lengths in pixels, such as 80:400")?;
    let size = (number(least)?, number(most)?);
    check(|settings| settings.size = Some(size)).map(|()| size)
}

/// Lets the library judge one setting, so that a bad value counts as wrong usage.
fn check(change: impl FnOnce(&mut ParseSettings)) -> Result<(), String> {
    let mut settings = ParseSettings::default();
    change(&mut settings);
    settings.check().map_err(|error| error.to_string())
}
