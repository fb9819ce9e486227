//! Inference and the energy, on small noisy scenes.

use aog_rcm::learning::{Features, add_features};
use aog_rcm::{Exact, Listed, Model, Parse, rescore};
use aog_vision::LabelMap;
use ndarray::{Array2, Array3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::ground_truth::GroundTruth;
use super::inference::Inference;
use super::potentials::{Observed, Potentials};
use crate::evidence::Evidence;
use crate::model::quadtree::{Quadtree, State};
use crate::model::template::Template;
use crate::model::terms::{Feature, Priors};
use crate::model::tree::Units;

const CLASSES: usize = 3;

impl Listed for Inference<'_> {
    fn states(&self, _: aog_graph::NodeId) -> Vec<State> {
        let mut states: Vec<State> = (0..CLASSES as u8).map(State::whole).collect();
        for (index, template) in self.potentials.quadtree.templates.iter().enumerate().skip(1) {
            let all = (0..27u8).map(|code| [code / 9, code / 3 % 3, code % 3]);
            let own = all.filter(|classes| template.regions() == 3 || classes[2] == classes[0]);
            states.extend(own.map(|classes| State::new(index, classes)).filter(|state| state.template != 0));
        }
        states
    }
}

/// Three wedges around a random point, seen through noise.
fn wedges(seed: u64, check: impl Fn(&Potentials, &GroundTruth)) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let quadtree =
        &Quadtree::new(3, &Template::dictionary().into_iter().step_by(5).collect::<Vec<_>>(), CLASSES).unwrap();
    let (left, top) = (random.random_range(8..24), random.random_range(8..24));
    let labels = LabelMap::from_fn(32, 32, |x, y| Some(if y < top { 0 } else { 1 + usize::from(x + y > left + top) }));
    let mut noisy = |(class, y, x)| f32::from(labels.get(x, y) == Some(class)) + 2.0 * random.random::<f32>();
    let [lab, odds] = [(); 2].map(|()| Array3::from_shape_fn((CLASSES, 32, 32), &mut noisy));
    let observed = Observed::new(
        quadtree,
        Units::default(),
        (lab * 20.0).view(),
        &Evidence::from_array(odds.view()).unwrap(),
        |_, _| true,
    );
    let priors = &Priors {
        templates: Array2::from_shape_fn((3, quadtree.templates.len()), |_| random.random_range(0.0..0.1)),
        classes: Array3::from_shape_fn((quadtree.templates.len(), 3, CLASSES), |_| random.random_range(0.0..0.1)),
        pairs: Array2::from_shape_fn((CLASSES, CLASSES), |(a, b)| 0.02 * (a + b) as f32),
    };
    let weights: Vec<f64> = (0..3 * Feature::ALL.len() + CLASSES).map(|_| random.random_range(0.2..0.4)).collect();
    let potentials = Potentials { quadtree, priors, weights: &weights, used: [true; Feature::ALL.len()], observed };
    check(&potentials, &GroundTruth::new(quadtree, &labels, |_| 1.0));
}

#[test]
fn pruned_inference_comes_close_to_exact_inference() {
    for seed in 0..4 {
        wedges(seed, |potentials, _| {
            let search = Inference { potentials, truth: None };
            let pruned = search.best().unwrap();
            let exact = Exact::new(&search).unwrap().best().unwrap().unwrap();
            assert!((0.999_999..1.02).contains(&(pruned.energy / exact.energy)), "{} {}", pruned.energy, exact.energy);
        });
    }
}

#[test]
fn the_loss_is_taken_off_the_energy_and_leads_to_a_worse_parse() {
    wedges(2, |potentials, truth| {
        let loss = |parse: &Parse<State>| {
            parse.subtrees().map(|it| truth.loss(potentials.quadtree, it.node, &it.state)).sum::<f64>()
        };
        let [plain, mut predicted] = [None, Some(truth)].map(|truth| Inference { potentials, truth }.best().unwrap());
        let augmented = predicted.energy;
        assert!((rescore(potentials, &mut predicted).unwrap() - loss(&predicted) - augmented).abs() < 1e-9);
        assert!(loss(&predicted) > loss(&plain) && augmented < plain.energy - loss(&plain));
    });
}

#[test]
fn energy_is_the_weights_times_the_features_and_the_truth_has_no_loss() {
    wedges(0, |potentials, truth| {
        let mut parse = truth.parse(potentials.quadtree);
        let mut features = Features::new(potentials.weights.len());
        add_features(potentials, &parse, &mut features).unwrap();
        let energy = rescore(potentials, &mut parse).unwrap();
        assert!((features.dot(potentials.weights) - energy).abs() < 1e-9);
        assert_eq!(rescore(&Inference { potentials, truth: Some(truth) }, &mut parse).unwrap(), energy);
    });
}

#[test]
fn disagreement_is_the_area_that_two_levels_paint_differently() {
    wedges(1, |potentials, truth| {
        let parse = truth.parse(potentials.quadtree);
        let mut features = Features::new(potentials.weights.len());
        add_features(potentials, &parse, &mut features).unwrap();
        let levels: Vec<_> = potentials.quadtree.paint(&parse).iter().map(|level| level.resized(32, 32)).collect();
        for level in 0..2 {
            let differ =
                (0..1024).filter(|at| levels[level].get(at % 32, at / 32) != levels[level + 1].get(at % 32, at / 32));
            assert_eq!(features.as_slice()[Feature::Disagreement.index(level)], differ.count() as f64 / 64.0);
        }
        assert!(features.as_slice()[Feature::Disagreement.index(0)] > 0.0 && potentials.graph().len() == 21);
    });
}
