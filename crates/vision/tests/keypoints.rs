//! The scores of keypoints, on cases worked by hand.

use std::sync::Arc;

use aog_vision::metrics::{KeypointErrors, KeypointProtocol};
use aog_vision::{Annotation, Detection, Findings, Keypoint, Keypoints, Part, Point, Rect, Skeleton};

/// Stands for a point that is not labelled.
const NONE: (f32, f32) = (f32::NAN, f32::NAN);

fn keypoints(names: &str, bones: &[[usize; 2]], places: &[(f32, f32)]) -> Keypoints {
    let skeleton = Skeleton::new(names.split(' ').map(String::from).collect(), bones.into()).unwrap();
    let point = |&(x, y): &(f32, f32)| x.is_finite().then(|| Keypoint::new(Point::new(x, y), true));
    Keypoints::new(Arc::new(skeleton), places.iter().map(point).collect()).unwrap()
}

/// Each object and each candidate comes with the left edge of its box. Candidates are given best first.
fn errors(truth: &[(f32, Keypoints)], found: &[(f32, Keypoints)]) -> KeypointErrors {
    let at = |left: f32| Rect::new(left, 0.0, 100.0, 100.0);
    let mut objects = Vec::new();
    let mut findings = Findings::default();
    for (left, points) in truth {
        objects.push(Annotation::from_box("it", at(*left)).unwrap());
        objects.last_mut().unwrap().keypoints = Some(points.clone());
    }
    for (rank, (left, points)) in found.iter().enumerate() {
        findings.near_misses.push(Detection::new("it", Part::new("it", at(*left), -(rank as f32))));
        findings.near_misses[rank].keypoints = Some(points.clone());
    }
    KeypointErrors::of_image(&objects, &findings, "it", KeypointErrors::OVERLAP)
}

fn protocol(names: &str, bones: &[[usize; 2]], places: &[(f32, f32)]) -> KeypointProtocol {
    errors(&[(0.0, keypoints(names, bones, places))], &[]).protocol()
}

#[test]
fn the_best_candidate_on_an_object_is_measured_and_unlabelled_points_are_not() {
    let chain = |places: [(f32, f32); 4]| keypoints("a b c d", &[[0, 1], [1, 2], [2, 3]], &places);
    let truth = chain([(0.0, 0.0), (8.0, 0.0), (80.0, 0.0), NONE]);
    let near = chain([(0.0, 5.0), (8.0, 0.0), (80.0, 25.0), (0.0, 0.0)]);
    let far = chain([(900.0, 900.0); 4]);
    // A stranger, the match, and a weaker candidate that is exact. The second object is missed.
    let errors = errors(&[(0.0, truth.clone()), (300.0, truth.clone())], &[(60.0, far), (50.0, near), (0.0, truth)]);
    let scores = errors.scores(&errors.protocol());
    assert_eq!((scores.objects(), scores.matched()), (2, 1));
    assert_eq!([scores.mean_error(), scores.median_error()], [Some((0.125 + 1.0) / 2.0); 2]);
    assert_eq!([scores.pck(), scores.pcp()], [Some(1.0 / 3.0), Some(0.25)]);
}

#[test]
fn points_are_paired_by_name_or_else_by_order() {
    let (first, second) = ((0.0, 0.0), (50.0, 0.0));
    let pck = |names, places: &[_]| {
        let errors = errors(&[(0.0, keypoints("a b", &[], &[first, second]))], &[(0.0, keypoints(names, &[], places))]);
        errors.scores(&KeypointProtocol::default()).pck()
    };
    assert_eq!(
        [pck("b a", &[second, first]), pck("x y", &[first, second]), pck("b", &[second])],
        [1.0, 1.0, 0.5].map(Some)
    );
}

#[test]
fn eyes_are_known_by_name_but_not_on_a_whole_body() {
    let unit = |names, chin| protocol(names, &[], &[(0.0, 0.0), (40.0, 0.0), (0.0, -9.0), (20.0, chin)]).unit;
    for names in ["left_eye right_eye left_eyebrow chin", "leye reye lear chin", "EyeL EyeR left chin"] {
        assert_eq!(unit(names, 80.0), Some([vec![0], vec![1]]), "{names}");
        assert_eq!(unit(names, 800.0), None);
    }
}

#[test]
fn of_three_loops_the_two_of_one_size_are_the_eyes() {
    let triangle = |x: f32, y: f32, side: f32| [(x, y), (x + side, y), (x, y + side)];
    let places = [triangle(0.0, 0.0, 10.0), triangle(20.0, 50.0, 25.0), triangle(50.0, 0.0, 11.0)].concat();
    let bones = [0, 3, 6].map(|first| [[first, first + 1], [first + 1, first + 2], [first + 2, first]]).concat();
    let names = "a b c d e f g h i";
    assert_eq!(protocol(names, &bones, &places).unit, Some([vec![0, 1, 2], vec![6, 7, 8]]));
    assert_eq!(protocol(names, &bones[..8], &places).unit, None);
}

#[test]
fn the_sides_of_a_torso_are_one_limb_and_collarbones_none() {
    let bones = [[0, 1], [1, 2], [1, 3], [2, 4], [5, 3], [2, 6], [3, 7]];
    let limbs = |names| protocol(names, &bones, &[(0.0, 0.0); 8]).limbs;
    let expected = [vec![[0, 1]], vec![[2, 6]], vec![[3, 7]], vec![[2, 4], [5, 3]]];
    assert_eq!(limbs("head neck LShoulder RShoulder LHip RHip LElbow RElbow"), expected);
    assert_eq!(limbs("a b c d e f g h").len(), bones.len());
}
