//! The default search: any scale, plausible turns, and nothing where there is nothing.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use aog_parts::{Error, PartsModel, TrainSettings};
use aog_vision::{Example, Image, ParseSettings, Pose, Rotation};

use crate::sheet::{Shape, Sheet, at, flag, polygon, square};

fn kinds() -> [(&'static str, Shape); 2] {
    [("flag in box", [square(30.0), flag()].concat()), ("triangle", polygon(3, 34.0))]
}

/// Three of each kind, at these turns in turn.
fn rows(kinds: &[(&str, Shape)], angles: &[f32]) -> Sheet {
    let mut sheet = Sheet::new(330, 110 * kinds.len());
    for (row, (label, shape)) in kinds.iter().enumerate() {
        for (column, &angle) in angles.iter().cycle().take(3).enumerate() {
            sheet.mark(label, shape, Pose { angle, ..at(55.0 + 110.3 * column as f32, 55.0 + 109.5 * row as f32) });
        }
    }
    sheet
}

fn train(sheet: &Sheet) -> PartsModel {
    sheet.train(&TrainSettings::default()).0
}

static MODEL: LazyLock<PartsModel> = LazyLock::new(|| train(&rows(&kinds(), &[0.0])));

#[track_caller]
fn assert_parsed(model: &PartsModel, sheet: &Sheet) {
    sheet.assert_found(&model.parse(&sheet.image(), &ParseSettings::default()).unwrap());
}

#[test]
fn the_scale_of_a_scan_is_found() {
    for zoom in [0.5, 1.2, 2.2, 3.0] {
        let sheet = rows(&kinds(), &[0.0, 90.0]);
        let mut findings = MODEL.parse(&sheet.scanned(zoom), &ParseSettings::default()).unwrap();
        findings.objects.iter_mut().for_each(|found| found.bounds = found.bounds.stretched(1.0 / zoom, 1.0 / zoom));
        sheet.assert_found(&findings);
    }
}

#[test]
fn ink_that_differs_from_its_paper_only_in_hue_is_read() {
    let sheet = rows(&kinds(), &[0.0]);
    let grey = sheet.image();
    // Both have a luma of 108.
    let tinted = Image::from_fn(grey.width(), grey.height(), |x, y| {
        let paper = f32::from(grey.pixel(x, y)[0]) / 255.0;
        [(220.0, 40.0), (60.0, 152.0), (60.0, 60.0)].map(|(ink, ground)| (ink + paper * (ground - ink)) as u8)
    });
    let example = Example::new("tinted", tinted.clone(), sheet.objects.clone());
    let own = aog_parts::train(&[example], &[], &TrainSettings::default(), &|_| {}).unwrap().0;
    for (model, image) in [(&*MODEL, &tinted), (&own, &tinted), (&own, &grey)] {
        sheet.assert_found(&model.parse(image, &ParseSettings::default()).unwrap());
    }
}

#[test]
fn blue_ink_is_read_beside_yellow_hatching_in_whose_channel_it_is_white() {
    let sheet = rows(&kinds(), &[0.0]);
    let grey = sheet.image();
    let coloured = Image::from_fn(4 * grey.width(), grey.height(), |x, y| match grey.pixel(x, y) {
        [paper, ..] if x < grey.width() => [paper, paper, 255],
        _ => [255, 255, if (x + y) % 12 < 4 { 0 } else { 255 }],
    });
    assert_eq!(MODEL.parse(&coloured, &ParseSettings::default()).unwrap().objects.len(), sheet.objects.len());
}

#[test]
fn small_lookalikes_do_not_outvote_symbols_of_the_marked_size() {
    let mut sheet = Sheet::new(520, 260);
    (0..2).for_each(|column| sheet.mark("triangle", &kinds()[1].1, at(60.0 + 110.0 * column as f32, 60.0)));
    for place in 0..20 {
        let middle = at(40.0 + 48.0 * (place % 10) as f32, 160.0 + 50.0 * (place / 10) as f32);
        sheet.draw(&kinds()[1].1, Pose { scale: 0.45, ..middle });
    }
    assert_parsed(&MODEL, &sheet);
}

#[test]
fn right_angles_are_searched_unless_forbidden() {
    let sheet = rows(&kinds(), &[0.0, 90.0, 180.0]);
    assert_parsed(&MODEL, &sheet);
    let mut upright = ParseSettings::default();
    upright.rotation = Rotation::None;
    assert!(MODEL.parse(&sheet.image(), &upright).unwrap().objects.iter().all(|found| found.parse.angle.abs() < 1.0));
}

#[test]
fn one_turned_symbol_among_upright_ones_is_found() {
    assert_parsed(&train(&rows(&kinds()[1..], &[0.0])), &rows(&kinds()[1..], &[0.0, 0.0, 90.0]));
}

#[test]
fn a_six_is_no_turned_nine() {
    let six: Shape = vec![vec![(16.0, -30.0), (-16.0, -30.0), (-16.0, 30.0), (16.0, 30.0), (16.0, 0.0), (-16.0, 0.0)]];
    let nine = vec![six[0].iter().map(|&(x, y)| (-x, -y)).collect()];
    let digits = [("6", six), ("9", nine), kinds()[1].clone()];
    let model = train(&rows(&digits, &[0.0]));
    let searched = model.describe_search(&ParseSettings::default());
    assert!(searched.contains("upright; triangle") && searched.ends_with("four right angles"), "{searched}");
    assert_parsed(&model, &rows(&digits, &[0.0]));
}

#[test]
fn one_example_finds_nothing_in_hatching_or_in_a_frame() {
    let mut marked = Sheet::new(100, 100);
    let bounds = marked.draw(&polygon(3, 26.0), at(50.0, 55.0));
    marked.label("triangle", bounds.grown(2.0));
    let model = train(&marked);

    let mut hatching = Sheet::new(130, 130);
    for (angle, line) in [0.0, 60.0, 120.0].into_iter().flat_map(|angle| (-12..=12).map(move |line| (angle, line))) {
        let offset = 8.0 * line as f32;
        hatching.draw(&vec![vec![(-100.0, offset), (100.0, offset)]], Pose { angle, ..at(65.0, 65.0) });
    }
    assert_parsed(&model, &hatching);

    let mut sheet = Sheet::new(400, 200);
    for x in [70.0, 200.0, 330.0] {
        sheet.mark("triangle", &polygon(3, 26.0), Pose { scale: 1.25, ..at(x, 55.0) });
        sheet.draw(&polygon(3, 26.0), Pose { scale: 1.25, ..at(x, 150.0) });
        sheet.draw(&square(31.0), at(x, 142.0));
    }
    assert_parsed(&model, &sheet);
}

#[test]
fn symbols_that_were_marked_in_several_proportions_are_found_in_others() {
    let valves = |halves: &[f32]| {
        let mut sheet = Sheet::new(120 * halves.len(), 80);
        for (column, &half) in halves.iter().enumerate() {
            let valve = vec![vec![(-half, -20.0), (half, 20.0), (half, -20.0), (-half, 20.0), (-half, -20.0)]];
            sheet.mark("valve", &valve, at(60.0 + 120.0 * column as f32, 40.0));
        }
        sheet
    };
    let sheet = valves(&[30.0, 30.0, 30.0, 36.5]);
    let findings = train(&valves(&[28.0, 30.0, 33.0])).parse(&sheet.image(), &ParseSettings::default()).unwrap();
    sheet.assert_found(&findings);
    assert!(findings.objects.iter().any(|found| found.bounds.iou(&sheet.objects[3].bounds) > 0.88), "{findings:?}");
}

#[test]
fn a_usual_symbol_scores_about_two() {
    let findings = MODEL.parse(&rows(&kinds(), &[1.0]).image(), &ParseSettings::default()).unwrap();
    let mean = findings.objects.iter().map(|found| found.score).sum::<f32>() / 6.0;
    assert!((mean - aog_parts::detect::USUAL_SCORE).abs() < 0.8, "{mean}");
}

#[test]
fn an_observer_can_cancel() {
    let image = rows(&kinds(), &[0.0]).image();
    let cancelled = MODEL.parse_observed(&image, &ParseSettings::default(), &|_| ControlFlow::Break(()));
    assert_eq!(cancelled, Err(Error::Search(aog_detect::Error::Cancelled)));
}
