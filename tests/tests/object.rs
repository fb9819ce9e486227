//! The object model through its library interface, on generated animals whose true masks are known.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use aog::object::{Kernel, Learner, ObjectModel, TrainReport, TrainSettings, compact, train};
use aog::synthetic::{Animal, example};
use aog::vision::{Annotation, Point, Pose, Pyramid, Rect};
use aog::{Detection, Example, Image, Mask, ParseSettings, Part, Rotation};

static TWELVE: LazyLock<(ObjectModel, TrainReport)> = LazyLock::new(|| trained(&(0..12).map(deer).collect::<Vec<_>>()));
static DEER: LazyLock<ObjectModel> = LazyLock::new(|| TWELVE.0.clone());
/// From one large photo.
static ONE: LazyLock<(ObjectModel, TrainReport)> = LazyLock::new(|| trained(&[large()]));

fn deer(seed: u64) -> Example {
    example(seed, &[Animal::Deer])
}

fn trained(examples: &[Example]) -> (ObjectModel, TrainReport) {
    train(examples, &[], &TrainSettings::default(), &|_| {}).unwrap()
}

fn truth(example: &Example) -> &Mask {
    example.objects[0].mask.as_ref().unwrap()
}

fn best(model: &ObjectModel, image: &Image, settings: &ParseSettings) -> Detection {
    model.parse(image, settings).unwrap().objects.into_iter().next().expect("an object is found")
}

fn iou(found: &Detection, example: &Example) -> f64 {
    found.mask.as_ref().unwrap().iou(truth(example))
}

fn sized(least: f32, greatest: f32) -> ParseSettings {
    let mut settings = ParseSettings::default();
    settings.size = Some((least, greatest));
    settings
}

/// The example as seen through a pose that maps the middle of the new image to the middle of the old one.
fn moved(example: &Example, mut pose: Pose, width: usize, height: usize) -> Example {
    pose.origin = Point::new(example.image.width() as f32, example.image.height() as f32) * 0.5;
    let pose = pose.shifted(Point::new(width as f32, height as f32) * -0.5);
    let mask = Mask::from_fn(width, height, |x, y| {
        let at = pose.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
        at.x >= 0.0 && at.y >= 0.0 && truth(example).get(at.x as usize, at.y as usize)
    });
    let image = Pyramid::new(&example.image).picture(&pose, width, height);
    Example::new("moved", image, vec![Annotation::from_mask("deer", mask).unwrap()])
}

fn large() -> Example {
    moved(&deer(0), Pose::scaled(0.14), 1800, 1500)
}

fn mirrored(example: &Example) -> Example {
    moved(example, Pose { mirrored: true, ..Pose::scaled(1.0) }, 360, 270)
}

fn points(part: &Part) -> Vec<&Part> {
    if part.children.is_empty() { vec![part] } else { part.children.iter().flat_map(points).collect() }
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

#[test]
fn points_lie_on_the_true_outline() {
    for example in (100..104).map(deer) {
        let found = best(&DEER, &example.image, &ParseSettings::default());
        let mask = truth(&example);
        let on_outline = |&(x, y): &(usize, usize)| {
            ![(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].iter().all(|&(x, y)| mask.get(x, y))
        };
        let outline: Vec<Point> =
            mask.pixels().filter(on_outline).map(|(x, y)| Point::new(x as f32, y as f32)).collect();
        let distance = |part: &Part| outline.iter().map(|&at| (at - part.position).length()).fold(f32::MAX, f32::min);
        assert!(median(points(&found.parse).into_iter().map(distance).collect()) < 3.0);
        assert!(iou(&found, &example) > 0.8);
    }
}

#[test]
fn a_mirror_image_has_the_same_parts_in_mirrored_places() {
    let example = deer(100);
    let [plain, flipped] = [&example, &mirrored(&example)].map(|it| best(&DEER, &it.image, &ParseSettings::default()));
    assert_ne!(plain.mirrored, flipped.mirrored);
    let apart = |(a, b): (&Part, &Part)| (a.position - Point::new(360.0 - b.position.x, b.position.y)).length();
    assert!(median(points(&plain.parse).into_iter().zip(points(&flipped.parse)).map(apart).collect()) < 6.0);
}

#[test]
fn training_finds_out_which_way_its_objects_face() {
    // The head is the highest part of a deer.
    let faces_left = |example: &Example| {
        let (head, _) = truth(example).pixels().min_by_key(|&(_, y)| y).unwrap();
        (head as f32) < example.objects[0].bounds.centre().x
    };
    let (left, right): (Vec<_>, Vec<_>) = (0..12).map(deer).partition(faces_left);
    let (most, fewest) = if left.len() > right.len() { (left, right) } else { (right, left) };
    assert!((1..6).contains(&fewest.len()), "{}", fewest.len());
    assert_eq!(TWELVE.1.classes[0].mirrored, fewest.len());
    assert!(!best(&DEER, &most[0].image, &ParseSettings::default()).mirrored);
}

#[test]
fn a_turned_object_is_found_with_its_angle() {
    for mirrored in [false, true] {
        // Turning the camera one way turns the object the other, and a mirror turns that back.
        let example = moved(&deer(101), Pose { angle: -40.0, mirrored, ..Pose::scaled(1.0) }, 400, 400);
        let mut settings = sized(130.0, 230.0);
        settings.rotation = Rotation::Within(60.0);
        let found = best(&DEER, &example.image, &settings);
        assert!((found.parse.angle - if mirrored { -40.0 } else { 40.0 }).abs() < 15.0, "{}", found.parse.angle);
        assert!(iou(&found, &example) > 0.75);
    }
}

#[test]
fn objects_that_face_every_way_are_aligned_and_searched_for_so() {
    let turned = |seed: u64| {
        let pose = Pose { angle: 137.0 * seed as f32, mirrored: seed.is_multiple_of(3), ..Pose::scaled(1.5) };
        moved(&deer(seed), pose, 260, 260)
    };
    let (model, _) = trained(&(0..6).map(turned).collect::<Vec<_>>());
    let mut settings = sized(90.0, 140.0);
    let search = model.describe_search(&settings);
    assert!(search.ends_with("at any turn"), "{search}");
    assert!(DEER.describe_search(&settings).ends_with("upright"));
    let found = |example: Example| iou(&best(&model, &example.image, &settings), &example) as f32;
    assert!(median((100..103).map(turned).map(found).collect()) > 0.75);

    settings.rotation = Rotation::None;
    settings.threshold = f32::NEG_INFINITY;
    assert_eq!(best(&model, &turned(100).image, &settings).parse.angle, 0.0);
}

#[test]
fn other_learners_and_kernels_give_other_models_that_work_and_can_be_stored() {
    let examples = [deer(0), deer(1)];
    let test = deer(100);
    let mut scores = Vec::new();
    let choices = [Learner::ClosedForm, Learner::Perceptron, Learner::MaxMargin];
    for learner in choices {
        let mut settings = TrainSettings::default();
        settings.learner = Some(learner);
        settings.kernel = Kernel::Rbf;
        let (model, _) = train(&examples, &[], &settings, &|_| {}).unwrap();
        let found = best(&model, &test.image, &ParseSettings::default());
        assert!(iou(&found, &test) > 0.7 && !scores.contains(&found.score), "{learner:?}");
        let opened = serde_json::from_value(serde_json::to_value(&model).unwrap()).unwrap();
        assert_eq!(best(&opened, &test.image, &ParseSettings::default()), found);
        scores.push(found.score);
    }
}

#[test]
fn a_small_object_is_found_in_an_image_of_many_tiles() {
    let example = moved(&deer(102), Pose::scaled(1.5), 1100, 800);
    assert!(iou(&best(&DEER, &example.image, &sized(90.0, 150.0)), &example) > 0.7);
}

#[test]
fn covered_parts_are_hidden_and_the_others_are_not() {
    let mut covered = Vec::new();
    let mut open = Vec::new();
    for example in (100..106).map(deer) {
        let bounds = truth(&example).bounds().unwrap();
        let cover =
            Rect::new(bounds.x - 10.0, bounds.y + 0.65 * bounds.height, 0.5 * bounds.width + 10.0, bounds.height);
        let under = |at: Point| cover.intersection(&Rect::new(at.x, at.y, 1.0, 1.0)).area() > 0.0;
        let paint =
            |x, y| if under(Point::new(x as f32, y as f32)) { [90, 110, 170] } else { example.image.pixel(x, y) };
        let mut settings = ParseSettings::default();
        settings.threshold = -1.0;
        for point in points(&best(&DEER, &Image::from_fn(360, 270, paint), &settings).parse) {
            if under(point.position) { &mut covered } else { &mut open }.push(point.visible);
        }
    }
    let hidden = |flags: &[bool]| flags.iter().filter(|visible| !**visible).count() as f32 / flags.len() as f32;
    assert!(hidden(&covered) > 0.5 && hidden(&open) < 0.15, "{} and {}", hidden(&covered), hidden(&open));
}

#[test]
fn pruning_agrees_with_exact_search() {
    let mut exact = ParseSettings::default();
    exact.exact = true;
    for example in (100..103).map(deer) {
        let [pruned, exact] = [&ParseSettings::default(), &exact].map(|settings| best(&DEER, &example.image, settings));
        assert!(pruned.mask.unwrap().iou(&exact.mask.unwrap()) > 0.9);
    }
}

#[test]
fn a_deer_with_a_bent_back_is_odder_than_the_usual_one() {
    let oddness = |image: &Image| best(&DEER, image, &ParseSettings::default()).oddness.unwrap();
    let examples = [100, 101, 102].map(deer);
    let usual = median(examples.iter().map(|example| oddness(&example.image)).collect());
    let bent = |Example { image, objects, .. }: &Example| {
        let bounds = objects[0].bounds;
        let sag =
            |x: usize| 0.25 * bounds.height * (2.0 * (x as f32 - bounds.centre().x) / bounds.width).abs().min(1.0);
        oddness(&Image::from_fn(image.width(), image.height(), |x, y| {
            image.pixel(x, (y as f32 - sag(x)).max(0.0) as usize)
        }))
    };
    let bent = median(examples.iter().map(bent).collect());
    assert!((0.7..1.3).contains(&usual) && bent > 1.5 * usual, "{usual} {bent}");
}

#[test]
fn one_example_is_enough_to_start() {
    let (model, report) = &*ONE;
    assert_eq!(report.classes[0].held_out_iou, None);
    let found = (100..105)
        .map(deer)
        .map(|example| iou(&best(model, &example.image, &ParseSettings::default()), &example) as f32);
    assert!(median(found.collect()) > 0.7);
}

#[test]
fn images_of_any_size_give_finite_scores() {
    let texture = |x: usize, y: usize| [(x * x + 7 * y) as u8, (3 * x + y * y) as u8, (x ^ y) as u8];
    // With no threshold every candidate is finished, so the cost grows with the longer side.
    for (width, height) in [(1, 1), (2, 60), (60, 1), (9, 9), (17, 40)] {
        for size in [None, Some((1.0, 20.0)), Some((5000.0, 9000.0))] {
            let mut settings = ParseSettings::default();
            settings.size = size;
            settings.threshold = f32::NEG_INFINITY;
            settings.rotation = Rotation::Within(15.0);
            let findings = DEER.parse(&Image::from_fn(width, height, texture), &settings).unwrap();
            assert!(findings.objects.iter().all(|object| object.score.is_finite()), "{width}×{height}");
        }
    }
}

#[test]
fn odd_masks_are_learned_or_named() {
    let image = deer(0).image;
    let labelled = |name: &str, is_object: fn(usize, usize) -> bool| {
        Example::new(
            name,
            image.clone(),
            vec![Annotation::from_mask("thing", Mask::from_fn(360, 270, is_object)).unwrap()],
        )
    };
    let speck = labelled("speck", |x, y| x < 3 && y < 3);
    let odd = [
        labelled("all", |_, _| true),
        labelled("bar", |_, y| (9..19).contains(&y)),
        labelled("dust", |x, y| x % 30 + y % 30 == 0),
        labelled("corners", |x, y| x + y < 15 || x + y > 613),
        labelled("hair", |_, y| y == 9),
        speck.clone(),
    ];
    let (model, report) = trained(&odd);
    assert!(report.warnings.iter().any(|warning| warning.contains("dust") && warning.contains("scattered")));
    assert_eq!(report.classes[0].objects, 2);
    assert!(model.parse(&image, &ParseSettings::default()).is_ok());
    let nothing = train(&[speck], &[], &TrainSettings::default(), &|_| {});
    assert!(matches!(nothing, Err(aog::object::Error::NoObjects)));
}

#[test]
fn a_stored_model_parses_alike_and_a_damaged_one_is_refused() {
    let stored = serde_json::to_value(&*DEER).unwrap();
    let image = deer(100).image;
    let opened: ObjectModel = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(
        opened.parse(&image, &ParseSettings::default()).unwrap(),
        DEER.parse(&image, &ParseSettings::default()).unwrap()
    );
    let damages = [
        ("/parts/50/types/0/links/0/child", 60.into()),
        ("/parts/50/types/0/links/0/child", 0.into()),
        ("/parts/0/level", 9.into()),
        ("/parts/0/templates", serde_json::json!([1.0])),
        ("/parts/0/types/0/silhouette", serde_json::json!([])),
        ("/parts/50/types/0/links/0/surprises", serde_json::json!([])),
        ("/parts/50/types/0/links/0/variance/0", (-1.0).into()),
        ("/parts/50/types/0/triangles", serde_json::json!([])),
        ("/parts", serde_json::json!([])),
        ("/weights/1", (-1.0).into()),
        ("/form/Outline/0/1", serde_json::json!([0.0])),
        ("/form/Outline/0/2", serde_json::json!([])),
        ("/usual_evidence", (-1000.0).into()),
        ("/feature_parameters/0", 0.0.into()),
        ("/verifier/surface/0/0/1", 0.0.into()),
        ("/length", 0.0.into()),
        ("/turn", 181.0.into()),
        ("/outline/mean", serde_json::json!([])),
        ("/weights", serde_json::json!(vec![1.0; 351])),
    ];
    for (place, value) in damages {
        let mut damaged = stored.clone();
        *damaged["classes"][0].pointer_mut(place).unwrap() = value;
        let error = serde_json::from_value::<ObjectModel>(damaged).unwrap_err().to_string();
        assert!(error.contains("the object model is invalid"), "{place}: {error}");
    }
}

#[test]
fn a_model_of_colour_photos_finds_grey_and_dark_objects() {
    for example in (100..103).map(deer) {
        let dark = Image::from_fn(360, 270, |x, y| example.image.pixel(x, y).map(|value| value / 2));
        for image in [example.image.without_colour(), dark] {
            assert!(iou(&best(&DEER, &image, &ParseSettings::default()), &example) > 0.75);
        }
    }
}

#[test]
fn without_backgrounds_nothing_is_found_where_nothing_is() {
    let finds = |image: &Image| DEER.parse(image, &ParseSettings::default()).unwrap().objects.len();
    assert_eq!(finds(&Image::from_fn(360, 270, |_, _| [128; 3])), 0);
    assert_eq!((100..106).map(|seed| finds(&example(seed, &[]).image)).sum::<usize>(), 0);
    assert!((100..106).map(|seed| finds(&example(seed, &[Animal::Goose]).image)).sum::<usize>() <= 1);
}

#[test]
fn an_object_is_found_in_a_frame_three_times_as_wide_and_at_three_times_its_size() {
    for (scale, width, height) in [(1.0, 1080, 810), (1.0 / 3.0, 1080, 810)] {
        let example = moved(&deer(102), Pose::scaled(scale), width, height);
        assert!(iou(&best(&DEER, &example.image, &ParseSettings::default()), &example) > 0.75, "{scale}");
    }
}

#[test]
fn what_covers_an_object_is_mostly_not_in_its_mask() {
    let shares = (100..105).map(deer).map(|example| {
        let middle = Point::mean(truth(&example).pixels().map(|(x, y)| Point::new(x as f32, y as f32)));
        let cover = Mask::from_box(360, 270, Rect::around([middle]).grown(15.0));
        let image =
            Image::from_fn(360, 270, |x, y| if cover.get(x, y) { [30, 60, 230] } else { example.image.pixel(x, y) });
        let mask = best(&DEER, &image, &ParseSettings::default()).mask.unwrap();
        cover.pixels().filter(|&(x, y)| mask.get(x, y)).count() as f32 / cover.area() as f32
    });
    let share = median(shares.collect());
    assert!(share < 0.3, "{share}");
}

#[test]
fn shrinking_large_photos_first_changes_nothing_and_keeps_their_sizes() {
    let large = large();
    let compacted = compact(large.clone());
    assert!(compacted.image.width() < 900);
    let [whole, shrunk] = [&ONE.0, &trained(&[compacted]).0].map(|model| serde_json::to_value(model).unwrap());
    assert!(whole == shrunk);
    let bounds = large.objects[0].bounds;
    let pixels = shrunk["classes"][0]["pixels"][0].as_f64().unwrap();
    assert!((pixels as f32 / bounds.width.max(bounds.height) - 1.0).abs() < 0.02);
}

#[test]
fn a_parse_can_be_cancelled() {
    let cancelled = DEER.parse_observed(&deer(100).image, &ParseSettings::default(), &|_| ControlFlow::Break(()));
    assert!(matches!(cancelled, Err(aog::object::Error::Search(aog::detect::Error::Cancelled))));
}
