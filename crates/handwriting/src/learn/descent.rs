//! The steps of gradient descent, and the running mean of the weights (Polyak averaging), which is far steadier.

use aog_numeric::network::{Optimiser, pace};
use aog_numeric::{Adam, par_map};
use ndarray::{Array2, Ix2};

use super::crop::Crop;
use super::loss;
use crate::features::inputs;
use crate::model::HandwritingModel;
use crate::network::Network;

pub(super) struct Descent {
    model: HandwritingModel,
    mean: HandwritingModel,
    layers: Optimiser,
    springs: Adam<Ix2>,
}

impl Descent {
    pub(super) fn new(model: HandwritingModel) -> Self {
        let layers = Optimiser::new(&model.network.layers);
        Self { layers, springs: Adam::new(&model.grammar.springs), mean: model.clone(), model }
    }

    pub(super) fn mean(&self) -> &HandwritingModel {
        &self.mean
    }

    /// One of so many steps. `draw` makes a crop from its number.
    pub(super) fn step(&mut self, step: usize, steps: usize, draw: &(dyn Fn(u64) -> Crop + Sync)) {
        const BATCH: usize = 4;
        const SPRING_RATE: f32 = 0.01;
        /// The mean is over about this share of the steps so far.
        const MEMORY: f32 = 0.07;

        let HandwritingModel { network, grammar, .. } = &mut self.model;
        let gradients = par_map(step * BATCH..(step + 1) * BATCH, |index| {
            let crop = draw(index as u64);
            let mut layers = Network::zeros(grammar.channels());
            let mut springs = Array2::zeros(grammar.springs.dim());
            let (responses, seen) = network.forward(inputs(crop.ink.view(), 1.0));
            network.backward(&seen, loss::gradient(grammar, &crop, &responses, &mut springs), &mut layers);
            (layers, springs)
        });
        let sum = gradients.into_iter().reduce(|(mut layers, springs), other| {
            layers.layers.iter_mut().zip(&other.0.layers).for_each(|(sum, own)| sum.weights += &own.weights);
            (layers, springs + other.1)
        });
        let Some((layers, springs)) = sum else { return };
        let pace = pace(step as f32 / steps as f32);
        self.layers.step(&mut network.layers, &layers.layers, pace);
        self.springs.step(&mut grammar.springs, &springs, SPRING_RATE * pace, 0.0);

        let share = (1.0 + MEMORY * step as f32).recip();
        let means = self.mean.network.layers.iter_mut().map(|layer| &mut layer.weights);
        let latest = network.layers.iter().map(|layer| &layer.weights);
        for (mean, latest) in means.zip(latest).chain([(&mut self.mean.grammar.springs, &grammar.springs)]) {
            mean.zip_mut_with(latest, |mean, latest| *mean += share * (latest - *mean));
        }
    }
}
