//! Whether a class has several looks, such as a front and a side view, and which object has which.
//!
//! The objects are halved again and again by k-means on the distances between their shapes, whatever their turn and
//! facing. A halving stands only if the halves differ much, and there is a gap between them: a smooth range of poses is
//! what types and springs are for.

use aog_numeric::{Spread, kmeans, mean, par_map};
use aog_vision::{Point, Skeleton};
use ndarray::{Array2, Axis};

use super::disc::{Disc, peaks};
use super::instance::Instance;
use super::keypoints::twins_by_name;
use super::selection::{Labelled, TrainingData};
use crate::TrainSettings;
use crate::model::fit_pose;

/// Each look costs a search of its own.
const MOST_LOOKS: usize = 4;
/// Objects are compared with this many others at most.
const MOST_COMPARED: usize = 100;

/// The objects of each look, the most common first. Boxes have aspects instead, and a user's graph has its own branches.
pub(super) fn looks<'a>(data: &TrainingData<'a>, settings: &TrainSettings) -> Vec<TrainingData<'a>> {
    /// The least squared distance between the mean shapes of two looks: of masks, and of keypoints. Standing and running
    /// horses have 0.05, and horses and butterflies 0.08.
    const MASKS_APART: f32 = 0.06;
    const KEYPOINTS_APART: f32 = 0.08;

    match data {
        TrainingData::Masks(instances) => {
            let looks = split(instances, &mask_distances(instances), MASKS_APART, settings.seed);
            looks.into_iter().map(TrainingData::Masks).collect()
        }
        TrainingData::Keypoints(skeleton, objects) if settings.graph.is_none() => {
            let looks = split(objects, &keypoint_distances(objects, skeleton), KEYPOINTS_APART, settings.seed);
            looks.into_iter().map(|objects| TrainingData::Keypoints(skeleton, objects)).collect()
        }
        _ => vec![data.clone()],
    }
}

/// A row for each object, with its squared distance from each of the first ones.
fn table(count: usize, distance: impl Fn(usize, usize) -> f32 + Sync) -> Array2<f32> {
    let columns = count.min(MOST_COMPARED);
    let rows = par_map(0..count, |row| (0..columns).map(|column| distance(row, column)).collect::<Vec<_>>());
    Array2::from_shape_fn((count, columns), |(row, column)| rows[row][column])
}

/// One less Dice's overlap.
fn mask_distances(instances: &[Instance]) -> Array2<f32> {
    let discs = par_map(instances, |one| [Disc::new(one), Disc::new(&one.mirrored())]);
    let areas: Vec<f32> = discs.iter().map(|[disc, _]| disc.0.iter().map(|share| share * share).sum()).collect();
    table(discs.len(), |a, b| 1.0 - 2.0 * peaks(&discs[a], &discs[b][0])[0].2 / (areas[a] + areas[b]).max(1.0))
}

/// The Procrustes distance over the points that both have, and more for those that only one has.
fn keypoint_distances(objects: &[Labelled], skeleton: &Skeleton) -> Array2<f32> {
    let twins = twins_by_name(skeleton);
    let same: Vec<usize> = (0..twins.len()).collect();
    let at =
        |object: usize, point: usize| Some(objects[object].annotation.keypoints.as_ref()?.points()[point]?.position);
    table(objects.len(), |a, b| {
        let distance = |(order, mirrored): (&Vec<usize>, bool)| {
            let pairs = || order.iter().enumerate().map(|(point, &other)| (at(a, point), at(b, other)));
            let (ours, theirs): (Vec<Point>, Vec<_>) = pairs().filter_map(|(a, b)| Some((a?, Some(b?)))).unzip();
            let unshared = mean(pairs().map(|(a, b)| f32::from(a.is_some() != b.is_some())));
            let misfit = if ours.len() > 2 { fit_pose(&ours, &theirs, mirrored).1 } else { 0.0 };
            misfit + unshared * unshared
        };
        [(&same, false), (&same, true), (&twins, true)].map(distance).into_iter().fold(f32::INFINITY, f32::min)
    })
}

fn split<T: Clone>(objects: &[T], distances: &Array2<f32>, least_apart: f32, seed: u64) -> Vec<Vec<T>> {
    let mut looks = vec![Vec::from_iter(0..objects.len())];
    let mut next = 0;
    while next < looks.len() && looks.len() < MOST_LOOKS {
        match halves(&looks[next], distances, least_apart, seed) {
            Some(halves) => _ = looks.splice(next..=next, halves),
            None => next += 1,
        }
    }
    looks.sort_by_key(|members| std::cmp::Reverse(members.len()));
    looks.iter().map(|members| members.iter().map(|&member| objects[member].clone()).collect()).collect()
}

fn halves(members: &[usize], distances: &Array2<f32>, least_apart: f32, seed: u64) -> Option<[Vec<usize>; 2]> {
    /// A look has at least so many objects, and this share of those that are halved. Fewer may be slips.
    const LEAST_OBJECTS: usize = 5;
    const LEAST_SHARE: f32 = 0.15;
    /// The standard deviations between the halves, along the line that joins them. An even spread, cut in two, has 3.5.
    const LEAST_GAP: f32 = 4.0;
    /// A few objects lie apart by luck, so the distance must be greater by this share over their number.
    const LUCK: f32 = 3.5;
    const STARTS: usize = 6;

    let least = LEAST_OBJECTS.max((LEAST_SHARE * members.len() as f32) as usize);
    let compared = |members: &[usize]| Vec::from_iter(members.iter().copied().filter(|&it| it < distances.ncols()));
    if compared(members).len() < 2 * LEAST_OBJECTS {
        return None;
    }
    let mut rows = distances.select(Axis(0), members).select(Axis(1), &compared(members));
    // An odd object is far from all others, which says nothing of its side.
    for mut row in rows.outer_iter_mut() {
        row -= row.mean()?;
    }
    let sides = kmeans(rows.view(), 2, STARTS, seed);
    let halves =
        [0, 1].map(|side| Vec::from_iter(members.iter().zip(&sides).filter(|it| *it.1 == side).map(|it| *it.0)));
    let [first, second] = halves.each_ref().map(|half| compared(half));
    let distance = |member: usize, others: &[usize]| {
        mean(others.iter().filter(|&&other| other != member).map(|&other| distances[[member, other]]))
    };
    let leaning = |&member: &usize| distance(member, &first) - distance(member, &second);
    let [ours, theirs] = [Spread::of(first.iter().map(leaning))?, Spread::of(second.iter().map(leaning))?];
    let apart = (theirs.mean - ours.mean) / 2.0;
    let deviation = ours.deviation.hypot(theirs.deviation) / std::f32::consts::SQRT_2;
    let least_apart = least_apart * (1.0 + LUCK / first.len().min(second.len()) as f32);
    let are_large = halves.iter().all(|half| half.len() >= least);
    (are_large && apart >= least_apart && 2.0 * apart >= LEAST_GAP * deviation).then_some(halves)
}

#[cfg(test)]
mod tests {
    use aog_vision::{Image, Mask, Pose};

    use super::*;

    fn sizes(places: &[f32]) -> Vec<usize> {
        let distances = table(places.len(), |a, b| (places[a] - places[b]).powi(2));
        split(places, &distances, 0.1, 0).iter().map(Vec::len).collect()
    }

    #[test]
    fn masks_fall_into_looks_by_their_shape_and_not_by_their_turn() {
        let image = Image::from_fn(100, 100, |_, _| [0; 3]);
        let bar = |index: usize, width: f32| {
            let pose = Pose { origin: Point::new(50.0, 50.0), angle: 90.0 * index as f32, ..Pose::scaled(1.0) };
            Mask::from_fn(100, 100, |x, y| {
                let at = pose.to_model(Point::new(x as f32, y as f32));
                at.x.abs() < 35.0 && at.y.abs() < width + 0.3 * index as f32
            })
        };
        let counts = |widths: [f32; 2]| {
            let masks: Vec<Mask> = (0..11).map(|index| bar(index, widths[usize::from(index < 5)])).collect();
            let data = TrainingData::Masks(masks.iter().map(|mask| Instance::new(&image, 0, mask).unwrap()).collect());
            Vec::from_iter(looks(&data, &TrainSettings::default()).iter().map(|look| look.boxes().len()))
        };
        assert_eq!(counts([10.0, 30.0]), [6, 5]);
        assert_eq!(counts([10.0, 10.0]), [11]);
    }

    #[test]
    fn only_large_groups_with_a_wide_gap_are_looks() {
        let around = |middle: f32, count: usize| Vec::from_iter((0..count).map(|it| middle + 0.01 * it as f32));
        assert_eq!(sizes(&[around(0.0, 6), around(1.0, 9), around(3.0, 7)].concat()), [9, 7, 6]);
        assert_eq!(sizes(&around(0.0, 100)), [100]);
        assert_eq!(sizes(&[around(0.0, 5), around(0.2, 5)].concat()), [10]);
        assert_eq!(sizes(&[around(0.0, 12), around(5.0, 2)].concat()), [14]);
    }
}
