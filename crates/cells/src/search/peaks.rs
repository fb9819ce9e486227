//! From potentials to rings: each peak of the centre's potential proposes one, and of those that are one object, the
//! best stays.

use aog_detect::suppress;
use aog_vision::Point;

use super::field::Field;
use crate::model::Ring;
use crate::model::potentials::{CENTRE, probability, rays};

/// Each with its evidence, best first.
pub(super) fn rings(field: &Field) -> Vec<(Ring, f32)> {
    /// In log odds. Weaker peaks are not even near misses.
    const LEAST_PEAK: f32 = -2.5;
    /// Two peaks are one object unless the potential between them falls below this share of the lower one.
    const DEEP_SADDLE: f32 = 0.85;

    let map = &field.potentials;
    let mut proposals = Vec::new();
    for y in 0..map.height() {
        for (x, pixel) in
            map.row(y).chunks_exact(map.channels()).enumerate().filter(|(_, pixel)| pixel[CENTRE] > LEAST_PEAK)
        {
            let near = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
            let mut around = near(y, map.height()).flat_map(|y| near(x, map.width()).map(move |x| map.at(x, y)));
            if around.all(|other| other[CENTRE] <= pixel[CENTRE]) {
                let centre = field.pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
                proposals
                    .push((Ring { centre, rays: rays(pixel) }.grown(field.pose.scale), probability(pixel[CENTRE])));
            }
        }
    }
    let is_same = |better: &(Ring, f32), (ring, evidence): &(Ring, f32)| {
        overlap(&better.0, ring) || saddle(field, better.0.centre, ring.centre) > DEEP_SADDLE * evidence
    };
    suppress(proposals, |it| it.0.bounds(), |it| it.1, is_same)
}

/// Whether two rings share too much to be neighbours.
pub(super) fn overlap(a: &Ring, b: &Ring) -> bool {
    /// Red blood cells lie on each other by a third.
    const MOST_SHARED: f32 = 0.4;

    a.share_within(b).max(b.share_within(a)) > MOST_SHARED
}

fn saddle(field: &Field, from: Point, to: Point) -> f32 {
    const STEPS: usize = 8;

    let between = (1..STEPS).map(|step| field.at(from + (to - from) * (step as f32 / STEPS as f32), CENTRE));
    probability(between.fold(f32::INFINITY, f32::min))
}
