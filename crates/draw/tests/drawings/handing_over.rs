//! Marked-up images, pictures of labels, and portraits.

use aog_draw::{Portrait, labels_png, model_png, model_svg, write_marked_up};
use aog_vision::{
    Annotation, Detection, Example, Findings, Keypoint, Keypoints, LabelMap, Mask, Part, Point, Rect, Scene,
    SceneClass, Skeleton,
};
use image::RgbImage;

use crate::grey;

fn decoded(png: &[u8]) -> RgbImage {
    image::load_from_memory(png).unwrap().into_rgb8()
}

fn marked_up(findings: &Findings) -> RgbImage {
    let mut png = Vec::new();
    write_marked_up(&mut png, &grey(200, 400), findings, &["pump", "valve"]).unwrap();
    decoded(&png)
}

fn pair(names: [&str; 2]) -> Keypoints {
    let points = [10.0, 40.0].map(|x| Some(Keypoint::new(Point::new(x, 20.0), true)));
    Keypoints::new(Skeleton::new(names.map(String::from).into(), Vec::new()).unwrap().into(), points.into()).unwrap()
}

#[test]
fn objects_are_only_outlined_and_the_legend_hides_nothing() {
    // It lies in two bands.
    let bounds = Rect::new(50.0, 200.0, 100.0, 120.0);
    let drawn = |label| {
        let mut findings = Findings::default();
        findings.objects.push(Detection::new(label, Part::new(label, bounds, 1.0)));
        findings.objects[0].mask = Some(Mask::from_box(100, 200, bounds.stretched(0.5, 0.5)));
        marked_up(&findings)
    };
    let [pump, valve] = ["pump", "valve"].map(drawn);
    let is_painted = |x, y| pump[(x, y)].0 != [100; 3];
    assert!((200..320).all(|y| is_painted(50, y) && !is_painted(55, y.clamp(205, 315))));
    assert!((50..100).any(|x| is_painted(x, 192)), "the tag is above it");
    assert!((0..200).all(|x| !is_painted(x, 0) && !is_painted(x, 399)) && pump.height() > 410);
    assert!(pump[(50, 260)] != valve[(50, 260)] && pump[(10, 411)] != valve[(10, 411)]);
}

#[test]
fn a_scene_is_tinted_where_it_is_not_void() {
    let mut findings = Findings::default();
    let labels = LabelMap::from_fn(2, 1, |x, _| (x == 0).then_some(0));
    findings.scene = Some(Scene::new([SceneClass::new("sky", [0, 0, 255])].into(), labels));
    let drawn = marked_up(&findings);
    assert_eq!([drawn[(99, 300)].0, drawn[(100, 300)].0], [[60, 60, 160], [100; 3]]);
}

#[test]
fn labels_show_numbers_and_the_counter_examples_that_mark_a_place() {
    let drawn = |names, denied: &[Rect]| {
        let mut wing = Annotation::from_box("wing", Rect::new(5.0, 5.0, 40.0, 30.0)).unwrap();
        wing.keypoints = Some(pair(names));
        let mut example = Example::new("", grey(640, 48), vec![wing]);
        example.counter_examples = denied.iter().map(|&it| Annotation::from_box("wing", it).unwrap()).collect();
        labels_png(&example, &["wing"]).unwrap()
    };
    let plain = drawn(["1", "2"], &[]);
    assert!(drawn(["root", "tip"], &[Rect::new(0.0, 0.0, 640.0, 48.0)]) == plain);
    assert!(drawn(["2", "1"], &[]) != plain);
    let [red, green, _] = decoded(&drawn(["1", "2"], &[Rect::new(100.0, 20.0, 21.0, 21.0)]))[(110, 30)].0;
    assert!(red > 170 && green < 50);
}

#[test]
fn a_portrait_fills_in_ink_and_thirty_fit_a_screen() {
    let rim = |radius: f32, inwards: f32| {
        let count = 4.0 * radius;
        let ways = (0..count as usize).map(move |step| (step as f32 / count * std::f32::consts::TAU).sin_cos());
        ways.map(|(y, x)| Point::new(x, y)).map(move |way| (way * radius, Some(way * -inwards)))
    };
    let ring = Portrait::of_edges("ring", &[rim(20.0, 1.0).chain(rim(10.0, -1.0)).collect()]);
    let drawn = decoded(&model_png(std::slice::from_ref(&ring), &[]).unwrap());
    let row: Vec<_> = (0..drawn.width()).map(|x| drawn[(x, drawn.height() / 2 + 18)].0[0] < 60).collect();
    let strokes: Vec<_> = row.chunk_by(PartialEq::eq).filter(|run| run[0]).map(<[_]>::len).collect();
    assert!(strokes.len() == 2 && strokes.iter().all(|width| (28..36).contains(width)), "{strokes:?}");

    let svg = model_svg(&vec![ring; 30], &[]);
    let side = |name: &str| svg.split_once(name).unwrap().1.split('"').nth(1).unwrap().parse::<u32>().unwrap();
    assert!(side(" width=") < 1300 && side(" height=") < 768);
}

#[test]
fn a_mean_shape_has_numbers_and_names() {
    let svg = model_svg(&[Portrait::of_shapes("wing", &[pair(["root", "tip"])])], &[]);
    assert_eq!([">wing<", ">2<", ">tip<"].map(|text| svg.matches(text).count()), [1, 2, 1]);
}
