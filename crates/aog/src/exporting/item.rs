//! One image of an export, before and after its objects are settled.

use std::collections::HashSet;
use std::path::Path;

use aog_io::{Loaded, Note, Scale};
use aog_vision::{Annotation, Part, Rect};

use crate::classes::Classes;
use crate::export::json::ImageLine;
use crate::export::table::Review;
use crate::pages::{Page, Photo};
use crate::{Detection, Findings, Image, Session, Skip};

/// All that is to be exported.
pub(super) struct Source {
    pub(super) classes: Classes,
    pub(super) items: Vec<Item>,
}

type Settle = Box<dyn Fn(&Classes, &Session) -> Result<Settled, Skip> + Sync>;

pub(super) struct Item {
    pub(super) page: Page,
    /// Of its files, without an extension.
    pub(super) name: String,
    /// What a TPS file calls it.
    pub(super) id: String,
    pub(super) scale: Option<Scale>,
    /// Whether a person may have gone over it.
    pub(super) is_reviewed: bool,
    /// Reads the image and its labels.
    pub(super) settle: Settle,
}

pub(super) struct Settled {
    /// The rows of the tables.
    pub(super) line: ImageLine,
    pub(super) review: Review,
    /// The same objects, to draw.
    pub(super) findings: Findings,
    /// Labelled parts, such as `dog/ear`.
    pub(super) parts: Vec<Detection>,
    pub(super) ignored: Vec<Annotation>,
    /// Whether its labels only say what it does not hold.
    pub(super) is_unlabelled: bool,
    /// How many finds a person deleted.
    pub(super) deleted: usize,
    /// The rows of a parse hold without it.
    pub(super) image: Option<Image>,
    pub(super) skips: Vec<Skip>,
    pub(super) notes: Vec<Note>,
}

impl Settled {
    pub(super) fn new(line: ImageLine, findings: Findings, image: Option<Image>) -> Self {
        let review = Review::default();
        Self {
            line,
            review,
            findings,
            parts: Vec::new(),
            ignored: Vec::new(),
            is_unlabelled: false,
            deleted: 0,
            image,
            skips: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Whether a person has gone over the image, and seen every object.
    pub(super) fn is_vouched_for(&self) -> bool {
        self.review.is_reviewed && self.review.changes.len() == self.line.objects().len()
    }

    /// Drops the objects that no person has seen.
    pub(super) fn keep_reviewed(&mut self) {
        self.findings.objects.truncate(self.review.changes.len());
        self.line.objects.iter_mut().for_each(|rows| rows.truncate(self.review.changes.len()));
    }

    /// Takes over all of a photo's labels but its objects, and gives those.
    pub(super) fn absorb(&mut self, Loaded { example, problems, notes, .. }: Loaded) -> Vec<Detection> {
        let frame = example.image.bounds();
        self.is_unlabelled = example.objects.is_empty() && !example.is_complete && !example.counter_examples.is_empty();
        let (parts, objects): (Vec<_>, Vec<_>) = example.objects.into_iter().partition(Annotation::is_part);
        self.parts = parts.into_iter().map(|part| as_detection(part, &frame)).collect();
        self.ignored = example.ignored;
        self.skips.extend(problems.iter().map(Skip::from));
        self.notes = notes;
        objects.into_iter().map(|object| as_detection(object, &frame)).collect()
    }
}

fn as_detection(Annotation { label, bounds, mask, keypoints, .. }: Annotation, frame: &Rect) -> Detection {
    let mut object = Detection::new(&label, Part::new(&label, bounds, 0.0));
    let size = (frame.width as usize, frame.height as usize);
    object.mask =
        mask.map(|mask| if (mask.width(), mask.height()) == size { mask } else { mask.resized(size.0, size.1) });
    object.keypoints = keypoints;
    object.cut = aog_detect::is_cut(&bounds, frame);
    object
}

/// The photo of some labels, with the levels of its own file if it has one.
pub(super) fn photo_of(page: &Page, loaded: &Loaded, session: &Session) -> Photo {
    let shown = &loaded.example.image;
    let own = page.read_in_full(&session.reading).ok().filter(|photo| photo.image.bounds() == shown.bounds());
    own.unwrap_or_else(|| Photo { image: shown.clone(), levels: None })
}

/// Turns the names of a parse's files, which may lie in folders, into stems of which no two are alike.
#[derive(Default)]
pub(super) struct Stems(HashSet<String>);

impl Stems {
    pub(super) fn next(&mut self, name: &Path) -> String {
        // `STEM.page2.png` would be read as a page of another file.
        let stem = name.with_extension("").to_string_lossy().replace(['/', '\\'], "_").replace(".page", "_page");
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        std::iter::once(stem.clone()).chain(numbered).find(|it| self.0.insert(it.to_lowercase())).unwrap_or_default()
    }
}
