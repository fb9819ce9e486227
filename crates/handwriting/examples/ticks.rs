//! Learns ticks from six on a page of scribbles, and counts them on another.

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use aog_handwriting::detect::unobserved;
use aog_handwriting::vision::{Annotation, Example, Image, ParseSettings, Point, Rect};
use aog_handwriting::{TrainSettings, train};
use rand::{RngExt, SeedableRng};

const TICK: [[f32; 2]; 3] = [[10.0, 30.0], [22.0, 48.0], [48.0, 10.0]];

/// A hundred marks of two strokes each, in squares of 60 pixels. Every fifth is a tick.
fn page(seed: u64) -> (Image, Vec<Rect>) {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut mark = |index: usize| {
        TICK.map(|usual| {
            let [x, y] = usual.map(|it| {
                if index % 5 == 2 { it + random.random_range(-5.0..5.0) } else { random.random_range(5.0..55.0) }
            });
            Point::new(x + (index % 10 * 60) as f32, y + (index / 10 * 60) as f32)
        })
    };
    let marks: Vec<[Point; 3]> = (0..100).map(&mut mark).collect();
    let image = Image::from_fn(600, 600, |x, y| {
        let at = Point::new(x as f32, y as f32);
        let is_on = |ends: &[Point]| {
            let way = ends[1] - ends[0];
            (at - ends[0] - way * ((at - ends[0]).dot(way) / way.dot(way)).clamp(0.0, 1.0)).length() < 2.0
        };
        if marks[y / 60 * 10 + x / 60].windows(2).any(is_on) { [30; 3] } else { [240; 3] }
    });
    (image, marks.iter().skip(2).step_by(5).map(|&tick| Rect::around(tick).grown(2.0)).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (image, ticks) = page(0);
    let marked = ticks.iter().take(6).map(|&tick| Annotation::from_box("tick", tick)).collect::<Result<_, _>>()?;
    let example = Example::new("page", image, marked);
    let (model, _report) = train(&[(&example).into()], &TrainSettings::default(), &|_progress| {})?;
    let findings = model.parse(&page(1).0, &ParseSettings::default(), &unobserved)?;
    println!("{} ticks, of 20", findings.objects.len());
    Ok(())
}
