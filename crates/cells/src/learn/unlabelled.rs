//! Learning from positive and unlabelled data.
//!
//! If only some objects are marked, the network soon gives all of them about the same lower evidence (Elkan and Noto).
//! So what has nearly the evidence of a marked object is taken for an unmarked one, and left out of the loss.

use aog_detect::{Error, Range, rank_within};
use aog_numeric::{median, try_par_map};
use aog_vision::ParseSettings;

use super::photo::Photo;
use super::shape::Shape;
use crate::CellModel;
use crate::model::Ring;
use crate::search::CellDetector;

/// An object has at least this share of the usual evidence of the marked ones. The same holds when parsing.
pub(super) const OBJECT_SHARE: f32 = 0.75;
/// With this share, it is as good as one of them.
const TWIN_SHARE: f32 = 0.9;
/// So many photos show how the model does.
const SAMPLE: usize = 24;

/// What the model finds in its own training photos.
pub(super) struct Survey {
    /// The median evidence of the marked objects that it finds.
    pub(super) usual: f32,
    /// Those with enough of that.
    found: usize,
    marked: usize,
    /// The unmarked finds that have all but the usual evidence. The model's mistakes have less.
    strays: usize,
    /// The marked objects of the photos that may have such.
    partly_marked: usize,
}

impl Survey {
    pub(super) fn new(model: &CellModel, photos: &[Photo]) -> Result<Self, Error> {
        let labelled: Vec<_> = photos.iter().filter(|photo| !photo.objects.is_empty()).collect();
        let sample: Vec<_> = labelled.iter().step_by(labelled.len().div_ceil(SAMPLE).max(1)).collect();
        let finds: Vec<Find> = try_par_map(&sample, |photo| finds(model, photo))?.into_iter().flatten().collect();
        let usual = median(finds.iter().filter(|it| it.is_marked).map(|it| it.evidence));
        let found = finds.iter().filter(|it| it.is_marked && it.is_object(usual)).count();
        let strays = finds.iter().filter(|it| it.may_be_unmarked && it.evidence > TWIN_SHARE * usual).count();
        let marked = sample.iter().map(|photo| photo.objects.len()).sum();
        let partly_marked = sample.iter().filter(|photo| !photo.is_complete).map(|photo| photo.objects.len()).sum();
        Ok(Self { usual, found, marked, strays, partly_marked })
    }

    /// The share of the marked objects that are found.
    pub(super) fn recall(&self) -> f32 {
        (self.found as f32 / self.marked.max(1) as f32).min(1.0)
    }

    /// Leaves the unmarked objects out of the loss, if there are many. A few are rather the model's own mistakes, and
    /// it must learn from those.
    pub(super) fn excuse(&self, model: &CellModel, photos: &mut [Photo]) -> Result<(), Error> {
        /// Many are at least this number, and this share of the marked ones.
        const MANY: (usize, f32) = (6, 0.15);
        /// A ring may fall short of its object's boundary by this factor.
        const MARGIN: f32 = 1.15;

        let is_partial =
            self.usual > 0.0 && self.strays >= MANY.0 && self.strays as f32 >= MANY.1 * self.partly_marked as f32;
        try_par_map(photos, |photo| {
            let finds = if is_partial && !photo.is_complete { finds(model, photo)? } else { Vec::new() };
            let is_other = |it: &Find| photo.others.iter().any(|other| other.bounds.iou(&it.ring.bounds()) > 0.5);
            let strays = finds.iter().filter(|it| it.may_be_unmarked && it.is_object(self.usual) && !is_other(it));
            photo.unlabelled = strays.map(|it| Shape::of_ring(it.ring.grown(MARGIN))).collect();
            Ok(())
        })
        .map(drop)
    }
}

struct Find {
    ring: Ring,
    evidence: f32,
    is_marked: bool,
    /// Whether the labels leave open that it is an object.
    may_be_unmarked: bool,
}

impl Find {
    fn is_object(&self, usual: f32) -> bool {
        self.evidence > OBJECT_SHARE * usual
    }
}

fn finds(model: &CellModel, photo: &Photo) -> Result<Vec<Find>, Error> {
    let mut settings = ParseSettings::default();
    // Nothing needs a mask.
    settings.threshold = f32::INFINITY;
    let mut detector = CellDetector::new(std::slice::from_ref(model), &photo.pyramid, &settings);
    detector.looks = 1;
    let found = rank_within(&detector, &Range::upright(model.scale / photo.shrunk_by), &settings)?;
    let mut objects: Vec<_> = photo.objects.iter().collect();
    aog_numeric::sort_by_number(&mut objects, |it| it.bounds.y);
    let tallest = objects.iter().map(|it| it.bounds.height).fold(0.0, f32::max);
    let find = |ring: Ring, evidence| {
        let first = objects.partition_point(|it| it.bounds.y < ring.centre.y - tallest);
        let is_marked =
            objects[first..].iter().take_while(|it| it.bounds.y <= ring.centre.y).any(|it| it.holds(ring.centre));
        let is_denied = photo.is_complete || photo.counter_examples.iter().any(|area| area.holds(ring.centre));
        Find { ring, evidence, is_marked, may_be_unmarked: !is_marked && !is_denied }
    };
    let finds = found.into_iter().map(|it| find(it.candidate.parse.ring, it.candidate.evidence));
    Ok(finds.filter(|it| it.is_marked || !photo.ignored.iter().any(|area| area.holds(it.ring.centre))).collect())
}
