//! From images to a model: the steps that both methods share.

use std::cell::Cell;

use aog_vision::{Image, Progress};
use rayon::prelude::*;

use crate::calibration::calibrate;
use crate::chance::decoys;
use crate::corpus::Corpus;
use crate::model::{Aspects, Parser, portrait};
use crate::random::{Stream, generator};
use crate::selection::{TOO_SMALL, can_hold_a_shape, compacted, usable};
use crate::teaching::teach;
use crate::{AspectReport, DiscoverReport, DiscoverSettings, DiscoveredModel, Error, Method, grammar, hierarchy};

/// Finds what repeats in unlabelled images, and learns a model of it.
///
/// `backgrounds` are images known to hold no object. They sharpen the scores and the threshold, which are otherwise
/// set on decoys made from the images themselves. The work runs on the current rayon pool, and the same seed gives the
/// same model at any number of threads.
///
/// # Errors
///
/// [`Error::NothingRepeats`] if the images have nothing in common, and [`Error::TooFewImages`] if there are under six.
pub fn discover(
    images: &[Image],
    backgrounds: &[Image],
    settings: &DiscoverSettings,
    observer: &(dyn Fn(Progress) + Sync),
) -> Result<(DiscoveredModel, DiscoverReport), Error> {
    let rounds = if settings.method == Method::Hierarchy { settings.rounds } else { 0 };
    let done = Cell::new(0);
    let total = if settings.method == Method::Hierarchy { rounds.saturating_add(5) } else { 6 };
    let begin = |stage| observer(Progress::new(None, stage, done.replace(done.get() + 1), total));
    let mut report = DiscoverReport::default();
    let chosen = usable(images, settings, &mut report.warnings)?;
    report.images = chosen.len();

    begin("measuring edgelets");
    // The first photos stand for all in several steps, so they must not be the first of a sorted folder.
    let mut order = chosen;
    rand::seq::SliceRandom::shuffle(order.as_mut_slice(), &mut generator(settings.seed, Stream::Selection, 1));
    let own: Vec<Image> = order.par_iter().map(|&index| compacted(&images[index])).collect();
    let empty: Vec<Image> = settings
        .choose_backgrounds(backgrounds.len())
        .into_par_iter()
        .map(|index| compacted(&backgrounds[index]))
        .collect();
    let (backgrounds, tiny): (Vec<Image>, Vec<Image>) = empty.into_iter().partition(can_hold_a_shape);
    report.backgrounds = backgrounds.len();
    report
        .warnings
        .extend((!tiny.is_empty()).then(|| format!("left out {} of the backgrounds {TOO_SMALL}", tiny.len())));
    let decoys = decoys(&own, settings.seed);
    let corpus = Corpus::new(&own, &decoys, &backgrounds, settings.seed)?;

    let (found, projection) = match settings.method {
        Method::Hierarchy => (Vec::from_iter(hierarchy::learn(&corpus, &mut report.levels, &begin)?), None),
        Method::Grammar => {
            let grammar = grammar::learn(&corpus, settings.propagation, &begin)?;
            report.triplets = grammar.triplets;
            let has_points = grammar.aspects.iter().any(|(aspect, _)| aspect.points.is_some());
            (grammar.aspects, has_points.then_some(grammar.projection))
        }
    };
    let (aspects, members): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    if aspects.is_empty() {
        return Err(Error::NothingRepeats { images: own.len() });
    }
    for (aspect, members) in aspects.iter().zip(&members) {
        let mut images: Vec<usize> = members.iter().map(|member| order[member.photo]).collect();
        images.sort_unstable();
        let triplets = aspect.points.as_ref().map_or(0, |points| points.triplets.len());
        report.aspects.push(AspectReport { label: aspect.label.clone(), images, triplets, picture: portrait(aspect) });
    }

    if let Some(taught) = teach(&corpus, &aspects[0], &members[0], rounds, &|| begin("teaching an object model"))? {
        return Ok((DiscoveredModel(Parser::Taught(taught)), report));
    }
    begin("setting the threshold");
    let mut model = Aspects::new(aspects, corpus.whitening.clone(), projection)?;
    calibrate(&mut model, &members, &corpus)?;
    Ok((DiscoveredModel(Parser::Aspects(Box::new(model))), report))
}
