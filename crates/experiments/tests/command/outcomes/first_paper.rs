//! The figures and claims of the first paper.

use aog_experiments::Outcome;

use super::quick;

#[test]
fn the_graph_has_the_shape_of_its_design() {
    let outcome = quick("figure-1");
    assert_eq!(outcome.tables[0].rows[0][..6], ["2", "9", "2", "4050", "15", "6"]);
}

#[test]
fn six_choices_of_two_give_64_faces() {
    let outcome = quick("figure-2");
    assert_eq!(outcome.tables[0].numbers("sketches", &[]), [52.0; 64]);
    assert!(outcome.measured[0].contains("64 parse trees") && outcome.measured[0].contains("accepts 1280"));
}

#[test]
fn images_are_covered_cluttered_and_as_noisy_as_they_say() {
    let table = &quick("figure-3").tables[0];
    assert!(
        table
            .numbers("share_flipped", &[])
            .iter()
            .zip([0.01, 0.03, 0.1, 0.2])
            .all(|(share, q)| (share / q - 1.0).abs() < 0.03)
    );
    assert!(table.numbers("visible_face_bits", &[]).iter().all(|bits| (40.0..50.0).contains(bits)));
    assert!(table.numbers("clutter_bits", &[]).iter().all(|&bits| bits > 30.0));
}

#[test]
fn responses_are_sparse_and_most_survive_grain() {
    let outcome = quick("figure-4");
    let on = outcome.tables[0].numbers("share ON", &[]);
    let lost = outcome.tables[0].numbers("ON lost to grain", &[]);
    assert!(outcome.stand_in.is_some() && on.len() == 2);
    assert!(
        on.iter().all(|share| (0.01..0.4).contains(share)) && lost.iter().all(|&share| share < 0.5),
        "{on:?} {lost:?}"
    );
}

#[test]
fn votes_follow_the_formula_and_whole_windows_do_not() {
    let outcome = quick("figure-5");
    let [tails, rules] = &outcome.tables[..] else { panic!("not two tables") };
    for (rate, trials) in [("miss", "parts"), ("false_alarm", "empty_places")] {
        let [formula, rate, trials] = ["formula", rate, trials].map(|column| tails.numbers(column, &[]));
        assert_eq!(rate.len(), 3 * 6);
        for ((formula, rate), trials) in formula.iter().zip(rate).zip(trials) {
            assert!((rate - formula).abs() < 5.0 * (formula / trials).sqrt() + 1.0 / trials, "{rate}, {formula}");
        }
    }
    assert!(rules.numbers("miss", &[]).chunks(3).all(|miss| miss[0] > 0.1 && miss[2] < 0.1 / 3.0));
}

#[test]
fn there_are_13_parts_and_the_largest_has_the_papers_rate() {
    let table = &quick("figure-6").tables[0];
    assert_eq!((table.rows.len(), table.numbers("quorum", &[("in_dog", "yes")]).len()), (13, 8));
    assert_eq!(table.numbers("miss_at_q_0.1", &[("part", "left cheek")]), [0.0009]);
}

/// Of the four runs at the fewest and at the most examples, for each noise level.
fn successes(outcome: &Outcome, scenario: &str) -> Vec<f64> {
    outcome.tables[0].numbers("successes", &[("scenario", scenario)])
}

fn assert_rises(outcome: &Outcome, scenario: &str) {
    let successes = successes(outcome, scenario);
    let rises = successes.len() == 4 && successes.chunks(2).all(|ends| ends[0] <= 1.0 && ends[1] >= 3.0);
    assert!(rises, "{scenario}: {successes:?}");
}

#[test]
fn enough_aligned_examples_give_the_dog() {
    let outcome = quick("figure-7");
    for scenario in ["borrowed parts", "learned parts", "borrowed without ORs"] {
        assert_rises(&outcome, scenario);
    }
    assert!(outcome.measured[0].contains("That bears out"));
}

#[test]
fn clutter_can_be_overcome_but_rough_boxes_only_by_alignment() {
    let outcome = quick("figure-7-cluttered");
    for scenario in ["borrowed parts", "learned parts", "borrowed, rough boxes, aligned"] {
        assert_rises(&outcome, scenario);
    }
    assert_eq!(successes(&outcome, "borrowed, rough boxes, not aligned"), [0.0; 4]);
}

#[test]
fn our_capacities_round_to_the_printed_ones() {
    let table = &quick("examples-1-3").tables[0];
    let ours = table.numbers("ours", &[]);
    assert_eq!([ours[0].log10().round(), ours[1].round(), ours[2].round()], [180.0, 5192.0, 4093.0]);
    assert!(table.numbers("ours without order", &[]).iter().zip(ours).all(|(&tighter, loose)| tighter < loose));
}

#[test]
fn our_default_and_restarts_beat_one_start() {
    let table = &quick("recovery").tables[0];
    let of = |method| table.numbers("all", &[("method", method)])[0];
    assert!(of("true labels") > 0.9 && of("our default") > 0.85, "{table:?}");
    assert!(of("our default") > of("EM, 1 start") && of("EM, 10 starts") > of("EM, 1 start"), "{table:?}");
}

#[test]
fn two_rounds_work_far_outside_the_conditions_but_not_everywhere() {
    let outcome = quick("theorem-2");
    let success = |swept, value| outcome.tables[0].numbers("two-round EM", &[("swept", swept), ("value", value)]);
    assert_eq!([success("examples", "100"), success("noise", "0.2"), success("noise", "0.4")], [[1.0], [1.0], [0.0]]);
    assert!(outcome.measured[0].contains("534044 examples and 17107 bits"), "{:?}", outcome.measured);
}

#[test]
fn structure_saves_examples_and_no_bound_is_broken() {
    let outcome = quick("sample-complexity");
    let [measured, bounds] = ["measured", "bound"].map(|column| outcome.tables[0].numbers(column, &[]));
    assert!(bounds.is_sorted_by(|a, b| a > b) && measured.is_sorted_by(|a, b| a >= b), "{bounds:?} {measured:?}");
    assert!(measured[0] > 5.0 * measured[1] && measured[2] > measured[3], "{measured:?}");
    let [errors, bounds] = ["measured", "bound"].map(|column| outcome.tables[1].numbers(column, &[]));
    assert!(errors.len() > 100 && errors.iter().zip(bounds).all(|(&error, bound)| error <= bound));
}

#[test]
fn the_probability_of_a_window_errs_most_and_its_ratio_least() {
    let table = &quick("window-probability").tables[0];
    let [plain, ratio, vote] = table.numbers("error", &[("q", "0.2")])[..] else { panic!("not three rules") };
    assert!(plain > 0.2 && vote < 0.1 && ratio <= vote, "{table:?}");
}

#[test]
fn a_real_graph_beats_rounding_and_training_helps_it() {
    let table = &quick("real-graph").tables[0];
    let [rounded, built, trained] = table.numbers("error", &[])[..] else { panic!("not three graphs") };
    assert!(trained < built && built < 0.7 * rounded, "{table:?}");
}
