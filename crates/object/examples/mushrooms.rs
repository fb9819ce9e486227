//! Learns a mushroom from four pictures with masks, and says which part it sees where in a fifth.
//!
//! `cargo run --release -p aog-object --example mushrooms`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use aog_object::vision::{Annotation, Example, Image, Mask, ParseSettings};
use aog_object::{TrainSettings, train};

/// A mushroom on stripes, and its pixels. The index decides its place, its width and how its stem leans.
fn picture(index: usize) -> (Image, Mask) {
    let middle = 70.0 + (index * 37 % 60) as f32;
    let rim = 55.0 + (index * 13 % 25) as f32;
    let radius = 42.0 + (index * 5 % 12) as f32;
    let lean = 0.1 * (index * 3 % 5) as f32 - 0.2;
    let mask = Mask::from_fn(200, 160, |x, y| {
        let (x, y) = (x as f32 - middle, y as f32 - rim);
        if y < 0.0 { x.hypot(1.3 * y) < radius } else { y < 60.0 && (x - lean * y).abs() < 12.0 }
    });
    let stripe = |x: usize, y: usize| 110 + 30 * ((x + index * y) / 16 % 2) as u8;
    (Image::from_fn(200, 160, |x, y| if mask.get(x, y) { [210, 150, 110] } else { [50, stripe(x, y), 60] }), mask)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut examples = Vec::new();
    for index in 0..4 {
        let (image, mask) = picture(index);
        examples.push(Example::new(format!("picture {index}"), image, vec![Annotation::from_mask("mushroom", mask)?]));
    }
    let (model, report) = train(&examples, &[], &TrainSettings::default(), &|_progress| {})?;
    for class in &report.classes {
        println!("learned {}: {} parts, of {} types in all", class.label, class.parts, class.types);
    }

    let (image, truth) = picture(4);
    for object in model.parse(&image, &ParseSettings::default())?.objects {
        let iou = object.mask.map_or(0.0, |mask| mask.iou(&truth));
        println!("found {}: score {:.2}, mask IoU {iou:.2}", object.label, object.score);
        for part in &object.parse.children {
            println!("  {}, type {}, at ({:.0}, {:.0})", part.node, part.branch, part.position.x, part.position.y);
        }
    }
    Ok(())
}
