//! The HTML report, written as a stream so that no photo is held after its card.
//!
//! The page holds its styles and scripts (`report/page`), and a small *entry* for each photo with its counts and what to
//! check in it. The rest of a photo, its *body*, is read only when it comes into view.

mod card;
mod checks;
mod doubts;
mod json;
mod marks;
mod mistakes;
mod page;
mod scene;
mod store;
mod tiles;
mod totals;

use std::io::{self, Write};
use std::path::PathBuf;

use aog_vision::PartSketch;
use serde_json::json;

pub use self::card::Card;
pub use self::store::is_report_data;
use self::store::{Body, Store};
use self::totals::Totals;
use crate::graph::sketch_svg;
use crate::markup::Text;
use crate::portrait::Portrait;

/// What an [`HtmlReport`] says before its photos, and where it keeps them. Start from [`new`](Self::new).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReportSettings {
    /// The page's title.
    pub title: String,
    /// A line below it.
    pub subtitle: String,
    /// The classes that are counted, in the order of their colours.
    pub portraits: Vec<Portrait>,
    /// The parts that the model learned.
    pub sketches: Vec<PartSketch>,
    /// A folder beside the page, which is made if the photos are too many or too large for one file. It must hold no
    /// [data](is_report_data) of another report. Without one, the page holds all.
    pub folder: Option<PathBuf>,
    /// How many photos are to come, if that is known.
    pub photos: usize,
}

impl ReportSettings {
    /// A page that holds all, and knows no class yet.
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        let title = title.into();
        Self { title, subtitle: subtitle.into(), portraits: Vec::new(), sketches: Vec::new(), folder: None, photos: 0 }
    }
}

/// An HTML page to review findings in: counts, what to check, and each photo at full resolution. It needs no server.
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
    store: Store,
    totals: Totals,
}

impl<W: Write> HtmlReport<W> {
    /// Writes the head of a self-contained page: a title, a line below it, and the model's classes if there are any.
    pub fn begin(out: W, title: &str, subtitle: &str, classes: &[PartSketch]) -> io::Result<Self> {
        let mut settings = ReportSettings::new(title, subtitle);
        settings.portraits = classes.iter().map(Portrait::of_sketch).collect();
        settings.sketches = classes.to_vec();
        Self::with_settings(out, &settings)
    }

    /// The same for a page that may keep its photos in a folder.
    pub fn with_settings(mut out: W, settings: &ReportSettings) -> io::Result<Self> {
        let ReportSettings { title, subtitle, portraits, sketches, folder, photos } = settings;
        let drawings = sketches.iter().map(|class| json!([class.node, sketch_svg(std::slice::from_ref(class))]));
        let model = (!sketches.is_empty()).then(|| Body::new(&drawings.collect()));
        let mut store = Store::new(folder.clone(), *photos);
        let key = model.as_ref().map(Body::key);
        page::write_head(&mut out, [title, subtitle], portraits, store.folder_name(), key)?;
        model.iter().try_for_each(|model| store.put(&mut out, "0", model))?;
        Ok(Self { out, store, totals: Totals::default() })
    }

    /// Adds a photo, and flushes the writer, so that the page of a run that is cut short shows what was done.
    pub fn add(&mut self, card: &Card) -> io::Result<()> {
        self.totals.add(&card.totals);
        let photo = self.totals.photos;
        self.store.put(&mut self.out, &photo.to_string(), &card.body)?;
        for (tile, number) in card.tiles.iter().zip(1..) {
            self.store.put(&mut self.out, &format!("{photo}-{number}"), tile)?;
        }
        writeln!(self.out, r#"<script type="application/json" class="entry">{}</script>"#, card.entry)?;
        self.out.flush()
    }

    /// Notes an input that was skipped; `reason` should name it.
    pub fn skip(&mut self, reason: &str) -> io::Result<()> {
        self.totals.skipped += 1;
        writeln!(self.out, r#"<p class="skipped">{}</p>"#, Text(reason))
    }

    /// Writes the totals, which the page shows at its top, and flushes the writer.
    pub fn finish(mut self) -> io::Result<W> {
        writeln!(self.out, "<p class=\"totals\">{}</p>\n</body>\n</html>", self.totals)?;
        self.out.flush()?;
        Ok(self.out)
    }
}
