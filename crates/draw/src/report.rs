//! The HTML report, written as a stream so that no photo is held after its card.

mod boxed;
mod card;
mod scene;
mod tree;

use std::io::{self, Write};

use aog_vision::PartSketch;

pub use self::card::Card;
use crate::markup::{Text, counted};
use crate::sketch_svg;

/// One self-contained HTML page: each photo with its masks, coloured parts, parse trees and near misses.
///
/// ```
/// use aog_draw::{Card, HtmlReport};
/// use aog_vision::{Findings, Image};
///
/// let mut report = HtmlReport::begin(Vec::new(), "Horses", "Searched all sizes.", &[])?;
/// report.add(&Card::new("field.jpg", &Image::from_fn(4, 3, |_, _| [0, 128, 0]), &Findings::default()))?;
/// let page = String::from_utf8(report.finish()?).unwrap();
/// assert!(page.contains("0 objects in 1 photo"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct HtmlReport<W> {
    out: W,
    photos: usize,
    /// None if no photo was searched for objects.
    objects: Option<usize>,
    without_object: usize,
    skipped: usize,
}

impl<W: Write> HtmlReport<W> {
    /// Writes the head of the page: a title, a line below it, and a drawing of the model's classes if there are any.
    pub fn begin(mut out: W, title: &str, subtitle: &str, classes: &[PartSketch]) -> io::Result<Self> {
        write!(
            out,
            include_str!("report/head.html"),
            title = Text(title),
            subtitle = Text(subtitle),
            style = include_str!("report/style.css"),
            script = include_str!("report/highlight.js"),
        )?;
        if !classes.is_empty() {
            let drawing = sketch_svg(classes);
            writeln!(out, r#"<details class="model"><summary>What the model learned</summary>{drawing}</details>"#)?;
        }
        Ok(Self { out, photos: 0, objects: None, without_object: 0, skipped: 0 })
    }

    /// Adds a photo.
    pub fn add(&mut self, card: &Card) -> io::Result<()> {
        self.photos += 1;
        self.objects = card.objects.map(|count| count + self.objects.unwrap_or(0)).or(self.objects);
        self.without_object += usize::from(card.objects == Some(0));
        card.write(&mut self.out, self.photos)
    }

    /// Notes an input that was skipped; `reason` should name it.
    pub fn skip(&mut self, reason: &str) -> io::Result<()> {
        self.skipped += 1;
        writeln!(self.out, r#"<p class="skipped"><b>Skipped</b> {}</p>"#, Text(reason))
    }

    /// Writes the totals, which the page shows at its top, and flushes the writer.
    pub fn finish(mut self) -> io::Result<W> {
        let objects = self.objects.map(|count| format!("{} in ", counted(count, "object"))).unwrap_or_default();
        let photos = counted(self.photos, "photo");
        write!(self.out, r#"<p class="totals"><b>{objects}{photos}</b>"#)?;
        for (count, what) in [(self.without_object, "without an object"), (self.skipped, "skipped")] {
            if count > 0 {
                write!(self.out, " · {count} {what}")?;
            }
        }
        writeln!(self.out, "</p>\n</body>\n</html>")?;
        self.out.flush()?;
        Ok(self.out)
    }
}
