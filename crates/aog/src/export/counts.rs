//! The rows of `counts.csv`: one for each image, with a column for each class.

use std::fs::File;
use std::io::Write;

use super::json::ImageLine;
use super::table::{as_text, byte_order_mark};

pub(crate) struct Counts {
    rows: csv::Writer<File>,
    classes: Vec<String>,
}

impl Counts {
    pub(crate) fn begin(mut file: File, classes: &[&str], has_accents: bool) -> csv::Result<Self> {
        file.write_all(byte_order_mark(has_accents))?;
        let mut rows = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        rows.serialize((["image", "page", "total"], classes.iter().map(|class| as_text(class)).collect::<Vec<_>>()))?;
        rows.flush()?;
        Ok(Self { rows, classes: classes.iter().map(|&class| class.to_owned()).collect() })
    }

    pub(crate) fn add(&mut self, line: &ImageLine) -> csv::Result<()> {
        let count = |class: &String| line.objects().iter().filter(|object| object.label == *class).count();
        let counts: Vec<_> = self.classes.iter().map(count).collect();
        self.rows.serialize((as_text(&line.image), line.page, line.objects().len(), counts))?;
        Ok(self.rows.flush()?)
    }
}
