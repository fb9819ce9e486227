//! The triplet dictionary: threes of interest points that recur together.

use aog_numeric::{mean, par_map, quantile, try_par_map};
use aog_rcm::suppress;
use aog_vision::Point;
use ndarray::{Array1, Array2, Axis};

use crate::error::Error;
use crate::features::frame::Frame;
use crate::features::projection::{LENGTH, Points};
use crate::model::constellation::{Constellation, Triplet, Word};
use crate::search::constellation::{State, point_deformation};

/// The points of the images, and of those that stand for chance.
pub(crate) struct PointSets {
    pub(crate) images: Vec<Points>,
    pub(crate) chance: Vec<Points>,
    /// Some descriptors of the latter.
    ordinary: Array2<f32>,
}

/// A triplet as one image shows it.
#[derive(Debug, Clone)]
pub(super) struct Occurrence {
    pub(super) frame: Frame,
    pub(super) points: [Option<usize>; 3],
    /// Its log likelihood ratio.
    pub(super) evidence: f32,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) triplet: Triplet,
    /// Its best occurrence in each image.
    pub(super) occurrences: Vec<Option<Occurrence>>,
    /// What its evidence must pay for being looked for anywhere, at any size and turn.
    pub(super) cost: f32,
    /// The log likelihood that it adds to the images, less what it would add to as many of chance.
    pub(crate) gain: f32,
}

impl Occurrence {
    pub(super) fn of(parse: &aog_rcm::Parse<State>) -> Self {
        let points = std::array::from_fn(|slot| parse.children[slot].as_ref().and_then(|leaf| leaf.state.point));
        Self { frame: parse.state.frame, points, evidence: -parse.energy as f32 }
    }
}

/// The evidence from which more adds less and less.
const SATURATION: f32 = 6.0;

/// What evidence adds to the log likelihood of an image that may as well lack the thing. It levels off, so that
/// recurring in many images counts for more than a perfect match in a few.
pub(super) fn benefit(evidence: f32) -> f32 {
    SATURATION * (evidence.max(0.0) / SATURATION).ln_1p()
}

/// A match counts only for what it has above this share of the best matches in chance images.
const CHANCE_LEVEL: f32 = 0.9;

/// The cost of a search, from the best evidence that it found in each chance image.
pub(super) fn search_cost(by_chance: impl Iterator<Item = f32>) -> f32 {
    quantile(by_chance, CHANCE_LEVEL)
}

impl PointSets {
    pub(crate) fn new(images: Vec<Points>, chance: Vec<Points>) -> Self {
        /// The chance points that thresholds are set on.
        const CHANCE_POINTS: usize = 3000;

        let rows = || chance.iter().flat_map(|points| points.descriptors.outer_iter());
        let values: Vec<f32> =
            rows().step_by(rows().count().div_ceil(CHANCE_POINTS).max(1)).flatten().copied().collect();
        let ordinary = Array2::from_shape_vec((values.len() / LENGTH, LENGTH), values).unwrap_or_default();
        Self { images, chance, ordinary }
    }

    /// The word that points of these descriptors share.
    fn word(&self, sum: Array1<f32>, seen: f32, place: Frame) -> Word {
        let descriptor = &sum / sum.dot(&sum).sqrt().max(1e-12);
        Word { threshold: quantile(self.ordinary.dot(&descriptor), 0.99), descriptor, seen, place }
    }

    /// The M step: the triplet that best explains these occurrences, each in its image, out of so many `chances`.
    pub(super) fn estimate(&self, old: &Triplet, occurrences: &[(&Points, &Occurrence)], chances: usize) -> Triplet {
        std::array::from_fn(|slot| {
            let found = || occurrences.iter().filter_map(|(image, one)| Some((image, one.frame, one.points[slot]?)));
            let Some(place) = Frame::mean(found().map(|(image, frame, point)| frame.sees(image.frames[point]))) else {
                return old[slot].clone();
            };
            let sum = found().fold(Array1::zeros(LENGTH), |sum, (image, _, point)| sum + image.descriptors.row(point));
            self.word(sum, ((found().count() as f32 + 1.0) / (chances as f32 + 2.0)).clamp(0.1, 0.7), place)
        })
    }

    /// The triplets that recur, best first. Of those that use the same points, only the best stays.
    pub(crate) fn dictionary(&self) -> Result<Vec<Entry>, Error> {
        /// The most triplets in the dictionary.
        const ENTRIES: usize = 150;
        /// The images that triplets are drawn from, and the triplets drawn in all.
        const SOURCES: usize = 60;
        const DRAWS: usize = 360;

        let step = self.images.len().div_ceil(SOURCES);
        let each = DRAWS / self.images.len().div_ceil(step);
        let drawn = par_map((0..self.images.len()).step_by(step), |source| self.draw(source, each.min(12)));
        let entries = try_par_map(drawn.into_iter().flatten(), |triplet| self.settle(triplet))?;
        let suspicious = entries.into_iter().filter(|entry| entry.gain > 0.0).collect();
        Ok(suppress(
            suspicious,
            ENTRIES,
            |entry: &Entry| -f64::from(entry.gain),
            |better, worse| {
                shared_points(worse.confident().map(|(image, one)| (one, better.occurrences[image].iter()))) > 0.5
            },
        ))
    }

    /// The triplets of one image whose points have their best matches, in the same arrangement, in the most others.
    fn draw(&self, source: usize, count: usize) -> Vec<Triplet> {
        /// A source is compared with so many other images, which are the bits of a word.
        const COMPARED_IMAGES: usize = u128::BITS as usize;

        let own = &self.images[source];
        let total = self.images.len();
        let others = (1..total).step_by((total - 1).div_ceil(COMPARED_IMAGES).max(1));
        // For each other image and point, the transforms that carry the point onto its two best matches.
        let transforms = |offset: usize| -> Vec<Vec<Frame>> {
            let other = &self.images[(source + offset) % total];
            let likeness = own.descriptors.dot(&other.descriptors.t());
            let best = likeness.outer_iter().zip(&own.frames).map(|(row, frame)| {
                two_best(row.iter().copied())
                    .into_iter()
                    .flatten()
                    .map(|at| other.frames[at].then(frame.inverse()))
                    .collect()
            });
            best.collect()
        };
        let transforms: Vec<_> = others.map(transforms).collect();

        let agreed =
            Array2::from_shape_fn((own.frames.len(), own.frames.len()), |(a, b)| agreement(own, &transforms, a, b));
        let mut threes = Vec::new();
        for ((a, b), &first) in agreed.indexed_iter().filter(|(_, bits)| **bits != 0) {
            for (c, (&second, &third)) in agreed.row(a).iter().zip(agreed.row(b)).enumerate().skip(b) {
                let support = (first & second | first & third | second & third).count_ones();
                threes.extend((support > 0 && second != 0 && third != 0).then_some(([a, b, c], support)));
            }
        }
        let share = |a: &([usize; 3], u32), b: &([usize; 3], u32)| a.0.iter().any(|point| b.0.contains(point));
        let best = suppress(threes, count, |three| -f64::from(three.1), share);
        best.into_iter().map(|(points, _)| self.copy(own, points)).collect()
    }

    /// The triplet that three points of an image make. Its frame is upright there.
    fn copy(&self, image: &Points, points: [usize; 3]) -> Triplet {
        let frames = points.map(|point| image.frames[point]);
        let size = frames.iter().map(|frame| frame.size()).product::<f32>().cbrt();
        let middle = Frame { at: Point::mean(frames.map(|frame| frame.at)), axis: Point::new(size, 0.0) };
        let descriptor = |point: usize| image.descriptors.index_axis(Axis(0), point).to_owned();
        points.map(|point| self.word(descriptor(point), 0.5, middle.sees(image.frames[point])))
    }

    /// EM on one triplet.
    fn settle(&self, mut triplet: Triplet) -> Result<Entry, Error> {
        /// A new triplet is learned from its best matches in at most so many images.
        const MEMBERS: f32 = 25.0;

        let evidence = |one: &Option<Occurrence>| one.as_ref().map_or(0.0, |one| one.evidence);
        for _ in 0..2 {
            let found = occurrences(&triplet, &self.images)?;
            // Chance is not measured until the triplet has settled, so its best matches stand in for the true ones.
            let least = quantile(found.iter().map(evidence), 1.0 - (MEMBERS / found.len() as f32).min(0.5));
            let members = self.images.iter().zip(&found).filter_map(|(image, one)| Some((image, one.as_ref()?)));
            let members: Vec<_> = members.filter(|(_, one)| one.evidence >= least).collect();
            triplet = self.estimate(&triplet, &members, 3 * members.len() / 2);
        }
        let found = occurrences(&triplet, &self.images)?;
        let by_chance = occurrences(&triplet, &self.chance)?;
        let cost = search_cost(by_chance.iter().map(evidence));
        let usual = |all: &[Option<Occurrence>]| mean(all.iter().map(|one| benefit(evidence(one) - cost)));
        let gain = (usual(&found) - usual(&by_chance)) * found.len() as f32;
        Ok(Entry { triplet, occurrences: found, cost, gain })
    }
}

impl Entry {
    /// The occurrences that pay for their search, each with its image.
    pub(super) fn confident(&self) -> impl Iterator<Item = (usize, &Occurrence)> {
        let all = self.occurrences.iter().enumerate().filter_map(|(image, one)| Some((image, one.as_ref()?)));
        all.filter(|(_, one)| one.evidence > self.cost)
    }
}

/// The share of the points of some occurrences that the others beside each already use.
pub(super) fn shared_points<'a, Others: Iterator<Item = &'a Occurrence> + Clone>(
    occurrences: impl Iterator<Item = (&'a Occurrence, Others)>,
) -> f32 {
    let is_taken = |(one, others): (&'a Occurrence, Others)| {
        one.points
            .iter()
            .flatten()
            .map(move |point| f32::from(others.clone().any(|other| other.points.contains(&Some(*point)))))
    };
    mean(occurrences.flat_map(is_taken))
}

fn occurrences(triplet: &Triplet, images: &[Points]) -> Result<Vec<Option<Occurrence>>, Error> {
    let alone = Constellation::new(vec![(triplet.clone(), Frame::UNIT)])?;
    let best = |points: &Points| {
        let parses = alone.find(points, 1)?;
        Ok(parses.first().and_then(|parse| parse.children[0].as_ref()).map(Occurrence::of))
    };
    images.iter().map(best).collect()
}

/// The places of the two highest values.
fn two_best(values: impl Iterator<Item = f32>) -> [Option<usize>; 2] {
    let mut best = [(f32::NEG_INFINITY, None); 2];
    for (place, value) in values.enumerate() {
        if value > best[1].0 {
            best = if value > best[0].0 { [(value, Some(place)), best[0]] } else { [best[0], (value, Some(place))] };
        }
    }
    best.map(|(_, place)| place)
}

/// The distances between a triplet's points, in their mean size.
const DISTANCES: std::ops::Range<f32> = 2.0..12.0;

/// A bit for each compared image: whether it has the points `a` and `b` in the same arrangement.
fn agreement(own: &Points, transforms: &[Vec<Vec<Frame>>], a: usize, b: usize) -> u128 {
    let (first, second) = (own.frames[a], own.frames[b]);
    let is_pair = DISTANCES.contains(&((first.at - second.at).length() / (first.size() * second.size()).sqrt()));
    if a >= b || !is_pair || first.size().max(second.size()) > 2.5 * first.size().min(second.size()) {
        return 0;
    }
    let middle = Frame { at: (first.at + second.at) * 0.5, axis: Point::new(first.size() + second.size(), 0.0) };
    let agree = |one: &Frame, other: &Frame| point_deformation(one.then(middle), other.then(middle)) < 1.5;
    let others = transforms.iter().map(|all| all[a].iter().any(|one| all[b].iter().any(|other| agree(one, other))));
    others.fold(0u128, |bits, agrees| bits << 1 | u128::from(agrees))
}
