//! Each object from jittered poses: as samples for the closed form, and as training examples for the weights.

use aog_numeric::par_map;
use aog_vision::{Point, Pose, Pyramid};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::alignment::Aligned;
use super::augmentation::composite;
use super::folds::FoldModels;
use crate::features::{CELL, CellGrid, Extractor, Maps};
use crate::learn::node::Node;
use crate::learn::random::{Stream, generator};
use crate::learn::sample::{Jitter, Sample, view_around};
use crate::learn::training_set::TrainingExample;
use crate::search::CONTEXT;

/// The search's steps in size and turn leave errors of about this much, which the model must bear.
const JITTER: Jitter = Jitter { size: 0.1, turn: 8.0 };

/// Each object as it is, and from poses around that.
pub(super) fn samples(objects: &[Aligned], nodes: &[Node], extractor: &Extractor, seed: u64) -> Vec<Sample> {
    /// Few objects are seen from more poses each, up to about this many samples in all.
    const SAMPLES: usize = 300;
    const MOST_POSES: usize = 30;
    /// Restaged samples weigh as much as this many real objects.
    const COMPOSITED: f32 = 4.0;
    /// The share of the other jittered samples that are grey.
    const GREY: f64 = 0.5;

    let poses = (SAMPLES / objects.len()).clamp(1, MOST_POSES);
    let samples = par_map(objects.iter().enumerate(), |(index, object)| {
        let pyramid = Pyramid::new(object.instance.image);
        let mut random = generator(seed, Stream::Jitter, index);
        let grey = (poses > 1).then(|| object.instance.image.without_colour());
        let grey = grey.as_ref().map(Pyramid::new);
        let posed = |copy: usize| {
            let pose = if copy == 0 { object.instance.pose } else { JITTER.around(&object.instance.pose, &mut random) };
            let composited = copy > 0 && random.random::<f32>() < COMPOSITED / (COMPOSITED + objects.len() as f32);
            let pyramid =
                grey.as_ref().filter(|_| copy > 0 && !composited && random.random_bool(GREY)).unwrap_or(&pyramid);
            sample(index, object, nodes, &pose, pyramid, extractor, composited.then_some(&mut random))
        };
        (0..poses).map(posed).collect::<Vec<_>>()
    });
    samples.into_iter().flatten().collect()
}

/// Each object from a pose near its own, for the model that has not seen it.
pub(super) fn examples<'a>(
    objects: &[Aligned],
    nodes: &[Node],
    folds: &'a FoldModels,
    seed: u64,
) -> Vec<TrainingExample<'a>> {
    par_map(objects.iter().enumerate(), |(index, object)| {
        let pose = JITTER.around(&object.instance.pose, &mut generator(seed, Stream::TrainingViews, index));
        let (view, positions) = frame(object, nodes, &pose);
        let hierarchy = folds.without(index);
        let maps = view.maps(&Pyramid::new(object.instance.image), &hierarchy.extractor);
        TrainingExample { hierarchy, maps, positions: positions.into_iter().map(Some).collect() }
    })
}

/// With a `compositing` generator, the object is recoloured and set on other ground.
fn sample(
    index: usize,
    object: &Aligned,
    nodes: &[Node],
    pose: &Pose,
    pyramid: &Pyramid,
    extractor: &Extractor,
    compositing: Option<&mut ChaCha8Rng>,
) -> Sample {
    let (view, positions) = frame(object, nodes, pose);
    let mut pixels = view.pixels(pyramid);
    let coverage = object.instance.coverage(&view.pose, view.size().0, view.size().1);
    if let Some(random) = compositing {
        composite(&mut pixels, &coverage, pyramid.image(), random);
    }
    let maps: Maps = view.maps_of(&pixels, pyramid, extractor);
    let patch = |(node, &at): (&Node, &Point)| maps.patch(node.level, at);
    let patches = nodes.iter().zip(&positions).map(patch).collect();
    Sample { object: index, positions, patches, coverage: coverage.mapv(|share| (255.0 * share) as u8) }
}

/// A view of an object with its context, and where its parts are in it.
fn frame(object: &Aligned, nodes: &[Node], pose: &Pose) -> (CellGrid, Vec<Point>) {
    let points: Vec<Point> = object.points.iter().map(|&point| object.instance.pose.to_image(point)).collect();
    let view = view_around(pose, &points, CONTEXT + 2.0 * CELL);
    (view, nodes.iter().map(|node| view.pose.to_model(node.position(&points))).collect())
}
