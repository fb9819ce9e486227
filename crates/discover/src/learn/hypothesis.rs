//! A hypothesis of what repeats: the alignment that grows from a seed, and its test against chance.
//!
//! Its *contrast* is how far its members score above chance images. A template that fits itself when shifted is a line
//! or a texture, and has none.

use aog_numeric::{Spread, median, sort_by_number, try_par_map};
use aog_vision::{Pose, Rect};

use super::congealing::Alignment;
use super::instance::{Instance, best_instance};
use super::statistics::trimmed_mean;
use super::training_set::TrainingSet;
use crate::error::Error;
use crate::features::edgelets::OBJECT_SIZE;

/// The photos that a seed is tried on, and the decoys that it is tested against.
pub(crate) const SEED_PHOTOS: usize = 16;
/// The chance photos that a finished model is tested against.
pub(super) const CHANCE_PHOTOS: usize = 48;
/// A piece that repeats.
#[derive(Debug, Clone)]
pub(crate) struct Seed {
    /// The photos that seem to show it, each with its pose there.
    pub(crate) poses: Vec<(usize, Pose)>,
    /// Its box in its own frame.
    pub(crate) bounds: Rect,
}

/// An alignment, and how it compares with chance.
#[derive(Debug, Clone)]
pub(crate) struct Hypothesis {
    pub(crate) alignment: Alignment,
    /// The best scores of its template in decoys.
    chance: Spread,
    /// How much better a typical member scores than a typical decoy.
    pub(crate) contrast: f32,
}

/// The least and greatest spread that chance scores are taken to have. A few can agree by luck, and the decoys of an
/// object that looks much the same upside down spread far.
const DEVIATIONS: (f32, f32) = (1.0, 1.5);

impl Hypothesis {
    pub(super) fn grow(training_set: &TrainingSet, seed: &Seed, zoom: f32) -> Result<Self, Error> {
        /// The rounds of EM that a seed gets.
        const SEED_ROUNDS: usize = 4;

        // No object is sought that is larger than the images.
        let room = median(
            seed.poses
                .iter()
                .map(|(photo, pose)| training_set.photos[*photo].image().bounds().area().sqrt() / pose.scale),
        );
        let side = zoom * seed.bounds.area().sqrt().max(0.3 * room).min(0.7 * room);
        let frame = Pose { origin: seed.bounds.centre(), ..Pose::scaled(side / OBJECT_SIZE) };
        let mut alignment = Alignment::new(training_set, &seed.poses, &frame, Rect::default().grown(0.6 * OBJECT_SIZE));
        // Springs and mirror images come later, since a poor template would abuse them.
        for round in 0..SEED_ROUNDS {
            alignment.search(training_set, round > 0, round > 1)?;
            if round == 1 {
                alignment.recentre(training_set);
            }
        }
        Self::evaluate(training_set, alignment, SEED_PHOTOS)
    }

    pub(super) fn evaluate(training_set: &TrainingSet, alignment: Alignment, negatives: usize) -> Result<Self, Error> {
        /// A template that fits itself this well a tile away is a line or a texture, and no object.
        const MOST_SLIDING: f32 = 0.55;

        let template = alignment.pool().template(None)?;
        let best = try_par_map(training_set.chance.iter().take(negatives), |decoy| {
            best_instance(&template, &decoy.edgelet_maps, true, true).map(|best| best.map(|instance| instance.score))
        })?;
        let scores: Vec<f32> = best.into_iter().flatten().collect();
        let contrast = trimmed_mean(alignment.members().map(Instance::merit)) - trimmed_mean(scores.iter().copied());
        let chance = Spread::robust(&scores);
        // A shape that many chance photos fit well is a common one, such as a corner.
        let common = (chance.deviation - DEVIATIONS.1).max(0.0);
        let contrast = if template.sliding() < MOST_SLIDING { contrast - common } else { 0.0 };
        Ok(Self { alignment, chance, contrast })
    }

    /// Whether it is worth completing.
    pub(super) fn is_promising(&self) -> bool {
        /// Unrelated photos seldom give a hypothesis more contrast than this.
        const PROMISING: f32 = 1.2;

        self.contrast > PROMISING
    }

    /// Whether chance cannot explain it.
    pub(crate) fn is_convincing(&self) -> bool {
        /// The contrast that a finished object needs.
        const CONVINCING: f32 = 3.0;

        self.contrast > CONVINCING
    }

    /// The contrast of all photos that have been searched, members or not.
    pub(crate) fn overall(&self) -> f32 {
        trimmed_mean(self.alignment.instances.iter().flatten().map(|instance| instance.score)) - self.chance.mean
    }

    /// How many standard deviations above the decoys a photo scores.
    pub(crate) fn z_score(&self, photo: usize) -> f32 {
        let instance = self.alignment.instances[photo].as_ref().filter(|_| !self.alignment.excluded.contains(&photo));
        let score = instance.map_or(f32::NEG_INFINITY, |instance| instance.score);
        (score - self.chance.mean) / self.chance.deviation.clamp(DEVIATIONS.0, DEVIATIONS.1)
    }

    /// Makes members of the photos that stand above their thresholds. The best few stay in any case.
    pub(crate) fn admit(&mut self, thresholds: &[f32]) {
        /// Fewer members make too noisy a template to find more with.
        const LEAST_MEMBERS: usize = 8;

        let margins: Vec<f32> =
            thresholds.iter().enumerate().map(|(photo, threshold)| self.z_score(photo) - threshold).collect();
        let mut sorted = margins.clone();
        sort_by_number(&mut sorted, |margin| -margin);
        let least = sorted.get(LEAST_MEMBERS - 1).or(sorted.last()).map_or(0.0, |margin| margin.min(0.0));
        for (instance, margin) in self.alignment.instances.iter_mut().zip(margins) {
            instance.iter_mut().for_each(|instance| instance.weight = f32::from(margin >= least && margin.is_finite()));
        }
    }

    /// Looks for the object in every photo, and learns from those that stand above their thresholds.
    pub(super) fn spread(
        mut self,
        training_set: &TrainingSet,
        thresholds: &[f32],
        rounds: usize,
    ) -> Result<Self, Error> {
        for _ in 0..rounds {
            self.admit(thresholds);
            self.alignment.search_all(training_set)?;
            self = Self::evaluate(training_set, self.alignment, CHANCE_PHOTOS)?;
        }
        self.admit(thresholds);
        Ok(self)
    }
}
