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
pub(crate) mod margins;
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
use aog_vision::terminals::TerminalKind;
use aog_vision::{Detection, Findings, Image, ParseSettings};

use self::classes::classes;
use self::searcher::Searcher;
use crate::error::Error;
use crate::features::channel::contrast;
use crate::model::PartsModel;
use crate::model::group::{Finder, Group};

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
        // Every class competes for its objects, whether or not it is asked for.
        let mut of_all = settings.clone();
        of_all.classes.clear();
        let mut findings = Findings::default();
        for (index, group) in self.groups.iter().enumerate() {
            let mut own = group.parse(image, &of_all, observer)?;
            self.counter_examples.reject(image, &mut own, settings);
            if index == 0 {
                findings = own;
            } else {
                join(&mut findings, own);
            }
        }
        settings.restrict(&mut findings, &image.bounds());
        Ok(findings)
    }

    /// The sizes, facings and turns that [`parse`](Self::parse) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        self.groups.iter().map(|group| group.describe_search(settings)).collect::<Vec<_>>().join("; ")
    }
}

/// Adds the findings of another search. Where both found one object, the higher score has it.
fn join(ours: &mut Findings, mut theirs: Findings) {
    /// Parts in a heap share less of their union.
    const SAME: f32 = 0.5;

    let beats = |one: &Detection, other: &Detection| one.score >= other.score && one.bounds.iou(&other.bounds) > SAME;
    theirs.objects.retain(|own| !ours.objects.iter().any(|rival| beats(rival, own)));
    ours.objects.retain(|own| !theirs.objects.iter().any(|rival| beats(rival, own)));
    aog_detect::merge(ours, theirs);
    ours.near_misses.retain(|miss| !ours.objects.iter().any(|object| beats(object, miss)));
}

impl Group {
    pub(crate) fn parse(&self, image: &Image, settings: &ParseSettings, observer: Observer) -> Result<Findings, Error> {
        let mut findings = self.search(&self.channel.of(image), settings, observer)?;
        // A drawing may come in any ink. A photo keeps its channel, since the sign of an edge counts there.
        let is_drawn = self.graphs.terminals != TerminalKind::Gabor && !matches!(self.finder, Finder::Rigid { .. });
        let clearer = self.channel.or_clearer(is_drawn.then(|| contrast([(image, image.bounds())])).as_slice());
        // As well, not instead: what shows in that channel may be the paper's ruling, and the ink be white in it.
        if clearer != self.channel {
            join(&mut findings, self.search(&clearer.of(image), settings, observer)?);
        }
        Ok(findings)
    }

    fn search(&self, image: &Image, settings: &ParseSettings, observer: Observer) -> Result<Findings, Error> {
        let graphs = &self.graphs;
        match &self.finder {
            Finder::Graphs(templates) => {
                let searcher = Searcher::new(graphs, graphs.read(image), image, settings);
                let mut findings = aog_detect::detect(&searcher, settings, observer)?;
                rigid::refine(graphs, templates, image, &mut findings.objects);
                margins::trim(graphs, image, &mut findings);
                rigid::rescale(graphs, &mut findings);
                Ok(findings)
            }
            Finder::Rigid { model, links } => rigid::find(graphs, (model, links), image, settings, observer),
            Finder::Handwriting(model) => Ok(model.parse(image, settings, observer)?),
        }
    }

    fn describe_search(&self, settings: &ParseSettings) -> String {
        match &self.finder {
            Finder::Graphs(_) => aog_detect::describe(&classes(&self.graphs, settings), Medium::Sheet, settings),
            Finder::Rigid { model, .. } => {
                format!("{}; by their edges, as rigid parts", model.describe_search(settings))
            }
            Finder::Handwriting(model) => format!("{}; as handwriting", model.describe_search(settings)),
        }
    }
}
