//! One template at one scale, over the whole image.

use aog_detect::{Error, Observer, Range};
use aog_numeric::{par_map, sort_by_number, try_par_map};
use aog_vision::conventions::wrapped;
use aog_vision::{Pose, Progress, Rect};

use super::fit::{Fit, Freedom, fit, window};
use super::scan::{Peak, Responses, Turn, angle_step};
use super::symmetry::{choose, is_wanted};
use super::track::{Tracker, is_same_turn};
use crate::features::greys::Greys;
use crate::model::template::Template;

/// A template at work on one image.
pub(crate) struct Searcher<'a> {
    pub(crate) template: &'a Template,
    index: usize,
    greys: &'a Greys,
    range: Range,
    turns: Vec<Turn>,
    observer: Observer<'a>,
}

impl<'a> Searcher<'a> {
    /// Of the range, only the turns and facings count.
    pub(crate) fn new(
        template: &'a Template,
        index: usize,
        greys: &'a Greys,
        range: Range,
        observer: Observer<'a>,
    ) -> Self {
        let step = angle_step(template);
        let angles = (0..(360.0 / step).round() as usize).map(|count| wrapped(count as f32 * step));
        let poses =
            angles.flat_map(|angle| [false, true].map(|mirrored| Pose { angle, mirrored, ..Pose::scaled(1.0) }));
        let wanted = poses.filter(|pose| is_wanted(&range, pose));
        let turns = wanted.map(|pose| Turn::new(template, pose.angle, pose.mirrored)).collect();
        Self { template, index, greys, range, turns, observer }
    }

    /// The fits at about this scale. A probe only tests the scale, by its best few peaks.
    pub(crate) fn pass(&self, scale: f32, is_probe: bool) -> Result<Vec<Fit>, Error> {
        /// Peaks are examined so many at a time, whatever the number of threads.
        const BATCH: usize = 4;
        /// The peaks in a row that may fail before the pass ends: at first, and more for each part that is found, since
        /// the pieces of a part look like it too.
        const PATIENCE: usize = 24;
        const PATIENCE_A_PART: usize = 6;
        /// A batch of peaks with this share counts as one miss. Stripes have many such, which may rank above a part.
        const STRONG: f32 = 0.65;
        /// From this score a fit may yet be accepted, if it lies under another.
        const PROMISING: f32 = -1.5;

        let peaks = self.peaks(scale, if is_probe { PROBE_SHARE } else { LEAST_SHARE })?;
        let mut fits = Vec::<Fit>::new();
        let mut patience = PATIENCE;
        let mut misses = 0;
        for (done, batch) in peaks.chunks(BATCH).enumerate().take(if is_probe { 2 } else { usize::MAX }) {
            self.tell(Progress::new(Some(&self.template.label), "refining", done * BATCH, peaks.len()))?;
            misses += if batch[0].share < STRONG { BATCH } else { 1 };
            for fit in par_map(batch, |peak| self.examine(peak, scale)).into_iter().flatten() {
                let score = self.template.calibration.score(fit.evidence);
                patience += PATIENCE_A_PART * usize::from(score >= 0.0);
                if score >= PROMISING {
                    misses = misses.saturating_sub(if score >= 0.0 { usize::MAX } else { 1 });
                }
                fits.push(fit);
            }
            if misses >= patience {
                break;
            }
        }
        Ok(fits)
    }

    fn peaks(&self, scale: f32, least: f32) -> Result<Vec<Peak>, Error> {
        /// The most anchors along a side of a tile. Its responses then stay in the cache.
        const TILE: f32 = 256.0;

        let frame = self.range.area.unwrap_or(self.greys.frame);
        let side = TILE * self.template.coarse.cell * scale;
        let [columns, rows] = [frame.width, frame.height].map(|length| (length / side).ceil() as usize);
        let width = frame.width / columns as f32;
        let height = frame.height / rows as f32;
        let tiles = try_par_map(0..columns * rows, |at| {
            self.tell(Progress::new(Some(&self.template.label), "scanning", at, columns * rows))?;
            let tile = Rect::new(
                frame.x + (at % columns) as f32 * width,
                frame.y + (at / columns) as f32 * height,
                width,
                height,
            );
            Ok::<_, Error>(Responses::new(self.template, self.greys, tile, scale).peaks(&self.turns, least))
        })?;
        let mut peaks: Vec<Peak> = tiles.into_iter().flatten().collect();
        sort_by_number(&mut peaks, |peak| -peak.share);
        Ok(peaks)
    }

    /// Two parts may cross at their middles, so a peak can have several fits.
    fn examine(&self, peak: &Peak, scale: f32) -> Vec<Fit> {
        const MOST_TRIES: usize = 3;

        let template = self.template;
        let mut starts = Tracker::new(template, self.greys, &peak.poses[0]).best(&peak.poses);
        let mut fits = Vec::new();
        for _ in 0..MOST_TRIES {
            let Some(&start) = starts.first() else { break };
            starts.remove(0);
            let window = window(template, self.greys, &start);
            let Some(fit) = fit(template, self.index, &window, start, Freedom::near(scale)) else { break };
            let alike: Vec<Pose> = template.symmetries.iter().map(|it| fit.pose.compose(&it.pose)).collect();
            starts.retain(|other| !alike.iter().any(|pose| is_same_turn(pose, other, angle_step(template))));
            fits.push(choose(template, &window, &self.range, fit));
        }
        fits.retain(|fit| is_wanted(&self.range, &fit.pose));
        fits
    }

    fn tell(&self, progress: Progress) -> Result<(), Error> {
        if (self.observer)(progress).is_break() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// The share of the coarse marks that make a peak: of a part that is half hidden, and of one that can vouch for a scale.
const LEAST_SHARE: f32 = 0.45;
const PROBE_SHARE: f32 = 0.6;
