//! The rows of `counts.csv`: one for each image with a column for each class, and then their totals.

use std::fs::File;
use std::io::Write;

use super::json::ImageLine;
use super::table::{Style, as_text, byte_order_mark};

pub(crate) struct Counts {
    rows: csv::Writer<File>,
    classes: Vec<String>,
    totals: Vec<usize>,
    has_reviews: bool,
}

impl Counts {
    pub(crate) fn begin(mut file: File, classes: &[String], style: Style) -> csv::Result<Self> {
        file.write_all(byte_order_mark(style.has_accents))?;
        let mut rows = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        let names = classes.iter().map(|class| as_text(class)).chain(style.has_reviews.then(|| "reviewed".into()));
        rows.serialize((["image", "page", "total"], names.collect::<Vec<_>>()))?;
        rows.flush()?;
        Ok(Self { rows, classes: classes.to_vec(), totals: vec![0; classes.len()], has_reviews: style.has_reviews })
    }

    /// `count` gives the image's objects of a class, or its pixels.
    pub(crate) fn add(
        &mut self,
        line: &ImageLine,
        is_reviewed: bool,
        count: impl Fn(&str) -> usize,
    ) -> csv::Result<()> {
        let counts: Vec<_> = self.classes.iter().map(|class| count(class)).collect();
        self.totals.iter_mut().zip(&counts).for_each(|(total, count)| *total += count);
        self.row(&as_text(&line.image), Some(line.page), &counts, Some(is_reviewed))
    }

    pub(crate) fn finish(mut self) -> csv::Result<()> {
        let totals = std::mem::take(&mut self.totals);
        self.row("total", None, &totals, None)
    }

    fn row(
        &mut self,
        image: &str,
        page: Option<usize>,
        counts: &[usize],
        is_reviewed: Option<bool>,
    ) -> csv::Result<()> {
        let reviews = Vec::from_iter(self.has_reviews.then_some(is_reviewed));
        self.rows.serialize((image, page, counts.iter().sum::<usize>(), counts, reviews))?;
        Ok(self.rows.flush()?)
    }
}
