//! Capacities and sample sizes, against enumeration and against values from arbitrary-precision arithmetic.

use std::collections::HashSet;

use aog_pac::*;
use approx::assert_relative_eq;

/// The truth tables made by joining up to `most` of the given ones.
fn joined(tables: &HashSet<u16>, most: usize, join: fn(u16, u16) -> u16) -> HashSet<u16> {
    (1..most).fold(tables.clone(), |so_far, _| {
        so_far.iter().flat_map(|&a| tables.iter().map(move |&b| join(a, b))).collect()
    })
}

const TERMINALS: [u16; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];
const AND: fn(u16, u16) -> u16 = |a, b| a & b;
const OR: fn(u16, u16) -> u16 = |a, b| a | b;

fn bounds(count: usize, capacity: Magnitude) -> bool {
    (count as f64).ln() <= capacity.value() + 1e-9
}

#[test]
fn the_worked_examples_come_out() {
    let graphs = GraphSpace::new(2, 5, 5, 4050).unwrap();
    let flat = NormalForm::new(50, 4050).unwrap();
    let local = graphs.localised_capacity(450).unwrap();
    for (capacity, expected) in [
        (flat.capacity(), 1.635_221_624_832_479e180),
        (flat.unordered_capacity(), 4.018_488_405_267_173e115),
        (flat.with_negation().unordered_capacity(), 4.495_978_404_765_032e130),
        (graphs.capacity(), 5_191.545_100_062_866),
        (local, 4_092.932_811_394_756),
        (graphs.localised_capacity(usize::MAX).unwrap(), 5_191.545_100_062_866),
        (graphs.unordered_capacity(), 4_444.542_162_627_424),
        (GraphSpace::new(5, 5, 7, 4050).unwrap().capacity(), 436_271_492.483_782_9),
    ] {
        assert_relative_eq!(capacity.value(), expected, max_relative = 1e-12);
    }
    assert_eq!(flat.capacity().to_string(), "1.635e180");
    assert_eq!(examples_needed(graphs.capacity(), 0.01, 0.01).unwrap().value(), 519_616.0);
    assert_eq!(examples_needed(local, 0.1, 0.05).unwrap().to_string(), "40960");
    assert_relative_eq!(network_vc_dimension(8, 3).unwrap(), 48.0 * (3.0 + std::f64::consts::LOG2_E), epsilon = 1e-9);
}

#[test]
fn no_space_has_more_functions_than_its_bounds_allow() {
    for (terminals, and, or) in (1..=4).flat_map(|n| (1..=3).flat_map(move |a| (1..=3).map(move |o| (n, a, o)))) {
        let level = |below: &HashSet<u16>| joined(&joined(below, and, AND), or, OR);
        let space = |depth| GraphSpace::new(depth, and, or, terminals).unwrap();
        let mut tables: HashSet<_> = TERMINALS[..terminals].iter().copied().collect();
        let negated = level(&tables.iter().flat_map(|&table| [table, !table]).collect());
        assert!(bounds(negated.len(), space(1).with_negation().unordered_capacity()));
        for depth in 0..=2 {
            assert!(bounds(tables.len(), space(depth).unordered_capacity()));
            assert!(space(depth).unordered_capacity().value() <= space(depth).capacity().value() + 1e-9);
            tables = level(&tables);
        }
        for neighbours in 1..=terminals {
            let parts = (0..terminals).flat_map(|first| {
                let near = (first..first + neighbours).map(|other| TERMINALS[first] & TERMINALS[other % terminals]);
                if and == 1 { HashSet::from([TERMINALS[first]]) } else { joined(&near.collect(), and - 1, AND) }
            });
            let lowest = joined(&parts.collect(), or, OR);
            assert!(bounds(lowest.len(), space(1).localised_capacity(neighbours).unwrap()));
            assert!(bounds(level(&lowest).len(), space(2).localised_capacity(neighbours).unwrap()));
        }
    }
}

#[test]
fn distinct_terms_are_counted_as_pascals_triangle_counts_them() {
    let mut row = vec![1u128];
    for terminals in 1..=70 {
        row = (0..=terminals).map(|k| row.get(k).unwrap_or(&0) + if k > 0 { row[k - 1] } else { 0 }).collect();
        for width in 1..=terminals + 1 {
            let terms = |signs: u128| (1..=width.min(terminals)).map(|k| row[k] * signs.pow(k as u32)).sum::<u128>();
            let form = NormalForm::new(width, terminals).unwrap();
            for (form, terms) in [(form, terms(1)), (form.with_negation(), terms(2))] {
                assert_relative_eq!(form.unordered_capacity().value(), terms as f64 * 2f64.ln(), max_relative = 1e-12);
            }
        }
    }
}

#[test]
fn nothing_overflows() {
    let huge = GraphSpace::new(1000, 1_000_000_000, 1_000_000_000, 1_000_000_000).unwrap();
    assert_relative_eq!(huge.capacity().log10(), 18_000.0 + 1e9f64.ln().log10(), max_relative = 1e-12);
    assert!(huge.unordered_capacity() < huge.capacity() && huge.unordered_capacity().log10() > 17_000.0);
    assert_eq!(examples_needed(huge.capacity(), 0.1, 0.1).unwrap().to_string(), "2.072e18002");
    assert_eq!(error_bound(huge.capacity(), usize::MAX, 0.1), Ok(1.0));
    assert_eq!(NormalForm::new(1000, 10).unwrap().capacity().to_string(), "6.931e999");
    assert_eq!(GraphSpace::new(1000, 9, 9, 1).unwrap().capacity().value(), 0.0);
}

#[test]
fn the_inverses_undo_the_theorem() {
    let capacity = Magnitude::new(123.4).unwrap();
    let needed = examples_needed(capacity, 0.07, 0.02).unwrap().value() as usize;
    for (examples, is_enough) in [(needed, true), (needed - 1, false)] {
        assert_eq!(error_bound(capacity, examples, 0.02).unwrap() <= 0.07, is_enough);
        assert_eq!(failure_probability(capacity, examples, 0.07).unwrap() <= 0.02, is_enough);
        assert_eq!(affordable_capacity(examples, 0.07, 0.02).unwrap().unwrap() >= capacity, is_enough);
    }
    assert_eq!(affordable_capacity(1, 0.07, 0.02), Ok(None));
}

#[test]
fn settings_out_of_range_are_named() {
    for bad in [0.0, 1.0, -0.1, f64::NAN] {
        let capacity = Magnitude::new(1.0).unwrap();
        assert!(examples_needed(capacity, bad, 0.1).unwrap_err().to_string().starts_with("epsilon is"));
        assert!(examples_needed(capacity, 0.1, bad).unwrap_err().to_string().starts_with("delta is"));
    }
    assert!(GraphSpace::new(1, 0, 1, 1).is_err() && GraphSpace::new(1, 1, 1, 0).is_err());
    assert!(GraphSpace::new(0, 5, 5, 9).unwrap().localised_capacity(3).is_err());
    assert!(Magnitude::new(f64::NAN).is_err());
}
