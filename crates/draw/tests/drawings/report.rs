//! The data that a report's page is given.

use aog_draw::{Card, HtmlReport};
use aog_vision::metrics::BoxScores;
use aog_vision::{Annotation, Detection, Example, Findings, Image, Keypoint, Keypoints, Part, Point, Rect, Skeleton};
use base64::Engine;
use serde_json::{Value, json};

use crate::{AWKWARD_NAME, findings, grey, sketch};

fn page(card: &Card) -> String {
    let mut report = HtmlReport::begin(Vec::new(), "", "", &[]).unwrap();
    report.add(card).unwrap();
    String::from_utf8(report.finish().unwrap()).unwrap()
}

/// The JSON in the script element with this attribute.
fn data(page: &str, attribute: &str) -> Value {
    page.split_once(&format!("{attribute}>")).unwrap().1.split_once("</script>").unwrap().0.parse().unwrap()
}

fn body(card: &Card) -> Value {
    data(&page(card), r#"id="body1""#)
}

/// The words of each check, worst first, and its mark.
fn checks(card: &Card) -> Value {
    let mut checks = data(&page(card), r#"class="entry""#)["checks"].as_array().unwrap().clone();
    checks.sort_by(|one, other| other[1].as_f64().unwrap().total_cmp(&one[1].as_f64().unwrap()));
    checks.iter().map(|check| json!([check[2], check[3]])).collect()
}

fn at(x: f32) -> Rect {
    Rect::new(x, 0.0, 10.0, 10.0)
}

/// Those below 0 are near misses.
fn found(all: &[(&str, f32, f32)]) -> Findings {
    let mut findings = Findings::default();
    let all = all.iter().map(|&(label, x, score)| Detection::new(label, Part::new(label, at(x), score)));
    (findings.objects, findings.near_misses) = all.partition(|found| found.score >= 0.0);
    findings
}

fn points(names: [&str; 3], all: [Keypoint; 3]) -> Option<Keypoints> {
    Keypoints::new(Skeleton::new(names.map(String::from).into(), Vec::new()).unwrap().into(), all.map(Some).into()).ok()
}

#[test]
fn a_body_has_rows_outlines_trees_and_near_misses() {
    let image = grey(80, 20);
    let marks = &body(&Card::new("yard", &image, &findings(&image, "cart", 2)))["marks"];
    assert_eq!(json!([marks[0]["row"], marks[1]["row"], marks[2]["kind"]]), json!([1, 2, "near"]));
    assert_eq!(marks[0]["outline"], "M40 0v20h-40v-20z");
    assert_eq!(marks[0]["tree"][5][1], json!(["back", 0, 0.75, 0, [20, 0, 20, 20], []]));
}

#[test]
fn names_stay_text() {
    let name = format!("</script><!--{AWKWARD_NAME}");
    let image = grey(2, 1);
    let mut report = HtmlReport::begin(Vec::new(), &name, &name, &[sketch(&name)]).unwrap();
    report.add(&Card::new(&name, &image, &findings(&image, &name, 1))).and_then(|()| report.skip(&name)).unwrap();
    let page = String::from_utf8(report.finish().unwrap()).unwrap();
    assert!(!page.contains("<b>\"cart") && !page.contains("<!--") && !page.contains('\0'));
    assert_eq!(page.matches("<script").count(), page.matches("</script").count());
    assert_eq!(data(&page, r#"class="entry""#)["name"], name);
    assert!(page.contains("<b>1 object in 1 photo</b> · 1 skipped"));
}

#[test]
fn doubts_come_worst_first() {
    let image = grey(9, 9);
    let mut findings = found(&[
        ("a", 0.0, 2.5),
        ("a", 20.0, 2.0),
        ("a", 40.0, 0.1),
        ("a", 60.0, -0.2),
        ("a", 41.0, -0.1),
        ("a", 80.0, -0.9),
    ]);
    findings.objects[0].oddness = Some(1.9);
    findings.objects[1].oddness = Some(4.0);
    let expected = json!([["Odd shape 4.0", 1], ["Low score 0.10", 2], ["Near miss -0.20", 3], ["Near miss -0.10", 4]]);
    assert_eq!(checks(&Card::new("", &image, &findings)), expected);

    let weak = found(&[("a", 0.0, -0.2), ("a", 20.0, -1.2)]);
    assert_eq!(checks(&Card::new("", &image, &weak)), json!([["No find (best -0.20)", 0]]));
    assert_eq!(checks(&Card::at_threshold("", &image, &weak, -1.0))[1], json!(["Near miss -1.20", 1]));
}

#[test]
fn hidden_and_doubtful_landmarks_are_named() {
    let mut findings = found(&[("fly", 0.0, 2.0)]);
    let point = |(x, visible, error)| {
        let mut point = Keypoint::new(Point::new(x, 5.0), visible);
        point.error = Some(error);
        point
    };
    let all = [(1.0, true, 0.2), (5.0, true, 1.5), (9.0, false, 4.0)].map(point);
    findings.objects[0].keypoints = points(["root", "vein", "tip"], all);
    let expected = json!([["Landmark 2 (vein) ±1.5 px", 0], ["Landmark 3 hidden", 0]]);
    assert_eq!(checks(&Card::new("", &grey(9, 9), &findings)), expected);
    findings.objects[0].keypoints = points(["0", "1", "2"], all);
    assert_eq!(checks(&Card::new("", &grey(9, 9), &findings))[1][0], "Landmark 2 hidden");
}

#[test]
fn mistakes_are_those_that_the_metrics_count() {
    let label = |(label, x)| Annotation::from_box(label, at(x)).unwrap();
    let truth = [("a", 0.0), ("a/top", 0.0), ("b", 20.0), ("a", 40.0), ("a", 60.0)].map(label);
    let mut example = Example::new("sheet", grey(120, 10), truth.into());
    example.ignored.push(label(("", 100.0)));
    let findings = found(&[("a", 0.0, 3.0), ("a", 1.0, 2.5), ("a", 20.0, 1.0), ("b", 100.0, 0.5), ("a", 40.0, -0.3)]);
    let card = Card::against_labels(&example, &findings, 0.3);
    let expected = json!([
        ["False find 2.50, of an object that a better one took", 1],
        ["Missed", 9],
        ["b taken for a", 2],
        ["Missed, with a score of -0.30", 8]
    ]);
    assert_eq!(checks(&card), expected);
    let scores = BoxScores::ignoring(&example.objects, &example.ignored, &findings, |_| true);
    assert!(page(&card).contains(&format!("precision {:.3}, recall {:.3}", scores.precision(), scores.recall())));
}

#[test]
fn landmarks_are_compared_by_name() {
    let all = |places: [f32; 3]| places.map(|x| Keypoint::new(Point::new(x, 5.0), true));
    let mut findings = found(&[("fly", 0.0, 2.0)]);
    findings.objects[0].keypoints = points(["root", "vein", "tip"], all([1.0, 5.0, 9.0]));
    let mut fly = Annotation::from_box("fly", at(0.0)).unwrap();
    fly.keypoints = points(["tip", "root", "vein"], all([6.0, 1.0, 5.5]));
    let card = Card::against_labels(&Example::new("", grey(9, 9), vec![fly]), &findings, 0.3);
    assert_eq!(checks(&card), json!([["Landmark 3 (tip) is 3.0 px off", 0]]));
}

#[test]
fn a_scan_keeps_every_pixel_and_a_dim_image_is_brightened() {
    let tile = |level: &Value, index: usize| {
        let text = level["tiles"][index].as_str().unwrap().split_once(',').unwrap().1;
        image::load_from_memory(&base64::engine::general_purpose::STANDARD.decode(text).unwrap()).unwrap().into_luma8()
    };
    let picture = |image: &Image| body(&Card::new("", image, &Findings::default()))["picture"].take();
    let scan = picture(&Image::from_fn(3200, 6, |x, y| [if (x, y) == (3100, 4) { 0 } else { 255 }; 3]));
    let levels = scan["levels"].as_array().unwrap();
    assert_eq!(Value::from_iter(levels.iter().map(|level| level["width"].clone())), json!([3200, 1067, 356]));
    let last = tile(&levels[0], 3);
    assert_eq!(Vec::from_iter(last.enumerate_pixels().filter(|it| it.2.0 != [255]).map(|it| (it.0, it.1))), [(28, 4)]);

    let dim = picture(&Image::from_fn(2, 1, |x, _| [60 * x as u8; 3]));
    assert_eq!((&dim["gain"], tile(&dim["levels"][0], 0).into_raw()), (&json!(4), vec![0, 240]));
}

#[test]
fn the_tiles_of_a_large_photo_are_read_apart() {
    let mut state = 1u32;
    let speckle = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    };
    let scan = Image::from_bits(3072, 3072, (0..3072 / 8 * 3072).map(speckle).collect(), [[0; 3], [255; 3]]).unwrap();
    let page = page(&Card::new("", &scan, &Findings::default()));
    let levels = &data(&page, r#"id="body1""#)["picture"]["levels"];
    assert!(levels[0]["tiles"][5][0] == 6 && levels[1]["tiles"][0].is_string());
    assert!(data(&page, r#"id="body1-6""#).as_str().unwrap().starts_with("data:image/png"));
}
