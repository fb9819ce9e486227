//! In which order sizes and turns are searched, and when to stop.

mod headings;
mod manuscript;
pub(crate) mod photo;
pub(crate) mod sheet;
mod slide;

use aog_vision::ParseSettings;

use crate::search::{Search, Sweep};
use crate::{Detector, Error, Medium, Observer, Range, Scored, unobserved};

/// The candidates of an image that clash with no better one, best first: all that reach the threshold, and some more.
pub fn rank<D: Detector>(
    detector: &D,
    settings: &ParseSettings,
    observer: Observer,
) -> Result<Vec<Scored<D::Parse>>, D::Error> {
    settings.check().map_err(Error::from)?;
    let mut search = Search::new(detector, settings, observer);
    match detector.medium() {
        Medium::Photo => photo::run(&mut search)?,
        Medium::Sheet => sheet::run(&mut search)?,
        Medium::Manuscript => manuscript::run(&mut search)?,
        Medium::Slide => slide::run(&mut search)?,
    }
    Ok(search.survivors())
}

/// The same in one pass over a range, for training, which knows where to look. Of the settings, only the threshold and
/// `exact` count.
pub fn rank_within<D: Detector>(
    detector: &D,
    range: &Range,
    settings: &ParseSettings,
) -> Result<Vec<Scored<D::Parse>>, D::Error> {
    let sweep = |class| Sweep { class, range: range.clone(), limits: range.clone() };
    let mut search = Search::new(detector, settings, &unobserved);
    search.pass(&(0..detector.classes().len()).map(sweep).collect::<Vec<_>>(), &|_| 0.0)?;
    Ok(search.survivors())
}
