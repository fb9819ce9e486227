//! The figures and claims of the second paper.

use super::quick;

#[test]
fn each_level_is_made_of_the_one_below_and_the_lowest_in_threes() {
    let table = &quick("rcm-figure-1").tables[0];
    let parts = table.numbers("parts", &[]);
    let children = table.numbers("children", &[]);
    assert_eq!(children[1..], parts[..parts.len() - 1]);
    assert_eq!((parts[0], parts.last()), (3.0 * parts[1], Some(&1.0)));
}

#[test]
fn generated_people_are_parsed_by_the_example_graph() {
    let outcome = quick("rcm-figure-2");
    let figure = |column| outcome.tables[0].numbers(column, &[])[0];
    assert!(figure("topologies") <= 162.0 && figure("topologies_found") >= 1.0 && figure("pcp") > 0.2);
}

#[test]
fn deeper_levels_and_more_templates_lose_less() {
    let table = &quick("rcm-figure-3").tables[0];
    let [plain, full] = ["1", "30"].map(|count| table.numbers("pixels wrong", &[("templates", count)]));
    assert!(full.is_sorted_by(|above, below| above > below) && full[4] < 0.02, "{full:?}");
    assert!(plain.iter().zip(&full).all(|(plain, full)| plain > full), "{plain:?}");
}

#[test]
fn each_level_is_pruned_and_refinement_lowers_the_energy() {
    let [levels, passes] = &quick("rcm-figure-4").tables[..] else { panic!("two tables") };
    assert_eq!(levels.numbers("nodes", &[])[1..], [27.0, 9.0, 3.0, 1.0]);
    assert!(levels.numbers("kept", &[]).iter().zip(levels.numbers("proposed", &[])).all(|(&kept, all)| kept < all));
    assert!(passes.numbers("energy", &[]).is_sorted_by(|rough, refined| rough > refined));
}

#[test]
fn a_planted_fish_is_cut_out_and_each_step_narrows_the_last() {
    let outcome = quick("rcm-figure-7");
    assert!(outcome.tables[0].numbers("iou", &[])[0] > 0.8, "{:?}", outcome.tables);
    let [clustered, suspicious, kept] =
        ["clustered", "suspicious", "kept"].map(|step| outcome.tables[1].numbers(step, &[]));
    assert!(kept.len() >= 2 && clustered[0] > suspicious[0] && suspicious[0] > kept[0], "{:?}", outcome.tables);
}

#[test]
fn planted_toys_are_told_from_clutter_and_from_each_other() {
    let outcome = quick("rcm-figure-8");
    let [stages, hybrid] = [&outcome.tables[0], &outcome.tables[1]];
    assert!(stages.numbers("presence", &[]).iter().all(|&share| share >= 0.75), "{stages:?}");
    assert!(stages.numbers("iou", &[("models", "+ mask")])[0] > 0.7, "{stages:?}");
    assert_eq!(hybrid.numbers("right", &[]).len(), 2, "{hybrid:?}");
    assert!(hybrid.numbers("right", &[]).iter().sum::<f64>() >= 7.0, "{hybrid:?}");
}

#[test]
fn a_wider_beam_and_refinement_come_nearer_to_the_optimum_and_never_pass_it() {
    let table = &quick("beam").tables[0];
    let [rough, refined] = ["bottom-up only", "with refinement"]
        .map(|method| table.numbers("share_of_least_energy", &[("method", method)]));
    assert!(rough[0] < rough[1] && rough[1] < refined[1] && refined[1] <= 1.0, "{table:?}");
}

#[test]
fn both_learners_learn_to_place_the_nodes() {
    let outcome = quick("learners");
    let accuracies = outcome.tables[0].numbers("accuracy", &[("passes", "3")]);
    // Guessing the mean place does worse, since the object is shifted by up to five cells each way.
    assert!(accuracies.len() == 2 && accuracies.iter().all(|&share| share > 0.4), "{:?}", outcome.tables);
}

#[test]
fn maximum_likelihood_nears_the_planted_weights_and_their_probabilities() {
    let table = &quick("likelihood").tables[0];
    let [angles, losses] = ["degrees from the planted weights", "excess log-loss"].map(|it| table.numbers(it, &[]));
    assert!(angles[1] < angles[0].min(8.0) && losses[1].abs() < 0.05 && losses[0] > 0.1, "{table:?}");
}
