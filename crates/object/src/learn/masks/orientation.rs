//! Whether the objects stand upright, and if not, how each is turned.
//!
//! Masks are compared at every turn at once on a polar grid, which proposes a few poses for each. Matching outlines
//! then picks one, and is also the judge of whether turning helps at all.

use aog_numeric::{par_map, sort_by_number};
use aog_vision::Point;
use ndarray::Array2;

use super::matching::Descriptors;
use crate::learn::disc::{Disc, RINGS, SECTORS, peaks};
use crate::learn::instance::Instance;

/// Poses whose outlines are matched. A long object overlaps well in four: either end first, either side up.
const PROPOSALS: usize = 4;
const ROUNDS: usize = 2;
/// Of n turns drawn evenly from a range, the outermost fall short of its ends by about this over n.
const UNSEEN: f32 = 2.0;

/// The instances, each turned to lie like the others, and the degrees either way that this took. `None` if they
/// stand upright.
pub(super) fn straighten<'a>(instances: &[Instance<'a>]) -> Option<(Vec<Instance<'a>>, f32)> {
    /// Up to this many degrees either way, the types and springs of an upright model bear the turns.
    const UPRIGHT: f32 = 25.0;
    /// Beyond this many degrees either way, the objects are taken to face every way.
    const EVERY_WAY: f32 = 135.0;
    /// Turning must lower the matching cost to this share. It always gains a little, and a search of turns is slow.
    const WORTHWHILE: f32 = 0.88;
    /// Less this over the number of objects, since a few can be made to agree by luck.
    const LUCK: f32 = 0.5;

    let discs: Vec<[Disc; 2]> = par_map(instances, |one| [Disc::new(one), Disc::new(&one.mirrored())]);
    let reference = most_typical(&discs)?;
    let template = mean_disc(&discs, reference);
    let proposals = par_map(instances.iter().zip(&discs), |(one, discs)| propose(one, discs, &template));
    if range(&centred(proposals.iter().map(|poses| poses[0].clone()).collect())) <= UPRIGHT {
        return None;
    }
    let (turned, cost) = choose(&proposals, reference, true);
    let turned = centred(turned);
    let upright: Vec<_> = instances.iter().map(|one| vec![one.clone(), one.mirrored()]).collect();
    let range = range(&turned);
    let worthwhile = WORTHWHILE - LUCK / instances.len() as f32;
    if range <= UPRIGHT || cost > worthwhile * choose(&upright, reference, false).1 {
        return None;
    }
    let range = range * (1.0 + UNSEEN / instances.len() as f32);
    Some(if range > EVERY_WAY { (laid_flat(&turned), 180.0) } else { (turned, range.ceil()) })
}

/// The mask that overlaps the others most, each in its best pose.
fn most_typical(discs: &[[Disc; 2]]) -> Option<usize> {
    /// The reference is chosen among this many objects, since each is compared with all at every turn.
    const MOST_CONTENDERS: usize = 30;

    let contenders = &discs[..discs.len().min(MOST_CONTENDERS)];
    let typicality = |[own, _]: &[Disc; 2]| contenders.iter().map(|other| peaks(other, own)[0].2).sum::<f32>();
    contenders.iter().map(typicality).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// The sum of all masks, each in the pose that fits the reference, and then again in the pose that fits that sum.
fn mean_disc(discs: &[[Disc; 2]], reference: usize) -> Disc {
    (0..ROUNDS).fold(discs[reference][0].clone(), |template, _| {
        Disc(discs.iter().fold(Array2::zeros((SECTORS, RINGS)), |sum, facings| {
            let (facing, turn, _) = peaks(facings, &template)[0];
            sum + facings[facing].turned(turn)
        }))
    })
}

fn propose<'a>(instance: &Instance<'a>, facings: &[Disc; 2], template: &Disc) -> Vec<Instance<'a>> {
    let posed = |(facing, turn, _)| {
        let facing = if facing == 0 { instance.clone() } else { instance.mirrored() };
        facing.turned(360.0 * turn as f32 / SECTORS as f32)
    };
    peaks(facings, template).into_iter().take(PROPOSALS).map(posed).collect()
}

/// Each object's pose whose outline matches best, first the reference's and then the mean, and the sum of the costs.
/// With `fine`, each is turned a little further, as its matched points ask.
fn choose<'a>(proposals: &[Vec<Instance<'a>>], reference: usize, fine: bool) -> (Vec<Instance<'a>>, f32) {
    /// A mirrored pose must lower the matching cost to this share, so that symmetric objects stay as they are.
    const MIRROR_MARGIN: f32 = 0.95;

    let mut anchors = Descriptors::new(&proposals[reference][0].outline).anchors();
    let mut chosen = Vec::new();
    let mut costs = Vec::new();
    for _ in 0..ROUNDS {
        let best = |poses: &Vec<Instance<'a>>| {
            let matched = poses.iter().map(|pose| {
                let descriptors = Descriptors::new(&pose.outline);
                let matching = anchors.match_to(&descriptors);
                let handicap = if pose.pose.mirrored { matching.cost / MIRROR_MARGIN } else { matching.cost };
                (handicap, matching.cost, descriptors.select(&matching.points), pose)
            });
            let (_, cost, matched, pose) = matched.min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((pose.turned(if fine { anchors.turn_to(&matched) } else { 0.0 }), (cost, matched)))
        };
        let matched: Vec<Descriptors>;
        (chosen, (costs, matched)) = par_map(proposals, best).into_iter().flatten().unzip();
        anchors = Descriptors::mean(&matched);
    }
    (chosen, costs.iter().sum())
}

/// The same poses in the frame in which their turns are least.
fn centred(instances: Vec<Instance>) -> Vec<Instance> {
    let turns = instances.iter().map(|one| if one.pose.mirrored { -one.pose.angle } else { one.pose.angle });
    let mean = Point::mean(turns.map(|turn| Point::new(turn.to_radians().cos(), turn.to_radians().sin())));
    instances.iter().map(|one| one.turned(-mean.y.atan2(mean.x).to_degrees())).collect()
}

/// The same poses in the frame in which the objects' long axis lies along x, where their views are smallest.
fn laid_flat<'a>(instances: &[Instance<'a>]) -> Vec<Instance<'a>> {
    let points = instances.iter().flat_map(|one| &one.outline);
    let doubled = Point::mean(points.map(|at| Point::new(at.x * at.x - at.y * at.y, 2.0 * at.x * at.y)));
    instances.iter().map(|one| one.turned(doubled.y.atan2(doubled.x).to_degrees() / 2.0)).collect()
}

/// The degrees either way that hold the turns.
fn range(instances: &[Instance]) -> f32 {
    /// The range is set by this share of the objects, so that a few wrong poses do not widen it...
    const USUAL: f32 = 0.9;
    /// ...and then widened to take in the others.
    const WIDENING: f32 = 1.15;

    let mut turns: Vec<f32> = instances.iter().map(|one| one.pose.angle.abs()).collect();
    sort_by_number(&mut turns, |&value| value);
    WIDENING * turns[(USUAL * turns.len() as f32) as usize]
}

#[cfg(test)]
mod tests {
    use aog_vision::{Image, Mask, Pose};

    use super::*;

    /// A letter F in each pose, with arms of several lengths.
    fn letters(poses: &[(f32, bool)]) -> Vec<Mask> {
        let letter = |(index, &(angle, mirrored)): (usize, &(f32, bool))| {
            let pose = Pose { origin: Point::new(80.0, 80.0), scale: 1.0, angle, mirrored };
            Mask::from_fn(160, 160, |x, y| {
                let at = pose.to_model(Point::new(x as f32, y as f32)) + Point::new(25.0, 50.0);
                let within = |top: f32, width: f32, height: f32| {
                    (0.0..width).contains(&at.x) && (top..top + height).contains(&at.y)
                };
                within(0.0, 20.0, 100.0) || within(0.0, 55.0 + index as f32, 20.0) || within(40.0, 45.0, 18.0)
            })
        };
        poses.iter().enumerate().map(letter).collect()
    }

    /// The poses that training gives the letters, and the range.
    fn straightened(poses: &[(f32, bool)]) -> Option<(Vec<Pose>, f32)> {
        let image = Image::from_fn(160, 160, |_, _| [0; 3]);
        let masks = letters(poses);
        let instances: Vec<_> = masks.iter().map(|mask| Instance::new(&image, 0, mask).unwrap()).collect();
        straighten(&instances).map(|(turned, range)| (turned.iter().map(|one| one.pose).collect(), range))
    }

    #[test]
    fn recovers_known_turns_and_facings() {
        let poses: Vec<_> = (0..8).map(|index| (137.0 * index as f32, index % 3 == 0)).collect();
        let (found, range) = straightened(&poses).unwrap();
        let in_letter = |index: usize| {
            found[index].seen_from(&Pose { angle: poses[index].0, mirrored: poses[index].1, ..Pose::scaled(1.0) })
        };
        for pose in (1..poses.len()).map(in_letter) {
            assert_eq!(pose.mirrored, in_letter(0).mirrored);
            assert!((pose.angle - in_letter(0).angle).to_radians().cos() > 5f32.to_radians().cos());
        }
        assert_eq!(range, 180.0);
    }

    #[test]
    fn the_range_is_that_of_the_turns_whichever_way_is_up() {
        let (_, range) = straightened(&[50.0, 70.0, 90.0, 110.0, 130.0].map(|angle| (angle, false))).unwrap();
        assert!((40.0..=70.0).contains(&range), "{range}");
        assert!(straightened(&[(0.0, false), (8.0, true), (-6.0, true), (-10.0, false)]).is_none());
        assert!(straightened(&[(70.0, false)]).is_none());
    }
}
