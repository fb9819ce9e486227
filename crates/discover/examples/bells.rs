//! Discovers a bell among stripes, in ten images without labels, and cuts it out of an eleventh.

use aog_discover::vision::{Image, Mask, ParseSettings};
use aog_discover::{DiscoverSettings, Error, discover};

/// A bell somewhere on stripes, and its pixels.
fn picture(index: usize) -> (Image, Mask) {
    let left = (index * 37 % 90) as f32;
    let top = (index * 23 % 50) as f32;
    let size = 80.0 + (index * 11 % 25) as f32;
    let bell = Mask::from_fn(200, 160, |x, y| {
        let (x, y) = ((x as f32 - left) / size - 0.5, (y as f32 - top) / size);
        let body = (0.0..0.8).contains(&y) && x.abs() < 0.25 * (4.0 * y).tanh() + 0.5 * y.powi(4);
        body || x.hypot(y - 0.85) < 0.1
    });
    let (sin, cos) = (index as f32 * 0.9).sin_cos();
    let stripe = |x: usize, y: usize| (110.0 + 40.0 * ((x as f32 * cos + y as f32 * sin) / 6.0).sin()) as u8;
    (Image::from_fn(200, 160, |x, y| if bell.get(x, y) { [230, 180, 40] } else { [60, stripe(x, y), 120] }), bell)
}

#[expect(clippy::print_stdout, reason = "the example's output")]
fn main() -> Result<(), Error> {
    let images: Vec<Image> = (0..10).map(|index| picture(index).0).collect();
    let (model, report) =
        discover(&images, &[], &DiscoverSettings::default(), &|progress| println!("{}", progress.stage))?;
    println!("{} levels; found in {} images", report.levels.len(), report.aspects[0].images.len());
    let (image, truth) = picture(10);
    for mask in model.parse(&image, &ParseSettings::default())?.objects.into_iter().filter_map(|object| object.mask) {
        println!("a mask with IoU {:.2}", mask.iou(&truth));
    }
    Ok(())
}
