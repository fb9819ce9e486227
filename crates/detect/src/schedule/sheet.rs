//! The search of a sheet, on which all objects share one scale.

use aog_vision::Rotation;

use crate::search::{Search, Sweep};
use crate::{Detector, Range};

pub(crate) fn run<D: Detector>(search: &mut Search<D>) -> Result<(), D::Error> {
    let settings = search.settings;
    let frame = search.frame();
    let sweeps = search.detector.classes().iter().enumerate().map(|(index, class)| {
        let lengths = settings.size.or(class.seen.pixels).unwrap_or((class.length, class.length));
        let mut range = Range::new(class, lengths, &frame, settings);
        if settings.rotation == Rotation::AsTrained && class.other_turns != Rotation::None {
            range = range.turned(class.other_turns);
        }
        Sweep { class: index, limits: range.clone(), range }
    });
    search.pass(&sweeps.collect::<Vec<_>>(), &|_| 0.0)
}
