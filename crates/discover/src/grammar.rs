//! The flat grammar over interest points, and the propagation of what it knows to masks and edgelets.

mod growth;
mod model;
mod propagation;
mod triplets;

use aog_vision::{Point, Pose, Pyramid, Rect};
use rayon::prelude::*;

use growth::{Grown, grow, members};
pub(crate) use growth::{MOST_ASPECTS, MOST_TRIPLETS};
pub(crate) use model::{Constellation, State, Terms, Triplet, Word, add_triplets, point_name, triplet_name};
use propagation::{find_wholes, propagate, usual_turn};
use triplets::Sample;

use crate::calibration::Member;
use crate::corpus::Corpus;
use crate::edgelets::OBJECT_SIZE;
use crate::mask::{self, Silhouette};
use crate::model::Aspect;
use crate::points::{Finder, Frame, Projection};
use crate::{Error, Propagation};

/// The chance images that points are judged against.
const CHANCE_IMAGES: usize = 60;

/// What the grammar has learned.
pub(crate) struct Grammar {
    pub(crate) aspects: Vec<(Aspect, Vec<Member>)>,
    pub(crate) projection: Projection,
    /// The size of the triplet dictionary.
    pub(crate) triplets: usize,
}

/// What an aspect is called.
pub(crate) fn label(index: usize, count: usize) -> String {
    if count == 1 { "object".to_owned() } else { format!("aspect {}", index + 1) }
}

/// The box around some triplets' points.
fn extent(triplets: &[(Triplet, Frame)]) -> Rect {
    let points = triplets.iter().flat_map(|(words, place)| words.iter().map(|word| place.then(word.place)));
    Rect::around(points.flat_map(|point| [-2.0, 2.0].map(|reach| point.at + Point::new(reach, reach) * point.size())))
}

/// Calls `begin` with each of four stages.
pub(crate) fn learn(corpus: &Corpus, propagation: Propagation, begin: &dyn Fn(&'static str)) -> Result<Grammar, Error> {
    begin("finding interest points");
    let finder = Finder::default();
    let own: Vec<_> = corpus.photos.par_iter().map(|photo| finder.find(&photo.pyramid)).collect();
    let chance: Vec<_> =
        corpus.chance.par_iter().take(CHANCE_IMAGES).map(|photo| finder.find(&photo.pyramid)).collect();
    let projection = Projection::learn(finder, &own)?;
    let [own, chance] =
        [own, chance].map(|images| images.par_iter().map(|blobs| projection.apply(blobs, false)).collect());
    let sample = Sample::new(own, chance);

    begin("collecting triplets");
    let dictionary = sample.dictionary()?;
    begin("growing aspects");
    let grown = grow(&sample, &dictionary)?;
    begin("propagating");
    let wholes = find_wholes(corpus, &dictionary, &grown)?;
    let aspects = match propagation {
        // Points find triplets in any clutter, so even a model without edgelets needs them to say that something repeats.
        _ if wholes.is_empty() => Vec::new(),
        Propagation::Full => propagate(corpus, &sample, &dictionary, wholes)?,
        _ => {
            let used: Vec<usize> = (0..grown.len()).filter(|&aspect| !members(&grown, aspect).is_empty()).collect();
            let aspect = |(index, &aspect): (usize, &usize)| {
                let (mut aspect, members) = framed(&grown[aspect], &members(&grown, aspect), label(index, used.len()))?;
                if propagation == Propagation::Mask {
                    add_mask(corpus, &mut aspect, &members);
                }
                Ok((aspect, members))
            };
            used.iter().enumerate().map(aspect).collect::<Result<_, Error>>()?
        }
    };
    Ok(Grammar { aspects, projection, triplets: dictionary.len() })
}

/// An aspect of points alone, in a frame that has them upright around its middle and at the model's size.
fn framed(grown: &Grown, photos: &[usize], label: String) -> Result<(Aspect, Vec<Member>), Error> {
    let mut found: Vec<_> =
        photos.iter().filter_map(|&photo| Some((photo, grown.sightings[photo].as_ref()?))).collect();
    found.sort_by(|a, b| b.1.evidence.total_cmp(&a.1.evidence));
    let seen_from = |frame: Frame| -> Vec<_> {
        grown.constellation.triplets.iter().map(|(words, place)| (words.clone(), frame.sees(*place))).collect()
    };
    let turn = usual_turn(found.iter().map(|(_, one)| one.frame));
    let bounds = extent(&seen_from(turn));
    let frame = turn.then(Frame { at: bounds.centre(), axis: Point::new(bounds.area().sqrt() / OBJECT_SIZE, 0.0) });
    let members =
        found.iter().map(|&(photo, one)| Member { photo, pose: one.frame.then(frame).pose(false), edgelets: 0.0 });
    let points = Constellation::new(seen_from(frame))?;
    let aspect = Aspect::new(label, extent(&points.triplets));
    Ok((Aspect { points: Some(points), ..aspect }, members.collect()))
}

fn add_mask(corpus: &Corpus, aspect: &mut Aspect, members: &[Member]) {
    let objects: Vec<(&Pyramid, Pose)> = members
        .iter()
        .take(mask::MOST_OBJECTS)
        .map(|member| (&corpus.photos[member.photo].pyramid, member.pose))
        .collect();
    let silhouette = mask::learn(&objects, Silhouette::blob(aspect.bounds), 4, 5);
    aspect.bounds = silhouette.bounds(0.4).unwrap_or(aspect.bounds);
    aspect.silhouette = Some(silhouette);
}
