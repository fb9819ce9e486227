//! JSON as tools write it.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::Cause;
use crate::text::{self, MOST_DEPTH};

/// The file's text within the limit on nesting, and with `null` for the `NaN` and `Infinity` that Python writes.
pub(super) fn read(path: &Path) -> Result<String, Cause> {
    let text = text::read(path)?;
    let bytes = text.as_bytes();
    let mut mended = String::new();
    let mut at = 0;
    let mut copied = 0;
    let mut depth = 0usize;
    let mut is_quoted = false;
    while let Some(&byte) = bytes.get(at) {
        match (is_quoted, byte) {
            (_, b'"') => is_quoted = !is_quoted,
            (true, b'\\') => at += 1,
            (false, b'[' | b'{') if depth == MOST_DEPTH => return Err(Cause::TooDeep),
            (false, b'[' | b'{') => depth += 1,
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            (false, b'N' | b'I') => {
                if let Some(word) = ["NaN", "Infinity"].iter().find(|word| text[at..].starts_with(**word)) {
                    mended.extend([text[copied..at].trim_end_matches('-'), "null"]);
                    copied = at + word.len();
                    at = copied - 1;
                }
            }
            _ => {}
        }
        at += 1;
    }
    Ok(if copied == 0 { text } else { mended + &text[copied..] })
}

pub(super) fn parse<'a, Document: Deserialize<'a>>(text: &'a str, format: &'static str) -> Result<Document, Cause> {
    if text.trim_start().starts_with('[') {
        return Err(Cause::not(
            format,
            "it is a list, as a detector's results and the files of Label Studio and CreateML are; export the labels as COCO",
        ));
    }
    serde_json::from_str(text).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => Cause::CutShort,
        _ => Cause::not(format, error),
    })
}

/// An id or a name as text, so that 7, 7.0 and "7" are the same.
pub(super) fn key(value: &Value, field: &str) -> Result<String, String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Ok(text.trim().to_owned()),
        Value::Number(number) => Ok(number.to_string().trim_end_matches(".0").to_owned()),
        _ => Err(format!("it has no `{field}`")),
    }
}

pub(super) fn number(value: &Value) -> Option<f32> {
    let number = value.as_f64().map(|number| number as f32).or_else(|| text::number(value.as_str()?))?;
    number.is_finite().then_some(number)
}

pub(super) fn flag(value: &Value) -> bool {
    let written = || value.as_str().and_then(text::flag).or_else(|| Some(number(value)? != 0.0));
    value.as_bool().or_else(written).unwrap_or(false)
}
