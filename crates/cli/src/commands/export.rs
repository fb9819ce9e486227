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
    let ExportReport { images, reviewed, unchecked, counts, corrected, deleted, written, .. } =
        export.run(&data, session)?;
    if unchecked > 0 && !export.formats.is_empty() {
        let unreviewed = counted(unchecked, "image");
        session.warn(format_args!(
            "the labels of {unreviewed} hold finds that nobody has checked; --reviewed leaves those out"
        ));
    }
    let objects = counts.values().sum();
    let subject = if counts.is_empty() { String::new() } else { format!("{} in ", counted(objects, "object")) };
    let review = match (reviewed, counts.is_empty()) {
        (0, _) => "Nobody has corrected or confirmed any".to_owned(),
        (_, true) => format!("A person went over {}", counted(reviewed, "image")),
        (_, false) => format!(
            "A person went over {}: {corrected} drawn or changed, {deleted} deleted",
            counted(reviewed, "image")
        ),
    };
    let total = format!("Exported {subject}{}{}", counted(images, "image"), count_lines(&counts));
    Ok(Summary {
        text: format!("{total}\n{review}\nWrote {}", listed(&written)),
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
