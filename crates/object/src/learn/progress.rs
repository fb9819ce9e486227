//! Telling the observer how far training has come.

use std::sync::{Mutex, PoisonError};

use aog_vision::Progress;

/// Each class has this many steps of progress, whatever its looks and their stages.
const STEPS: usize = 600;
/// No look has more stages.
const STAGES: usize = 6;

/// The stages of one look of a class.
pub(super) struct Stages<'a> {
    observer: &'a (dyn Fn(Progress) + Sync),
    label: &'a str,
    /// The steps before its own, and in all.
    before: usize,
    total: usize,
    /// The steps of each stage.
    each: usize,
    now: Mutex<Now>,
}

#[derive(Default)]
struct Now {
    stage: &'static str,
    stages_begun: usize,
    pieces_begun: usize,
}

impl<'a> Stages<'a> {
    /// For the `look` of a `class`, each given as its number and their count.
    pub(super) fn new(
        observer: &'a (dyn Fn(Progress) + Sync),
        label: &'a str,
        class: [usize; 2],
        look: [usize; 2],
    ) -> Self {
        let before = class[0] * STEPS + look[0] * STEPS / look[1];
        Self { observer, label, before, total: class[1] * STEPS, each: STEPS / look[1] / STAGES, now: Mutex::default() }
    }

    pub(super) fn begin(&self, stage: &'static str) {
        let mut now = self.now.lock().unwrap_or_else(PoisonError::into_inner);
        *now = Now { stage, stages_begun: now.stages_begun + 1, pieces_begun: 0 };
        self.tell(&now, 0);
    }

    /// Begins one of about so many `pieces` of the stage. Any thread may.
    pub(super) fn advance(&self, pieces: usize) {
        let mut now = self.now.lock().unwrap_or_else(PoisonError::into_inner);
        let steps = |begun: usize| (begun * self.each / pieces.max(1)).min(self.each - 1);
        now.pieces_begun += 1;
        if steps(now.pieces_begun) > steps(now.pieces_begun - 1) {
            self.tell(&now, steps(now.pieces_begun));
        }
    }

    /// Passes on the progress of a learner that has its own stages.
    pub(super) fn relay(&self, now: Progress) {
        let done = self.before + now.done * self.each * STAGES / now.total.max(1);
        (self.observer)(Progress::new(Some(self.label), now.stage, done, self.total));
    }

    fn tell(&self, now: &Now, steps: usize) {
        let done = self.before + now.stages_begun.saturating_sub(1) * self.each + steps;
        (self.observer)(Progress::new(Some(self.label), now.stage, done, self.total));
    }
}
