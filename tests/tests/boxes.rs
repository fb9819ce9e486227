//! Object models from boxes alone, on generated animals whose true boxes are known.

use aog::object::{Kernel, LabelKind, Learner, ObjectModel, TrainReport, TrainSettings, train};
use aog::synthetic::{Animal, example};
use aog::vision::{Annotation, Point, Pose, Pyramid, Rect};
use aog::{Detection, Example, Image, ParseSettings};

/// A deer with only its box, in a picture that is mirrored, turned, and `squeeze` times as wide.
fn deer(seed: u64, angle: f32, mirrored: bool, squeeze: f32) -> Example {
    let plain = example(seed, &[Animal::Deer]);
    let origin = plain.objects[0].bounds.centre();
    let side = 300;
    let pose = Pose { origin, scale: 1.0, angle, mirrored }.shifted(Point::new(-0.5, -0.5) * side as f32);
    let turned = Pyramid::new(&plain.image).picture(&pose, side, side);
    let image =
        Image::from_fn((side as f32 * squeeze) as usize, side, |x, y| turned.pixel((x as f32 / squeeze) as usize, y));
    let pixels = plain.objects[0].mask.as_ref().unwrap().pixels();
    let bounds = Rect::around(pixels.map(|(x, y)| pose.to_model(Point::new(x as f32 + 0.5, y as f32 + 0.5))));
    Example::new("deer", image, vec![Annotation::from_box("deer", bounds.stretched(squeeze, 1.0)).unwrap()])
}

fn plain(seed: u64) -> Example {
    deer(seed, 0.0, seed.is_multiple_of(3), 1.0)
}

/// The head is the highest part of a deer.
fn faces_left(seed: u64) -> bool {
    let deer = example(seed, &[Animal::Deer]).objects.remove(0);
    let (head, _) = deer.mask.unwrap().pixels().min_by_key(|&(_, y)| y).unwrap();
    ((head as f32) < deer.bounds.centre().x) != seed.is_multiple_of(3)
}

fn trained(examples: &[Example], change: impl FnOnce(&mut TrainSettings)) -> (ObjectModel, TrainReport) {
    let mut settings = TrainSettings::default();
    change(&mut settings);
    train(examples, &[], &settings, &|_| {}).unwrap()
}

/// The one accepted object, which must be the labelled one.
fn only(model: &ObjectModel, example: &Example) -> Detection {
    let mut objects = model.parse(&example.image, &ParseSettings::default()).unwrap().objects;
    let overlaps: Vec<f32> = objects.iter().map(|found| found.bounds.iou(&example.objects[0].bounds)).collect();
    assert!(matches!(overlaps[..], [overlap] if overlap > 0.55), "{overlaps:?}");
    objects.remove(0)
}

#[test]
fn parts_and_facings_are_found_without_labels() {
    let (model, report) = trained(&(1..13).map(plain).collect::<Vec<_>>(), |_| {});
    let left = (1..13).filter(|&seed| faces_left(seed)).count();
    assert_eq!((report.classes[0].learned_from, report.classes[0].mirrored), (LabelKind::Boxes, left.min(12 - left)));
    let model_faces_left = faces_left(1) != only(&model, &plain(1)).mirrored;
    assert!(!model.segments() && !model.describe_search(&ParseSettings::default()).ends_with("at any turn"));
    for seed in 100..104u64 {
        let found = only(&model, &plain(seed));
        assert_eq!(found.mirrored, faces_left(seed) != model_faces_left);
        assert!(found.parse.children.iter().any(|region| !region.children.is_empty()));
        assert!(model.parse(&example(seed, &[]).image, &ParseSettings::default()).unwrap().objects.is_empty());
    }
    let opened: ObjectModel = serde_json::from_value(serde_json::to_value(&model).unwrap()).unwrap();
    assert_eq!(only(&opened, &plain(100)), only(&model, &plain(100)));
}

#[test]
fn tight_crops_teach_a_model_that_finds_objects_in_whole_pictures() {
    let crop = |seed: u64| {
        let Example { image, objects, .. } = plain(seed);
        let Rect { x, y, width, height } = objects[0].bounds;
        let crop = Image::from_fn(width as usize, height as usize, |u, v| image.pixel(x as usize + u, y as usize + v));
        Example::new("crop", crop.clone(), vec![Annotation::from_box("deer", crop.bounds()).unwrap()])
    };
    let (model, _) = trained(&(1..13).map(crop).collect::<Vec<_>>(), |settings| settings.kernel = Kernel::Rbf);
    (100..103).for_each(|seed| _ = only(&model, &plain(seed)));
}

#[test]
fn boxes_of_two_shapes_become_two_branches() {
    let mixed = |seed: u64| deer(seed, 0.0, false, if seed.is_multiple_of(3) { 0.45 } else { 1.0 });
    let (model, _) =
        trained(&(1..19).map(mixed).collect::<Vec<_>>(), |settings| settings.learner = Some(Learner::Perceptron));
    assert_eq!([100, 101, 102, 105].map(|seed| only(&model, &mixed(seed)).parse.branch), [0, 0, 1, 1]);
}

#[test]
fn objects_that_face_every_way_are_aligned_by_their_looks() {
    let turned = |seed: u64| deer(seed, 47.0 * seed as f32, seed.is_multiple_of(2), 1.0);
    // Alignment comes before any learner.
    let (model, _) =
        trained(&(0..20).map(turned).collect::<Vec<_>>(), |settings| settings.learner = Some(Learner::ClosedForm));
    assert!(model.describe_search(&ParseSettings::default()).contains("at any turn"));
    (100..103).for_each(|seed| _ = only(&model, &turned(seed)));
}

#[test]
fn odd_boxes_are_learned_or_named() {
    let mut example = plain(1);
    let odd = [Rect::new(5.0, 5.0, 3.0, 3.0), Rect::new(900.0, 0.0, 50.0, 50.0), Rect::new(-20.0, 100.0, 330.0, 4.0)];
    example.objects.extend(odd.map(|bounds| Annotation::from_box("deer", bounds).unwrap()));
    let (model, report) = trained(&[example], |settings| settings.learner = Some(Learner::ClosedForm));
    assert_eq!(report.classes[0].objects, 2);
    assert_eq!(report.warnings.iter().filter(|warning| warning.contains("left out one `deer`")).count(), 2);
    for side in [1, 7, 60] {
        let findings = model.parse(&Image::from_fn(side, side, |_, _| [90; 3]), &ParseSettings::default()).unwrap();
        assert!(findings.objects.is_empty() && findings.near_misses.iter().all(|miss| miss.score.is_finite()));
    }
}
