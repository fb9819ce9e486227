//! From images to a model: the steps that both methods share.

use std::cell::Cell;
use std::collections::HashSet;

use aog_vision::{Image, Pose, Pyramid};
use rayon::prelude::*;

use crate::calibration::calibrate;
use crate::chance::{Stream, decoys, generator};
use crate::corpus::{Corpus, Photo};
use crate::margins::Trimmed;
use crate::model::{Aspects, Parser, portrait};
use crate::teaching::teach;
use crate::{
    AspectReport, DiscoverReport, DiscoverSettings, DiscoveredModel, Error, Method, Progress, grammar, hierarchy,
};

/// With fewer images, repetition cannot be told from chance.
const LEAST_IMAGES: usize = 6;
/// An image with a shorter side, or a longer one by this factor, holds no shape that can be seen.
const LEAST_SIDE: usize = 32;
const GREATEST_ASPECT: usize = 20;
const TOO_SMALL: &str = "for being too small or too narrow to hold a shape";
/// The mean side, in pixels, beyond which an image shows nothing more to discovery.
const USEFUL_SIDE: f32 = 420.0;

/// Cuts off an image's blank margins, and shrinks it as far as discovery loses nothing by it, so that a folder of camera
/// photos fits in memory.
pub fn compact(image: Image) -> Image {
    compacted(&image)
}

fn compacted(image: &Image) -> Image {
    let image = Trimmed::new(image).image;
    let factor = image.bounds().area().sqrt() / USEFUL_SIDE;
    // Resampling blurs a little, which is worth it only for a real saving.
    if factor < 1.3 {
        return image.into_owned();
    }
    let [width, height] = [image.width(), image.height()].map(|side| (side as f32 / factor).round() as usize);
    Pyramid::new(&image).picture(&Pose::scaled(factor), width, height)
}

fn can_hold_a_shape(image: &Image) -> bool {
    let (short, long) = (image.width().min(image.height()), image.width().max(image.height()));
    short >= LEAST_SIDE && !Photo::scales(image).is_empty() && long <= GREATEST_ASPECT * short
}

/// The images to learn from, by their places.
fn usable(images: &[Image], settings: &DiscoverSettings, warnings: &mut Vec<String>) -> Result<Vec<usize>, Error> {
    let (mut chosen, mut seen) = (settings.choose(images.len()), HashSet::new());
    let mut leave_out = |why: &str, keep: &mut dyn FnMut(&usize) -> bool| {
        let before = chosen.len();
        chosen.retain(keep);
        warnings.extend(
            (chosen.len() < before).then(|| format!("left out {} of {before} images {why}", before - chosen.len())),
        );
    };
    leave_out(TOO_SMALL, &mut |&index| can_hold_a_shape(&Trimmed::new(&images[index]).image));
    leave_out("for being copies of others", &mut |&index| seen.insert((images[index].width(), images[index].rgb())));
    if chosen.len() < LEAST_IMAGES {
        return Err(Error::TooFewImages { images: chosen.len(), least: LEAST_IMAGES });
    }
    Ok(chosen)
}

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
    let (done, total) = (Cell::new(0), if settings.method == Method::Hierarchy { rounds.saturating_add(5) } else { 6 });
    let begin = |stage| observer(Progress { stage, done: done.replace(done.get() + 1), total });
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
