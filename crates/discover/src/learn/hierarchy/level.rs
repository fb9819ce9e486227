//! One level: composition, clustering, suspicious coincidence and competitive exclusion.
//!
//! 1. Triplets of neighbouring instances are drawn, whose children share few edgelets.
//! 2. The best take their best instance in every image as members, and move to the middle of those.
//! 3. A cluster must fit the images better than it fits chance.
//! 4. Of clusters whose members coincide, the best stays: non-maximum suppression.

use std::collections::HashSet;

use aog_numeric::{Spread, par_map, sort_by_number, try_par_map};
use aog_rcm::suppress;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::responses::{Instance, Responses, distance};
use crate::error::Error;
use crate::learn::hypothesis::SEED_PHOTOS;
use crate::learn::statistics::trimmed_mean;
use crate::learn::training_set::{Photo, TrainingSet};
use crate::model::dictionary::{Child, Concept, ConceptDetector, Dictionary, MOST_LEVELS};
use crate::random::{Stream, generator};

/// A candidate for the dictionary, with its best instance in each photo.
#[derive(Debug, Clone)]
pub(super) struct Cluster {
    pub(super) concept: Concept,
    pub(super) members: Vec<Instance>,
    /// How much better it fits the photos than chance does, in standard deviations of a sum of its edgelets.
    pub(super) suspicion: f32,
    /// The same in standard errors.
    errors: f32,
}

/// What became of a level's candidates, step by step. Each list is best first.
pub(super) struct Steps {
    pub(super) composed: Vec<Concept>,
    pub(super) clustered: Vec<Cluster>,
    pub(super) suspicious: Vec<Cluster>,
    pub(super) kept: Vec<Cluster>,
}

/// For the children of each level, the least and greatest distance to a sibling, in cells.
const SIBLINGS: [(i32, i32); MOST_LEVELS] = [(1, 1), (2, 4), (3, 8), (6, 12)];

struct Learner {
    /// The level of the children.
    below: usize,
    shapes: Vec<Vec<Child>>,
    photos: Vec<Responses>,
    decoys: Vec<Responses>,
}

/// The decoys that concepts are tested against. More add little but time.
const DECOYS: usize = 24;
/// The most concepts that each level keeps.
const ENTRIES: [usize; MOST_LEVELS] = [64, 160, 100, 30];
/// The standard errors by which a concept of each level must beat chance. The low levels are lenient: a part that is
/// missed there is lost for good, while a false one dies out higher up.
const THRESHOLDS: [f32; MOST_LEVELS] = [1.0, 1.5, 2.5, 3.5];
/// So many of the best triplets become clusters.
const CLUSTERS: usize = 800;

/// Learns the level above a dictionary's top.
pub(super) fn learn(training_set: &TrainingSet, dictionary: &Dictionary) -> Result<Steps, Error> {
    let below = dictionary.levels.len();
    let detector = ConceptDetector::new(dictionary)?;
    let detect = |photos: &[Photo], most: usize| -> Result<Vec<Responses>, Error> {
        let spacing = (SIBLINGS[below].0 * 2 / 3).max(1) + i32::from(below == 1);
        try_par_map(photos.iter().take(most), |photo| Responses::new(&detector, photo, spacing))
    };
    let shapes = (0..dictionary.len(below)).map(|entry| dictionary.shape(below, entry)).collect();
    let photos = detect(&training_set.photos, SEED_PHOTOS)?;
    let decoys = detect(&training_set.chance, DECOYS)?;
    let learner = Learner { below, shapes, photos, decoys };

    let composed = learner.compose(training_set.seed);
    let mut clustered = best_first(par_map(&composed, |concept| learner.evaluate(*concept)));
    // The first level's triplets are few enough to be drawn exactly.
    if below > 0 {
        clustered.truncate(CLUSTERS);
        clustered = best_first(par_map(clustered, |cluster| learner.settle(cluster)));
    }
    let suspicious: Vec<Cluster> =
        clustered.iter().filter(|cluster| cluster.errors > THRESHOLDS[below]).cloned().collect();
    let kept =
        suppress(suspicious.clone(), ENTRIES[below], |one| -f64::from(one.suspicion), |a, b| learner.coincide(a, b));
    Ok(Steps { composed, clustered, suspicious, kept })
}

/// Sorts the clusters, and merges those that have settled on the same concept.
fn best_first(mut clusters: Vec<Cluster>) -> Vec<Cluster> {
    let mut seen = HashSet::new();
    clusters.retain(|cluster| seen.insert(cluster.concept));
    sort_by_number(&mut clusters, |cluster| -cluster.suspicion);
    clusters
}

/// The same concept around its own middle, with its children in one order.
fn centred(mut concept: Concept) -> Concept {
    let middle = [0, 1].map(|axis| (concept.iter().map(|child| child.offset[axis]).sum::<i32>() + 1).div_euclid(3));
    concept.iter_mut().for_each(|child| child.offset = [0, 1].map(|axis| child.offset[axis] - middle[axis]));
    concept.sort_by_key(|child| child.offset);
    concept
}

impl Learner {
    /// Draws different triplets of neighbouring instances.
    fn compose(&self, seed: u64) -> Vec<Concept> {
        /// The triplets drawn at each level.
        const DRAWS: usize = 6000;

        let random = &mut generator(seed, Stream::Triplets, self.below);
        let (least, greatest) = SIBLINGS[self.below];
        let mut draw = || {
            let instances = &self.photos.choose(random)?.layers.choose(random)?.instances;
            // The lesser of two draws leans to the strong instances, which come first.
            let mut pick = |among: &[Child]| {
                let [a, b] = [(); 2].map(|()| random.random_range(0..among.len().max(1)));
                among.get(a.min(b)).copied()
            };
            let first = pick(instances)?;
            let is_near = |other: &Child| (least..=greatest).contains(&distance(first.offset, other.offset));
            let near: Vec<Child> = instances.iter().copied().filter(is_near).collect();
            Some(centred([first, pick(&near)?, pick(&near)?])).filter(|concept| self.is_disjoint(concept))
        };
        let mut seen = HashSet::new();
        (0..4 * DRAWS).filter_map(|_| draw()).filter(|concept| seen.insert(*concept)).take(DRAWS).collect()
    }

    /// Whether the children explain different pixels. Otherwise one strong edge would count three times.
    fn is_disjoint(&self, concept: &Concept) -> bool {
        /// The share of a concept's edgelets that may coincide with others of its own.
        const OVERLAP: f32 = 0.12;

        let edgelets = |child: Child| {
            let shape = self.shapes[child.entry].iter();
            shape.map(move |own| (own.entry, [0, 1].map(|axis| own.offset[axis] + child.offset[axis])))
        };
        // Springs let a child slide onto its neighbour's edgelets.
        let slack = i32::from(self.below > 0);
        let clash = |a: (usize, [i32; 2]), b: (usize, [i32; 2])| distance(a.1, b.1) <= slack * i32::from(a.0 == b.0);
        let shared = |(a, b): (usize, usize)| {
            edgelets(concept[a]).filter(|&ours| edgelets(concept[b]).any(|theirs| clash(ours, theirs))).count()
        };
        let allowed = OVERLAP * 3.0 * self.shapes[concept[0].entry].len() as f32;
        [(0, 1), (0, 2), (1, 2)].into_iter().map(shared).sum::<usize>() as f32 <= allowed
    }

    fn evaluate(&self, concept: Concept) -> Cluster {
        /// Offsets at which three edgelets have nothing to do with each other.
        const APART: [[i32; 2]; 3] = [[-4, -2], [4, -1], [1, 4]];

        let members: Vec<Instance> = self.photos.iter().map(|photo| photo.best(&concept)).collect();
        let scores = |photos: &[Responses], concept: &Concept| -> Vec<f32> {
            photos.iter().map(|photo| photo.best(concept).score).collect()
        };
        // Decoys keep smooth contours, which are what the first level should find. There, chance is the same three
        // edgelets too far apart to be related.
        let chance = match self.below {
            0 => scores(&self.photos, &[0, 1, 2].map(|slot| Child { offset: APART[slot], ..concept[slot] })),
            _ => scores(&self.decoys, &concept),
        };
        let own: Vec<f32> = members.iter().map(|member| member.score).collect();
        let variance = |all: &[f32]| {
            Spread::of(all.iter().copied()).unwrap_or_default().deviation.powi(2) / all.len().max(1) as f32
        };
        let error = (variance(&own) + variance(&chance)).sqrt().max(1e-3);
        let lead = trimmed_mean(own) - trimmed_mean(chance);
        let edgelets = 3.0 * self.shapes[concept[0].entry].len() as f32;
        Cluster { concept, members, suspicion: lead / edgelets.sqrt(), errors: lead / error }
    }

    /// Moves a cluster's concept to the middle of its members, and finds them anew, while that helps.
    fn settle(&self, mut cluster: Cluster) -> Cluster {
        /// A cluster seldom improves after so many rounds.
        const SETTLING_ROUNDS: usize = 3;

        for _ in 0..SETTLING_ROUNDS {
            let concept = (0..3).fold(cluster.concept, |concept, slot| self.refit(concept, slot, &cluster.members));
            let next = self.evaluate(centred(concept));
            if next.suspicion <= cluster.suspicion {
                break;
            }
            cluster = next;
        }
        cluster
    }

    /// Gives one slot the entry, and the place nearby, that suit the members best.
    fn refit(&self, concept: Concept, slot: usize, members: &[Instance]) -> Concept {
        let score = |child| self.photos.iter().zip(members).map(|(photo, at)| photo.score(at, child)).sum::<f32>();
        let [x, y] = concept[slot].offset;
        let present = score(concept[slot]);
        let places = (0..9).map(|step| [x + step % 3 - 1, y + step / 3 - 1]);
        let children = places.flat_map(|offset| (0..self.shapes.len()).map(move |entry| Child { entry, offset }));
        let mut better: Vec<(f32, Child)> =
            children.map(|child| (score(child), child)).filter(|one| one.0 > present).collect();
        sort_by_number(&mut better, |(score, _)| -score);
        let with = |(_, child): (f32, Child)| std::array::from_fn(|own| if own == slot { child } else { concept[own] });
        better.into_iter().take(20).map(with).find(|concept| self.is_disjoint(concept)).unwrap_or(concept)
    }

    /// Whether two clusters explain the same pixels in most photos.
    fn coincide(&self, better: &Cluster, worse: &Cluster) -> bool {
        /// Clusters whose members coincide in this share of the photos are one.
        const SAME_MEMBERS: f32 = 0.4;

        let radius = SIBLINGS[self.below].0 / 2;
        let coincide = |(a, b): &(&Instance, &Instance)| a.scale == b.scale && distance(a.at, b.at) <= radius;
        let shared = better.members.iter().zip(&worse.members).filter(coincide).count();
        shared as f32 >= SAME_MEMBERS * better.members.len() as f32
    }
}
