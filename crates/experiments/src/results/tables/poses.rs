//! The table of how exactly a rigid part is located.

use anyhow::Result;
use aog::io::read_image;
use aog::numeric::{generator, mean, median};
use aog::parts::{TrainSettings, train};
use aog::vision::conventions::wrapped;
use aog::vision::ndarray::Array2;
use aog::vision::plane::resample;
use aog::vision::{Annotation, Point, Pose, Rect, luma};
use aog::{Example, Image, ParseSettings, Rotation};
use rand::RngExt;

use crate::results::table::{CheckedBy, ResultTable, Row};
use crate::results::trial::Trial;

const WIDTH: usize = 1280;
const HEIGHT: usize = 960;
const PICTURES: u64 = 12;

pub(super) fn tables() -> Vec<ResultTable> {
    let row = |folder: &'static str| Row {
        data: format!("`{folder}`"),
        options: "`--rotate 180`".to_owned(),
        needs: vec![folder.to_owned()],
        guard: CheckedBy::Full,
        measure: Box::new(move |trial: &Trial| measure(&read_image(trial.folder(folder).join("template.png"))?)),
    };
    let rows = ["bench/clips", "bench/pads", "bench/fixtures"].map(row).into();
    vec![ResultTable { name: "results-poses", figures: &["Found", "Millipixels", "Millidegrees"], rows }]
}

fn measure(crop: &Image) -> Result<Vec<f64>> {
    /// A part is found within so many pixels and degrees.
    const NEAR: f32 = 10.0;

    let bounds = Rect { x: 200.0, y: 200.0, ..crop.bounds() };
    let first = picture(crop, &Pose { origin: bounds.centre(), ..Pose::scaled(1.0) }, PICTURES);
    let example = Example::new("first", first, vec![Annotation::from_box("part", bounds)?]);
    let (model, _) = train(&[example], &[], &TrainSettings::default(), &|_| {})?;
    let mut settings = ParseSettings::default();
    settings.rotation = Rotation::Within(180.0);
    let margin = 0.5 * bounds.width.hypot(bounds.height);
    let mut errors = Vec::new();
    for seed in 0..PICTURES {
        let mut random = generator(seed, 0, 0);
        let [x, y] = [WIDTH, HEIGHT].map(|side| margin + random.random::<f32>() * (side as f32 - 2.0 * margin));
        let pose = Pose { origin: Point::new(x, y), angle: random.random_range(0.0..360.0), ..Pose::scaled(1.0) };
        let found = model.parse(&picture(crop, &pose, seed), &settings)?.objects;
        let root = found.first().filter(|best| !best.mirrored).map(|best| &best.parse);
        errors.push(
            root.map_or([NEAR; 2], |it| [(it.position - pose.origin).length(), wrapped(it.angle - pose.angle).abs()]),
        );
    }
    let found = mean(errors.iter().map(|error| f32::from(error[0].max(error[1]) < NEAR)));
    let [pixels, degrees] = [0, 1].map(|kind| 1e3 * median(errors.iter().map(|error| error[kind])));
    Ok([found, pixels, degrees].map(f64::from).into())
}

/// The crop with its centre at a pose, on the median grey of its border.
fn picture(crop: &Image, pose: &Pose, seed: u64) -> Image {
    /// Half the width of an even noise whose standard deviation is 3.
    const NOISE: f32 = 5.2;

    let grey = |x: usize, y: usize| f32::from(luma(crop.pixel(x, y)));
    let rows = (0..crop.width()).flat_map(|x| [grey(x, 0), grey(x, crop.height())]);
    let ground = median(rows.chain((0..crop.height()).flat_map(|y| [grey(0, y), grey(crop.width(), y)])));
    let framed = Array2::from_shape_fn((crop.height() + 2, crop.width() + 2), |(y, x)| {
        if (1..=crop.width()).contains(&x) && (1..=crop.height()).contains(&y) { grey(x - 1, y - 1) } else { ground }
    });
    let corner = pose.shifted((crop.bounds().centre() + Point::new(1.0, 1.0)) * -1.0);
    let levels = resample(framed.view(), &Pose::scaled(1.0).seen_from(&corner), WIDTH, HEIGHT);
    let mut random = generator(seed, 1, 0);
    let light = random.random_range(0.7..0.9);
    let slope = random.random_range(-0.2..0.2) / WIDTH as f32;
    Image::from_fn(WIDTH, HEIGHT, |x, y| {
        [(levels[[y, x]] * (light + slope * (x as f32 - 0.5 * WIDTH as f32)) + 10.0 + random.random_range(-NOISE..NOISE))
            as u8; 3]
    })
}
