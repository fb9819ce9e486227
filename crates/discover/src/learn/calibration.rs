//! How an aspect's cues are weighed, and where the threshold lies.
//!
//! Points, mask and edgelets have no common scale, so Fisher's linear discriminant joins them, where the paper has one
//! probabilistic model. Evidence counts standard deviations above the best candidate of a chance image. One threshold
//! serves every aspect: as many deviations from chance as from the members, but from 1 to 4 above chance.

use aog_detect::Calibration;
use aog_numeric::{Spread, mean, try_par_map};
use aog_vision::{Pose, Rotation};

use super::training_set::{Photo, TrainingSet};
use crate::error::Error;
use crate::model::Aspects;
use crate::model::aspect::{Cues, Scoring};
use crate::search::candidates::Searcher;

/// An image that shows an aspect.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
    pub(crate) photo: usize,
    pub(crate) pose: Pose,
    /// The score of the other members' edgelet model; 0 if there is none.
    pub(crate) edgelets: f32,
}

const MOST_MEMBERS: usize = 60;
/// Near the threshold, one standard deviation of evidence is about this much log likelihood.
const NATS_PER_DEVIATION: f32 = 2.0;

/// Sets each aspect's scoring, and the threshold, from its members and from the best candidates in chance images.
pub(crate) fn calibrate(model: &mut Aspects, members: &[Vec<Member>], training_set: &TrainingSet) -> Result<(), Error> {
    let shared = &*model;
    let best = |photo: &Photo| Searcher::new(shared, &photo.pyramid, Rotation::AsTrained).best_cues();
    let negatives: Vec<Vec<Option<Cues>>> = try_par_map(training_set.held_out(), best)?;
    let cues_of = |(aspect, members): (usize, &Vec<Member>)| {
        let cues = |&Member { photo, pose, edgelets }: &Member| {
            let searcher = Searcher::new(shared, &training_set.photos[photo].pyramid, Rotation::AsTrained);
            searcher.cues_at(aspect, pose).map(|[points, mask, _]| [points, mask, edgelets])
        };
        try_par_map(members.iter().step_by(members.len().div_ceil(MOST_MEMBERS).max(1)), cues)
    };
    let objects: Vec<Vec<Cues>> = members.iter().enumerate().map(cues_of).collect::<Result<_, Error>>()?;

    let most = members.iter().map(Vec::len).fold(1, usize::max) as f32;
    for (index, aspect) in model.aspects.iter_mut().enumerate() {
        aspect.scoring = weigh(&objects[index], &negatives.iter().filter_map(|cues| cues[index]).collect::<Vec<_>>());
        // The OR's prior: a rare aspect needs more evidence.
        aspect.scoring.bias += (members[index].len().max(1) as f32 / most).ln() / NATS_PER_DEVIATION;
    }
    let evidence = |aspect: usize, cues: Cues| model.aspects[aspect].scoring.evidence(cues);
    let best = |cues: &Vec<Option<Cues>>| {
        (0..cues.len()).filter_map(|aspect| Some(evidence(aspect, cues[aspect]?))).reduce(f32::max)
    };
    let negative = Spread::of(negatives.iter().filter_map(best));
    let object = Spread::of(
        objects.iter().enumerate().flat_map(|(aspect, all)| all.iter().map(move |cues| evidence(aspect, *cues))),
    );
    model.calibration = calibration_between(object.unwrap_or_default(), negative.unwrap_or_default());
    Ok(())
}

/// The linear discriminant of objects against negatives, in which no cue counts against the object.
fn weigh(objects: &[Cues], negatives: &[Cues]) -> Scoring {
    let [object, negative] =
        [objects, negatives].map(|all| [0, 1, 2].map(|cue| mean(all.iter().map(|cues| cues[cue]))));
    let covariance = |a: usize, b: usize| {
        let within =
            |all: &[Cues], centre: Cues| mean(all.iter().map(|cues| (cues[a] - centre[a]) * (cues[b] - centre[b])));
        // So few samples overstate how much cues share.
        (within(objects, object) + within(negatives, negative)) * if a == b { 1.0 } else { 0.7 }
    };
    let mut weights = [0.0; 3];
    for cue in (0..3).cycle().take(60) {
        let explained: f32 =
            (0..3).filter(|&other| other != cue).map(|other| covariance(cue, other) * weights[other]).sum();
        weights[cue] = ((object[cue] - negative[cue] - explained) / (covariance(cue, cue) + 1e-3)).max(0.0);
    }
    if weights == [0.0; 3] {
        weights = [1.0, 0.0, 1.0];
    }
    let raw = Scoring { weights, bias: 0.0 };
    let [objects, negatives] =
        [objects, negatives].map(|all| Spread::of(all.iter().map(|cues| raw.evidence(*cues))).unwrap_or_default());
    // Blank images, which all score alike, would make the unit vanish.
    let unit = negatives.deviation.max(0.05 * (objects.mean - negatives.mean).abs()).max(1e-3);
    Scoring { weights: weights.map(|weight| weight / unit), bias: -negatives.mean / unit }
}

/// The least and the most standard deviations by which the threshold lies above the best candidate of a chance image.
const MARGINS: (f32, f32) = (1.0, 4.0);
/// Members were chosen for fitting well, so new objects spread this much wider.
const WIDER: f32 = 1.5;

/// The one threshold that every candidate of every aspect faces.
fn calibration_between(object: Spread, negative: Spread) -> Calibration {
    let deviation = negative.deviation.max(0.5);
    // As many standard deviations from the one as from the other.
    let between = (object.mean - negative.mean) / (deviation + WIDER * object.deviation);
    let threshold = negative.mean + between.clamp(MARGINS.0, MARGINS.1) * deviation;
    Calibration { threshold, usual: object.mean.max(threshold + deviation) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_that_misleads_gets_no_weight_and_chance_has_unit_spread() {
        let wobble = |index: usize, step: usize| (index * step % 7) as f32 - 3.0;
        let negatives: Vec<Cues> =
            (0..70).map(|index| [wobble(index, 2), wobble(index / 7, 3), wobble(index, 5)]).collect();
        let objects: Vec<Cues> =
            negatives.iter().map(|[points, mask, edgelets]| [points + 9.0, mask - 4.0, edgelets + 3.0]).collect();
        let scoring = weigh(&objects, &negatives);
        assert!(scoring.weights[0] > scoring.weights[2] && scoring.weights[1] == 0.0, "{scoring:?}");
        let chance = Spread::of(negatives.iter().map(|cues| scoring.evidence(*cues))).unwrap();
        assert!(chance.mean.abs() < 1e-4 && (chance.deviation - 1.0).abs() < 1e-4);
    }
}
