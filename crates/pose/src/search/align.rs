//! The exact pose of an object that was found by other means.

use aog_vision::{Image, Pose};

use super::fit::{Freedom, fit, window};
use super::matched::Match;
use super::polish::polish;
use super::scan::{Responses, Turn};
use super::track::Tracker;
use crate::features::greys::Greys;
use crate::model::template::Template;

impl Template {
    /// The match near a `guess` for the box frame, which may be off by a tenth of its size and by ten degrees. `None` if its
    /// edges do not fit there. Where they leave the angle in doubt, that of the guess stays.
    pub fn align(&self, image: &Image, guess: &Pose) -> Option<Match<'_>> {
        /// In cells of the scan.
        const REACH: usize = 3;
        /// In degrees.
        const TURNS: [f32; 3] = [0.0, -6.0, 6.0];
        /// A turn is believed of a fit that is close; or fairly so, and this much closer than without it. A stretched
        /// symbol also fits better askew.
        const CLOSE: f32 = 0.93;
        const FAIRLY_CLOSE: f32 = 0.85;
        const CLOSER: f32 = 0.06;

        let guess = guess.shifted(self.bounds.centre() * -1.0);
        let greys = Greys::new(image, self.extent_at(&guess).grown(0.5 * self.layout.radius * guess.scale));
        let turns = TURNS.map(|by| Turn::new(self, guess.angle + by, guess.mirrored));
        let peak =
            Responses::around(self, &greys, guess.origin, guess.scale, REACH).peaks(&turns, 0.0).into_iter().next()?;
        let start = *Tracker::new(self, &greys, &peak.poses[0]).best(&peak.poses).first()?;
        let window = window(self, &greys, &start);
        let free = Freedom::near(guess.scale);
        let held = || fit(self, 0, &window, Pose { angle: guess.angle, ..start }, Freedom { turns: false, ..free });
        let mut fit = match self.pivot.is_none().then(|| fit(self, 0, &window, start, free)).flatten() {
            Some(turned) if turned.closeness >= CLOSE => turned,
            Some(turned) => {
                let held = held().filter(|held| held.closeness + CLOSER > turned.closeness);
                held.or((turned.closeness >= FAIRLY_CLOSE).then_some(turned))?
            }
            None => held()?,
        };
        (fit.evidence >= self.calibration.threshold).then(|| {
            fit.pose = polish(self, &greys, &fit);
            Match::new(self, fit, image.bounds())
        })
    }
}
