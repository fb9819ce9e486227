//! One search in progress: passes add candidates to it, and suppression ends it.

use aog_numeric::{sort_by_number, try_par_map};
use aog_vision::conventions::wrapped;
use aog_vision::{ParseSettings, Progress, Rect};
use rayon::prelude::*;

use crate::calibration::GOOD_FIT;
use crate::view::{Level, levels};
use crate::{Candidate, Detector, Error, Observer, Range, Scored, USUAL_SCORE, View, suppress};

/// The most model pixels of one level, in millions.
const MOST_MEGAPIXELS: f32 = 2048.0;

/// What a pass searches for one class.
pub(crate) struct Sweep {
    pub(crate) class: usize,
    /// Where views are scanned.
    pub(crate) range: Range,
    /// Where refinement may go from there.
    pub(crate) limits: Range,
}

/// What a candidate's size and turn take from its score.
pub(crate) type Penalty<'a, P> = &'a (dyn Fn(&Candidate<P>) -> f32 + Sync);

pub(crate) struct Search<'a, D: Detector> {
    pub(crate) detector: &'a D,
    pub(crate) settings: &'a ParseSettings,
    observer: Observer<'a>,
    /// What earlier passes have scanned.
    scanned: Vec<Level>,
    /// For each class, whether a pass has been run for it.
    begun: Vec<bool>,
    /// Every refined candidate, not yet suppressed.
    pub(crate) found: Vec<Scored<D::Parse>>,
}

impl<'a, D: Detector> Search<'a, D> {
    pub(crate) fn new(detector: &'a D, settings: &'a ParseSettings, observer: Observer<'a>) -> Self {
        let begun = vec![false; detector.classes().len()];
        Self { detector, settings, observer, scanned: Vec::new(), begun, found: Vec::new() }
    }

    /// Forgets all that was scanned and found.
    pub(crate) fn restart(&mut self) {
        *self = Self::new(self.detector, self.settings, self.observer);
    }

    pub(crate) fn frame(&self) -> Rect {
        self.detector.image().bounds()
    }

    /// Scans what the sweeps hold and no earlier pass did, and refines the best proposals.
    pub(crate) fn pass(&mut self, sweeps: &[Sweep], penalty: Penalty<D::Parse>) -> Result<(), D::Error> {
        sweeps.iter().try_for_each(|sweep| self.check_size(sweep))?;
        let classes = self.detector.classes();
        let mut levels = levels(classes, sweeps.iter().map(|sweep| (sweep.class, &sweep.range)));
        for level in &mut levels {
            let earlier = self.scanned.iter().filter(|other| other.pose == level.pose && other.area == level.area);
            let earlier: Vec<_> = earlier.flat_map(|other| &other.targets).collect();
            level.targets.retain(|target| !earlier.contains(&target));
        }
        let views: Vec<View> = levels.iter().flat_map(|level| level.tiles(classes, &self.frame())).collect();
        self.scanned.extend(levels);
        self.examine(&views, sweeps, penalty)
    }

    /// Scans the views, and refines the best proposals within the limits of the sweeps.
    pub(crate) fn examine(
        &mut self,
        views: &[View],
        sweeps: &[Sweep],
        penalty: Penalty<D::Parse>,
    ) -> Result<(), D::Error> {
        let classes = self.detector.classes();
        let mut proposals = self.scan(views)?;
        for Sweep { class, limits, .. } in sweeps {
            let mut own: Vec<_> = proposals.extract_if(.., |proposal| proposal.class == *class).collect();
            if !std::mem::replace(&mut self.begun[*class], true) {
                own.extend(self.detector.propose_anywhere(*class, limits)?);
            }
            match classes[*class].sampling.patience {
                Some(patience) => self.refine_best(*class, own, limits, patience, penalty)?,
                None => {
                    let scored: Vec<_> = own.into_iter().map(|candidate| self.scored(candidate, penalty)).collect();
                    self.found.extend(scored);
                }
            }
        }
        Ok(())
    }

    /// The proposals of these views, in their order.
    pub(crate) fn scan(&self, views: &[View]) -> Result<Vec<Candidate<D::Parse>>, D::Error> {
        self.each_view(views, |view| self.detector.propose(view))
    }

    /// What `look` finds in these views, in their order.
    pub(crate) fn each_view<T: Send>(
        &self,
        views: &[View],
        look: impl Fn(&View) -> Result<Vec<T>, D::Error> + Sync,
    ) -> Result<Vec<T>, D::Error> {
        let propose = |(index, view)| {
            self.tell(Progress::new(None, "scanning", index, views.len()))?;
            look(view)
        };
        let found: Vec<_> = views.par_iter().enumerate().with_max_len(1).map(propose).collect::<Result<_, _>>()?;
        Ok(found.into_iter().flatten().collect())
    }

    /// Refines objects from the best proposal down, until `patience` in a row are rejected.
    fn refine_best(
        &mut self,
        class: usize,
        mut proposals: Vec<Candidate<D::Parse>>,
        limits: &Range,
        patience: usize,
        penalty: Penalty<D::Parse>,
    ) -> Result<(), D::Error> {
        /// After a streak of finds, up to so many objects are refined side by side, whatever the number of threads.
        const MOST_AT_ONCE: usize = 16;
        /// Degrees within which two candidates have the same turn.
        const SAME_TURN: f32 = 10.0;
        /// A candidate is promising if it is accepted, or its score is within this of its class's best.
        const BELOW_BEST: f32 = 0.6;
        /// Misses in a row that end a pruned pass once the class has an object: further ones rank close behind it.
        const PATIENCE_AFTER_FIND: usize = 3;
        /// One miss by this much does the same.
        const CLEAR_MISS: f32 = 0.75;

        let detector = self.detector;
        let own = &detector.classes()[class];
        let threshold = self.settings.threshold;
        let mut best = f32::NEG_INFINITY;
        for earlier in self.found.iter().filter(|earlier| earlier.candidate.class == class) {
            best = best.max(earlier.score);
            // A fit that is worse than usual must not keep the same object from being tried at another turn.
            let is_settled = |proposal: &Candidate<_>| {
                let is_turned = wrapped(proposal.pose.angle - earlier.candidate.pose.angle).abs() > SAME_TURN;
                (!is_turned || earlier.score >= USUAL_SCORE) && self.settles(earlier, proposal)
            };
            proposals.retain(|proposal| !is_settled(proposal));
        }
        sort_by_number(&mut proposals, |it| -it.evidence);
        let total = proposals.len();
        let most_at_once = if detector.refines_in_turn() { 1 } else { MOST_AT_ONCE };
        let (mut misses, mut streak) = (0, 0);
        let is_pruned = |best: f32| best >= threshold && !self.settings.exact;
        while !proposals.is_empty()
            && misses < if is_pruned(best) { patience.min(PATIENCE_AFTER_FIND) } else { patience }
        {
            self.tell(Progress::new(Some(&own.label), "refining", total - proposals.len(), total))?;
            let objects = next_objects(&mut proposals, (streak / 2).clamp(1, most_at_once));
            let next_evidence = proposals.first().map_or(f32::NEG_INFINITY, |next| next.evidence);
            let refine = |object: Vec<Candidate<D::Parse>>| {
                let promising = own.calibration.evidence((best - BELOW_BEST).min(threshold) + penalty(&object[0]));
                let is_in_turn = object[0].evidence >= next_evidence;
                Ok::<_, D::Error>((detector.refine(object, limits, promising)?, is_in_turn))
            };
            for (candidate, is_in_turn) in try_par_map(objects, refine)? {
                let scored = candidate.map(|candidate| self.scored(candidate, penalty));
                let score = scored.as_ref().map(|scored| scored.score);
                best = best.max(score.unwrap_or(best));
                if let Some(object) = scored.as_ref().filter(|scored| scored.score >= threshold) {
                    (misses, streak) = (0, streak + 1);
                    proposals.retain(|proposal| !self.settles(object, proposal));
                } else if is_in_turn {
                    let is_clear = is_pruned(best) && score.is_some_and(|score| score < threshold - CLEAR_MISS);
                    (misses, streak) = (if is_clear { PATIENCE_AFTER_FIND } else { misses + 1 }, streak / 2);
                }
                self.found.extend(scored);
            }
        }
        Ok(())
    }

    /// Whether an accepted object makes a proposal needless. A weak one may be clutter around a smaller, true object.
    fn settles(&self, object: &Scored<D::Parse>, proposal: &Candidate<D::Parse>) -> bool {
        /// By this factor, a proposal is too small to be the same object as the one that covers it.
        const MUCH_SMALLER: f32 = 1.3;

        let is_smaller = MUCH_SMALLER * proposal.pose.scale < object.candidate.pose.scale;
        object.score >= self.settings.threshold
            && (!is_smaller || object.score >= GOOD_FIT)
            && self.detector.covers(&object.candidate, proposal)
    }

    pub(crate) fn scored(&self, candidate: Candidate<D::Parse>, penalty: Penalty<D::Parse>) -> Scored<D::Parse> {
        let score =
            self.detector.classes()[candidate.class].calibration.score(candidate.evidence) - penalty(&candidate);
        Scored { candidate, score }
    }

    /// The candidates that clash with no better one, whatever its class, best first.
    pub(crate) fn survivors(self) -> Vec<Scored<D::Parse>> {
        let mut survivors = suppress(
            self.found,
            |scored| scored.candidate.bounds,
            |scored| scored.score + self.detector.precedence(scored),
            |a, b| self.detector.clashes(&a.candidate, &b.candidate),
        );
        sort_by_number(&mut survivors, |it| -it.score);
        survivors
    }

    fn tell(&self, progress: Progress) -> Result<(), Error> {
        if (self.observer)(progress).is_break() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn check_size(&self, Sweep { class, range, .. }: &Sweep) -> Result<(), Error> {
        let (least, greatest) = range.scales;
        let megapixels = range.area.unwrap_or(self.frame()).area() / (least * least) / 1e6;
        if megapixels <= MOST_MEGAPIXELS || least > greatest {
            return Ok(());
        }
        let image = self.detector.image();
        Err(Error::SearchTooLarge {
            size: least * self.detector.classes()[*class].length,
            width: image.width(),
            height: image.height(),
            megapixels,
            limit: MOST_MEGAPIXELS,
        })
    }
}

/// Takes the proposals for the best few objects from some that stand best first. An object that touches a better one has to
/// wait, since it may turn out to be a piece of that.
fn next_objects<P>(proposals: &mut Vec<Candidate<P>>, count: usize) -> Vec<Vec<Candidate<P>>> {
    /// Proposals of one class whose boxes overlap more than this are for the same object.
    const SAME_OBJECT: f32 = 0.5;

    let mut objects: Vec<Vec<Candidate<P>>> = Vec::new();
    while objects.len() < count {
        let is_free =
            |proposal: &Candidate<P>| objects.iter().all(|object| object[0].bounds.iou(&proposal.bounds) == 0.0);
        let Some(next) = proposals.iter().position(is_free) else { break };
        let mut object = vec![proposals.remove(next)];
        let leader = object[0].bounds;
        object.extend(proposals.extract_if(next.., |other| other.bounds.iou(&leader) > SAME_OBJECT));
        objects.push(object);
    }
    objects
}
