//! Learns two marks from one example each, and counts them on a ruled page.
#![allow(clippy::print_stdout)]

use aog_parts::vision::{Annotation, Example, Image, ParseSettings, Rect};
use aog_parts::{TrainSettings, train};

const PITCH: usize = 60;

/// A row of rings (`o`) and crosses (`x`), with a line through all of them.
fn page(marks: &str) -> Image {
    Image::from_fn(PITCH * marks.len(), PITCH, |column, row| {
        let (x, y) = ((column % PITCH) as f32 - 30.0, row as f32 - 30.0);
        let is_mark = match marks.as_bytes()[column / PITCH] {
            b'o' => (x.hypot(y) - 16.0).abs() < 1.2,
            b'x' => (x.abs() - y.abs()).abs() < 1.5 && x.abs() < 16.0,
            _ => false,
        };
        if is_mark || row / 2 == 18 { [0; 3] } else { [255; 3] }
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let marked = |label: &str, left: f32| Annotation::from_box(label, Rect::new(left, 12.0, 37.0, 37.0));
    let example = Example::new("legend", page("ox"), vec![marked("ring", 12.0)?, marked("cross", 72.0)?]);
    let (model, _) = train(&[example], &[], &TrainSettings::default(), &|_| {})?;

    let findings = model.parse(&page("xo xxo x"), &ParseSettings::default())?;
    for label in model.labels() {
        println!("{} × {label}", findings.objects.iter().filter(|found| found.label == label).count());
    }
    Ok(())
}
