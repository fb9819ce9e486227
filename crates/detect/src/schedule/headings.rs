//! The search of every turn, for a model that can tell headings cheaply.
//!
//! A scan at each turn costs as much as the upright one. So the upright views are only asked for [`Sighting`]s, and the
//! scans are of small views around the strongest of those, each at its own size and turn.

use aog_numeric::sort_by_number;
use aog_vision::conventions::wrapped;
use aog_vision::{Point, Pose};

use crate::search::{Search, Sweep};
use crate::view::levels;
use crate::{Class, Detector, Range, Sighting, Target, View};

/// Whether a sweep can do without scanning each of its turns.
pub(super) fn can_aim<D: Detector>(search: &Search<D>, sweep: &Sweep) -> bool {
    sweep.range.turn >= 180.0 && !search.settings.exact && search.detector.tells_headings(sweep.class)
}

/// The views that stand in for all those of the sweeps.
pub(super) fn aimed_views<D: Detector>(search: &Search<D>, sweeps: &[Sweep]) -> Result<Vec<View>, D::Error> {
    let classes = search.detector.classes();
    let mut views = Vec::new();
    for sweeps in sweeps.chunk_by(|a, b| a.class == b.class) {
        let class = sweeps[0].class;
        let upright = |sweep: &Sweep| Range { headings: vec![0.0], turn: 0.0, ..sweep.range.clone() };
        let ranges: Vec<Range> = sweeps.iter().map(upright).collect();
        let levels = levels(classes, ranges.iter().map(|range| (class, range)));
        let tiles: Vec<View> = levels.iter().flat_map(|level| level.tiles(classes, &search.frame())).collect();
        let sightings = search.each_view(&tiles, |tile| Ok(search.detector.sight(tile)))?;
        let poses = worth_scanning(sightings, classes[class].length);
        views.extend(poses.iter().map(|pose| view_at(pose, class, &classes[class])));
    }
    Ok(views)
}

/// The best poses at each of the best places.
fn worth_scanning(mut sightings: Vec<Sighting>, length: f32) -> Vec<Pose> {
    /// So many places are tried however weak they are, and any other that has this strength.
    const LEAST_PLACES: usize = 3;
    const STRONG: f32 = 0.5;
    /// The poses that are tried at one place. A few sizes and neighbouring headings each take some.
    const POSES: usize = 8;
    /// Sightings are of one place if they lie within this share of the object's length.
    const SAME_PLACE: f32 = 0.3;

    sort_by_number(&mut sightings, |it| -it.strength);
    let mut poses = Vec::new();
    let mut places = 0;
    while let Some(&best) = sightings.first().filter(|best| places < LEAST_PLACES || best.strength >= STRONG) {
        let reach = SAME_PLACE * length * best.pose.scale;
        let here: Vec<_> =
            sightings.extract_if(.., |it| (it.pose.origin - best.pose.origin).length() <= reach).collect();
        poses.extend(here.iter().take(POSES).map(|it| it.pose));
        // Head and tail look alike from afar.
        poses.push(Pose { angle: wrapped(best.pose.angle + 180.0), ..best.pose });
        places += 1;
    }
    poses
}

fn view_at(pose: &Pose, index: usize, class: &Class) -> View {
    /// The side of the square in which the object's middle may lie, as a share of its length.
    const DOUBT: f32 = 0.2;

    let side = (DOUBT * class.length).ceil();
    View {
        pose: Pose { mirrored: false, ..*pose }.shifted(Point::new(side, side) * -0.5),
        width: side as usize,
        height: side as usize,
        targets: vec![Target { class: index, quarters: 0, mirrored: pose.mirrored }],
        is_probe: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_strong_place_is_tried_both_ways_round_but_few_weak_ones() {
        let tried = |strength: f32| {
            let at = |place: usize| Pose { origin: Point::new(100.0 * place as f32, 0.0), ..Pose::scaled(1.0) };
            worth_scanning((0..20).map(|place| Sighting { pose: at(place), strength }).collect(), 50.0)
        };
        assert_eq!([tried(0.9).len(), tried(0.2).len()], [40, 6]);
        assert_eq!(tried(0.9).iter().filter(|pose| pose.angle == 180.0).count(), 20);
    }
}
