//! Learns bright spots from one drawn image, and counts them in another.

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use aog_cells::detect::unobserved;
use aog_cells::vision::{Annotation, Example, Image, Mask, ParseSettings, Point};
use aog_cells::{TrainSettings, parse, train};

const SIDE: usize = 160;

/// Spots on a spiral, which touch near its middle.
fn spots(turn: f32) -> Result<Example, aog_cells::vision::Error> {
    let centre = |index: usize| {
        let (sin, cos) = (turn + 2.4 * index as f32).sin_cos();
        Point::new(80.0, 80.0) + Point::new(cos, sin) * (6.0 * (index as f32 + 0.5).powf(0.7))
    };
    let distance = |index, x: usize, y: usize| (Point::new(x as f32, y as f32) - centre(index)).length();
    let nearest = |x, y| (0..30).map(|index| distance(index, x, y)).fold(f32::INFINITY, f32::min);
    let image = Image::from_fn(SIDE, SIDE, |x, y| [20 + (200.0 * (1.0 - (nearest(x, y) / 7.0).powi(4))) as u8; 3]);
    let mask = |index| Mask::from_fn(SIDE, SIDE, |x, y| distance(index, x, y) <= nearest(x, y).min(6.0));
    let objects = (0..30).map(|index| Annotation::from_mask("spot", mask(index))).collect::<Result<_, _>>()?;
    Ok(Example::new("spots", image, objects))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (model, _report) = train(&[&spots(0.0)?], &[], "spot", &TrainSettings::default(), &|_progress| {})?;
    let findings = parse(&[model], &spots(1.0)?.image, &ParseSettings::default(), &unobserved)?;
    println!("{} spots, of 30", findings.objects.len());
    Ok(())
}
