//! Each kind of inference against enumeration, on random models.

use aog_rcm::{Composable, Compositional, Error, Exact, Gibbs, Listed, Model, Parse, Prior, rescore};
use approx::assert_abs_diff_eq;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::random::{Random, models};

const SEEDS: u64 = 400;
const ROUNDING: f64 = 1e-9;

fn lowest<'a>(parses: impl IntoIterator<Item = &'a Parse<usize>>) -> f64 {
    parses.into_iter().map(|parse| parse.energy).fold(f64::INFINITY, f64::min)
}

fn assert_same_energy(found: f64, expected: f64) {
    assert!(found == expected || (found - expected).abs() < ROUNDING, "{found} is not {expected}");
}

fn assert_true_energies(model: &Random, parse: &Parse<usize>) {
    let mut fresh = parse.clone();
    rescore(model, &mut fresh).unwrap();
    parse.subtrees().zip(fresh.subtrees()).for_each(|(part, fresh)| assert_same_energy(part.energy, fresh.energy));
}

#[test]
fn the_random_models_cover_the_cases() {
    let sizes: Vec<_> = models(SEEDS).map(|model| model.parses().len()).collect();
    assert!(sizes.len() > 300);
    assert!(sizes.contains(&0));
    assert!(sizes.iter().filter(|&&size| size > 50).count() > 30);
}

#[test]
fn rescoring_equals_enumeration() {
    for model in models(SEEDS) {
        model.parses().iter().for_each(|parse| assert_true_energies(&model, parse));
    }
}

#[test]
fn exact_equals_enumeration() {
    for model in models(SEEDS) {
        let exact = Exact::new(&model).unwrap();
        let parses = model.parses();
        let best = exact.best().unwrap();
        assert_same_energy(lowest(&best), lowest(&parses));
        best.iter().for_each(|best| assert_true_energies(&model, best));
        for node in model.graph().nodes() {
            let parses = model.parses_of(node);
            for (index, proposal) in exact.proposals(node).iter().enumerate() {
                assert_same_energy(
                    proposal.energy,
                    lowest(parses.iter().filter(|parse| parse.state == proposal.state)),
                );
                let subtree = exact.parse(node, index).unwrap();
                assert_same_energy(lowest(&subtree), proposal.energy);
                subtree.iter().for_each(|subtree| assert_true_energies(&model, subtree));
            }
        }
    }
}

#[test]
fn compositional_without_pruning_equals_exact() {
    for model in models(SEEDS) {
        let exact = Exact::new(&model).unwrap();
        let found = Compositional::unpruned().infer(&model).unwrap();
        assert_same_energy(lowest(&found.parses), lowest(&exact.best().unwrap()));
        for node in model.graph().nodes() {
            let allowed = exact.proposals(node).iter().filter(|proposal| proposal.energy.is_finite());
            assert_eq!(found.proposals(node).len(), allowed.count());
            for (index, proposal) in found.proposals(node).iter().enumerate() {
                assert_same_energy(proposal.energy, exact.proposals(node)[proposal.state].energy);
                assert_true_energies(&model, &found.parse(node, index).unwrap());
            }
        }
    }
}

#[test]
fn pruned_parses_are_true_sorted_and_separated() {
    let mut settings = Compositional::default();
    settings.beam = 2;
    settings.shortlist = 2;
    settings.combinations = 2;
    settings.margin = 1.0;
    settings.parses = 3;
    for model in models(SEEDS) {
        let found = settings.infer(&model).unwrap();
        for (rank, parse) in found.parses.iter().enumerate() {
            assert_true_energies(&model, parse);
            let is_apart = |better: &Parse<_>| better.energy <= parse.energy && !model.overlaps(better, parse);
            assert!(found.parses[..rank].iter().all(is_apart));
        }
        for row in model.graph().nodes().map(|node| found.proposals(node)) {
            assert!(row.len() <= 2 && row.iter().all(|proposal| proposal.energy <= row[0].energy + 1.0));
            assert!(row.windows(2).all(|pair| pair[0].state.abs_diff(pair[1].state) > 1));
        }
    }
}

#[test]
fn refinement_improves_the_worst_parse_and_mostly_to_the_best() {
    let mut settings = Compositional::unpruned();
    settings.refinements = 10;
    let mut tried = 0;
    let mut optimal = 0;
    for model in models(SEEDS) {
        let parses = model.parses_of(model.graph().roots()[0]);
        let Some(worst) = parses.iter().max_by(|a, b| a.energy.total_cmp(&b.energy)) else { continue };
        let mut refined = worst.clone();
        let energy = settings.refine(&model, &mut refined).unwrap();
        assert!(energy <= worst.energy + ROUNDING);
        assert_true_energies(&model, &refined);
        tried += 1;
        optimal += usize::from(energy < lowest(&parses) + ROUNDING);
    }
    assert!(optimal * 10 > tried * 9, "{optimal} of {tried}");
}

#[test]
fn partition_and_marginals_equal_enumeration() {
    for model in models(SEEDS) {
        let parses = model.parses();
        if parses.is_empty() {
            assert_eq!(Gibbs::new(&model).unwrap_err(), Error::NoDistribution);
            continue;
        }
        let partition: f64 = parses.iter().map(|parse| (-parse.energy).exp()).sum();
        let gibbs = Gibbs::new(&model).unwrap();
        assert_abs_diff_eq!(gibbs.log_partition(), partition.ln(), epsilon = ROUNDING);
        let marginals = gibbs.marginals().unwrap();
        for node in model.graph().nodes() {
            let expectation = |holds: &dyn Fn(&Parse<usize>) -> bool| {
                let uses =
                    |parse: &Parse<usize>| parse.subtrees().filter(|part| part.node == node && holds(part)).count();
                parses.iter().map(|parse| uses(parse) as f64 * (-parse.energy).exp() / partition).sum::<f64>()
            };
            for state in model.states(node) {
                let found = marginals.states(node).get(state).unwrap_or(&0.0);
                assert_same_energy(*found, expectation(&|part| part.state == state));
            }
            for slot in 0..model.graph().children(node).len() {
                assert_same_energy(marginals.slots(node)[slot], expectation(&|part| part.children[slot].is_some()));
            }
        }
    }
}

#[test]
fn the_partition_survives_energies_that_overflow_exp() {
    for mut model in models(50) {
        model.weights.iter_mut().for_each(|weight| *weight *= 1e6);
        let parses = model.parses();
        if let Ok(gibbs) = Gibbs::new(&model) {
            let excess = gibbs.log_partition() + lowest(&parses);
            assert!((-1e-6..(parses.len() as f64).ln() + 1e-6).contains(&excess), "{excess}");
        }
    }
}

#[test]
fn samples_follow_the_distribution() {
    const DRAWS: usize = 4000;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for model in models(60).filter(|model| (2..40).contains(&model.parses().len())) {
        let gibbs = Gibbs::new(&model).unwrap();
        let draws: Vec<_> = (0..DRAWS).map(|_| gibbs.sample(&mut rng).unwrap()).collect();
        assert_true_energies(&model, &draws[0]);
        for parse in model.parses() {
            let expected = DRAWS as f64 * (-parse.energy - gibbs.log_partition()).exp();
            let seen = draws.iter().filter(|draw| draw.mismatches(&parse, |_, a, b| a == b) == 0).count() as f64;
            assert!((seen - expected).abs() < 5.0 * expected.sqrt() + 2.0, "{seen} against {expected}");
        }
    }
}

#[test]
fn the_prior_leaves_out_the_data_terms() {
    for model in models(100) {
        for mut parse in model.parses().into_iter().take(20) {
            let expected = parse.energy - parse.subtrees().map(|part| model.data(part.node, &part.state)).sum::<f64>();
            assert_same_energy(rescore(&Prior::new(&model), &mut parse).unwrap(), expected);
        }
    }
}
