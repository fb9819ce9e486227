//! Growing the grammar: a triplet of the dictionary either starts an aspect or joins one, whichever adds the most
//! likelihood, for as long as that pays for the triplet's parameters.

use aog_numeric::{par_map, try_par_map};

use super::triplets::{Entry, Occurrence, PointSets, benefit, search_cost, shared_points};
use crate::error::Error;
use crate::features::frame::Frame;
use crate::features::projection::Points;
use crate::model::constellation::{Constellation, MOST_ASPECTS, MOST_TRIPLETS};
use crate::search::constellation::triplet_deformation;

/// What each further triplet adds to the cost of finding an aspect, since chance points fill some of its places.
const CLUTTER_COST: f32 = 1.5;
/// What a triplet must add to the log likelihood, for each unit of the logarithm of the number of images.
const TRIPLET_PRICE: f32 = 3.0;
/// What a new aspect pays besides, in prices of a triplet.
const ASPECT_PRICE: f32 = 2.0;

/// An aspect's points, and its best parse of each image.
#[derive(Debug, Clone)]
pub(crate) struct GrownAspect {
    pub(crate) constellation: Constellation,
    pub(crate) instances: Vec<Option<AspectInstance>>,
}

#[derive(Debug, Clone)]
pub(crate) struct AspectInstance {
    pub(crate) frame: Frame,
    /// The log likelihood ratio, less the cost of the search.
    pub(crate) evidence: f32,
    triplets: Vec<Option<Occurrence>>,
}

/// One way to grow.
#[derive(Clone, Copy)]
struct Step {
    entry: usize,
    /// The aspect that the triplet joins, and its place there.
    joins: Option<(usize, Frame)>,
    gain: f32,
}

/// The log likelihood that a triplet must add. It grows with the images as in the Bayesian information criterion.
fn price(images: usize) -> f32 {
    TRIPLET_PRICE * (images as f32).ln()
}

impl GrownAspect {
    /// The E step. Where `frames` are given, the aspect is fitted only there.
    fn new(
        constellation: Constellation,
        point_sets: &PointSets,
        frames: Option<&[Option<Frame>]>,
    ) -> Result<Self, Error> {
        let chance = point_sets.chance.iter().filter(|_| frames.is_none());
        let best =
            |points| constellation.find(points, 1).map(|best| best.first().map_or(0.0, |parse| -parse.energy as f32));
        let cost = search_cost(try_par_map(chance, best)?.into_iter());
        let sight = |(image, points): (usize, &Points)| {
            let parse = match frames.map(|frames| frames[image]) {
                None => constellation.find(points, 1)?.pop(),
                Some(frame) => frame.map(|frame| constellation.fit(points, frame)).transpose()?.flatten(),
            };
            Ok::<_, Error>(parse.map(|parse| AspectInstance {
                frame: parse.state.frame,
                evidence: -parse.energy as f32 - cost,
                triplets: parse.children.iter().map(|child| child.as_ref().map(Occurrence::of)).collect(),
            }))
        };
        let instances = try_par_map(point_sets.images.iter().enumerate(), sight)?;
        Ok(Self { constellation, instances })
    }

    pub(super) fn evidence(&self, image: usize) -> f32 {
        self.instances[image].as_ref().map_or(f32::NEG_INFINITY, |instance| instance.evidence)
    }

    /// The M step, on these images.
    fn estimate(&self, point_sets: &PointSets, members: &[usize]) -> Result<Constellation, Error> {
        let triplets = self.constellation.triplets.iter().enumerate().map(|(slot, (triplet, place))| {
            let instances = || members.iter().filter_map(|&image| Some((image, self.instances[image].as_ref()?)));
            let found =
                || instances().filter_map(|(image, one)| Some((image, one.frame, one.triplets[slot].as_ref()?)));
            let occurrences: Vec<_> = found().map(|(image, _, one)| (&point_sets.images[image], one)).collect();
            let moved = Frame::mean(found().map(|(_, frame, one)| frame.sees(one.frame)));
            (point_sets.estimate(triplet, &occurrences, members.len()), moved.unwrap_or(*place))
        });
        Constellation::new(triplets.collect())
    }
}

/// The place in an aspect that most of an entry's occurrences agree on, and the sum of what `worth` makes of the
/// evidence that it adds to each image. `None` if it uses points that the aspect already has.
fn placement(
    entry: &Entry,
    members: &[(usize, &AspectInstance)],
    worth: impl Fn(usize, f32) -> f32,
) -> Option<(Frame, f32)> {
    let seen =
        members.iter().filter_map(|&(image, instance)| Some((image, instance, entry.occurrences[image].as_ref()?)));
    let seen: Vec<_> =
        seen.map(|(image, instance, one)| (image, instance, one, instance.frame.sees(one.frame))).collect();
    let added = |place: Frame, one: &Occurrence, at: Frame| {
        (one.evidence - triplet_deformation(place, at) - CLUTTER_COST).max(0.0)
    };
    let total = |place: Frame| seen.iter().map(|&(image, _, one, at)| worth(image, added(place, one, at))).sum::<f32>();
    let tried = seen.iter().step_by(seen.len().div_ceil(30).max(1));
    let (mode, _) = tried.map(|one| (one.3, total(one.3))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let agreeing = || seen.iter().filter(move |one| triplet_deformation(mode, one.3) < 4.0);
    let taken = shared_points(agreeing().map(|&(_, instance, one, _)| (one, instance.triplets.iter().flatten())));
    let place = Frame::mean(agreeing().map(|one| one.3))?;
    (taken < 0.2 && agreeing().count() >= 3).then(|| (place, total(place)))
}

/// The images in which an aspect is found, and fits better than any other.
pub(crate) fn members(aspects: &[GrownAspect], aspect: usize) -> Vec<usize> {
    let own = |image: usize| aspects[aspect].evidence(image);
    let wins = |&image: &usize| own(image) > 0.0 && aspects.iter().all(|other| other.evidence(image) <= own(image));
    (0..aspects[aspect].instances.len()).filter(wins).collect()
}

/// Grows aspects under an OR whose last branch is chance. There are none if no triplet pays for itself.
pub(crate) fn grow(point_sets: &PointSets, dictionary: &[Entry]) -> Result<Vec<GrownAspect>, Error> {
    let mut aspects = Vec::<GrownAspect>::new();
    let images = point_sets.images.len();
    let mut unused: Vec<usize> = (0..dictionary.len()).collect();
    while let Some(Step { entry, joins, gain }) = best_step(&aspects, dictionary, &unused, images) {
        if gain < price(images) {
            break;
        }
        unused.retain(|&other| other != entry);
        let (aspect, place) = joins.unwrap_or((aspects.len(), Frame::UNIT));
        let mut triplets = aspects.get(aspect).map_or(Vec::new(), |grown| grown.constellation.triplets.clone());
        triplets.push((dictionary[entry].triplet.clone(), place));
        let grown = GrownAspect::new(Constellation::new(triplets)?, point_sets, None)?;
        aspects.splice(aspect..aspects.len().min(aspect + 1), [grown]);
        let constellation = aspects[aspect].estimate(point_sets, &members(&aspects, aspect))?;
        aspects[aspect] = GrownAspect::new(constellation, point_sets, None)?;
    }
    Ok(aspects)
}

fn best_step(aspects: &[GrownAspect], dictionary: &[Entry], unused: &[usize], images: usize) -> Option<Step> {
    let explained: Vec<f32> = (0..images)
        .map(|image| aspects.iter().map(|aspect| benefit(aspect.evidence(image))).fold(0.0, f32::max))
        .collect();
    let improvement = |image: usize, evidence: f32| (benefit(evidence) - explained[image]).max(0.0);
    let steps = |&entry: &usize| {
        let own = &dictionary[entry];
        let total = |of: &dyn Fn(usize, f32) -> f32| {
            own.confident().map(|(image, one)| of(image, one.evidence - own.cost)).sum::<f32>()
        };
        // What the triplet would gain in chance images too is no gain.
        let real = own.gain / total(&|_, evidence| benefit(evidence)).max(1e-6);
        let start = Step { entry, joins: None, gain: real * total(&improvement) - ASPECT_PRICE * price(images) };
        let open = aspects.iter().enumerate().filter(|(_, grown)| grown.constellation.triplets.len() < MOST_TRIPLETS);
        let joins = open.filter_map(move |(aspect, grown)| {
            let instances = grown.instances.iter().enumerate().filter_map(|(image, one)| Some((image, one.as_ref()?)));
            let worth = |image: usize, added: f32| improvement(image, grown.evidence(image) + added);
            let (place, gain) = placement(own, &instances.collect::<Vec<_>>(), worth)?;
            Some(Step { entry, joins: Some((aspect, place)), gain: real * gain })
        });
        joins.chain((aspects.len() < MOST_ASPECTS).then_some(start)).collect::<Vec<_>>()
    };
    par_map(unused, steps).into_iter().flatten().max_by(|a, b| a.gain.total_cmp(&b.gain))
}

/// Grows one aspect on images in which its frame is known. `None` if no triplet keeps a place in that frame.
pub(crate) fn regrow(
    point_sets: &PointSets,
    dictionary: &[Entry],
    frames: &[Option<Frame>],
) -> Result<Option<Constellation>, Error> {
    let members: Vec<usize> = (0..frames.len()).filter(|&image| frames[image].is_some()).collect();
    let bare = |frame: &Option<Frame>| frame.map(|frame| AspectInstance { frame, evidence: 0.0, triplets: Vec::new() });
    let mut instances = frames.iter().map(bare).collect::<Vec<_>>();
    let mut triplets = Vec::new();
    let mut grown = None;
    while triplets.len() < MOST_TRIPLETS {
        let known: Vec<_> = members.iter().filter_map(|&image| Some((image, instances[image].as_ref()?))).collect();
        let worth = |_, added: f32| benefit(added);
        let placed = par_map(dictionary, |entry| Some((entry, placement(entry, &known, worth)?)));
        let best = placed.into_iter().flatten().max_by(|a, b| a.1.1.total_cmp(&b.1.1));
        let Some((entry, (place, _))) = best.filter(|(_, (_, gain))| *gain > price(members.len())) else { break };
        triplets.push((entry.triplet.clone(), place));
        let fitted = GrownAspect::new(Constellation::new(triplets.clone())?, point_sets, Some(frames))?;
        instances.clone_from(&fitted.instances);
        grown = Some(fitted);
    }
    grown.map(|grown| grown.estimate(point_sets, &members)).transpose()
}
