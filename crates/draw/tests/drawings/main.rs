//! Overlays, graph drawings and reports of made-up findings.

mod handing_over;
mod report;

use aog_draw::{overlay, sketch_png, sketch_svg};
use aog_vision::{Detection, Findings, Image, Keypoint, Keypoints, Mask, Part, PartSketch, Point, Rect, Skeleton};

const AWKWARD_NAME: &str = "<b>\"cart\" & \0'co'";

fn grey(width: usize, height: usize) -> Image {
    Image::from_fn(width, height, |_, _| [100; 3])
}

fn sketch(name: &str) -> PartSketch {
    let wheel = |name| PartSketch::new(name, vec![grey(24, 24); 2], vec![]);
    PartSketch::new(name, vec![grey(200, 120)], vec![wheel("front"), wheel("back")])
}

/// Carts in the left half of the image, each with a hidden back wheel.
fn findings(image: &Image, label: &str, carts: usize) -> Findings {
    let half = image.width() as f32 / 2.0;
    let height = image.height() as f32;
    let mut root = Part::new(label, Rect::new(0.0, 0.0, half, height), 1.25);
    root.children = [("front", 0.0), ("back", half / 2.0)]
        .map(|(name, x)| Part::new(name, Rect::new(x, 0.0, half / 2.0, height), 0.75))
        .into();
    root.children[1].visible = false;
    let mut findings = Findings::default();
    let mut cart = Detection::new(label, root);
    findings.near_misses.push(cart.clone());
    cart.mask = Some(Mask::from_fn(image.width(), image.height(), |x, _| x < image.width() / 2));
    findings.objects = vec![cart; carts];
    findings
}

#[test]
fn an_overlay_tints_each_part_and_nothing_else() {
    let image = grey(80, 20);
    let painted = overlay(&image, &findings(&image, "cart", 1));
    let [front, back, ground] = [10, 30, 60].map(|x| painted.pixel(x, 10));
    assert!(front != back && front != ground && back != ground);
    assert_eq!(ground, [100; 3]);
}

#[test]
fn a_graph_has_a_picture_of_every_type() {
    assert_eq!(sketch_svg(&[sketch("cart"), sketch("van")]).matches("<image ").count(), 10);
}

#[test]
fn a_png_shows_names_and_pictures() {
    let render = |name| image::load_from_memory(&sketch_png(&[sketch(name)]).unwrap()).unwrap().into_rgb8();
    assert!(render("cart") != render("tram"));
    let picture_pixels = render(AWKWARD_NAME).pixels().filter(|pixel| pixel.0 == [100; 3]).count();
    assert!(picture_pixels > 10_000, "{picture_pixels}");
}

/// Boxes of 8 pixels in a row, of two classes in turn.
fn symbols(count: usize) -> Findings {
    let mut findings = Findings::default();
    for index in 0..count {
        let label = ["pump", AWKWARD_NAME][index % 2];
        let bounds = Rect::new(10.0 * index as f32 - 1.0, 1.0, 8.0, 8.0);
        findings.objects.push(Detection::new(label, Part::new(label, bounds, 1.0)));
    }
    findings
}

#[test]
fn objects_without_masks_are_boxed_in_the_colour_of_their_class() {
    let painted = overlay(&grey(25, 10), &symbols(4));
    let [first, second, third] = [3, 13, 23].map(|x| painted.pixel(x, 1));
    assert!(first == third && first != second && first != [100; 3]);
    assert_eq!(painted.pixel(13, 5), [100; 3]);
}

#[test]
fn keypoints_are_joined_by_bones_and_hidden_ones_are_hollow() {
    let image = grey(200, 200);
    let mut findings = symbols(1);
    let skeleton = Skeleton::new(["hip", AWKWARD_NAME, "far"].map(String::from).into(), vec![[0, 1]]).unwrap();
    let points = [(40.5, true), (160.5, false), (-1e9, true)].map(|(x, seen)| Keypoint::new(Point::new(x, 50.5), seen));
    findings.objects[0].keypoints = Keypoints::new(skeleton.into(), points.map(Some).into()).ok();
    findings.objects[0].bounds = image.bounds();
    let painted = overlay(&image, &findings);
    let is_painted = [40, 100, 160, 165, 190].map(|x| painted.pixel(x, 50) != [100; 3]);
    assert_eq!(is_painted, [true, true, false, true, false]);
}

#[test]
fn a_crowd_is_outlined_and_counted() {
    let image = grey(400, 400);
    let mut findings = symbols(0);
    for index in 0..1600 {
        let bounds = Rect::new(10.0 * (index % 40) as f32, 10.0 * (index / 40) as f32, 8.0, 8.0);
        let mut cell = Detection::new("cell", Part::new("cell", bounds, 1.0));
        cell.mask = Some(Mask::from_box(400, 400, bounds));
        cell.cut = index < 40;
        findings.objects.push(cell);
    }
    let painted = overlay(&image, &findings);
    assert!(painted.pixel(200, 204) != [100; 3] && painted.pixel(204, 204) == [100; 3]);
    assert_ne!(painted.pixel(4, 4), [100; 3], "the count is in the corner");
}

#[test]
fn corners_are_drawn_in_place_of_the_box() {
    let diamond = [(50.0, 10.0), (90.0, 50.0), (50.0, 90.0), (10.0, 50.0)].map(|(x, y)| Point::new(x, y));
    let mirrored = [1, 0, 3, 2].map(|index| diamond[index]);
    for corners in [diamond, mirrored] {
        let mut findings = Findings::default();
        findings.objects.push(Detection::new("part", Part::new("part", Rect::around(corners), 1.0)));
        findings.objects[0].corners = Some(corners);
        let drawn = overlay(&Image::from_fn(100, 100, |_, _| [0; 3]), &findings);
        let is_painted = [(69, 30), (30, 30), (11, 11), (50, 50)].map(|(x, y)| drawn.pixel(x, y) != [0; 3]);
        assert_eq!(is_painted, [true, true, false, false]);
    }
}
