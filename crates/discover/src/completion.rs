//! The top-down pass: from a piece that repeats to the whole object, with its outline.

use aog_vision::{Pose, Rect};
use rayon::prelude::*;

use crate::Error;
use crate::calibration::Member;
use crate::corpus::Corpus;
use crate::edgelets::{Alignment, CELL, OBJECT_SIZE, Sighting, best_sighting, sharpen};
use crate::mask::{self, Silhouette};
use crate::model::Aspect;
use crate::statistics::{Spread, median, typical};

/// The photos that a seed is tried on, and the decoys that it is judged against.
pub(crate) const TRIAL_PHOTOS: usize = 16;
/// The chance photos that a finished model is judged against.
const RIVALS: usize = 48;
/// A template that fits itself this well a tile away is a line or a texture, and no object.
const MOST_SLIDING: f32 = 0.55;
/// How much larger than a seed the whole object is guessed to be.
const ZOOMS: [f32; 2] = [1.0, 1.5];
/// The least and greatest spread that chance scores are taken to have. A few can agree by luck, and the decoys of an
/// object that looks much the same upside down spread far.
const DEVIATIONS: (f32, f32) = (1.0, 1.5);
/// How often the frame is fitted to the outline.
const REFRAMINGS: usize = 3;
/// The best trials that are completed. A piece may beat the whole until both have their outlines.
const FINALISTS: usize = 3;
/// How often at most the winner is grown again in a wider frame.
const WIDENINGS: usize = 2;
/// The rounds of EM that a seed gets.
const TRIAL_ROUNDS: usize = 4;
/// Unrelated photos seldom give a trial more contrast than this.
const PROMISING: f32 = 1.2;
/// The contrast that a finished object needs.
const CONVINCING: f32 = 3.0;
/// Fewer members make too noisy a template to find more with.
const LEAST_MEMBERS: usize = 8;
/// The cells around the silhouette that the template may use. Thin parts, such as a tail, lie there.
const SURROUNDINGS: f32 = 3.0;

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
pub(crate) struct Trial {
    pub(crate) alignment: Alignment,
    /// The best scores of its template in decoys.
    chance: Spread,
    /// How much better a typical member scores than a typical decoy.
    pub(crate) contrast: f32,
}

/// An object that has been found whole.
pub(crate) struct Whole {
    pub(crate) trial: Trial,
    silhouette: Silhouette,
}

/// Grows each seed among its own photos. Returns the trials, best first, each with its seed.
pub(crate) fn try_seeds(corpus: &Corpus, seeds: &[Seed]) -> Result<Vec<(usize, Trial)>, Error> {
    let jobs: Vec<(usize, f32)> = (0..seeds.len()).flat_map(|seed| ZOOMS.map(|zoom| (seed, zoom))).collect();
    let trials = jobs.into_par_iter().map(|(seed, zoom)| Ok((seed, Trial::grow(corpus, &seeds[seed], zoom)?)));
    let mut trials = trials.collect::<Result<Vec<_>, Error>>()?;
    trials.sort_by(|a, b| b.1.contrast.total_cmp(&a.1.contrast));
    Ok(trials)
}

/// Completes the first few trials, and returns the one of most merit with its seed. Since that may still be a piece,
/// it must also beat what grows from it in a wider frame.
pub(crate) fn best_whole(
    corpus: &Corpus,
    trials: impl IntoIterator<Item = (usize, Trial)>,
    complete: impl Fn(Trial) -> Result<Whole, Error>,
    merit: impl Fn(&Whole) -> f32,
) -> Result<Option<(usize, Whole)>, Error> {
    let mut best: Option<(usize, Whole)> = None;
    for (seed, trial) in trials.into_iter().take(FINALISTS).filter(|(_, trial)| trial.is_promising()) {
        let whole = complete(trial)?;
        if best.as_ref().is_none_or(|(_, best)| merit(&whole) > merit(best)) {
            best = Some((seed, whole));
        }
    }
    let Some((seed, mut whole)) = best else { return Ok(None) };
    for _ in 0..WIDENINGS {
        let wider = complete(Trial::grow(corpus, &whole.seed(), ZOOMS[1])?)?;
        if merit(&wider) <= merit(&whole) {
            break;
        }
        whole = wider;
    }
    Ok(Some((seed, whole)))
}

impl Trial {
    fn grow(corpus: &Corpus, seed: &Seed, zoom: f32) -> Result<Self, Error> {
        // No object is sought that is larger than the images.
        let room = median(
            seed.poses.iter().map(|(photo, pose)| corpus.photos[*photo].image().bounds().area().sqrt() / pose.scale),
        );
        let side = zoom * seed.bounds.area().sqrt().max(0.3 * room).min(0.7 * room);
        let frame = Pose { origin: seed.bounds.centre(), ..Pose::scaled(side / OBJECT_SIZE) };
        let mut alignment = Alignment::new(corpus, &seed.poses, &frame, Rect::default().grown(0.6 * OBJECT_SIZE));
        // Springs and mirror images come later, since a poor template would abuse them.
        for round in 0..TRIAL_ROUNDS {
            alignment.search(corpus, round > 0, round > 1)?;
            if round == 1 {
                alignment.recentre(corpus);
            }
        }
        Self::judge(corpus, alignment, TRIAL_PHOTOS)
    }

    fn judge(corpus: &Corpus, alignment: Alignment, rivals: usize) -> Result<Self, Error> {
        let template = alignment.pool().template(None)?;
        let decoys = corpus.chance.par_iter().take(rivals);
        let best =
            decoys.map(|decoy| Ok(best_sighting(&template, &decoy.sheets, true, true)?.map(|sighting| sighting.score)));
        let scores: Vec<f32> = best.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect();
        let contrast = typical(alignment.members().map(Sighting::merit)) - typical(scores.iter().copied());
        let chance = Spread::robust(&scores);
        // A shape that many chance photos fit well is a common one, such as a corner.
        let common = (chance.deviation - DEVIATIONS.1).max(0.0);
        let contrast = if template.sliding() < MOST_SLIDING { contrast - common } else { 0.0 };
        Ok(Self { alignment, chance, contrast })
    }

    /// Whether it is worth completing.
    fn is_promising(&self) -> bool {
        self.contrast > PROMISING
    }

    /// Whether chance cannot explain it.
    pub(crate) fn is_convincing(&self) -> bool {
        self.contrast > CONVINCING
    }

    /// The contrast of all photos that have been searched, members or not.
    pub(crate) fn overall(&self) -> f32 {
        typical(self.alignment.sightings.iter().flatten().map(|sighting| sighting.score)) - self.chance.mean
    }

    /// How many standard deviations above the decoys a photo scores.
    pub(crate) fn standing(&self, photo: usize) -> f32 {
        let sighting = self.alignment.sightings[photo].as_ref().filter(|_| !self.alignment.barred.contains(&photo));
        let score = sighting.map_or(f32::NEG_INFINITY, |sighting| sighting.score);
        (score - self.chance.mean) / self.chance.deviation.clamp(DEVIATIONS.0, DEVIATIONS.1)
    }

    /// Makes members of the photos that stand above their bars. The best few stay in any case.
    pub(crate) fn admit(&mut self, bars: &[f32]) {
        let margins: Vec<f32> = bars.iter().enumerate().map(|(photo, bar)| self.standing(photo) - bar).collect();
        let mut sorted = margins.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let least = sorted.get(LEAST_MEMBERS - 1).or(sorted.last()).map_or(0.0, |margin| margin.min(0.0));
        for (sighting, margin) in self.alignment.sightings.iter_mut().zip(margins) {
            sighting.iter_mut().for_each(|sighting| sighting.weight = f32::from(margin >= least && margin.is_finite()));
        }
    }

    /// Looks for the object in every photo, and learns from those that stand above their bars.
    fn spread(mut self, corpus: &Corpus, bars: &[f32], rounds: usize) -> Result<Self, Error> {
        for _ in 0..rounds {
            self.admit(bars);
            self.alignment.search_all(corpus)?;
            self = Self::judge(corpus, self.alignment, RIVALS)?;
        }
        self.admit(bars);
        Ok(self)
    }

    /// Finds the object's outline, and frames the edgelet model on it. Each teaches the other, a few times over.
    pub(crate) fn complete(self, corpus: &Corpus, bars: &[f32]) -> Result<Whole, Error> {
        let mut alignment = self.spread(corpus, bars, 1)?.alignment;
        alignment.keep_best(mask::MOST_OBJECTS);
        let mut silhouette = Silhouette::blob(alignment.pool().extent());
        for round in 0..=REFRAMINGS {
            let objects: Vec<_> =
                alignment.ranked().map(|(photo, one)| (&corpus.photos[photo].pyramid, one.pose)).collect();
            silhouette = mask::learn(&objects, silhouette, if round == 0 { 4 } else { 1 }, 3);
            if round < REFRAMINGS {
                let bounds = extent(&silhouette, &alignment);
                silhouette = silhouette.reframed(&alignment.reframe(corpus, bounds, SURROUNDINGS * CELL));
                alignment.search(corpus, true, true)?;
                alignment.polish(corpus)?;
            }
        }
        Ok(Whole { trial: Self::judge(corpus, alignment, RIVALS)?.spread(corpus, bars, 2)?, silhouette })
    }
}

/// A generous box around an outline that is still being learned.
fn extent(silhouette: &Silhouette, alignment: &Alignment) -> Rect {
    silhouette.bounds(0.3).unwrap_or(alignment.region)
}

impl Whole {
    fn bounds(&self) -> Rect {
        extent(&self.silhouette, &self.trial.alignment)
    }

    /// Its mean side in a typical member, in pixels.
    pub(crate) fn size(&self) -> f32 {
        self.bounds().area().sqrt() * median(self.trial.alignment.members().map(|one| one.pose.scale))
    }

    /// Trials start without mirror images, so those are left out.
    fn seed(&self) -> Seed {
        let members = self.trial.alignment.ranked().filter(|(_, one)| !one.pose.mirrored);
        let poses = members.take(TRIAL_PHOTOS).map(|(photo, one)| (photo, one.pose)).collect();
        Seed { poses, bounds: self.bounds() }
    }

    /// Sheds other objects that have crept into the template, if at least `least` photos show one.
    pub(crate) fn purify(mut self, corpus: &Corpus, bars: &[f32], least: usize) -> Result<Self, Error> {
        while let Some(strangers) = self.trial.alignment.strangers(least) {
            self.trial.alignment.barred.extend(strangers);
            self = self.trial.complete(corpus, bars)?;
        }
        Ok(self)
    }

    /// The aspect with its mask and edgelet models, and its members, best first.
    pub(crate) fn finish(mut self, corpus: &Corpus, label: String) -> Result<(Aspect, Vec<Member>), Error> {
        let alignment = &mut self.trial.alignment;
        alignment.keeps_lines = true;
        for _ in 0..2 {
            alignment.search(corpus, true, true)?;
        }
        alignment.polish(corpus)?;
        let bounds = self.silhouette.bounds(0.4).unwrap_or(alignment.region);
        // Each photo gives a rival for every few scales, first against the mean and then against what that taught.
        let ranges: Vec<_> = corpus.rivals().flat_map(|photo| photo.sheets.chunks(3)).collect();
        let mut template = alignment.pool().template(None)?;
        let mut scores = Vec::new();
        let mut rivals = Vec::new();
        for _ in 0..2 {
            let found = ranges.par_iter().filter_map(|sheets| best_sighting(&template, sheets, true, true).transpose());
            rivals.extend(found.collect::<Result<Vec<_>, _>>()?);
            (template, scores) = sharpen(alignment, &rivals)?;
        }
        let member = |((photo, one), edgelets): ((usize, &Sighting), f32)| Member { photo, pose: one.pose, edgelets };
        let members = alignment.ranked().zip(scores).map(member).collect();
        let silhouette = Some(self.silhouette);
        let template = Some(template);
        Ok((Aspect { silhouette, template, ..Aspect::new(label, bounds) }, members))
    }
}
