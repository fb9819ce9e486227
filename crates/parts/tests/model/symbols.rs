use std::sync::LazyLock;

use aog_parts::{PartsModel, TrainReport, TrainSettings};
use aog_vision::conventions::wrapped;
use aog_vision::{Image, ParseSettings, Pose, Rect, Rotation};

use crate::sheet::{Shape, Sheet, at, flag, polygon, square};

/// A box contains nothing; the others contain a flag, which is a class too.
fn kinds() -> [(&'static str, Shape); 4] {
    [
        ("box", square(30.0)),
        ("flag", flag()),
        ("flag in box", [square(30.0), flag()].concat()),
        ("flag in ring", [polygon(24, 32.0), flag()].concat()),
    ]
}

fn marked() -> Sheet {
    let mut sheet = Sheet::new(440, 330);
    for (column, (label, shape)) in kinds().iter().enumerate() {
        (0..3).for_each(|row| sheet.mark(label, shape, at(55.0 + 110.3 * column as f32, 55.0 + 110.5 * row as f32)));
    }
    sheet
}

static TRAINED: LazyLock<(PartsModel, TrainReport)> = LazyLock::new(|| marked().train(&TrainSettings::default()));

fn row_of_each(pose: impl Fn(Pose) -> Pose) -> Sheet {
    let mut sheet = Sheet::new(720, 180);
    for (column, (label, shape)) in kinds().iter().enumerate() {
        sheet.mark(label, shape, pose(at(91.0 + 179.0 * column as f32, 90.0)));
    }
    sheet
}

fn searching(change: impl FnOnce(&mut ParseSettings)) -> ParseSettings {
    let mut settings = ParseSettings::default();
    change(&mut settings);
    settings
}

#[test]
fn symbols_that_contain_each_other_are_told_apart_under_crossing_lines() {
    let mut sheet = row_of_each(|pose| pose);
    for line in [[(0.0, 99.0), (719.0, 99.0)], [(0.0, 50.0), (719.0, 130.0)], [(96.0, 0.0), (96.0, 179.0)]] {
        sheet.draw(&vec![line.to_vec()], at(0.0, 0.0));
    }
    let model = &TRAINED.0;
    let image = sheet.image();
    sheet.assert_found(&model.parse(&image, &ParseSettings::default()).unwrap());
    sheet.assert_found(&model.parse(&image, &searching(|settings| settings.exact = true)).unwrap());
    let chalk = Image::from_fn(720, 180, |x, y| if image.pixel(x, y)[0] == 0 { [230; 3] } else { [20, 40, 120] });
    sheet.assert_found(&model.parse(&chalk, &ParseSettings::default()).unwrap());
}

#[test]
fn four_wires_are_no_box() {
    let mut sheet = Sheet::new(200, 200);
    for offset in [70.0, 130.0] {
        sheet.draw(&vec![vec![(0.0, offset), (199.0, offset)], vec![(offset, 0.0), (offset, 199.0)]], at(0.0, 0.0));
    }
    sheet.assert_found(&TRAINED.0.parse(&sheet.image(), &ParseSettings::default()).unwrap());
}

#[test]
fn classes_share_their_pieces_and_good_examples_draw_no_warning() {
    let report = &TRAINED.1;
    assert!(report.classes[2].shared > 0 && report.parts < report.classes.iter().map(|class| class.parts).sum());
    assert!(report.warnings.is_empty(), "{:?}", report.warnings);
}

#[test]
fn the_parse_gives_the_turn_facing_and_size() {
    let cases = [
        (90.0, false, 1.0, searching(|settings| settings.rotation = Rotation::Quarters)),
        (180.0, true, 1.0, searching(|settings| settings.rotation = Rotation::Quarters)),
        (-20.0, false, 1.0, searching(|settings| settings.rotation = Rotation::Within(30.0))),
        (0.0, false, 1.75, searching(|settings| settings.size = Some((55.0, 130.0)))),
    ];
    for (angle, mirrored, scale, settings) in cases {
        let mut sheet = Sheet::new(200, 180);
        sheet.mark("flag in box", &kinds()[2].1, Pose { angle, mirrored, scale, ..at(97.0, 90.0) });
        let findings = TRAINED.0.parse(&sheet.image(), &settings).unwrap();
        sheet.assert_found(&findings);
        let found = &findings.objects[0];
        assert!(wrapped(found.parse.angle - angle).abs() < 0.5 && found.mirrored == mirrored, "{found:?}");
        for part in &found.parse.children {
            assert!(
                part.visible && found.bounds.intersection(&part.bounds).area() > 0.5 * part.bounds.area(),
                "{part:?}"
            );
        }
    }
}

#[test]
fn a_turned_ring_keeps_its_tight_box() {
    let mut sheet = Sheet::new(150, 150);
    sheet.mark("flag in ring", &kinds()[3].1, Pose { angle: 40.0, ..at(75.0, 75.0) });
    let findings =
        TRAINED.0.parse(&sheet.image(), &searching(|settings| settings.rotation = Rotation::Within(40.0))).unwrap();
    assert!(findings.objects[0].bounds.iou(&sheet.objects[0].bounds) > 0.85, "{findings:?}");
}

#[test]
fn a_symbol_is_found_once_wherever_tiles_meet() {
    // Two tiles each way, with a staircase of symbols over each seam.
    let mut sheet = Sheet::new(2100, 1100);
    for step in 0..9 {
        let (along, across) = (60.0 + 110.0 * step as f32, 9.0 * (step - 4) as f32);
        sheet.mark("flag in ring", &kinds()[3].1, at(along - 10.0, 550.0 + across));
        sheet.mark("box", &kinds()[0].1, at(1050.0 + across, along + 40.0));
    }
    sheet.assert_found(&TRAINED.0.parse(&sheet.image(), &ParseSettings::default()).unwrap());
}

#[test]
fn examples_may_be_turned_and_their_boxes_rough() {
    let mut sheet = Sheet::new(330, 110);
    let shape = &kinds()[2].1;
    for (column, (angle, growth, shift)) in
        [(0.0, 0.0, 0.0), (90.0, 5.0, 3.0), (0.0, -1.0, -2.0)].into_iter().enumerate()
    {
        let bounds = sheet.draw(shape, Pose { angle, ..at(55.0 + 110.0 * column as f32, 55.0) }).grown(growth);
        sheet.label("flag in box", Rect { x: bounds.x + shift, ..bounds });
    }
    let (model, report) = sheet.train(&TrainSettings::default());
    assert_eq!((report.classes[0].aspects, &report.warnings), (1, &Vec::new()));
    sheet.assert_found(&model.parse(&sheet.image(), &ParseSettings::default()).unwrap());
}

#[test]
fn a_mislabelled_and_a_blank_example_are_named_and_do_no_harm() {
    let mut sheet = marked();
    sheet.objects[11].label = "box".into();
    let mut wider = Sheet::new(100, 100);
    wider.label("flag", Rect::new(30.0, 31.0, 30.0, 36.0));
    let (model, report) =
        aog_parts::train(&[sheet.example(), wider.example()], &[], &TrainSettings::default(), &|_| {}).unwrap();
    let [wrong, blank] = &report.warnings[..] else { panic!("{:?}", report.warnings) };
    assert!(wrong.contains("`box` at x 352, y 242") && wrong.contains("looks like a `flag in ring`"), "{wrong}");
    assert!(blank.contains("`flag` at x 30, y 31") && blank.contains("blank"), "{blank}");
    let unseen = row_of_each(|pose| pose);
    unseen.assert_found(&model.parse(&unseen.image(), &ParseSettings::default()).unwrap());
}

#[test]
fn the_graph_accepts_its_own_samples_and_not_blank_paper() {
    use rand::SeedableRng;
    let graph = TRAINED.0.boolean_graph("flag in box").unwrap();
    let sample = graph.sample(&mut rand_chacha::ChaCha8Rng::seed_from_u64(0)).unwrap();
    assert!(graph.evaluate(&sample).unwrap() && !graph.evaluate(&vec![false; graph.terminals()]).unwrap());
    assert!(TRAINED.0.graph("no such class").is_none());
}

#[test]
fn printed_symbols_get_their_exact_pose_between_the_steps_of_the_search() {
    let model = &TRAINED.0;
    let found = |angle: f32| {
        let mut sheet = Sheet::new(160, 160);
        sheet.mark("flag in box", &kinds()[2].1, Pose { angle, ..at(80.0, 80.0) });
        let settings = searching(|settings| settings.rotation = Rotation::Within(40.0));
        model.parse(&sheet.image(), &settings).unwrap().objects.remove(0)
    };
    assert!(!model.is_rigid());
    for angle in [-34.0, 16.0] {
        let found = found(angle);
        let [first, second, ..] = found.corners.unwrap();
        let top = (second.y - first.y).atan2(second.x - first.x).to_degrees();
        assert!((found.parse.angle - angle).abs() < 0.3 && (top - angle).abs() < 0.3, "{found:?}");
    }
}
