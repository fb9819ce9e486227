//! From images to a model: the steps that both methods share.
//!
//! The [`hierarchy`] or the [`grammar`] finds a piece that repeats, and [`completion`] grows it into an object. No step
//! knows where an image's middle is. With a pretrained network, [`pretrained`] takes the place of both.
//!
//! # Where it departs from the paper
//!
//! | The paper | Here | Why |
//! |---|---|---|
//! | An aspect is a chain of triplets that share edges (recalled) | Triplets hang on the aspect's pose | A chain needs neighbouring points to carry the pose, and half of them may be missing |
//! | The points give every pose | The edgelets also scan upright poses | Few points repeat among butterflies |
//! | The top-down pass adds edgelets to the hierarchy (recalled) | It learns a dense template and a silhouette around the concept | Four angles on springs align a horse only roughly |
//! | A dictionary's entry is a learned distribution | Its offsets are learned, and its springs are set by its level | A cluster has at most 16 members |
//! | The largest structure that repeats is the object | The top-down pass chooses among the two highest levels, of at most four | On few photos the bottom-up test flatters what it selects |
//! | Points and mask make one probabilistic model | `weigh` joins the scores of points, mask and edgelets by a linear discriminant | The three scores have no common scale |

mod bimodality;
mod calibration;
mod completion;
mod congealing;
mod cosegmentation;
mod decoys;
mod grammar;
mod hard_negatives;
mod hierarchy;
mod hypothesis;
mod instance;
mod pretrained;
mod projection;
pub(crate) mod report;
pub(crate) mod selection;
mod self_training;
mod silhouette;
mod statistics;
mod training_set;
mod whitening;

use std::cell::Cell;

use aog_numeric::par_map;
use aog_vision::{Image, Progress};

use self::calibration::{Member, calibrate};
use self::decoys::decoys;
use self::report::{AspectReport, DiscoverReport};
use self::selection::{compacted, usable, usable_backgrounds};
use self::self_training::self_train;
use self::training_set::TrainingSet;
use crate::error::Error;
use crate::features::margins::are_ground;
use crate::model::aspect::Aspect;
use crate::model::sketch::portrait;
use crate::model::{Aspects, DiscoveredModel, Parser};
use crate::random::{Stream, generator};
use crate::settings::{DiscoverSettings, Method};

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

    // The first photos stand for all in several steps, so they must not be the first of a sorted folder.
    let mut order = chosen;
    rand::seq::SliceRandom::shuffle(order.as_mut_slice(), &mut generator(settings.seed, Stream::Selection, 1));
    let trims = !are_ground(&order.iter().map(|&index| &images[index]).collect::<Vec<_>>());
    let own = par_map(&order, |&index| compacted(&images[index], trims));
    let backgrounds = usable_backgrounds(backgrounds, settings, &mut report.warnings);
    report.backgrounds = backgrounds.len();
    if let Some(map) = &settings.features {
        let (model, aspects) = pretrained::learn((&own, &order), &backgrounds, map, settings.seed, observer)?;
        return Ok((DiscoveredModel { trims, ..model }, DiscoverReport { aspects, ..report }));
    }

    begin("measuring edgelets");
    let decoys = decoys(&own, settings.seed);
    let training_set = TrainingSet::new(&own, &decoys, &backgrounds, settings.seed)?;

    let (found, projection) = match settings.method {
        Method::Hierarchy => (Vec::from_iter(hierarchy::learn(&training_set, &mut report.levels, &begin)?), None),
        Method::Grammar => {
            let grammar = grammar::learn(&training_set, settings.propagation, &begin)?;
            report.triplets = grammar.triplets;
            let has_points = grammar.aspects.iter().any(|(aspect, _)| aspect.points.is_some());
            (grammar.aspects, has_points.then_some(grammar.projection))
        }
    };
    let (aspects, members): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    if aspects.is_empty() {
        return Err(Error::NothingRepeats { images: own.len() });
    }
    report.aspects =
        aspects.iter().zip(&members).map(|(aspect, members)| aspect_report(aspect, members, &order)).collect();

    if let Some(trained) =
        self_train(&training_set, &aspects[0], &members[0], rounds, &|| begin("teaching an object model"))?
    {
        return Ok((DiscoveredModel { parser: Parser::SelfTrained(trained), trims }, report));
    }
    begin("setting the threshold");
    let mut model = Aspects::new(aspects, training_set.whitening.clone(), projection)?;
    calibrate(&mut model, &members, &training_set)?;
    Ok((DiscoveredModel { parser: Parser::Aspects(Box::new(model)), trims }, report))
}

/// `order` has each photo's place among the images that were given.
fn aspect_report(aspect: &Aspect, members: &[Member], order: &[usize]) -> AspectReport {
    let mut images: Vec<usize> = members.iter().map(|member| order[member.photo]).collect();
    images.sort_unstable();
    let triplets = aspect.points.as_ref().map_or(0, |points| points.triplets.len());
    AspectReport { label: aspect.label.clone(), images, triplets, picture: portrait(aspect) }
}
