//! Parsing an image. [`aog_detect`] chooses the views and accepts the objects, and calls on [`detector`] for these steps:
//!
//! | Step | Module | Method |
//! |---|---|---|
//! | Sight | [`compass`], [`turns`] | For many turns: a rough template for each heading, or the large parts on steered features |
//! | Propose | [`scan`] | A cascade of dynamic programmes over the large parts, with distance transforms |
//! | Refine | [`refine`] | The same over all parts, near the proposal; hill climbing in size and turn |
//! | Score | [`verify`] | For an outline, a second-stage classifier on the region that it encloses |
//! | Report | [`detection`] | A mask by [`segment`], or keypoints by [`keypoints`], with their [`doubt`] |
//!
//! With trained terminals, each step also has a [`reading`] of a pretrained network's features, which gives the score too.
//! [`glances`] says how much of the image the network sees.

mod blank;
mod compass;
mod detection;
mod detector;
mod doubt;
mod ensemble;
mod field;
mod glances;
mod hypothesis;
mod keypoints;
mod marginals;
mod placement;
mod reading;
mod refine;
mod scan;
mod searcher;
mod segment;
mod shape_regression;
mod turns;
mod verify;

use aog_detect::{Medium, Observer};
use aog_vision::{Findings, Image, ParseSettings, Pyramid};

pub(crate) use detector::ObjectDetector;
use detector::search_class;
pub(crate) use ensemble::ensemble;
pub(crate) use field::Field;
pub(crate) use glances::best_in;
pub(crate) use hypothesis::Hypothesis;
pub(crate) use placement::{Placed, Placement};
pub(crate) use reading::Reading;
pub(crate) use refine::{ANGLE_STEP, CONTEXT, SCALE_STEP, window_around};
pub(crate) use searcher::Searcher;
pub(crate) use segment::{Canvas, Cues};

use crate::{Error, ObjectModel};

impl ObjectModel {
    /// Finds and parses the objects in an image, on the current rayon pool. Each gets a mask or keypoints if its class
    /// was learned from those.
    ///
    /// Unless the settings give a size, it searches from a third to three times the sizes seen in training, in pixels
    /// and as shares of the frame.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, the least size asked for would enlarge the image beyond the limit, or a loaded
    /// model lacks [its features](Self::attach).
    pub fn parse(&self, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
        self.parse_observed(image, settings, &aog_detect::unobserved)
    }

    /// The same, with an observer that is told of the progress and may cancel.
    pub fn parse_observed(
        &self,
        image: &Image,
        settings: &ParseSettings,
        observer: Observer,
    ) -> Result<Findings, Error> {
        let mut findings = Findings::default();
        if !self.classes.is_empty() {
            let pyramid = Pyramid::new(image);
            findings = match &self.features {
                Some(slot) => glances::find(&self.classes, slot.map()?, &pyramid, settings, observer)?,
                None => aog_detect::detect(
                    &ObjectDetector::new(&self.classes, &pyramid, settings.exact),
                    settings,
                    observer,
                )?,
            };
        }
        if !self.cells.is_empty() {
            aog_detect::merge(&mut findings, aog_cells::parse(&self.cells, image, settings, observer)?);
        }
        self.counter_examples.reject(image, &mut findings, settings);
        Ok(findings)
    }

    /// The sizes, facings and turns that [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        let classes: Vec<_> = self.classes.iter().map(|class| search_class(class, settings.exact)).collect();
        let both = [
            aog_detect::describe(&classes, Medium::Photo, settings),
            aog_cells::describe_search(&self.cells, settings),
        ];
        both.into_iter().filter(|words| !words.is_empty()).collect::<Vec<_>>().join("; ")
    }
}
