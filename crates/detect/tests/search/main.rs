//! The whole search, with a toy detector.

mod planted;

use std::ops::ControlFlow;

use aog_detect::vision::{Detection, ParseSettings, Progress, Rotation};
use aog_detect::{Calibration, Candidate, Detector, Error, Sighting, View, detect};
use planted::{Planted, class, object, turned};

const MIDDLE: (f32, f32) = (240.0, 240.0);

fn scores(detections: &[Detection]) -> Vec<f32> {
    detections.iter().map(|detection| detection.score).collect()
}

fn least_scale(views: &[View]) -> f32 {
    views.iter().map(|view| view.pose.scale).fold(f32::INFINITY, f32::min)
}

/// Objects of a usual size in rows of four, with these evidences.
fn rows(evidences: impl IntoIterator<Item = f32>) -> impl Iterator<Item = Candidate<()>> {
    let place = |index: usize| (60.0 + 120.0 * (index % 4) as f32, 60.0 + 120.0 * (index / 4) as f32);
    evidences.into_iter().enumerate().map(move |(index, evidence)| object(place(index), 110.0, evidence))
}

#[test]
fn tiles_find_what_one_view_does() {
    let objects = rows((1..=16).map(|rank| rank as f32)).zip([0.0, 30.0, -60.0].into_iter().cycle());
    let mut planted = Planted::new(480, objects.map(|(object, angle)| turned(object, angle)));
    let any_turn = |settings: &mut ParseSettings| settings.rotation = Rotation::Within(180.0);
    let whole = planted.find_with(any_turn).unwrap().objects;
    let views = planted.views().len();
    assert_eq!(whole.len(), 16);

    planted.classes[0].sampling.tile = (50, 36);
    let tiled = planted.find_with(any_turn).unwrap().objects;
    let tiles = planted.views();
    assert!(tiles.len() > 4 * views && tiles.iter().all(|tile| tile.width <= 50 && tile.height <= 36));
    assert_eq!(scores(&tiled), scores(&whole));
}

#[test]
fn a_faint_object_in_a_turned_crowd_is_found_behind_as_much_clutter() {
    let mut planted = Planted::new(480, rows([2.0; 16]));
    let clutter = rows([0.5; 16]).map(|mut it| {
        it.pose.origin.x += 50.0;
        it
    });
    let faint_last = rows((0..16).map(|index| if index < 15 { 1.0 } else { 0.0 }));
    planted.sightings = faint_last.chain(clutter).map(|it| Sighting { pose: it.pose, strength: it.evidence }).collect();
    let found = planted.find_with(|settings| settings.rotation = Rotation::Within(180.0)).unwrap();
    assert_eq!(found.objects.len(), 16);
}

#[test]
fn each_place_is_in_one_tile_of_a_level() {
    let mut planted = Planted::new(480, rows([1.0; 16]));
    planted.classes[0].sampling.tile = (22, 22);
    planted.find();
    let proposals = planted.views().iter().map(|view| planted.propose(view).unwrap().len()).sum::<usize>();
    assert_eq!(proposals, 16);
}

#[test]
fn the_search_widens_only_while_nothing_fits_well() {
    let [good, empty] = [Some(object(MIDDLE, 140.0, 2.0)), None].map(|objects| Planted::new(480, objects));
    assert_eq!([good.find().objects.len(), empty.find().objects.len()], [1, 0]);
    assert!(least_scale(&empty.views()) < 0.7 * least_scale(&good.views()));
}

#[test]
fn a_size_that_training_never_saw_is_found_at_a_price() {
    let score = |side| scores(&Planted::new(480, [object(MIDDLE, side, 2.0)]).find().objects);
    assert_eq!([score(120.0), score(340.0), score(15.0)], [vec![2.0], vec![2.0], vec![]]);
    assert!(matches!(score(48.0)[..], [score] if 1.0 < score && score < 2.0));
}

#[test]
fn sizes_count_in_pixels_as_well_as_in_shares_of_the_frame() {
    for side in [120.0, 600.0] {
        assert_eq!(Planted::new(2400, [object((900.0, 900.0), side, 2.0)]).find().objects.len(), 1, "{side}");
    }
}

#[test]
fn a_size_that_is_asked_for_is_not_widened() {
    let planted = Planted::new(480, [object(MIDDLE, 48.0, 2.0)]);
    let found = |size| scores(&planted.find_with(|settings| settings.size = Some(size)).unwrap().objects);
    assert_eq!([found((100.0, 200.0)), found((40.0, 60.0))], [vec![], vec![2.0]]);
}

#[test]
fn other_turns_are_tried_when_the_upright_fit_is_poor() {
    let planted = |upright: f32, angle: f32| {
        let mut planted =
            Planted::new(480, [object(MIDDLE, 120.0, upright), turned(object(MIDDLE, 120.0, 2.0), angle)]);
        planted.classes[0].other_turns = Rotation::Within(180.0);
        planted
    };
    for angle in [180.0, 40.0] {
        let found = planted(-0.2, angle).find().objects;
        assert!(matches!(&found[..], [best] if best.parse.angle == angle && best.score < 2.0), "{angle}");
    }
    assert_eq!(scores(&planted(1.9, 180.0).find().objects), [1.9]);
    let good = planted(2.0, 180.0);
    assert_eq!(scores(&good.find().objects), [2.0]);
    assert!(good.views().iter().all(|view| view.pose.angle == 0.0));
    assert!(planted(-0.2, 180.0).find_with(|settings| settings.rotation = Rotation::None).unwrap().objects.is_empty());
}

#[test]
fn the_best_candidate_faces_the_same_bar_and_ten_near_misses_follow() {
    let planted = Planted::new(480, rows((1..=14).map(|rank| -rank as f32)));
    let findings = planted.find();
    assert!(findings.objects.is_empty() && findings.near_misses.iter().all(|miss| miss.mask.is_none()));
    assert_eq!(scores(&findings.near_misses), (1..=10).map(|rank| -rank as f32).collect::<Vec<_>>());
    let lowered = planted.find_with(|settings| settings.threshold = -2.0).unwrap();
    assert_eq!((scores(&lowered.objects), lowered.near_misses[0].score), (vec![-1.0, -2.0], -3.0));
    assert!(lowered.objects.iter().all(|object| object.mask.is_some()));
}

#[test]
fn classes_share_views_and_compete_by_their_calibrated_scores() {
    let mut planted =
        Planted::new(480, [object(MIDDLE, 120.0, 1.5), Candidate { class: 1, ..object(MIDDLE, 120.0, 70.0) }]);
    planted.classes.push(class("loud"));
    planted.classes[1].calibration = Calibration { threshold: 50.0, usual: 90.0 };
    let findings = planted.find();
    assert_eq!(findings.objects.iter().map(|object| object.label.as_str()).collect::<Vec<_>>(), ["thing"]);
    assert!(planted.views().iter().all(|view| view.targets.len() == 2));
}

#[test]
fn a_search_beyond_the_limit_is_refused_before_it_starts() {
    let planted = Planted::new(2400, []);
    let error = planted.find_with(|settings| settings.size = Some((1.0, 100.0))).unwrap_err();
    assert!(matches!(error, Error::SearchTooLarge { width: 2400, .. }), "{error}");
    assert!(matches!(planted.find_with(|settings| settings.size = Some((9.0, 3.0))), Err(Error::Settings(_))));
    assert!(planted.views().is_empty());
}

#[test]
fn an_observer_cancels_at_any_stage() {
    let planted = Planted::new(480, rows([2.0; 3]));
    for stage in ["scanning", "refining"] {
        let observer =
            |now: Progress| if now.stage == stage { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        assert_eq!(detect(&planted, &ParseSettings::default(), &observer).unwrap_err(), Error::Cancelled);
        assert_eq!(planted.views().is_empty(), stage == "scanning");
    }
}
#[test]
fn a_poor_upright_fit_does_not_hide_a_good_turned_one() {
    for upright in [0.2, 1.3] {
        let mut planted =
            Planted::new(480, [object(MIDDLE, 120.0, upright), turned(object(MIDDLE, 120.0, 2.0), 180.0)]);
        planted.classes[0].other_turns = Rotation::Quarters;
        assert_eq!(planted.find().objects.iter().map(|object| object.parse.angle).collect::<Vec<_>>(), [180.0]);
    }
}

#[test]
fn an_unusually_large_object_does_not_hide_a_small_one() {
    let planted = Planted::new(480, [object((150.0, 150.0), 260.0, 2.0), object((400.0, 400.0), 50.0, 2.0)]);
    assert_eq!(planted.find().objects.len(), 2);
}

#[test]
fn weak_clutter_does_not_hide_a_smaller_object_within_it() {
    let planted = Planted::new(480, [object(MIDDLE, 95.0, 0.3), object(MIDDLE, 64.0, 2.0)]);
    let found = planted.find().objects;
    assert_eq!(found.iter().map(|object| object.bounds.width).collect::<Vec<_>>(), [64.0]);
}
