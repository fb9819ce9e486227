//! `aog export`.

use anyhow::Result;
use aog::{Export, ExportReport, Selection, Session, counted};
use serde_json::json;

use crate::arguments;
use crate::summary::{Summary, count_lines, listed};

pub(super) fn run(arguments: &arguments::Export, session: &Session) -> Result<Summary> {
    let mut data = Selection::of_all(arguments.data.clone());
    data.classes = arguments.classes.clone();
    let mut export = Export::new(&arguments.output);
    export.formats = arguments.formats.clone();
    export.only_reviewed = arguments.reviewed;
    let ExportReport { images, reviewed, counts, corrected, deleted, written, .. } = export.run(&data, session)?;
    if reviewed < images && !export.formats.is_empty() {
        let unreviewed = counted(images - reviewed, "image");
        session.warn(format_args!(
            "the labels of {unreviewed} are a model's, which nobody has checked; --reviewed leaves those out"
        ));
    }
    let objects = counts.values().sum();
    let (subject, changes) = match counts.is_empty() {
        true => Default::default(),
        false => (
            format!("{} in ", counted(objects, "object")),
            format!(", drew or changed {}, and deleted {deleted}", counted(corrected, "object")),
        ),
    };
    Ok(Summary {
        text: format!(
            "Exported {subject}{}{}\nA person went over {}{changes}\nWrote {}",
            counted(images, "image"),
            count_lines(&counts),
            counted(reviewed, "image"),
            listed(&written)
        ),
        json: json!({
            "images": images,
            "objects": objects,
            "counts": counts,
            "reviewed": reviewed,
            "corrected": corrected,
            "deleted": deleted,
            "output": export.output.to_string_lossy(),
        }),
    })
}
