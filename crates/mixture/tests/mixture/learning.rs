//! Learning recovers planted mixtures.

use aog_bits::BitMatrix;
use aog_mixture::{Components, Em, Error, Method, Mixture, Noise, Stop};
use approx::assert_abs_diff_eq;

use crate::{generator, per_bit, planted};

fn is_recovered(truth: &Mixture, found: &Mixture) -> bool {
    let sorted = |mixture: &Mixture| {
        let mut rows: Vec<Vec<usize>> =
            (0..mixture.components()).map(|row| mixture.templates().view().ones(row).collect()).collect();
        rows.sort();
        rows
    };
    sorted(truth) == sorted(found)
}

fn learner(components: usize, change: impl FnOnce(&mut Em)) -> Em {
    let mut learner = Em::new(components);
    change(&mut learner);
    learner
}

#[test]
fn both_methods_recover_templates_weights_and_noise() {
    for (seed, method) in (0..5).flat_map(|seed| [(seed, Method::Best), (seed, Method::TwoRound)]) {
        let random = &mut generator(seed);
        let truth = planted(&[0.5, 0.3, 0.2], 500, 0.5, 0.1, random);
        let rows = truth.sample(1000, random).unwrap().0;
        let fit = learner(3, |em| (em.method, em.seed) = (method, seed)).fit(&rows).unwrap();
        assert_eq!(fit.mixture.templates(), truth.templates());
        assert_abs_diff_eq!(fit.mixture.weights(), truth.weights(), epsilon = 0.05);
        assert_abs_diff_eq!(fit.mixture.noise_level(), 0.1, epsilon = 0.002);
        assert_abs_diff_eq!(fit.report.log_likelihood, fit.mixture.log_likelihood(&rows).unwrap(), epsilon = 1e-6);
        assert_eq!(fit.report.stop, if method == Method::Best { Stop::Converged } else { Stop::TwoRounds });
    }
}

#[test]
fn moves_recover_sparse_templates_that_em_alone_misses() {
    let mut recovered = [0, 0];
    for seed in 0..8 {
        let random = &mut generator(seed);
        let truth = planted(&[0.125; 8], 1024, 0.03, 0.2, random);
        let rows = truth.sample(800, random).unwrap().0;
        for (count, learner) in recovered.iter_mut().zip([learner(8, |em| em.max_moves = 0), Em::new(8)]) {
            *count += usize::from(is_recovered(&truth, &learner.fit(&rows).unwrap().mixture));
        }
    }
    assert!(recovered[0] <= 4 && recovered[1] == 8, "{recovered:?}");
}

#[test]
fn a_component_too_rare_for_the_first_sample_is_found() {
    for seed in 0..5 {
        let random = &mut generator(seed);
        let truth = planted(&[0.6, 0.399, 0.001], 300, 0.5, 0.05, random);
        let rows = truth.sample(20_000, random).unwrap().0;
        assert!(is_recovered(&truth, &Em::new(3).fit(&rows).unwrap().mixture), "seed {seed}");
    }
}

#[test]
fn many_components_are_all_found() {
    let random = &mut generator(0);
    let truth = planted(&[1.0 / 60.0; 60], 400, 0.1, 0.1, random);
    let fit = learner(60, |em| em.starts = Some(60)).fit(&truth.sample(3600, random).unwrap().0).unwrap();
    assert!(is_recovered(&truth, &fit.mixture) && fit.report.moves > 0);
}

#[test]
fn per_bit_probabilities_are_recovered() {
    let random = &mut generator(0);
    let truth = per_bit(&[0.5, 0.3, 0.2], 40, random);
    let fit = learner(3, |em| em.noise = Noise::PerBit).fit(&truth.sample(10_000, random).unwrap().0).unwrap();
    assert_abs_diff_eq!(fit.mixture.probabilities()[..], truth.probabilities()[..], epsilon = 0.04);
}

#[test]
fn bic_finds_the_number_of_components() {
    let random = &mut generator(0);
    let shared = [1, 4, 19].map(|count| planted(&vec![1.0 / count as f64; count], 200, 0.3, 0.1, random));
    for truth in shared.into_iter().chain([per_bit(&[0.25; 4], 60, random)]) {
        let rows = truth.sample(1000, random).unwrap().0;
        let mut learner = Em::auto();
        learner.noise = truth.noise();
        let fit = learner.fit(&rows).unwrap();
        assert_eq!(fit.mixture.components(), truth.components());
        let least = fit.report.bic.iter().map(|&(_, bic)| bic).fold(f64::INFINITY, f64::min);
        assert_abs_diff_eq!(least, fit.mixture.bic(&rows).unwrap(), epsilon = 1e-6);
    }
}

#[test]
fn refining_never_lowers_the_likelihood_and_says_why_it_stopped() {
    let random = &mut generator(0);
    let rows = planted(&[0.25; 4], 50, 0.5, 0.3, random).sample(500, random).unwrap().0;
    let start = planted(&[0.25; 4], 50, 0.5, 0.45, random);
    let mut seen = Vec::new();
    let mut pass = |mixture: &Mixture| mixture.statistics(&rows).inspect(|it| seen.push(it.log_likelihood()));
    let fit = Em::new(4).refine(start.clone(), &mut pass).unwrap();
    assert!(seen.len() > 3 && seen.is_sorted(), "{seen:?}");
    assert_eq!((fit.report.stop, fit.report.rounds), (Stop::Converged, seen.len()));
    let cut_short = learner(4, |em| em.max_rounds = 1).refine(start, |mixture| mixture.statistics(&rows)).unwrap();
    assert_eq!((cut_short.report.stop, cut_short.report.log_likelihood), (Stop::RoundLimit, seen[1]));
}

#[test]
fn empty_and_twin_components_are_reported() {
    let rows = BitMatrix::from_fn(20, 100, |_, bit| bit < 50);
    assert_eq!(Em::new(2).fit(&rows).unwrap().report.twins, [(0, 1)]);
    let start = BitMatrix::from_fn(2, 100, |row, bit| (bit < 50) == (row == 0));
    let start = Mixture::with_shared_noise(vec![0.5; 2], start, 0.1).unwrap();
    assert_eq!(Em::new(2).refine(start, |mixture| mixture.statistics(&rows)).unwrap().report.empty, [1]);
}

#[test]
fn degenerate_data_gives_finite_answers() {
    let patterns: [fn(usize, usize) -> bool; 4] =
        [|_, _| false, |_, _| true, |row, bit| row == bit, |row, _| row % 2 == 0];
    for ((count, columns), pattern) in
        [(1, 1), (2, 1), (3, 3), (7, 130)].into_iter().flat_map(|size| patterns.map(|it| (size, it)))
    {
        let rows = BitMatrix::from_fn(count, columns, pattern);
        for components in (1..=count).map(Components::Exactly).chain([Components::UpTo(100)]) {
            for kind in [Method::Best, Method::TwoRound].map(|it| [(it, Noise::Shared), (it, Noise::PerBit)]).concat() {
                let fit = learner(1, |em| (em.components, (em.method, em.noise)) = (components, kind)).fit(&rows);
                assert!(fit.unwrap().report.log_likelihood.is_finite());
            }
        }
    }
}

#[test]
fn impossible_requests_are_refused() {
    let rows = BitMatrix::from_fn(3, 8, |row, bit| row == bit);
    assert_eq!(Em::new(4).fit(&rows), Err(Error::TooFewRows { components: 4, rows: 3 }));
    assert_eq!(Em::new(1).fit(&BitMatrix::with_columns(8)), Err(Error::NoRows));
    assert!(matches!(Em::new(0).fit(&rows), Err(Error::Setting { name: "components", .. })));
    let no_tolerance = learner(2, |em| em.tolerance = f64::NAN).fit(&rows);
    assert!(matches!(no_tolerance, Err(Error::Setting { name: "tolerance", .. })));
}

#[test]
fn the_threads_do_not_change_the_result() {
    let random = &mut generator(0);
    let rows = per_bit(&[0.2; 5], 12, random).sample(13_000, random).unwrap().0;
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| learner(4, |em| em.noise = Noise::PerBit).fit(&rows).unwrap())
    });
    assert_eq!(one, three);
}

#[test]
fn the_order_of_the_rows_does_not_change_the_result() {
    use rand::RngExt;
    use rand::seq::SliceRandom;

    let random = &mut generator(7);
    let rows = BitMatrix::from_fn(90, 70, |row, column| (column % 3 == row % 3) != random.random_bool(0.15));
    // More components than there are, so that chance decides how they are split.
    let learner = Em::new(6);
    let mut order: Vec<usize> = (0..90).collect();
    order.shuffle(random);
    assert_eq!(learner.fit(&rows).unwrap(), learner.fit(&rows.view().select(&order).unwrap()).unwrap());
}
