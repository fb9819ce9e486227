//! Parsing an image. `aog-detect` chooses the views and suppresses across them. In one view:
//!
//! 1. A [`tile`] is read as terminals, so memory does not grow with the sheet. Right angles and mirror images turn the
//!    model; other angles and sizes turn the view.
//! 2. [`votes`] propose places. Photos and exact searches skip this.
//! 3. Dynamic programming [`place`]s the parts around each proposal.
//! 4. The [`fit`] counts what was found, and what in the box is left unexplained. That tells a symbol from one that
//!    contains it.
//!    A printed symbol is [`screen`]ed instead of placed, and verified on the pixels by a [`trace`].
//! 5. Of overlapping [`candidates`] the best calibrated score wins, whatever its class. An accepted object beats a
//!    smaller one in it. Traced symbols clash only over edges, and the one that explains more wins.
//!
//! [`rigid`] parts are found by their edge templates instead, and printed symbols get their exact pose from theirs.
//! Handwriting is left to `aog-handwriting`.

mod candidates;
mod classes;
mod detector;
pub(crate) mod fit;
mod fitted;
mod margins;
mod peaks;
pub(crate) mod place;
pub(crate) mod response_map;
mod rigid;
mod screen;
pub(crate) mod searcher;
mod tile;
pub(crate) mod trace;
mod verify;
mod votes;

use aog_detect::{Medium, Observer, unobserved};
use aog_vision::{Findings, Image, ParseSettings};

use self::classes::classes;
use self::searcher::Searcher;
use crate::error::Error;
use crate::model::PartsModel;
use crate::model::rigid::Templates;

impl PartsModel {
    /// Finds the objects in an image, a tile at a time on the current rayon pool. They have boxes and no masks.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the least size asked for would enlarge the image beyond the limit.
    pub fn parse(&self, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
        self.parse_observed(image, settings, &unobserved)
    }

    /// The same, with an observer that is told of each tile and may cancel the search.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse), or if the observer cancels.
    pub fn parse_observed(
        &self,
        image: &Image,
        settings: &ParseSettings,
        observer: Observer,
    ) -> Result<Findings, Error> {
        if let Some(model) = &self.handwriting {
            return Ok(model.parse(image, settings, observer)?);
        }
        let graphs = &self.graphs;
        match &self.templates {
            Templates::Printed(templates) => {
                let searcher = Searcher::new(graphs, graphs.read(image), image, settings);
                let mut findings = aog_detect::detect(&searcher, settings, observer)?;
                rigid::refine(graphs, templates, image, &mut findings.objects);
                margins::trim(graphs, image, &mut findings);
                rigid::rescale(graphs, &mut findings);
                Ok(findings)
            }
            Templates::Rigid { model, links } => rigid::find(graphs, (model, links), image, settings, observer),
        }
    }

    /// The sizes, facings and turns that [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        if let Some(model) = &self.handwriting {
            return format!("{}; as handwriting", model.describe_search(settings));
        }
        match &self.templates {
            Templates::Printed(_) => aog_detect::describe(&classes(&self.graphs, settings), Medium::Sheet, settings),
            Templates::Rigid { model, .. } => {
                format!("{}; by their edges, as rigid parts", model.describe_search(settings))
            }
        }
    }
}
