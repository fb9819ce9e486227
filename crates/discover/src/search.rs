//! Parsing an image. Each aspect is a class of `aog-detect`. All share the edgelets of a view, where their templates
//! propose; points propose once for the whole image, at any turn. A proposal then gets its other cues, and its pose is
//! polished if that may get it accepted.

pub(crate) mod candidates;
mod classes;
pub(crate) mod concepts;
pub(crate) mod constellation;
mod detector;
pub(crate) mod mask;
mod parse_tree;
pub(crate) mod template;
mod turns;

use aog_detect::{Medium, Observer};
use aog_vision::{Findings, Image, ParseSettings, Pyramid, Rotation};

use self::candidates::Searcher;
use self::classes::{classes, describe_usual, with_usual_sizes};
use crate::error::Error;
use crate::features::margins::Trimmed;
use crate::model::{DiscoveredModel, Parser};

impl DiscoveredModel {
    /// Finds and parses the objects in an image, on the current rayon pool. Each one's label names its aspect.
    ///
    /// The sizes that it searches by default do not depend on how the training images were framed.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, if the least size asked for would enlarge the image beyond the limit, or if an
    /// exact search is asked of interest points.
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
        settings.check()?;
        let photo = Trimmed::when(self.trims, image);
        let findings = match &self.parser {
            Parser::Aspects(model) if settings.exact && model.projection.is_some() => return Err(Error::NotExact),
            Parser::Aspects(model) => {
                let pyramid = Pyramid::new(&photo.image);
                aog_detect::detect(&Searcher::new(model, &pyramid, settings.rotation), settings, observer)?
            }
            Parser::SelfTrained(model) => {
                model.parse_observed(&photo.image, &with_usual_sizes(&photo.image, settings), observer)?
            }
        };
        Ok(photo.restore(findings))
    }

    /// The sizes, facings and turns that [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        let Parser::Aspects(model) = &self.parser else {
            return format!("{} {}", self.labels().join(", "), describe_usual(settings));
        };
        let turns_freely = model.projection.is_some() && settings.rotation == Rotation::AsTrained;
        aog_detect::describe(&classes(model), Medium::Photo, settings)
            + if turns_freely { ", or at any turn that its points show" } else { "" }
    }
}
