//! Growing the grammar: a triplet of the dictionary either starts an aspect or joins one, whichever adds the most
//! likelihood, for as long as that pays for the triplet's parameters.

use rayon::prelude::*;

use super::model::{Constellation, triplet_strain};
use super::triplets::{Entry, Occurrence, Sample, benefit, search_cost, shared_points};
use crate::Error;
use crate::points::{Frame, Points};

/// The most aspects of a grammar, and the most triplets of an aspect.
pub(crate) const MOST_ASPECTS: usize = 9;
pub(crate) const MOST_TRIPLETS: usize = 10;
/// What each further triplet adds to the cost of finding an aspect, since chance points fill some of its places.
const CLUTTER_COST: f32 = 1.5;
/// What a triplet must add to the log likelihood, for each unit of the logarithm of the number of images.
const TRIPLET_PRICE: f32 = 3.0;
/// What a new aspect pays besides, in prices of a triplet.
const ASPECT_PRICE: f32 = 2.0;

/// An aspect's points, and its best parse of each image.
#[derive(Debug, Clone)]
pub(crate) struct Grown {
    pub(crate) constellation: Constellation,
    pub(crate) sightings: Vec<Option<Sighting>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Sighting {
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

impl Grown {
    /// The E step. Where `frames` are given, the aspect is fitted only there.
    fn new(constellation: Constellation, sample: &Sample, frames: Option<&[Option<Frame>]>) -> Result<Self, Error> {
        let chance = sample.chance.par_iter().filter(|_| frames.is_none());
        let best =
            chance.map(|points| Ok(constellation.find(points, 1)?.first().map_or(0.0, |parse| -parse.energy as f32)));
        let cost = search_cost(best.collect::<Result<Vec<_>, Error>>()?.into_iter());
        let sight = |(image, points): (usize, &Points)| {
            let parse = match frames.map(|frames| frames[image]) {
                None => constellation.find(points, 1)?.pop(),
                Some(frame) => frame.map(|frame| constellation.fit(points, frame)).transpose()?.flatten(),
            };
            Ok(parse.map(|parse| Sighting {
                frame: parse.state.frame,
                evidence: -parse.energy as f32 - cost,
                triplets: parse.children.iter().map(|child| child.as_ref().map(Occurrence::of)).collect(),
            }))
        };
        let sightings = sample.images.par_iter().enumerate().map(sight).collect::<Result<_, Error>>()?;
        Ok(Self { constellation, sightings })
    }

    pub(super) fn evidence(&self, image: usize) -> f32 {
        self.sightings[image].as_ref().map_or(f32::NEG_INFINITY, |sighting| sighting.evidence)
    }

    /// The M step, on these images.
    fn estimate(&self, sample: &Sample, members: &[usize]) -> Result<Constellation, Error> {
        let triplets = self.constellation.triplets.iter().enumerate().map(|(slot, (triplet, place))| {
            let sightings = || members.iter().filter_map(|&image| Some((image, self.sightings[image].as_ref()?)));
            let found =
                || sightings().filter_map(|(image, one)| Some((image, one.frame, one.triplets[slot].as_ref()?)));
            let occurrences: Vec<_> = found().map(|(image, _, one)| (&sample.images[image], one)).collect();
            let moved = Frame::mean(found().map(|(_, frame, one)| frame.sees(one.frame)));
            (sample.estimate(triplet, &occurrences, members.len()), moved.unwrap_or(*place))
        });
        Constellation::new(triplets.collect())
    }
}

/// The place in an aspect that most of an entry's occurrences agree on, and the sum of what `worth` makes of the
/// evidence that it adds to each image. `None` if it uses points that the aspect already has.
fn placement(entry: &Entry, members: &[(usize, &Sighting)], worth: impl Fn(usize, f32) -> f32) -> Option<(Frame, f32)> {
    let seen =
        members.iter().filter_map(|&(image, sighting)| Some((image, sighting, entry.occurrences[image].as_ref()?)));
    let seen: Vec<_> =
        seen.map(|(image, sighting, one)| (image, sighting, one, sighting.frame.sees(one.frame))).collect();
    let added =
        |place: Frame, one: &Occurrence, at: Frame| (one.evidence - triplet_strain(place, at) - CLUTTER_COST).max(0.0);
    let total = |place: Frame| seen.iter().map(|&(image, _, one, at)| worth(image, added(place, one, at))).sum::<f32>();
    let tried = seen.iter().step_by(seen.len().div_ceil(30).max(1));
    let (mode, _) = tried.map(|one| (one.3, total(one.3))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let agreeing = || seen.iter().filter(move |one| triplet_strain(mode, one.3) < 4.0);
    let taken = shared_points(agreeing().map(|&(_, sighting, one, _)| (one, sighting.triplets.iter().flatten())));
    let place = Frame::mean(agreeing().map(|one| one.3))?;
    (taken < 0.2 && agreeing().count() >= 3).then(|| (place, total(place)))
}

/// The images in which an aspect is found, and fits better than any other.
pub(crate) fn members(aspects: &[Grown], aspect: usize) -> Vec<usize> {
    let own = |image: usize| aspects[aspect].evidence(image);
    let wins = |&image: &usize| own(image) > 0.0 && aspects.iter().all(|other| other.evidence(image) <= own(image));
    (0..aspects[aspect].sightings.len()).filter(wins).collect()
}

/// Grows aspects under an OR whose last branch is chance. There are none if no triplet pays for itself.
pub(crate) fn grow(sample: &Sample, dictionary: &[Entry]) -> Result<Vec<Grown>, Error> {
    let mut aspects = Vec::<Grown>::new();
    let images = sample.images.len();
    let mut unused: Vec<usize> = (0..dictionary.len()).collect();
    while let Some(Step { entry, joins, gain }) = best_step(&aspects, dictionary, &unused, images) {
        if gain < price(images) {
            break;
        }
        unused.retain(|&other| other != entry);
        let (aspect, place) = joins.unwrap_or((aspects.len(), Frame::UNIT));
        let mut triplets = aspects.get(aspect).map_or(Vec::new(), |grown| grown.constellation.triplets.clone());
        triplets.push((dictionary[entry].triplet.clone(), place));
        let grown = Grown::new(Constellation::new(triplets)?, sample, None)?;
        aspects.splice(aspect..aspects.len().min(aspect + 1), [grown]);
        let constellation = aspects[aspect].estimate(sample, &members(&aspects, aspect))?;
        aspects[aspect] = Grown::new(constellation, sample, None)?;
    }
    Ok(aspects)
}

fn best_step(aspects: &[Grown], dictionary: &[Entry], unused: &[usize], images: usize) -> Option<Step> {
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
            let sightings = grown.sightings.iter().enumerate().filter_map(|(image, one)| Some((image, one.as_ref()?)));
            let worth = |image: usize, added: f32| improvement(image, grown.evidence(image) + added);
            let (place, gain) = placement(own, &sightings.collect::<Vec<_>>(), worth)?;
            Some(Step { entry, joins: Some((aspect, place)), gain: real * gain })
        });
        joins.chain((aspects.len() < MOST_ASPECTS).then_some(start))
    };
    let steps: Vec<Step> = unused.par_iter().flat_map_iter(steps).collect();
    steps.into_iter().max_by(|a, b| a.gain.total_cmp(&b.gain))
}

/// Grows one aspect on images in which its frame is known. `None` if no triplet keeps a place in that frame.
pub(crate) fn regrow(
    sample: &Sample,
    dictionary: &[Entry],
    frames: &[Option<Frame>],
) -> Result<Option<Constellation>, Error> {
    let members: Vec<usize> = (0..frames.len()).filter(|&image| frames[image].is_some()).collect();
    let bare = |frame: &Option<Frame>| frame.map(|frame| Sighting { frame, evidence: 0.0, triplets: Vec::new() });
    let mut sightings = frames.iter().map(bare).collect::<Vec<_>>();
    let mut triplets = Vec::new();
    let mut grown = None;
    while triplets.len() < MOST_TRIPLETS {
        let known: Vec<_> = members.iter().filter_map(|&image| Some((image, sightings[image].as_ref()?))).collect();
        let worth = |_, added: f32| benefit(added);
        let placed: Vec<_> =
            dictionary.par_iter().filter_map(|entry| Some((entry, placement(entry, &known, worth)?))).collect();
        let best = placed.into_iter().max_by(|a, b| a.1.1.total_cmp(&b.1.1));
        let Some((entry, (place, _))) = best.filter(|(_, (_, gain))| *gain > price(members.len())) else { break };
        triplets.push((entry.triplet.clone(), place));
        let fitted = Grown::new(Constellation::new(triplets.clone())?, sample, Some(frames))?;
        sightings.clone_from(&fitted.sightings);
        grown = Some(fitted);
    }
    grown.map(|grown| grown.estimate(sample, &members)).transpose()
}
