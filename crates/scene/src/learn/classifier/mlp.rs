//! Trains an MLP by backpropagation of the cross-entropy, with dropout, and Adam with decoupled weight decay.

use std::ops::Range;

use aog_numeric::{Adam, par_map, product, softmax};
use ndarray::{Array1, Array2, Axis, Ix1, Ix2, s};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;

use crate::features::matrix::select;
use crate::model::mlp::Mlp;

#[derive(Clone, Copy)]
pub(super) struct Hyperparameters {
    pub(super) units: usize,
    pub(super) passes: f32,
    pub(super) rate: f32,
    /// The share of its weights that a step at the full rate takes away, over that rate.
    pub(super) decay: f32,
    /// The shares of the cues and of the units that are dropped.
    pub(super) dropout: [f32; 2],
}

/// The cues of each photo's segments, in 16 bits to halve their memory. They are one block, which goes back to the
/// system when it is dropped.
#[derive(Default)]
pub(super) struct Cues {
    steps: Array2<i16>,
    rows: Vec<Range<usize>>,
}

impl Cues {
    /// What a step is worth. No cue comes near the greatest, which is 32.
    const UNIT: f32 = 1.0 / 1024.0;

    /// From the number of each photo's segments, and what gives its cues.
    pub(super) fn new(segments: &[usize], columns: usize, measure: impl Fn(usize) -> Array2<f32> + Sync) -> Self {
        let mut steps = Array2::zeros((segments.iter().sum(), columns));
        let mut rest = steps.as_slice_mut().unwrap_or_default();
        let outs = segments.iter().filter_map(|count| rest.split_off_mut(..count * columns));
        par_map(outs.enumerate(), |(photo, out)| {
            out.iter_mut()
                .zip(&measure(photo))
                .for_each(|(out, &cue)| *out = (cue / Self::UNIT + 0.5f32.copysign(cue)) as i16);
        });
        let rows = segments.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count)..*end)).collect();
        Self { steps, rows }
    }

    pub(super) fn of_photo(&self, photo: usize) -> Array2<f32> {
        self.steps.slice(s![self.rows[photo].clone(), ..]).mapv(|steps| f32::from(steps) * Self::UNIT)
    }
}

/// A row for each segment.
pub(super) struct TrainingRows<'a> {
    cues: &'a Cues,
    /// What gives each column of them mean 0 and a variance of at most 1.
    centres: Array1<f32>,
    factors: Array1<f32>,
    votes: Array2<f32>,
    truths: Array2<f32>,
}

impl<'a> TrainingRows<'a> {
    /// From at least one row. There may be no cues, or no votes.
    pub(super) fn new(cues: &'a Cues, votes: Array2<f32>, truths: Array2<f32>) -> Self {
        let mut sums = [(); 2].map(|()| Array1::<f32>::zeros(cues.steps.ncols()));
        for values in (0..cues.rows.len()).map(|photo| cues.of_photo(photo)) {
            sums[0] += &values.sum_axis(Axis(0));
            sums[1] += &values.pow2().sum_axis(Axis(0));
        }
        let [centres, squares] = sums.map(|sum| sum / truths.nrows() as f32);
        // A cue that hardly varies in training must not be magnified where it does.
        let factors = (squares - centres.pow2()).mapv_into(|variance| (variance.max(0.0) + 0.003).sqrt().recip());
        Self { cues, centres, factors, votes, truths }
    }

    fn standardised(&self, batch: &[usize]) -> Array2<f32> {
        let [centres, factors] = [&self.centres, &self.factors].map(|all| all.as_slice().unwrap_or_default());
        let mut values = Vec::with_capacity(batch.len() * centres.len());
        for row in batch {
            let cues = &self.cues.steps.as_slice().unwrap_or_default()[row * centres.len()..];
            let columns = cues.iter().zip(centres.iter().zip(factors));
            values.extend(columns.map(|(&steps, (centre, factor))| (f32::from(steps) * Cues::UNIT - centre) * factor));
        }
        Array2::from_shape_vec((batch.len(), centres.len()), values).unwrap_or_default()
    }

    /// A network for the cues as they were given. Rows are drawn by their weights; with none it is left at its start.
    pub(super) fn fit(&self, weights: &[f32], hyperparameters: Hyperparameters, random: &mut ChaCha8Rng) -> Mlp {
        const BATCH: usize = 128;
        /// The learning rate rises over so many steps, and falls linearly over all.
        const WARM_UP_STEPS: f32 = 30.0;
        /// With few rows, the passes alone would be too few steps to learn anything.
        const LEAST_STEPS: usize = 150;
        /// With hundreds of photos, further steps gain nothing that can be measured.
        const MOST_STEPS: usize = 1200;

        let mut network = self.start(hyperparameters.units, random);
        if let Ok(rows) = WeightedIndex::new(weights) {
            let training_rows = weights.iter().filter(|&&weight| weight > 0.0).count();
            let steps =
                ((hyperparameters.passes * training_rows as f32) as usize / BATCH).clamp(LEAST_STEPS, MOST_STEPS);
            let mut optimiser = Optimiser::new(&network);
            for step in 0..steps {
                let batch: Vec<usize> = (&rows).sample_iter(&mut *random).take(BATCH).collect();
                let gradients = self.gradient(&network, &batch, hyperparameters.dropout, random);
                let rate = hyperparameters.rate
                    * (1.0 - step as f32 / steps as f32)
                    * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
                optimiser.step(&mut network, &gradients, rate, hyperparameters.decay);
            }
        }
        network.hidden *= &self.factors.view().insert_axis(Axis(1));
        network.hidden_biases -= &self.centres.dot(&network.hidden);
        network
    }

    fn start(&self, units: usize, random: &mut ChaCha8Rng) -> Mlp {
        const STARTING_VOTE_WEIGHT: f32 = 0.4;

        let inputs = self.centres.len();
        let classes = self.truths.ncols();
        let spread = (3.0 / inputs as f32).sqrt();
        Mlp {
            hidden: Array2::from_shape_fn((inputs, units), |_| random.random_range(-spread..spread)),
            hidden_biases: Array1::zeros(units),
            output: Array2::zeros((units, classes)),
            biases: Array1::zeros(classes),
            vote_weights: Array1::from_elem(self.votes.ncols() / classes, STARTING_VOTE_WEIGHT),
        }
    }

    /// The slope of the batch's mean loss along each parameter.
    fn gradient(&self, network: &Mlp, batch: &[usize], dropout: [f32; 2], random: &mut ChaCha8Rng) -> Mlp {
        let cues = dropped(self.standardised(batch), dropout[0], random);
        let units = dropped(network.units(cues.view()), dropout[1], random);
        let votes = select(self.votes.view(), batch);
        let mut errors = network.odds_of_units(units.view(), votes.view());
        errors.outer_iter_mut().for_each(softmax);
        let errors = (errors - select(self.truths.view(), batch)) / batch.len() as f32;
        let mut hidden_errors = product(errors.view(), network.output.t());
        let factor = (1.0 - dropout[1]).recip();
        hidden_errors
            .zip_mut_with(&units, |hidden_errors, &unit| *hidden_errors *= if unit > 0.0 { factor } else { 0.0 });
        Mlp {
            hidden: product(cues.t(), hidden_errors.view()),
            hidden_biases: hidden_errors.sum_axis(Axis(0)),
            output: product(units.t(), errors.view()),
            biases: errors.sum_axis(Axis(0)),
            vote_weights: votes.axis_chunks_iter(Axis(1), errors.ncols()).map(|vote| (&vote * &errors).sum()).collect(),
        }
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

/// Adam's state for each array of a network.
struct Optimiser {
    matrices: [Adam<Ix2>; 2],
    vectors: [Adam<Ix1>; 3],
    steps: i32,
}

impl Optimiser {
    fn new(network: &Mlp) -> Self {
        let matrices = [&network.hidden, &network.output].map(Adam::new);
        let vectors = [&network.hidden_biases, &network.biases, &network.vote_weights].map(Adam::new);
        Self { matrices, vectors, steps: 0 }
    }

    fn step(&mut self, network: &mut Mlp, gradients: &Mlp, rate: f32, decay: f32) {
        /// Where few photos share a class, held-out votes are mostly wrong. That is no reason to believe their
        /// opposite.
        const LEAST_VOTE_WEIGHT: f32 = 0.15;

        self.steps += 1;
        // The rates were tuned without Adam's bias correction, so this undoes it: early steps are up to twice as long.
        let boost = (1.0 - 0.9f32.powi(self.steps)) / (1.0 - 0.99f32.powi(self.steps)).sqrt();
        let rate = rate * boost;
        let [hidden, output] = &mut self.matrices;
        hidden.step(&mut network.hidden, &gradients.hidden, rate, decay / boost);
        output.step(&mut network.output, &gradients.output, rate, decay / boost);
        let [hidden_biases, biases, vote_weights] = &mut self.vectors;
        hidden_biases.step(&mut network.hidden_biases, &gradients.hidden_biases, rate, 0.0);
        biases.step(&mut network.biases, &gradients.biases, rate, 0.0);
        vote_weights.step(&mut network.vote_weights, &gradients.vote_weights, 3.0 * rate, 0.0);
        network.vote_weights.mapv_inplace(|weight| weight.max(LEAST_VOTE_WEIGHT));
    }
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
        let values = noise(5, 4);
        let cues = Cues::new(&[5], 4, |_| values.clone());
        let data = TrainingRows::new(&cues, noise(5, 6), truths);
        let output = noise(7, 3);
        let network = Mlp { output, ..data.start(7, random) };
        let loss = |network: &Mlp| {
            let mut beliefs = network.odds(data.standardised(&[0, 1, 2, 3, 4]).view(), data.votes.view());
            beliefs.outer_iter_mut().for_each(softmax);
            -(beliefs.mapv(f32::ln) * &data.truths).sum() / 5.0
        };
        let mut gradients = data.gradient(&network, &[0, 1, 2, 3, 4], [0.0; 2], random);
        let parameters: [fn(&mut Mlp) -> &mut f32; 5] = [
            |it| &mut it.hidden[[2, 3]],
            |it| &mut it.hidden_biases[1],
            |it| &mut it.output[[4, 0]],
            |it| &mut it.biases[2],
            |it| &mut it.vote_weights[1],
        ];
        for parameter in parameters {
            let mut moved = network.clone();
            *parameter(&mut moved) += 0.002;
            assert!(((loss(&moved) - loss(&network)) / 0.002 - *parameter(&mut gradients)).abs() < 0.002);
        }
    }
}
