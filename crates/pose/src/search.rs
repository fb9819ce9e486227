//! Finding the parts in an image, from coarse to fine:
//!
//! 1. [`sizes`] decides which scales are searched. At each, a [`pass`] takes the next four steps.
//! 2. A [`scan`] of the whole image tries every turn of 63 marks, on cells of about a 28th of the part.
//! 3. Around its best peaks, [`track`] tries finer steps on cells of half that size.
//! 4. The [`fit`] moves the template onto the image's edges by [`least_squares`], and counts those that it finds.
//! 5. Among poses that look alike, [`symmetry`] chooses by the edges that differ.
//! 6. Of fits that [claim](claims) the same edges, one is kept.
//! 7. A [`polish`] on the image's own pixels gives the last digits.

mod align;
mod claims;
pub(crate) mod fit;
mod least_squares;
pub(crate) mod matched;
pub(crate) mod pass;
pub(crate) mod polish;
pub(crate) mod scan;
mod sizes;
mod symmetry;
pub(crate) mod track;

use aog_detect::{Error, Medium, Observer};
use aog_numeric::par_map;
use aog_vision::{Image, ParseSettings};

use self::fit::Fit;
use self::matched::Match;
use self::polish::polish;

use crate::features::greys::Greys;
use crate::model::PoseModel;

impl PoseModel {
    /// The parts in an image, best first: all that reach the threshold, and then some near misses. It runs on the current
    /// rayon pool.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the observer cancels.
    pub fn find(&self, image: &Image, settings: &ParseSettings, observer: Observer) -> Result<Vec<Match<'_>>, Error> {
        const NEAR_MISSES: usize = 10;

        settings.check()?;
        let greys = Greys::new(image, image.bounds());
        let mut fits =
            claims::settle(&self.templates, sizes::search(&self.templates, &greys, settings, observer)?, greys.frame);
        let is_accepted = |fit: &Fit| fit.score(&self.templates) >= settings.threshold;
        fits.truncate(fits.partition_point(is_accepted) + NEAR_MISSES);
        Ok(par_map(fits, |mut fit| {
            let template = &self.templates[fit.template];
            if is_accepted(&fit) {
                fit.pose = polish(template, &greys, &fit);
            }
            Match::new(template, fit, image.bounds())
        }))
    }

    /// The sizes, facings and turns that [`find`](Self::find) searches with these settings, in words.
    pub fn describe_search(&self, settings: &ParseSettings) -> String {
        aog_detect::describe(&self.templates.iter().map(sizes::class).collect::<Vec<_>>(), Medium::Sheet, settings)
    }
}
