//! The rows of `objects.csv`.

use std::borrow::Cow;
use std::fs::File;
use std::io::Write;

use super::json::ImageLine;

const HEADER: [&str; 12] =
    ["image", "page", "object", "label", "score", "x", "y", "width", "height", "area", "angle", "mirrored"];

pub(crate) struct Table(csv::Writer<File>);

impl Table {
    pub(crate) fn begin(mut file: File, has_accents: bool) -> csv::Result<Self> {
        file.write_all(byte_order_mark(has_accents))?;
        let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        table.write_record(HEADER)?;
        Ok(Self(table))
    }

    pub(crate) fn add(&mut self, line: &ImageLine) -> csv::Result<()> {
        for (object, number) in line.objects().iter().zip(1..) {
            let image = as_text(&line.image);
            let label = as_text(&object.label);
            let rest = (object.score, object.bounds, object.area, object.parse.angle, object.mirrored);
            self.0.serialize((image, line.page, number, label, rest))?;
        }
        Ok(self.0.flush()?)
    }
}

/// Excel garbles accents without the mark, while some programs take it for a part of the first heading.
pub(crate) fn byte_order_mark(has_accents: bool) -> &'static [u8] {
    if has_accents { "\u{feff}".as_bytes() } else { b"" }
}

/// Keeps a spreadsheet from taking a name for a formula.
pub(crate) fn as_text(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}").into() } else { name.into() }
}
