//! The rows of `objects.csv`.

use std::borrow::Cow;
use std::io::Write;

use super::json::ImageLine;

pub(super) const HEADER: [&str; 12] =
    ["image", "page", "object", "label", "score", "x", "y", "width", "height", "area", "angle", "mirrored"];

pub(super) fn write_rows(table: &mut csv::Writer<impl Write>, line: &ImageLine) -> csv::Result<()> {
    for (object, number) in line.objects().iter().zip(1..) {
        let (image, label, angle) = (as_text(&line.image), as_text(&object.label), object.parse.angle);
        table.serialize((
            image,
            line.page,
            number,
            label,
            object.score,
            object.bounds,
            object.area,
            angle,
            object.mirrored,
        ))?;
    }
    Ok(table.flush()?)
}

/// Keeps a spreadsheet from taking a name for a formula.
pub(super) fn as_text(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}").into() } else { name.into() }
}
