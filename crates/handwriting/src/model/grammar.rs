//! The AND/OR graph over the network's responses: a class is an AND of a root and of parts, and a part an OR of types,
//! each on a spring of its own. It is a deformable part model (Felzenszwalb and others) whose filters and springs are
//! trained by backpropagation through the best parse, as in Girshick and others' "Deformable part models are
//! convolutional neural networks".

use aog_numeric::network::Map;
use aog_vision::Point;
use ndarray::Array2;

use super::boxes::BOX;

pub(crate) const PARTS: usize = 4;
pub(crate) const TYPES: usize = 2;
/// A part lies at most so many cells from its root, along each axis.
const REACH: usize = 3;
const MOVES: usize = 2 * REACH + 1;

/// It reads a box, the root of each class, and then a channel for each spring.
#[derive(Debug, Clone)]
pub(crate) struct Grammar {
    pub(crate) classes: usize,
    /// A column for each type of each part of each class. The rows are where it rests along x and y, in cells, and the
    /// logarithms of its stiffness.
    pub(crate) springs: Array2<f32>,
}

/// The type and place that a parse chose for one part.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) branch: usize,
    /// Its column among the springs.
    pub(crate) spring: usize,
    pub(crate) cell: [usize; 2],
    /// How far it lies from where it rests, in cells.
    pub(crate) strain: [f32; 2],
    /// Its response, less the price of that.
    pub(crate) value: f32,
}

impl Grammar {
    /// Each part starts in a quarter of its class's box, whose sides are in cells.
    pub(crate) fn new(sizes: &[Point]) -> Self {
        /// What a move of one cell costs at first, in log-odds.
        const STIFFNESS: f32 = 0.3;

        let classes = sizes.len();
        let spring = |(row, column): (usize, usize)| {
            let size = sizes[column % classes];
            let part = column / classes / TYPES;
            match row {
                0 => size.x * (0.5 * (part % 2) as f32 - 0.25),
                1 => size.y * (0.5 * (part / 2) as f32 - 0.25),
                _ => STIFFNESS.ln(),
            }
        };
        Self { classes, springs: Array2::from_shape_fn((4, PARTS * TYPES * classes), spring) }
    }

    /// The channels that it reads.
    pub(crate) fn channels(&self) -> usize {
        self.channel(self.springs.ncols())
    }

    pub(crate) fn channel(&self, spring: usize) -> usize {
        BOX + self.classes + spring
    }

    /// The log-odds of each class at each cell, by a distance transform along each axis.
    pub(crate) fn odds(&self, responses: &Map) -> Map {
        let width = responses.width();
        let height = responses.height();
        let count = self.springs.ncols();
        let first = self.channel(0);
        let prices = |axis: usize| -> [Vec<f32>; MOVES] {
            let price = |step: usize, spring: usize| {
                self.springs[[2 + axis, spring]].exp()
                    * (step as f32 - REACH as f32 - self.springs[[axis, spring]]).powi(2)
            };
            std::array::from_fn(|step| (0..count).map(|spring| price(step, spring)).collect())
        };
        let [across, down] = [0, 1].map(prices);
        let mut rows = Map::zeros(width, height, count);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let best = rows.at_mut(x, y);
            best.fill(f32::MIN);
            around(x, width).for_each(|to| raise(best, &responses.at(to, y)[first..], &across[to + REACH - x]));
        }
        let mut odds = Map::zeros(width, height, self.classes);
        let mut best = vec![0.0; count];
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            best.fill(f32::MIN);
            around(y, height).for_each(|to| raise(&mut best, rows.at(x, to), &down[to + REACH - y]));
            let sums = odds.at_mut(x, y);
            sums.copy_from_slice(&responses.at(x, y)[BOX..first]);
            for part in best.chunks_exact_mut(count / PARTS) {
                let (greatest, others) = part.split_at_mut(self.classes);
                for other in others.chunks_exact(self.classes) {
                    greatest.iter_mut().zip(other).for_each(|(own, &it)| *own = if it > *own { it } else { *own });
                }
                sums.iter_mut().zip(greatest).for_each(|(sum, value)| *sum += *value);
            }
        }
        odds
    }

    /// The best type and place of one part of a class whose root is at this cell.
    pub(crate) fn choose(&self, responses: &Map, class: usize, part: usize, root: [usize; 2]) -> Choice {
        let types = (0..TYPES).map(|branch| self.place(responses, class, part, branch, root));
        types.fold(Choice::NONE, |best, it| if it.value > best.value { it } else { best })
    }

    /// The best place of one type.
    pub(crate) fn place(
        &self,
        responses: &Map,
        class: usize,
        part: usize,
        branch: usize,
        [x, y]: [usize; 2],
    ) -> Choice {
        let spring = (part * TYPES + branch) * self.classes + class;
        let channel = self.channel(spring);
        let rest = [x as f32 + self.springs[[0, spring]], y as f32 + self.springs[[1, spring]]];
        let stiffness = [2, 3].map(|row| self.springs[[row, spring]].exp());
        let mut best = Choice { branch, spring, cell: [x, y], ..Choice::NONE };
        for row in around(y, responses.height()) {
            let values = &responses.row(row)[channel..];
            for column in around(x, responses.width()) {
                let strain = [column as i32 as f32 - rest[0], row as i32 as f32 - rest[1]];
                let price = stiffness[0] * strain[0].powi(2) + stiffness[1] * strain[1].powi(2);
                let value = values[column * responses.channels()] - price;
                if value > best.value {
                    best = Choice { cell: [column, row], strain, value, ..best };
                }
            }
        }
        best
    }
}

impl Choice {
    const NONE: Self = Self { branch: 0, spring: 0, cell: [0; 2], strain: [0.0; 2], value: f32::MIN };
}

fn around(at: usize, count: usize) -> std::ops::Range<usize> {
    at.saturating_sub(REACH)..count.min(at + REACH + 1)
}

#[inline(always)]
fn raise(best: &mut [f32], values: &[f32], prices: &[f32]) {
    for ((best, value), price) in best.iter_mut().zip(values).zip(prices) {
        *best = if value - price > *best { value - price } else { *best };
    }
}

pub(crate) fn probability(odds: f32) -> f32 {
    (1.0 + (-odds.max(-30.0)).exp()).recip()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_distance_transform_equals_trying_every_type_at_every_place() {
        let random = &mut aog_numeric::generator(0, 0, 0);
        let mut grammar = Grammar::new(&[Point::new(3.0, 8.0), Point::new(6.0, 5.0), Point::new(4.0, 4.0)]);
        grammar.springs.mapv_inplace(|it| it + random.random_range(-1.0..1.0));
        let responses = Map::from_fn(9, 5, |_, _| [0; 32].map(|_| random.random_range(-3.0..3.0)));
        let odds = grammar.odds(&responses);
        for (x, y, class) in (0..9 * 5 * 3).map(|at| (at % 9, at / 9 % 5, at / 45)) {
            let parts: f32 = (0..PARTS).map(|part| grammar.choose(&responses, class, part, [x, y]).value).sum();
            assert!((odds.at(x, y)[class] - responses.at(x, y)[BOX + class] - parts).abs() < 1e-4);
        }
    }
}
