//! The flat grammar over interest points, and the propagation of what it knows to masks and edgelets.
//!
//! This is the probabilistic grammar-Markov model of Zhu, Chen and Yuille. A dictionary holds triplets of points that
//! recur; aspects are grown from those; and the poses that they give start the other models. Unlike in the paper, the
//! edgelets also scan upright poses, since few points repeat in some classes.

mod growth;
mod propagation;
mod triplets;

use aog_numeric::{par_map, sort_by_number};
use aog_vision::{Point, Pose, Pyramid};

use self::growth::{GrownAspect, grow, members};
use self::propagation::{find_objects, propagate, usual_turn};
use self::triplets::PointSets;
use super::calibration::Member;
use super::silhouette;
use super::training_set::TrainingSet;
use crate::error::Error;
use crate::features::blobs::BlobDetector;
use crate::features::edgelets::OBJECT_SIZE;
use crate::features::frame::Frame;
use crate::features::projection::Projection;
use crate::model::aspect::{Aspect, label};
use crate::model::constellation::{Constellation, extent};
use crate::model::silhouette::Silhouette;
use crate::settings::Propagation;

/// The chance images that points are tested against.
const CHANCE_IMAGES: usize = 60;

/// What the grammar has learned.
pub(crate) struct Grammar {
    pub(crate) aspects: Vec<(Aspect, Vec<Member>)>,
    pub(crate) projection: Projection,
    /// The size of the triplet dictionary.
    pub(crate) triplets: usize,
}

/// Calls `begin` with each of four stages.
pub(crate) fn learn(
    training_set: &TrainingSet,
    propagation: Propagation,
    begin: &dyn Fn(&'static str),
) -> Result<Grammar, Error> {
    begin("finding interest points");
    let blob_detector = BlobDetector::default();
    let own = par_map(&training_set.photos, |photo| blob_detector.find(&photo.pyramid));
    let chance = par_map(training_set.chance.iter().take(CHANCE_IMAGES), |photo| blob_detector.find(&photo.pyramid));
    let projection = Projection::learn(blob_detector, &own);
    let [own, chance] = [own, chance].map(|images| par_map(&images, |blobs| projection.apply(blobs, false)));
    let point_sets = PointSets::new(own, chance);

    begin("collecting triplets");
    let dictionary = point_sets.dictionary()?;
    begin("growing aspects");
    let grown = grow(&point_sets, &dictionary)?;
    begin("propagating");
    let objects = find_objects(training_set, &dictionary, &grown)?;
    let aspects = match propagation {
        // Points find triplets in any clutter, so even a model without edgelets needs them to say that something
        // repeats.
        _ if objects.is_empty() => Vec::new(),
        Propagation::Full => propagate(training_set, &point_sets, &dictionary, objects)?,
        _ => {
            let used: Vec<usize> = (0..grown.len()).filter(|&aspect| !members(&grown, aspect).is_empty()).collect();
            let aspect = |(index, &aspect): (usize, &usize)| {
                let (mut aspect, members) = framed(&grown[aspect], &members(&grown, aspect), label(index, used.len()))?;
                if propagation == Propagation::Mask {
                    add_mask(training_set, &mut aspect, &members);
                }
                Ok((aspect, members))
            };
            used.iter().enumerate().map(aspect).collect::<Result<_, Error>>()?
        }
    };
    Ok(Grammar { aspects, projection, triplets: dictionary.len() })
}

/// An aspect of points alone, in a frame that has them upright around its middle and at the model's size.
fn framed(grown: &GrownAspect, photos: &[usize], label: String) -> Result<(Aspect, Vec<Member>), Error> {
    let mut found: Vec<_> =
        photos.iter().filter_map(|&photo| Some((photo, grown.instances[photo].as_ref()?))).collect();
    sort_by_number(&mut found, |(_, one)| -one.evidence);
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

fn add_mask(training_set: &TrainingSet, aspect: &mut Aspect, members: &[Member]) {
    let objects: Vec<(&Pyramid, Pose)> = members
        .iter()
        .take(silhouette::MOST_OBJECTS)
        .map(|member| (&training_set.photos[member.photo].pyramid, member.pose))
        .collect();
    let silhouette = silhouette::learn(&objects, Silhouette::blob(aspect.bounds), 4, 5);
    aspect.bounds = silhouette.bounds(0.4).unwrap_or(aspect.bounds);
    aspect.silhouette = Some(silhouette);
}
