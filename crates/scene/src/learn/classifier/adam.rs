//! Trains a network by Adam on the cross-entropy, with dropout.

use ndarray::{Array, Array1, Array2, ArrayView2, Axis, Dimension, Zip};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;

use crate::algebra::{product, softmax};
use crate::classifier::network::Network;

const BATCH: usize = 128;
/// With few rows, the passes alone would be too few steps to learn anything.
const LEAST_STEPS: usize = 150;
const STARTING_TRUST: f32 = 0.4;
/// Where few photos share a class, held-out votes are mostly wrong. That is no reason to believe their opposite.
const LEAST_TRUST: f32 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub(super) units: usize,
    pub(super) passes: f32,
    pub(super) rate: f32,
    /// The share of its weights that a step at the full rate takes away, over that rate.
    pub(super) decay: f32,
    /// The shares of the cues and of the units that are dropped.
    pub(super) dropout: [f32; 2],
}

/// A row for each segment.
pub(super) struct Lessons {
    /// Each column has mean 0 and a variance of at most 1.
    cues: Array2<f32>,
    centres: Array1<f32>,
    factors: Array1<f32>,
    votes: Array2<f32>,
    truths: Array2<f32>,
}

impl Lessons {
    /// From at least one row.
    pub(super) fn new(mut cues: Array2<f32>, votes: Array2<f32>, truths: Array2<f32>) -> Self {
        let centres = cues.sum_axis(Axis(0)) / cues.nrows() as f32;
        // A cue that hardly varies in training must not be magnified where it does.
        let factors = cues.var_axis(Axis(0), 0.0).mapv_into(|variance| (variance + 0.003).sqrt().recip());
        cues -= &centres;
        cues *= &factors;
        Self { cues, centres, factors, votes, truths }
    }

    /// A network for the cues as they were given. Rows are drawn by their weights; with none it is left at its start.
    pub(super) fn fit(&self, weights: &[f32], recipe: Recipe, random: &mut ChaCha8Rng) -> Network {
        let mut network = self.start(recipe.units, random);
        if let Ok(rows) = WeightedIndex::new(weights) {
            let taught = weights.iter().filter(|&&weight| weight > 0.0).count();
            let steps = ((recipe.passes * taught as f32) as usize / BATCH).max(LEAST_STEPS);
            let (mut first, mut second) = (zeroed(&network), zeroed(&network));
            for step in 0..steps {
                let batch: Vec<usize> = (&rows).sample_iter(&mut *random).take(BATCH).collect();
                let slopes = self.gradient(&network, &batch, recipe.dropout, random);
                // The warm-up stands in for Adam's correction of its first moments.
                let rate = recipe.rate * (1.0 - step as f32 / steps as f32) * ((step + 1) as f32 / 30.0).min(1.0);
                let kept = 1.0 - rate * recipe.decay;
                descend(&mut network.hidden, [&mut first.hidden, &mut second.hidden], &slopes.hidden, rate, kept);
                descend(&mut network.output, [&mut first.output, &mut second.output], &slopes.output, rate, kept);
                let moments = [&mut first.thresholds, &mut second.thresholds];
                descend(&mut network.thresholds, moments, &slopes.thresholds, rate, 1.0);
                descend(&mut network.biases, [&mut first.biases, &mut second.biases], &slopes.biases, rate, 1.0);
                descend(&mut network.trust, [&mut first.trust, &mut second.trust], &slopes.trust, 3.0 * rate, 1.0);
                network.trust.mapv_inplace(|trust| trust.max(LEAST_TRUST));
            }
        }
        network.hidden *= &self.factors.view().insert_axis(Axis(1));
        network.thresholds -= &self.centres.dot(&network.hidden);
        network
    }

    fn start(&self, units: usize, random: &mut ChaCha8Rng) -> Network {
        let inputs = self.cues.ncols();
        let classes = self.truths.ncols();
        let spread = (3.0 / inputs as f32).sqrt();
        Network {
            hidden: Array2::from_shape_fn((inputs, units), |_| random.random_range(-spread..spread)),
            thresholds: Array1::zeros(units),
            output: Array2::zeros((units, classes)),
            biases: Array1::zeros(classes),
            trust: Array1::from_elem(self.votes.ncols() / classes, STARTING_TRUST),
        }
    }

    /// The slope of the batch's mean loss along each parameter.
    fn gradient(&self, network: &Network, batch: &[usize], dropout: [f32; 2], random: &mut ChaCha8Rng) -> Network {
        let cues = dropped(select(self.cues.view(), batch), dropout[0], random);
        let units = dropped(network.units(cues.view()), dropout[1], random);
        let votes = select(self.votes.view(), batch);
        let mut errors = network.odds_of_units(units.view(), votes.view());
        errors.outer_iter_mut().for_each(softmax);
        let errors = (errors - select(self.truths.view(), batch)) / batch.len() as f32;
        let mut blame = product(errors.view(), network.output.t());
        let factor = (1.0 - dropout[1]).recip();
        blame.zip_mut_with(&units, |blame, &unit| *blame *= if unit > 0.0 { factor } else { 0.0 });
        Network {
            hidden: product(cues.t(), blame.view()),
            thresholds: blame.sum_axis(Axis(0)),
            output: product(units.t(), errors.view()),
            biases: errors.sum_axis(Axis(0)),
            trust: votes.axis_chunks_iter(Axis(1), errors.ncols()).map(|vote| (&vote * &errors).sum()).collect(),
        }
    }
}

/// Unlike ndarray's own, the result is always laid out by rows.
pub(super) fn select(table: ArrayView2<f32>, rows: &[usize]) -> Array2<f32> {
    let mut chosen = Array2::zeros((rows.len(), table.ncols()));
    chosen.outer_iter_mut().zip(rows).for_each(|(mut out, &row)| out.assign(&table.row(row)));
    chosen
}

fn zeroed(network: &Network) -> Network {
    let Network { hidden, thresholds, output, biases, trust } = network;
    Network {
        hidden: hidden * 0.0,
        thresholds: thresholds * 0.0,
        output: output * 0.0,
        biases: biases * 0.0,
        trust: trust * 0.0,
    }
}

fn dropped(mut values: Array2<f32>, share: f32, random: &mut ChaCha8Rng) -> Array2<f32> {
    let mut lots = vec![0; values.len()];
    let least = (256.0 * share) as u8;
    let factor = (1.0 - share).recip();
    random.fill_bytes(&mut lots);
    for (value, lot) in values.as_slice_mut().unwrap_or_default().iter_mut().zip(lots) {
        *value *= if lot >= least { factor } else { 0.0 };
    }
    values
}

fn descend<D: Dimension>(
    weights: &mut Array<f32, D>,
    [first, second]: [&mut Array<f32, D>; 2],
    slopes: &Array<f32, D>,
    rate: f32,
    kept: f32,
) {
    Zip::from(weights).and(first).and(second).and(slopes).for_each(|weight, first, second, slope| {
        // The tiny terms keep the moments of idle weights clear of subnormal numbers, which are very slow.
        *first = 0.9 * *first + 0.1 * slope + 1e-20;
        *second = 0.99 * *second + 0.01 * slope * slope + 1e-16;
        *weight = kept * *weight - rate * *first / second.sqrt();
    });
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let mut noise = |rows, columns| Array2::from_shape_fn((rows, columns), |_| random.random_range(-1.0..1.0));
        let truths = Array2::from_shape_fn((5, 3), |(row, class)| f32::from(row % 3 == class));
        let lessons = Lessons::new(noise(5, 4), noise(5, 6), truths);
        let output = noise(7, 3);
        let network = Network { output, ..lessons.start(7, random) };
        let loss = |network: &Network| {
            let mut beliefs = network.odds(lessons.cues.view(), lessons.votes.view());
            beliefs.outer_iter_mut().for_each(softmax);
            -(beliefs.mapv(f32::ln) * &lessons.truths).sum() / 5.0
        };
        let mut slopes = lessons.gradient(&network, &[0, 1, 2, 3, 4], [0.0; 2], random);
        let parameters: [fn(&mut Network) -> &mut f32; 5] = [
            |it| &mut it.hidden[[2, 3]],
            |it| &mut it.thresholds[1],
            |it| &mut it.output[[4, 0]],
            |it| &mut it.biases[2],
            |it| &mut it.trust[1],
        ];
        for parameter in parameters {
            let mut moved = network.clone();
            *parameter(&mut moved) += 0.002;
            assert!(((loss(&moved) - loss(&network)) / 0.002 - *parameter(&mut slopes)).abs() < 0.002);
        }
    }
}
