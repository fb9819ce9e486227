//! Marks the patches of a drawn scene that DINOv2 finds like the middle of its first disc.

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use std::ops::ControlFlow;

use aog_pretrained::vision::{CellFeatures, Image, Point, Pyramid};
use aog_pretrained::{Dinov2, Source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let network =
        Dinov2::load(&Source::from_variables(|name| std::env::var_os(name)), &|_, _| ControlFlow::Continue(()))?;
    let discs = [Point::new(80.0, 100.0), Point::new(330.0, 70.0)];
    let image = Image::from_fn(420, 182, |x, y| {
        let is_disc = discs.iter().any(|&middle| (Point::new(x as f32, y as f32) - middle).length() < 50.0);
        if is_disc { [200, 60 + (y % 9 * 12) as u8, 30] } else { [90, 140, 200 - (y / 2) as u8] }
    });

    let CellFeatures { grid, values, .. } = CellFeatures::of_image(&network, &Pyramid::new(&image), 390);
    let first = values.row(grid.cell_at(discs[0]).ok_or("the disc lies outside")?);
    let cosines = values.outer_iter().map(|own| own.dot(&first) / (own.dot(&own) * first.dot(&first)).sqrt());
    let marks: Vec<&str> = cosines.map(|cosine| if cosine > 0.55 { "##" } else { ". " }).collect();
    marks.chunks(grid.columns).for_each(|row| println!("{}", row.concat()));
    Ok(())
}
