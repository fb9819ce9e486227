//! From an image to its objects, for a model of aspects.

mod candidates;
mod parts;
mod range;

use aog_rcm::suppress;
use aog_vision::{Detection, Findings, Image, ParseSettings, Pyramid};
use rayon::prelude::*;

pub(crate) use candidates::{Candidate, Searcher};
pub(crate) use range::{Range, describe};

use crate::Error;
use crate::model::Aspects;

const NEAR_MISSES: usize = 10;
/// The most candidates of one aspect in one image.
const CANDIDATES: usize = 60;
/// The candidates whose poses are polished whatever their evidence.
const POLISHED: usize = 3;
/// The most evidence that polishing and the other cues are expected to add to an edgelet fit.
const HOPE: f32 = 2.0;
/// Evidence per point of score: about its standard deviation over the objects of a class.
const SCORE_UNIT: f32 = 3.0;
/// An object with this share of its mask on a better one is that object again.
const ECHO: f32 = 0.35;

/// The candidates that overlap no better one, best first: all that may reach `least` evidence, and `others` more.
pub(crate) fn rank(searcher: &Searcher, least: f32, others: usize) -> Result<Vec<Candidate>, Error> {
    let mut proposed = searcher.propose(CANDIDATES)?.concat();
    proposed.sort_by(|a, b| searcher.evidence(b).total_cmp(&searcher.evidence(a)));
    // Each aspect's best is examined, since aspects differ in how much their other cues count.
    let is_first = |rank: usize| proposed[..rank].iter().all(|better| better.aspect != proposed[rank].aspect);
    let is_hopeful = |rank: usize| rank < POLISHED || searcher.evidence(&proposed[rank]) + HOPE >= least;
    let (mut chosen, mut spare) = (Vec::new(), others);
    for rank in 0..proposed.len() {
        let is_free = spare > 0 && !proposed[..rank].iter().any(|better| better.clashes_with(&proposed[rank]));
        if is_hopeful(rank) || is_first(rank) || is_free {
            spare -= usize::from(is_free && !is_hopeful(rank));
            chosen.push((proposed[rank].clone(), is_hopeful(rank)));
        }
    }
    let examined = chosen.into_par_iter().map(|(candidate, polish)| searcher.examine(candidate, polish));
    let examined = examined.collect::<Result<Vec<_>, _>>()?;
    Ok(suppress(examined, usize::MAX, |one| -f64::from(searcher.evidence(one)), Candidate::clashes_with))
}

pub(crate) fn detect(model: &Aspects, image: &Image, settings: &ParseSettings) -> Result<Findings, Error> {
    if settings.exact && model.projection.is_some() {
        return Err(Error::NotExact);
    }
    let pyramid = Pyramid::new(image);
    let searcher = Searcher::new(model, &pyramid, Range::new(image, settings));
    let ranked = rank(&searcher, model.thresholds[1] + settings.threshold * SCORE_UNIT, NEAR_MISSES)?;
    let score = |rank: usize| (searcher.evidence(&ranked[rank]) - model.thresholds[rank.min(1)]) / SCORE_UNIT;
    let accepted = (0..ranked.len()).take_while(|&rank| score(rank) >= settings.threshold).count();
    let detection = |rank: usize| -> Result<Detection, Error> {
        let (candidate, aspect) = (&ranked[rank], &model.aspects[ranked[rank].aspect]);
        let mask =
            aspect.silhouette.as_ref().filter(|_| rank < accepted).map(|shape| shape.mask(&pyramid, &candidate.pose));
        let mut parse = parts::tree(&searcher, candidate, rank < accepted)?;
        let bounds = mask.as_ref().and_then(|mask| mask.bounds());
        (parse.bounds, parse.score) = (bounds.unwrap_or(candidate.bounds.intersection(&image.bounds())), score(rank));
        let mut detection = Detection::new(&aspect.label, parse);
        (detection.mirrored, detection.mask) = (candidate.pose.mirrored, mask);
        Ok(detection)
    };
    let detections = (0..ranked.len().min(accepted + NEAR_MISSES)).into_par_iter().map(detection);
    let mut findings = Findings::default();
    findings.objects = detections.collect::<Result<_, _>>()?;
    findings.near_misses = findings.objects.split_off(accepted);
    findings.objects = without_echoes(findings.objects);
    Ok(findings)
}

/// A mirror image can fit one symmetric end of an object well, while its box lies mostly beside the object's.
fn without_echoes(best_first: Vec<Detection>) -> Vec<Detection> {
    let is_echo = |better: &Detection, object: &Detection| match (&better.mask, &object.mask) {
        (Some(better), Some(mask)) => better.overlap(mask) as f32 > ECHO * mask.area() as f32,
        _ => false,
    };
    // Equal energies keep the order, which scores would not: the first object has a threshold of its own.
    suppress(best_first, usize::MAX, |_| 0.0, is_echo)
}

#[cfg(test)]
mod tests {
    use aog_vision::{Mask, Part, Rect};

    use super::*;

    #[test]
    fn an_echo_goes_and_a_neighbour_stays() {
        let object = |(label, start): (&str, usize)| {
            let mut object = Detection::new(label, Part::new("whole", Rect::default(), 0.0));
            object.mask = Some(Mask::from_fn(30, 4, |x, _| (start..start + 10).contains(&x)));
            object
        };
        // The neighbour lies mostly on the echo, which has no claim.
        let kept = without_echoes([("best", 0), ("echo", 5), ("neighbour", 8)].map(object).into());
        assert_eq!(kept.iter().map(|object| object.label.as_str()).collect::<Vec<_>>(), ["best", "neighbour"]);
    }
}
