//! Object models from keypoints, on generated figures whose true points are known.

use std::sync::{Arc, LazyLock, Mutex};

use aog::graph::GraphBuilder;
use aog::object::{Kernel, Learner, ObjectModel, TrainReport, TrainSettings, train};
use aog::synthetic::{mouse, person};
use aog::vision::{Annotation, Keypoint, Keypoints, Point, Pose, Rect, Skeleton};
use aog::{Detection, Example, Image, ParseSettings};

/// Spots on an oval mask: two eyes, a nose, and the corners of a mouth. Their names say nothing of their sides.
const SPOTS: [(f32, f32); 5] = [(-16.0, -16.0), (0.0, 4.0), (13.0, 22.0), (16.0, -16.0), (-13.0, 22.0)];
const PLAIN: [[f32; 3]; 5] = [[20.0, 20.0, 90.0], [160.0, 40.0, 30.0], [30.0; 3], [20.0, 20.0, 90.0], [30.0; 3]];

static FACES: LazyLock<ObjectModel> = LazyLock::new(|| trained(&faces(0.0), |_| {}).0);

/// A number from −1 to 1 that the arguments decide.
fn wobble(seed: u64, index: usize) -> f32 {
    let mixed = (seed * 97 + index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 23) as f32 - 1.0
}

fn drawn(seed: u64, spots: [(f32, f32); 5], names: [&str; 5], angle: f32, mirrored: bool) -> Example {
    let origin = Point::new(80.0 + 15.0 * wobble(seed, 20), 80.0 + 15.0 * wobble(seed, 21));
    let pose = Pose { origin, scale: 1.0 + 0.1 * wobble(seed, 22), angle, mirrored };
    let spot = |index: usize| {
        Point::new(spots[index].0, spots[index].1) + Point::new(wobble(seed, index), wobble(seed, 9 + index)) * 2.0
    };
    let image = Image::from_fn(160, 160, |x, y| {
        let at = pose.to_model(Point::new(x as f32 + 0.5, y as f32 + 0.5));
        let is_skin = (at.x / 34.0).hypot(at.y / 44.0) < 1.0;
        let mut colour = if is_skin {
            [230.0, 190.0, 150.0]
        } else {
            [90.0, 140.0 + 40.0 * wobble(seed, x / 9 * 31 + y / 13), 110.0]
        };
        for (index, ink) in PLAIN.iter().enumerate() {
            let share = (5.0 - (at - spot(index)).length()).clamp(0.0, 1.0);
            colour = [0, 1, 2].map(|channel| colour[channel] + share * (ink[channel] - colour[channel]));
        }
        colour.map(|value| value as u8)
    });
    let points = (0..5).map(|index| Some(Keypoint::new(pose.to_image(spot(index)), true))).collect();
    let skeleton = Arc::new(Skeleton::new(names.map(String::from).to_vec(), Vec::new()).unwrap());
    let mut object = Annotation::from_box("mask", Rect::around([origin]).grown(36.0 * pose.scale)).unwrap();
    object.keypoints = Some(Keypoints::new(skeleton, points).unwrap());
    Example::new(format!("mask {seed}"), image, vec![object])
}

fn face(seed: u64, angle: f32) -> Example {
    drawn(seed, SPOTS, ["a", "b", "c", "d", "e"], angle, false)
}

fn faces(step: f32) -> Vec<Example> {
    (0..8).map(|seed| face(seed, step * seed as f32)).collect()
}

fn trained(examples: &[Example], change: impl FnOnce(&mut TrainSettings)) -> (ObjectModel, TrainReport) {
    let mut settings = TrainSettings::default();
    change(&mut settings);
    train(examples, &[], &settings, &|_| {}).unwrap()
}

fn best(model: &ObjectModel, example: &Example) -> Detection {
    let findings = model.parse(&example.image, &ParseSettings::default()).unwrap();
    findings.objects.into_iter().next().expect("an object is found")
}

fn points(keypoints: &Option<Keypoints>) -> &[Option<Keypoint>] {
    keypoints.as_ref().unwrap().points()
}

/// The distance of each labelled point from the one found.
fn errors(found: &Detection, example: &Example) -> Vec<f32> {
    let pairs = points(&found.keypoints).iter().zip(points(&example.objects[0].keypoints));
    pairs.filter_map(|(got, wanted)| Some((got.unwrap().position - (*wanted)?.position).length())).collect()
}

fn mean_error(model: &ObjectModel, example: &Example) -> f32 {
    let errors = errors(&best(model, example), example);
    errors.iter().sum::<f32>() / errors.len() as f32
}

fn relabel(example: &mut Example, change: impl FnOnce(&mut [Option<Keypoint>])) {
    let keypoints = example.objects[0].keypoints.as_mut().unwrap();
    let mut points = keypoints.points().to_vec();
    change(&mut points);
    *keypoints = Keypoints::new(keypoints.skeleton().clone(), points).unwrap();
}

#[test]
fn points_are_placed_below_a_pixel_and_the_box_means_what_it_did() {
    for example in (100..104).map(|seed| face(seed, 0.0)) {
        let found = best(&FACES, &example);
        assert!(mean_error(&FACES, &example) < 0.5, "{:?}", errors(&found, &example));
        assert!(found.bounds.iou(&example.objects[0].bounds) > 0.8 && found.mask.is_none());
        assert!(points(&found.keypoints).iter().flatten().all(|point| point.visible && point.score > 0.5));
    }
}

#[test]
fn sides_swap_in_a_mirror_whatever_the_points_are_called() {
    let mut example = drawn(100, SPOTS, ["a", "b", "c", "d", "e"], 0.0, true);
    relabel(&mut example, |points| {
        points.swap(0, 3);
        points.swap(2, 4);
    });
    assert!(mean_error(&FACES, &example) < 0.5);
}

#[test]
fn an_object_in_profile_is_found_facing_either_way_with_its_sides_swapped_by_name() {
    let spots = [(-24.0, -14.0), (-20.0, 14.0), (20.0, 8.0), (-2.0, -30.0), (4.0, 28.0)];
    let profile = |seed: u64| {
        let mut example =
            drawn(seed, spots, ["eye", "nose", "left foot", "ear", "right foot"], 0.0, seed.is_multiple_of(3));
        relabel(&mut example, |points| points.swap(2, if seed.is_multiple_of(3) { 4 } else { 2 }));
        example
    };
    let (model, report) = trained(&(1..9).map(profile).collect::<Vec<_>>(), |_| {});
    assert_eq!(report.classes[0].mirrored, 2);
    for seed in [100u64, 102] {
        assert_eq!(best(&model, &profile(seed)).mirrored, seed.is_multiple_of(3));
        assert!(mean_error(&model, &profile(seed)) < 1.0);
    }
}

#[test]
fn objects_that_face_every_way_are_searched_for_so() {
    let (model, _) = trained(&faces(45.0), |_| {});
    assert!(model.describe_search(&ParseSettings::default()).ends_with("at any turn"));
    assert!(FACES.describe_search(&ParseSettings::default()).ends_with("where that fits poorly"));
    for angle in [20.0, 160.0, 250.0] {
        assert!(mean_error(&model, &face(100, angle)) < 1.0, "{angle}");
    }
}

#[test]
fn an_animal_that_bends_is_found_once_at_any_heading_though_training_saw_few() {
    let heads_right = |example: &Example| {
        let [snout, tail] = [0, 3].map(|point| points(&example.objects[0].keypoints)[point].unwrap().position);
        snout.x - tail.x > (snout.y - tail.y).abs()
    };
    let examples: Vec<Example> = (0..).map(mouse).filter(heads_right).take(10).collect();
    let progress = Mutex::new(Vec::new());
    let observer = |now: aog::Progress| progress.lock().unwrap().push(now.done as f32 / now.total as f32);
    let (model, _) = train(&examples, &[], &TrainSettings::default(), &observer).unwrap();
    let progress = progress.into_inner().unwrap();
    assert!(progress.is_sorted() && progress.len() > 50 && progress.last() > Some(&0.95), "{progress:?}");
    assert!(model.describe_search(&ParseSettings::default()).ends_with("; at any turn"));

    let stored = serde_json::to_value(&model).unwrap();
    let model: ObjectModel = serde_json::from_value(stored.clone()).unwrap();
    let views = Mutex::new(0);
    let count = |now: aog::Progress| {
        *views.lock().unwrap() += usize::from(now.stage == "scanning");
        std::ops::ControlFlow::Continue(())
    };
    let mut misses = Vec::new();
    for example in (1000..1012).map(mouse) {
        let found = model.parse_observed(&example.image, &ParseSettings::default(), &count).unwrap().objects;
        assert_eq!(found.len(), 1, "{}", example.name);
        assert!(points(&found[0].keypoints).iter().flatten().all(|point| point.visible), "{}", example.name);
        misses.extend(errors(&found[0], &example).into_iter().filter(|&error| error > 6.0));
    }
    // The ears are 19 pixels apart, and a scan of every turn has 200 views or more.
    assert!(misses.len() <= 3, "{misses:?}");
    assert!(views.into_inner().unwrap() < 12 * 150);
    for (place, value) in [("/coarseness", 0.0.into()), ("/templates", serde_json::json!([1.0]))] {
        let mut damaged = stored.clone();
        *damaged["classes"][0]["compass"].pointer_mut(place).unwrap() = value;
        assert!(serde_json::from_value::<ObjectModel>(damaged).is_err(), "{place}");
    }
}

#[test]
fn two_views_under_one_label_become_two_looks_below_one_root() {
    let spots = [(-24.0, -14.0), (-20.0, 14.0), (20.0, 8.0), (-2.0, -30.0), (4.0, 28.0)];
    let profile = |seed: u64| drawn(seed, spots, ["a", "b", "c", "d", "e"], 0.0, false);
    let (model, report) = trained(&[faces(0.0), (20..25).map(profile).collect()].concat(), |_| {});
    assert_eq!((report.classes.len(), report.classes[0].looks, report.classes[0].objects), (1, 2, 13));
    let model: ObjectModel = serde_json::from_value(serde_json::to_value(&model).unwrap()).unwrap();
    assert_eq!(model.labels(), ["mask"]);
    let graph = model.graph("mask").unwrap();
    let wholes = graph.children(graph.roots()[0]).len();
    assert_eq!(model.sketch("mask").unwrap().pictures.len(), wholes);
    for (look, example) in [face(100, 0.0), profile(100)].iter().enumerate() {
        assert!(mean_error(&model, example) < 1.0);
        assert_eq!(2 * best(&model, example).parse.branch / wholes, look);
    }
}

#[test]
fn a_model_of_upright_objects_places_the_points_of_turned_ones() {
    for (seed, angle) in [(100, 180.0), (101, 90.0), (102, -130.0)] {
        let error = mean_error(&FACES, &face(seed, angle));
        assert!(error < 2.0, "{error} at {angle}°");
    }
}

#[test]
fn a_covered_point_is_hidden_and_placed_from_the_others() {
    let example = face(100, 0.0);
    let eye = points(&example.objects[0].keypoints)[0].unwrap().position;
    let is_covered = |x: usize, y: usize| (Point::new(x as f32, y as f32) - eye).length() < 9.0;
    let image =
        Image::from_fn(160, 160, |x, y| if is_covered(x, y) { [230, 190, 150] } else { example.image.pixel(x, y) });
    let found = best(&FACES, &Example::new("covered", image, Vec::new()));
    let visible: Vec<bool> = points(&found.keypoints).iter().flatten().map(|point| point.visible).collect();
    assert_eq!(visible, [false, true, true, true, true]);
    assert!(errors(&found, &example)[0] < 6.0);
}

/// A leaf on a pale slide, labelled where its veins leave the stalk and where they meet the margin. All to the right of
/// `tear`, in the leaf's own frame, is missing, and the points there are labelled hidden.
fn leaf(seed: u64, tear: f32) -> Example {
    let origin = Point::new(120.0 + 8.0 * wobble(seed, 20), 80.0 + 8.0 * wobble(seed, 21));
    let pose = Pose { origin, scale: 1.0 + 0.05 * wobble(seed, 22), angle: 5.0 * wobble(seed, 23), mirrored: false };
    let on_margin = |index: usize, degrees: f32| {
        let (sin, cos) = (degrees + 1.5 * wobble(seed, index)).to_radians().sin_cos();
        Point::new(90.0 * cos, 50.0 * sin)
    };
    let forks = [Point::new(-60.0, 2.0 * wobble(seed, 10)), Point::new(-20.0, 2.0 * wobble(seed, 11))];
    let ends = [180.0, -100.0, 70.0, -55.0, 0.0];
    let ends: [Point; 5] = std::array::from_fn(|index| on_margin(index, ends[index]));
    let veins = [(ends[0], forks[0]), (forks[0], forks[1]), (forks[0], ends[1]), (forks[0], ends[2])];
    let veins = [&veins[..], &[(forks[1], ends[3]), (forks[1], ends[4])]].concat();
    let image = Image::from_fn(240, 160, |x, y| {
        let at = pose.to_model(Point::new(x as f32 + 0.5, y as f32 + 0.5));
        let depth = 60.0 * (1.0 - (at.x / 90.0).hypot(at.y / 50.0));
        let from = |&(a, b): &(Point, Point)| {
            (at - a - (b - a) * ((at - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0)).length()
        };
        let ink = (2.0 - veins.iter().map(from).fold(depth.abs(), f32::min)).clamp(0.0, 1.0);
        let shade = if at.x > tear { 0.0 } else { 30.0 * depth.clamp(0.0, 1.0) + 90.0 * ink };
        [(215.0 + 0.1 * y as f32 - shade + 3.0 * wobble(seed, 240 * y + x)) as u8; 3]
    });
    let points: Vec<_> =
        forks.iter().chain(&ends).map(|&at| Some(Keypoint::new(pose.to_image(at), at.x <= tear))).collect();
    let skeleton = Arc::new(Skeleton::new((0..7).map(|point| point.to_string()).collect(), Vec::new()).unwrap());
    let mut object = Annotation::from_box("leaf", Rect::around(points.iter().flatten().map(|it| it.position))).unwrap();
    object.keypoints = Some(Keypoints::new(skeleton, points).unwrap());
    Example::new(format!("leaf {seed}"), image, vec![object])
}

#[test]
fn a_tip_that_is_torn_off_is_hidden_and_placed_from_the_rest_though_its_vein_ends_at_the_tear() {
    let (model, _) = trained(&(0..5).map(|seed| leaf(seed, f32::MAX)).collect::<Vec<_>>(), |_| {});
    let visible = |keypoints: &Option<Keypoints>| {
        points(keypoints).iter().flatten().map(|point| point.visible).collect::<Vec<_>>()
    };
    for (seed, tear) in [(100, f32::MAX), (101, 80.0), (102, 74.0), (103, 68.0)] {
        let example = leaf(seed, tear);
        let found = best(&model, &example);
        assert_eq!(visible(&found.keypoints), visible(&example.objects[0].keypoints), "{tear}");
        assert!(errors(&found, &example).iter().all(|&error| error < 6.0), "{:?}", errors(&found, &example));
    }
}

/// The expected and the true error of each labelled point.
fn doubts(found: &Detection, example: &Example) -> Vec<(f32, f32)> {
    let pairs = points(&found.keypoints).iter().zip(points(&example.objects[0].keypoints));
    let expected = pairs.filter(|(_, label)| label.is_some()).map(|(point, _)| point.unwrap().error.unwrap());
    expected.zip(errors(found, example)).collect()
}

fn expected_over_true(doubts: &[(f32, f32)]) -> f32 {
    doubts.iter().map(|it| it.0).sum::<f32>() / doubts.iter().map(|it| it.1).sum::<f32>()
}

#[test]
fn errors_are_expected_as_they_come_and_a_strange_shape_is_odd() {
    let mut all = Vec::new();
    let mut oddness = Vec::new();
    for example in (100..112).map(|seed| face(seed, 0.0)) {
        let found = best(&FACES, &example);
        all.extend(doubts(&found, &example));
        oddness.extend(found.oddness);
    }
    assert!((0.6..1.6).contains(&expected_over_true(&all)), "{all:?}");
    assert!((0.7..1.4).contains(&aog::numeric::median(oddness.clone())) && oddness.len() == 12, "{oddness:?}");
    let mut spots = SPOTS;
    spots[2].0 += 9.0;
    spots[0].1 -= 9.0;
    let strange = best(&FACES, &drawn(100, spots, ["a", "b", "c", "d", "e"], 0.0, false));
    assert!(strange.oddness > Some(2.0), "{:?}", strange.oddness);
}

#[test]
fn jointed_figures_are_parsed_though_some_of_their_labels_are_hidden_or_missing() {
    let (model, _) = trained(&(0..16).map(person).collect::<Vec<_>>(), |_| {});
    let mut doubts: Vec<_> =
        (100..108).map(person).flat_map(|example| doubts(&best(&model, &example), &example)).collect();
    let errors: Vec<f32> = doubts.iter().map(|it| it.1).collect();
    // A limb is about 25 pixels long.
    assert!(errors.iter().filter(|&&error| error < 8.0).count() * 10 >= errors.len() * 8, "{errors:?}");
    doubts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (sure, unsure) = doubts.split_at(doubts.len() / 2);
    let [sure, unsure] = [sure, unsure].map(|half| aog::numeric::mean(half.iter().map(|it| it.1)));
    assert!(unsure > 1.5 * sure && (0.6..1.6).contains(&expected_over_true(&doubts)), "{doubts:?}");
}

#[test]
fn each_object_takes_the_branch_that_has_its_points() {
    let one_eyed = |seed: u64| {
        let mut example =
            drawn(seed, [SPOTS[0], SPOTS[1], SPOTS[2], (500.0, 0.0), SPOTS[4]], ["a", "b", "c", "d", "e"], 0.0, false);
        relabel(&mut example, |points| points[3] = None);
        example
    };
    let mut builder = GraphBuilder::new();
    let [a, b, c, d, e] = ["a", "b", "c", "d", "e"].map(|name| builder.leaf(name));
    let branches = [builder.and("both", [a, b, d]), builder.and("one", [a, b]), builder.and("other", [a])];
    let eyes = builder.or("eyes", branches);
    let mouth = builder.and("mouth", [c, e]);
    let root = builder.and("mask", [eyes, mouth]);
    let examples: Vec<Example> = faces(0.0).into_iter().chain((20..26).map(one_eyed)).collect();
    let (model, report) = trained(&examples, |settings| settings.graph = Some(builder.build([root]).unwrap()));
    assert!(report.warnings.iter().any(|warning| warning.contains("`other`")), "{:?}", report.warnings);
    assert_eq!(model.topologies("mask").unwrap().exact(), Some(2));
    let branch = |example: &Example| {
        best(&model, example).parse.children.iter().map(|part| part.node.clone()).collect::<Vec<_>>()
    };
    assert_eq!(branch(&face(100, 0.0)), ["both", "mouth"]);
    assert_eq!(branch(&one_eyed(100)), ["one", "mouth"]);
}

#[test]
fn the_other_learners_and_kernel_give_models_that_work() {
    // Max-margin, the default, meets this kernel in the tests of boxes.
    for learner in [Learner::ClosedForm, Learner::Perceptron] {
        let (model, _) =
            trained(&faces(0.0)[..3], |settings| (settings.learner, settings.kernel) = (Some(learner), Kernel::Rbf));
        assert!(mean_error(&model, &face(100, 0.0)) < 1.0, "{learner:?}");
    }
}

#[test]
fn one_object_with_one_labelled_point_is_enough_to_start() {
    let mut example = face(0, 0.0);
    relabel(&mut example, |points| points[1..].fill(None));
    let (model, _) = trained(std::slice::from_ref(&example), |_| {});
    assert!(mean_error(&model, &example) < 2.0);
    let found = best(&model, &example);
    assert!(found.oddness.is_none() && doubts(&found, &example)[0].0 < 20.0);
}

#[test]
fn a_stored_model_parses_alike_and_a_damaged_one_is_refused() {
    let stored = serde_json::to_value(&*FACES).unwrap();
    let example = face(100, 0.0);
    assert_eq!(best(&serde_json::from_value(stored.clone()).unwrap(), &example), best(&FACES, &example));
    let damages = [
        ("/twins/0", 1.into()),
        ("/of_part/0/0", 5.into()),
        ("/of_part/0/1", 0.0.into()),
        ("/mean", serde_json::json!([])),
        ("/bones", serde_json::json!([[0, 7]])),
        ("/stages/0/zoom", 100.0.into()),
        ("/stages/0/hints", serde_json::json!([0.0])),
        ("/stages/0/precisions", serde_json::json!([])),
    ];
    for (place, value) in damages {
        let mut damaged = stored.clone();
        *damaged["classes"][0]["form"]["Rigid"].pointer_mut(place).unwrap() = value;
        assert!(serde_json::from_value::<ObjectModel>(damaged).is_err(), "{place}");
    }
    let empty = ["/levels", "/patches", "/patches/0/pattern", "/shape/mean", "/shape/precision"];
    let zero = ["/patches/0/misfit/1", "/shape/usual_distance"].map(|place| (place, 0.0.into()));
    for (place, value) in empty.map(|place| (place, serde_json::json!([]))).into_iter().chain(zero) {
        let mut damaged = stored.clone();
        *damaged["classes"][0]["doubt"].pointer_mut(place).unwrap() = value;
        assert!(serde_json::from_value::<ObjectModel>(damaged).is_err(), "{place}");
    }
}
