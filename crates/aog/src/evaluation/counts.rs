//! How far the numbers of objects that were found lie from those that were labelled.

use aog_vision::metrics::BoxScores;

/// The errors of counting in one or more photos. The default has seen none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CountErrors {
    miscounted: usize,
    labelled: usize,
    /// The photos with a labelled object.
    occupied: usize,
}

impl CountErrors {
    pub(super) fn of_image(boxes: &BoxScores) -> Self {
        let labelled = boxes.objects();
        Self { miscounted: boxes.accepted().abs_diff(labelled), labelled, occupied: labelled.min(1) }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.miscounted += other.miscounted;
        self.labelled += other.labelled;
        self.occupied += other.occupied;
    }

    /// The sum over the photos of |found − labelled|, as a share of all that is labelled, if anything is.
    pub fn error(&self) -> Option<f64> {
        (self.labelled > 0).then(|| self.miscounted as f64 / self.labelled as f64)
    }

    /// Whether there is something to count: the photos that have objects have two or more on average.
    pub fn has_several(&self) -> bool {
        self.labelled >= 2 * self.occupied.max(1)
    }
}
