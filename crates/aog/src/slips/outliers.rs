//! Which points of a class's shapes are swapped or astray, by their Procrustes residuals.
//!
//! Distances are in radii of the usual shape. A slip must stand out from how its own point varies, and from how far any
//! point moves in the other shapes, so that a limb or a tail is never doubted.

use aog_numeric::{median, quantile, sort_by_number};

use super::procrustes::{Shape, aligned, aligned_in_mirror, consensus};

/// In spreads, a miss that is seldom variation.
const ODD: f32 = 4.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Swapped(usize, usize),
    Astray(usize),
}

/// The faults, each with the place of its shape.
pub(super) fn faults(shapes: &[&Shape]) -> Vec<(usize, Fault)> {
    let usual = consensus(shapes);
    let all: Vec<_> = shapes.iter().map(|shape| aligned(&usual, shape)).collect();
    let class = Class::new(&usual, &all.iter().flatten().collect::<Vec<_>>());
    let mut found = Vec::new();
    for (place, own) in all.iter().enumerate().filter_map(|(place, own)| Some((place, own.as_ref()?))) {
        let mut faults = class.faults(own);
        if !faults.is_empty() {
            // A symmetric animal that bends to one side is also one that bends to the other, with its ears swapped.
            let mirrored = aligned_in_mirror(&usual, shapes[place]).filter(|other| class.fits(other));
            faults.retain(|&fault| mirrored.as_ref().is_none_or(|other| class.shows(other, fault)));
        }
        found.extend(faults.into_iter().map(|fault| (place, fault)));
    }
    found
}

struct Class<'a> {
    usual: &'a Shape,
    /// The miss that each point mostly stays within; `None` if it is too seldom labelled to tell.
    spreads: Vec<Option<f32>>,
    /// The same for the point of a shape that misses most.
    reach: f32,
    /// The miss of each point in a rare pose.
    extremes: Vec<f32>,
}

/// A slip among four shapes does not move it, nor do two among five.
fn spread(misses: &[f32]) -> Option<f32> {
    /// Two others can outvote a shape, but say too little of how a point varies.
    const LEAST_SHAPES: usize = 4;
    /// The median of few shapes lies nearer to them than to the next. So many show half of the true spread.
    const FEW: f32 = 4.0;
    let widening = 1.0 + FEW / misses.len() as f32;
    // A whole rank, since a quantile between two would take in part of a slip.
    let share = |last: usize| (2 * last / 3) as f32 / last as f32;
    (misses.len() >= LEAST_SHAPES).then(|| widening * quantile(misses.iter().copied(), share(misses.len() - 1)))
}

/// The largest is left out, since it may be a slip.
fn extreme(mut misses: Vec<f32>) -> f32 {
    sort_by_number(&mut misses, |&miss| miss);
    misses.pop();
    quantile(misses, 0.9)
}

impl<'a> Class<'a> {
    fn new(usual: &'a Shape, all: &[&Shape]) -> Self {
        /// No hand is steadier.
        const LEAST_SPREAD: f32 = 0.01;
        let mut class = Self { usual, spreads: Vec::new(), reach: 0.0, extremes: Vec::new() };
        let of_point = |point| all.iter().filter_map(|shape| class.miss(shape, point, point)).collect();
        let misses: Vec<Vec<f32>> = (0..usual.len()).map(of_point).collect();
        let spreads: Vec<_> = misses.iter().map(|misses| spread(misses)).collect();
        class.extremes = misses.into_iter().map(extreme).collect();
        let worst = |shape: &&Shape| (0..usual.len()).filter_map(|it| class.miss(shape, it, it)).fold(0.0, f32::max);
        class.reach = spread(&all.iter().map(worst).collect::<Vec<_>>()).unwrap_or(0.0);
        // The points that the fit rests on seem steadier than they are.
        let least = median(spreads.iter().flatten().copied()).max(LEAST_SPREAD);
        class.spreads = spreads.into_iter().map(|spread| Some(spread?.max(least))).collect();
        class
    }

    /// How far a point lies from the usual place of itself or of another.
    fn miss(&self, shape: &Shape, point: usize, place: usize) -> Option<f32> {
        Some((shape[point]? - self.usual[place]?).length())
    }

    /// The same in spreads.
    fn oddity(&self, shape: &Shape, point: usize, place: usize) -> Option<f32> {
        Some(self.miss(shape, point, place)? / self.spreads[place]?)
    }

    fn is_odd(&self, shape: &Shape, point: usize) -> bool {
        self.oddity(shape, point, point) > Some(ODD)
    }

    fn fits(&self, shape: &Shape) -> bool {
        median((0..shape.len()).filter_map(|point| self.oddity(shape, point, point))) < ODD
            && (0..shape.len()).filter(|&point| self.is_astray(shape, point)).count() <= 1
    }

    fn shows(&self, shape: &Shape, fault: Fault) -> bool {
        match fault {
            Fault::Swapped(one, other) => self.is_odd(shape, one) && self.is_odd(shape, other),
            Fault::Astray(point) => self.is_astray(shape, point),
        }
    }

    fn faults(&self, shape: &Shape) -> Vec<Fault> {
        let mut odd: Vec<_> = (0..shape.len()).rev().filter(|&point| self.is_odd(shape, point)).collect();
        // With many odd points, it is the shape that is another.
        if odd.len() > (shape.iter().flatten().count() / 4).max(2) {
            return Vec::new();
        }
        let mut faults = Vec::new();
        while let Some(point) = odd.pop() {
            let is_partner =
                |&other: &usize| self.belongs_at(shape, point, other) && self.belongs_at(shape, other, point);
            match odd.iter().position(is_partner) {
                Some(at) => faults.push(Fault::Swapped(point, odd.remove(at))),
                None => faults.extend(self.is_astray(shape, point).then_some(Fault::Astray(point))),
            }
        }
        faults
    }

    fn belongs_at(&self, shape: &Shape, point: usize, place: usize) -> bool {
        /// In spreads, how near it must come to that place.
        const USUAL: f32 = 2.5;
        /// And the share of its miss that may be left.
        const LEFT_SHARE: f32 = 0.3;
        /// In reaches, how far it must be from its own.
        const LEAST_MISS: f32 = 1.5;
        let Some((own, other)) = self.miss(shape, point, point).zip(self.miss(shape, point, place)) else {
            return false;
        };
        own > LEAST_MISS * self.reach
            && other < LEFT_SHARE * own
            && self.oddity(shape, point, place).is_some_and(|it| it < USUAL)
    }

    fn is_astray(&self, shape: &Shape, point: usize) -> bool {
        /// In reaches, and in extremes. A kicking leg or a curled tail gets beyond 2.5.
        const LEAST_MISS: f32 = 4.0;
        /// A point that is nearer to its place does little harm, and may be the very variation that is studied.
        const HARMLESS: f32 = 0.25;
        self.miss(shape, point, point) > Some((LEAST_MISS * self.reach.max(self.extremes[point])).max(HARMLESS))
    }
}

#[cfg(test)]
mod tests {
    use aog_vision::{Point, Pose};
    use rand::RngExt;

    use super::*;

    /// Each at any place, size and turn, and half of them mirrored. The last `tail` points bend to either side.
    fn specimens(count: u64, points: &[[f32; 2]], tail: usize) -> Vec<Shape> {
        let specimen = |seed| {
            let mut random = aog_numeric::generator(seed, 0, 0);
            let mut any = |most: f32| random.random_range(-most..most);
            let origin = Point::new(any(99.0), any(99.0));
            let pose = Pose { origin, scale: 2.0 + any(1.0), angle: any(180.0), mirrored: seed % 2 == 0 };
            let bend = any(1.3).powi(3);
            let place = |(index, &[x, y]): (usize, &[f32; 2])| {
                let along = (index + 1 + tail).saturating_sub(points.len()) as f32;
                Some(pose.to_image(Point::new(x + any(1.5), y + any(1.5) + bend * along * along)))
            };
            points.iter().enumerate().map(place).collect()
        };
        (0..count).map(specimen).collect()
    }

    fn found(shapes: &[Shape]) -> Vec<(usize, Fault)> {
        faults(&shapes.iter().collect::<Vec<_>>())
    }

    #[test]
    fn slips_are_found_among_turned_and_mirrored_specimens() {
        let wing = [[0., 0.], [30., -25.], [90., -30.], [140., 0.], [100., 28.], [60., 8.], [40., 35.], [85., -5.]];
        let mut shapes = specimens(8, &wing, 0);
        shapes[1][6] = None;
        assert_eq!(found(&shapes), []);
        shapes[2].swap(1, 4);
        shapes[5][3] = shapes[5][3].map(|at| at + Point::new(0.0, 150.0));
        assert_eq!(found(&shapes), [(2, Fault::Swapped(1, 4)), (5, Fault::Astray(3))]);
        assert_eq!(found(&shapes[1..6]), [(1, Fault::Swapped(1, 4)), (4, Fault::Astray(3))]);
        assert_eq!(found(&shapes[..3]), []);
    }

    #[test]
    fn a_symmetric_animal_that_bends_has_no_slips() {
        let mouse = [[25., 0.], [0., 13.], [0., -13.], [-25., 0.], [-50., 0.], [-75., 0.], [-100., 0.]];
        assert_eq!(found(&specimens(60, &mouse, 4)), []);
    }
}
