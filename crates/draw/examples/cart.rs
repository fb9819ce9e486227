//! Draws the graph of a made-up cart, and a report of a find. It writes into `out/cart`.
//!
//! `cargo run -p aog-draw --example cart`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use aog_draw::vision::{Detection, Findings, Image, Mask, Part, PartSketch, Point, Rect};
use aog_draw::{Card, HtmlReport, sketch_svg};

const BODY: Rect = Rect::new(60.0, 50.0, 200.0, 70.0);
const WHEELS: [(&str, Rect); 2] =
    [("back wheel", Rect::new(75.0, 110.0, 60.0, 60.0)), ("front wheel", Rect::new(185.0, 110.0, 60.0, 60.0))];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let body = Mask::from_box(320, 200, BODY);
    let in_wheel = |point: Point| WHEELS.iter().any(|(_, wheel)| (point - wheel.centre()).length() < wheel.width / 2.0);
    let mask = Mask::from_fn(320, 200, |x, y| body.get(x, y) || in_wheel(Point::new(x as f32, y as f32)));
    let photo = Image::from_fn(320, 200, |x, y| if mask.get(x, y) { [110, 80, 50] } else { [200, 220, 230] });

    // What a model would have learned: a picture of each part.
    let crop = |area: Rect| {
        let (left, top) = (area.x as usize, area.y as usize);
        Image::from_fn(area.width as usize, area.height as usize, |x, y| photo.pixel(left + x, top + y))
    };
    let parts = [("body", BODY), WHEELS[0], WHEELS[1]];
    let sketches = parts.map(|(name, area)| PartSketch::new(name, vec![crop(area)], Vec::new()));
    let classes = [PartSketch::new("cart", vec![photo.clone()], sketches.into())];

    // What it would have found: a parse tree and a mask.
    let mut cart = Detection::new("cart", Part::new("cart", mask.bounds().unwrap_or(BODY), 2.4));
    cart.parse.children = parts.map(|(name, area)| Part::new(name, area, 0.8)).into();
    cart.mask = Some(mask);
    let mut findings = Findings::default();
    findings.objects.push(cart);

    let folder = Path::new("out/cart");
    fs::create_dir_all(folder)?;
    fs::write(folder.join("graph.svg"), sketch_svg(&classes))?;
    let page = BufWriter::new(File::create(folder.join("report.html"))?);
    let mut report = HtmlReport::begin(page, "Carts", "A made-up find.", &classes)?;
    report.add(&Card::new("yard", &photo, &findings))?;
    report.finish()?;
    println!("wrote graph.svg and report.html in {}", folder.display());
    Ok(())
}
