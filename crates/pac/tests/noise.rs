//! Theorem 2 and a part's rates, against enumeration and against values from arbitrary-precision arithmetic.

use aog_pac::{EmProblem, Part};
use approx::assert_relative_eq;

fn problem(templates: usize, noise: f64, separation: f64) -> EmProblem {
    let mut problem = EmProblem::new(templates, noise, separation);
    problem.delta = 0.1;
    problem
}

fn failing(problem: EmProblem, dimension: u64, examples: u64) -> Vec<&'static str> {
    let conditions = problem.conditions(dimension, examples).unwrap();
    conditions.iter().filter(|condition| !condition.holds).map(|condition| condition.name).collect()
}

#[test]
fn each_condition_has_its_worked_value() {
    let mut problem = problem(2, 0.05, 0.6);
    problem.least_weight = 0.4;
    let expected = [
        ("B", 0.541_787_761_946_671, 0.0),
        ("E", 0.476_562_5, 0.0),
        ("C1", 0.6, 0.258_064_516_129_032),
        ("C2", 9000.0, 45.288_040_243_306_2),
        ("C3", 2916.0, 1_356.501_801_509_94),
        ("C4", 116_640.0, 81_572.906_838_616_4),
        ("T1", 400_000.0, 118.0),
        ("T2", 400_000.0, 109.612_778_466_84),
        ("T3", 0.6, 0.020_729_377_952_483_7),
        ("T4", 10_000.0, 8_187.525_508_835_9),
    ];
    for (condition, (name, value, bound)) in problem.conditions(10_000, 400_000).unwrap().iter().zip(expected) {
        assert_eq!((condition.name, condition.holds), (name, true));
        assert_relative_eq!(condition.value, value, max_relative = 1e-12);
        assert_relative_eq!(condition.bound.unwrap(), bound, max_relative = 1e-12);
    }
    assert_eq!(failing(problem, 4050, 1000), ["C3", "C4", "T4"]);
    problem.noise = 0.2;
    problem.separation = 0.025;
    assert_eq!(failing(problem, 4050, 1000), ["B", "E", "C1", "C2", "C3", "C4", "T3", "T4"]);
    problem.least_weight = 0.6;
    assert!(problem.least_sizes().unwrap_err().to_string().contains("at most 1/2"));
}

#[test]
fn the_least_sizes_are_the_least() {
    for (problem, seeds, dimension, examples) in [
        (problem(2, 0.0001, 0.5), 89, 2_111_278, 493),
        (problem(2, 0.01, 0.5), 89, 32_259, 51_245),
        (problem(2, 0.01, 0.1), 89, 48_627, 1_281_103),
        (problem(2, 0.05, 0.5), 89, 9796, 303_830),
        (problem(5, 0.05, 0.5), 277, 10_526, 945_618),
        (problem(10, 0.05, 0.5), 636, 11_061, 2_171_153),
        (problem(2, 0.1, 1.0), 89, 5537, 192_289),
        (problem(2, 0.15, 1.0), 89, 12_197, 376_677),
    ] {
        let least = problem.least_sizes().unwrap().unwrap();
        assert_eq!((problem.seeds().unwrap(), least.dimension, least.examples), (seeds, dimension, examples));
        assert!(failing(problem, dimension, examples).is_empty());
        assert!(!failing(problem, dimension - 1, examples).is_empty());
        assert!(!failing(problem, dimension, examples - 1).is_empty());
    }
    assert_eq!(problem(2, 0.1, 0.025).least_sizes(), Ok(None));
    assert_eq!(problem(2, 0.2, 1.0).least_sizes(), Ok(None));
    assert!(problem(0, 0.1, 0.5).least_sizes().is_err() && problem(2, f64::NAN, 0.5).least_sizes().is_err());
}

#[test]
fn rates_are_those_of_every_pattern_of_flips() {
    for (bits, noise) in (1..=10).flat_map(|bits| [0.0, 0.1, 0.37f64].map(|noise| (bits, noise))) {
        let detected = |content: u32, threshold: usize| -> f64 {
            let close = (0..1u32 << bits).filter(|flips| (flips ^ content).count_ones() as usize <= threshold);
            close
                .map(|flips| flips.count_ones() as i32)
                .map(|n| noise.powi(n) * (1.0 - noise).powi(bits as i32 - n))
                .sum()
        };
        for differing in 1..=bits {
            let part = Part::new(bits, noise).unwrap().against(differing).unwrap();
            let best = part.best_rates();
            for rates in (0..=bits).chain([usize::MAX]).map(|threshold| part.rates(threshold)) {
                assert_relative_eq!(rates.miss, 1.0 - detected(0, rates.threshold), epsilon = 1e-12);
                assert_relative_eq!(
                    rates.false_alarm,
                    detected((1 << differing) - 1, rates.threshold),
                    epsilon = 1e-12
                );
                assert!(best.miss.max(best.false_alarm) <= rates.miss.max(rates.false_alarm) + 1e-12);
            }
        }
    }
}

#[test]
fn large_parts_keep_their_digits() {
    for (bits, differing, noise, threshold, miss, false_alarm) in [
        (9, 9, 0.1, 4, 0.000_890_92, 0.000_890_92),
        (8, 8, 0.1, 4, 0.000_431_65, 0.005_024_35),
        (25, 25, 0.1, 12, 1.620_834_160_186e-7, 1.620_834_160_186e-7),
        (162, 5, 0.1, 18, 0.266_128_184_218_631, 0.337_776_540_696_226),
        (162, 9, 0.2, 35, 0.267_260_337_277_803, 0.330_793_336_442_264),
        (450, 9, 0.2, 92, 0.380_058_634_496_602, 0.370_061_770_001_352),
        (450, 15, 0.1, 50, 0.192_189_118_202_375, 0.153_119_165_920_427),
    ] {
        let best = Part::new(bits, noise).unwrap().against(differing).unwrap().best_rates();
        assert_eq!(best.threshold, threshold);
        assert_relative_eq!(best.miss, miss, max_relative = 1e-10);
        assert_relative_eq!(best.false_alarm, false_alarm, max_relative = 1e-10);
    }
    let tail = Part::new(450, 0.1).unwrap().best_rates().false_alarm;
    assert_relative_eq!(tail, 6.223_124_254_025e-102, epsilon = 0.0, max_relative = 1e-10);
    assert_eq!(Part::new(20_001, 0.1).unwrap().best_rates().threshold, 10_000);
    assert!(Part::new(0, 0.1).is_err() && Part::new(9, 0.5).is_err() && Part::new(9, f64::NAN).is_err());
    assert!(Part::new(9, 0.1).unwrap().against(10).is_err());
}
