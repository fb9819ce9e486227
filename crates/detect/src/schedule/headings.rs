//! The search of many turns, for a model that can tell headings cheaply.
//!
//! A scan at each turn costs as much as the upright one. So the upright views are only asked for [`Sighting`]s, and the
//! scans are of small views around the strongest of those, each at its own size and turn. Weaker ones are tried for as long
//! as that finds objects.

use aog_numeric::sort_by_number;
use aog_vision::conventions::wrapped;
use aog_vision::{Point, Pose};

use crate::search::{Penalty, Search, Sweep};
use crate::view::levels;
use crate::{Class, Detector, Headings, Range, Sighting, Target, View};

/// Sightings are rough, so their angles may lie this far apart. Refinement climbs from there.
const ANGLE_STEP: f32 = 22.5;
/// The least number of places that are tried for each find. In a crowd, pieces of clear objects rank above a faint whole one.
const PLACES_AN_OBJECT: usize = 3;

/// How a sweep can do without scanning each of its turns, if it can.
pub(super) fn headings<D: Detector>(search: &Search<D>, sweep: &Sweep) -> Option<Headings> {
    let headings = search.detector.headings(sweep.class).filter(|_| !search.settings.exact)?;
    (sweep.range.turn >= headings.least_turn).then_some(headings)
}

/// Searches the sweeps, all of which have [`headings`].
pub(super) fn aim<D: Detector>(
    search: &mut Search<D>,
    sweeps: &[Sweep],
    penalty: Penalty<D::Parse>,
) -> Result<(), D::Error> {
    let classes = search.detector.classes();
    for sweeps in sweeps.chunk_by(|a, b| a.class == b.class) {
        let Sweep { class, range, .. } = &sweeps[0];
        let Some(headings) = headings(search, &sweeps[0]) else { continue };
        let upright = |sweep: &Sweep| Range { headings: vec![0.0], turn: 0.0, ..sweep.range.clone() };
        let ranges: Vec<Range> = sweeps.iter().map(upright).collect();
        let levels = levels(classes, ranges.iter().map(|range| (*class, range)));
        let tiles: Vec<View> = levels.iter().flat_map(|level| level.tiles(classes, &search.frame())).collect();
        let angles = Range { angle_step: range.angle_step.max(ANGLE_STEP), ..range.clone() }.angles();
        let mut sightings = search.each_view(&tiles, |tile| search.detector.sight(tile, &angles))?;
        sort_by_number(&mut sightings, |it| -it.strength);
        let (mut objects, mut tried) = (0, 0);
        loop {
            let earlier = search.found.len();
            let (mut poses, places) = worth_scanning(&mut sightings, classes[*class].length, headings);
            poses.retain(|pose| range.degrees_beyond(pose.angle) < 1e-3);
            let views: Vec<View> = poses.iter().map(|pose| view_at(pose, *class, &classes[*class])).collect();
            search.examine(&views, &sweeps[..1], penalty)?;
            let new = search.found[earlier..].iter().filter(|found| found.score >= search.settings.threshold);
            let new = new.count();
            (objects, tried) = (objects + new, tried + places);
            if sightings.is_empty() || 4 * new < headings.places && tried >= PLACES_AN_OBJECT * objects {
                break;
            }
        }
    }
    Ok(())
}

/// Takes the best places from sightings that stand best first, and gives the best poses at each, and the number of places.
fn worth_scanning(sightings: &mut Vec<Sighting>, length: f32, headings: Headings) -> (Vec<Pose>, usize) {
    /// The poses that are tried at one place. A few sizes and neighbouring headings each take some.
    const POSES: usize = 8;
    /// Sightings are of one place if they lie within this share of the object's length, and this factor of its size.
    const SAME_PLACE: f32 = 0.3;
    const SAME_SIZE: f32 = 1.7;

    let mut poses = Vec::new();
    let mut places = 0;
    while let Some(&best) =
        sightings.first().filter(|best| places < headings.places || best.strength >= headings.strong)
    {
        let is_here = |Sighting { pose, .. }: &mut Sighting| {
            (pose.origin - best.pose.origin).length() <= SAME_PLACE * length * best.pose.scale
                && (SAME_SIZE.recip()..SAME_SIZE).contains(&(pose.scale / best.pose.scale))
        };
        let here: Vec<_> = sightings.extract_if(.., is_here).collect();
        poses.extend(here.iter().take(POSES).map(|it| it.pose));
        // Head and tail look alike from afar.
        poses.push(Pose { angle: wrapped(best.pose.angle + 180.0), ..best.pose });
        places += 1;
    }
    (poses, places)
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
            let mut sightings = (0..20).map(|place| Sighting { pose: at(place), strength }).collect();
            worth_scanning(&mut sightings, 50.0, Headings { least_turn: 180.0, places: 3, strong: 0.5 }).0
        };
        assert_eq!([tried(0.9).len(), tried(0.2).len()], [40, 6]);
        assert_eq!(tried(0.9).iter().filter(|pose| pose.angle == 180.0).count(), 20);
    }
}
