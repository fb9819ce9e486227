//! Hierarchical composition: dictionaries of ever larger shapes, until nothing larger repeats.
//!
//! This is Zhu, Chen and Yuille's unsupervised structure learning. They take the largest structure that repeats for the
//! object. On a dozen photos that test flatters whatever it selects, so we let the top-down pass choose among the two
//! highest levels, and drop those above its choice.

mod level;
mod responses;

use aog_vision::{Point, Pose, Rect};

use self::level::{Cluster, Steps};
use super::calibration::Member;
use super::completion::{Completed, best_completion, try_seeds};
use super::hypothesis::Seed;
use super::report::{Concepts, LevelReport};
use super::training_set::{TrainingSet, covers};
use crate::error::Error;
use crate::features::edgelets::CELL;
use crate::model::aspect::{Aspect, Shape, label};
use crate::model::dictionary::{Child, Concept, Dictionary, MOST_LEVELS};
use crate::model::sketch::concept_picture;
use crate::search::concepts::cell;

/// The dictionaries, and how each level came about.
struct Hierarchy {
    dictionary: Dictionary,
    steps: Vec<Steps>,
}

/// The concepts of each of the two highest levels that the top-down pass starts from.
const SEEDS: usize = 12;
/// A photo shows the object if it stands this many standard deviations above the decoys.
const THRESHOLD: f32 = 1.0;
/// The contrast that all photos together must have, however many they are.
const LEAST_OVERALL: f32 = 3.4;
/// The best of many seeds flatters a few photos: `n` of dense clutter reach a contrast of about 14 / √n by luck.
const LUCK: f32 = 15.5;

/// Finds the one object that most photos show, if there is one, and its members, best first. Calls `begin` with each
/// of three stages.
pub(crate) fn learn(
    training_set: &TrainingSet,
    levels: &mut Vec<LevelReport>,
    begin: &dyn Fn(&'static str),
) -> Result<Option<(Aspect, Vec<Member>)>, Error> {
    begin("composing dictionaries");
    let hierarchy = Hierarchy::compose(training_set)?;
    begin("trying the largest concepts");
    let tops = (2..=hierarchy.steps.len()).rev().take(2);
    let entries: Vec<(usize, usize)> = tops
        .flat_map(|level| (0..hierarchy.dictionary.len(level).min(SEEDS)).map(move |entry| (level, entry)))
        .collect();
    let seeds: Vec<Seed> = entries.iter().map(|&(level, entry)| hierarchy.seed(training_set, level, entry)).collect();
    let hypotheses = try_seeds(training_set, &seeds)?;

    begin("completing the outline");
    let thresholds = vec![THRESHOLD; training_set.photos.len()];
    let best = best_completion(
        training_set,
        hypotheses,
        &|hypothesis| hypothesis.complete(training_set, &thresholds),
        &|object| object.hypothesis.overall(),
    )?;
    let least_overall = LEAST_OVERALL.max(LUCK / (thresholds.len() as f32).sqrt());
    let is_object = |Completed { hypothesis, .. }: &Completed| {
        let explained = (0..thresholds.len()).filter(|&photo| hypothesis.z_score(photo) > 2.0 * THRESHOLD).count();
        hypothesis.is_convincing() && hypothesis.overall() > least_overall && covers(explained, thresholds.len())
    };
    let Some((seed, object)) = best.filter(|(_, object)| is_object(object)) else { return Ok(None) };
    let (aspect, members) = object.finish(training_set, label(0, 1))?;
    let (level, entry) = entries[seed];
    *levels = (0..level).map(|below| hierarchy.report(below)).collect();
    let shape = place(&seeds[seed], &members).map(|place| Shape::new(hierarchy.dictionary.pruned(level, entry), place));
    Ok(Some((Aspect { shape: shape.transpose()?, ..aspect }, members)))
}

/// Where a seed lies in the finished object: of its places in the members, the one nearest to the others.
fn place(seed: &Seed, members: &[Member]) -> Option<Pose> {
    let within =
        |(photo, pose): &(usize, Pose)| Some(pose.seen_from(&members.iter().find(|one| one.photo == *photo)?.pose));
    let places: Vec<Pose> = seed.poses.iter().filter_map(within).collect();
    let gap = |a: &Pose, b: &Pose| {
        let corners = seed.bounds.corners().map(|corner| (a.to_image(corner) - b.to_image(corner)).length());
        corners.iter().sum::<f32>().min(20.0 * CELL)
    };
    let total = |own: &Pose| places.iter().map(|other| gap(own, other)).sum::<f32>();
    places.iter().min_by(|a, b| total(a).total_cmp(&total(b))).copied()
}

impl Hierarchy {
    /// Adds levels for as long as the best new concept is more suspicious than any of its possible parts.
    fn compose(training_set: &TrainingSet) -> Result<Self, Error> {
        let mut hierarchy = Self { dictionary: Dictionary::default(), steps: Vec::new() };
        let best = |steps: &Steps| steps.kept.first().map_or(0.0, |cluster| cluster.suspicion);
        while hierarchy.steps.len() < MOST_LEVELS {
            let steps = level::learn(training_set, &hierarchy.dictionary)?;
            // The first level is tested against another chance model, so its suspicion is no measure for the second.
            if best(&steps) <= hierarchy.steps.iter().skip(1).map(best).fold(0.0, f32::max) {
                break;
            }
            hierarchy.dictionary.levels.push(steps.kept.iter().map(|cluster| cluster.concept).collect());
            hierarchy.steps.push(steps);
        }
        Ok(hierarchy)
    }

    fn seed(&self, training_set: &TrainingSet, level: usize, entry: usize) -> Seed {
        let members = training_set.photos.iter().zip(&self.steps[level - 1].kept[entry].members).enumerate();
        let poses = members.filter(|(_, (_, member))| member.score > 0.0).filter_map(|(index, (photo, member))| {
            Some((index, photo.edgelet_maps.get(member.scale)?.facing(false).pose_at(cell(member.at))))
        });
        let middle = |Child { offset: [x, y], .. }| Point::new(x as f32, y as f32) * CELL;
        let bounds = Rect::around(self.dictionary.shape(level, entry).into_iter().map(middle)).grown(CELL / 2.0);
        Seed { poses: poses.collect(), bounds }
    }

    /// The steps of the level above this one.
    fn report(&self, below: usize) -> LevelReport {
        /// The pictures of each step in a report.
        const PICTURES: usize = 12;

        let Steps { composed, clustered, suspicious, kept } = &self.steps[below];
        let concepts = |all: &[Concept]| {
            let shown = (0..PICTURES.min(all.len())).map(|index| all[index * all.len() / PICTURES.min(all.len())]);
            let pictures = shown.map(|concept| concept_picture(&self.dictionary.shape_of(below, &concept))).collect();
            Concepts { count: all.len(), pictures }
        };
        let of = |clusters: &[Cluster]| concepts(&clusters.iter().map(|cluster| cluster.concept).collect::<Vec<_>>());
        LevelReport {
            composed: concepts(composed),
            clustered: of(clustered),
            suspicious: of(suspicious),
            kept: of(kept),
        }
    }
}
