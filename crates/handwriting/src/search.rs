//! Parsing a page. [`aog_detect`] cuts it into tiles, finds its scale and accepts the symbols. In one tile, [`peaks`]
//! parses every cell at a few sizes, and [`detector`] joins what those have found.

mod detector;
pub(crate) mod peaks;

use aog_detect::{Error, Medium, Observer};
use aog_vision::{Findings, Image, ParseSettings};

use self::detector::{PageDetector, search_classes};
use crate::model::HandwritingModel;

impl HandwritingModel {
    /// Finds the symbols on a page, on the current rayon pool. The observer may cancel.
    ///
    /// The page may have from a third to three times the resolution of those in training. Mirror images are not looked
    /// for, since in writing they mean something else.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the least size asked for would enlarge the image beyond the limit.
    pub fn parse(&self, image: &Image, settings: &ParseSettings, observer: Observer) -> Result<Findings, Error> {
        aog_detect::detect(&PageDetector::new(self, image, settings), settings, observer)
    }

    /// What [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        aog_detect::describe(&search_classes(self), Medium::Manuscript, settings)
    }
}
