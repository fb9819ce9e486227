//! Test photos on which a model gains nothing from their size, or from where the object sits.

use anyhow::{Context as _, Result};
use aog::numeric::try_par_map;
use aog::vision::{Annotation, Keypoint, Keypoints, Point, Pose, Pyramid, Rect};
use aog::{Example, Image, Mask};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::Context;

const CANVAS: (usize, usize) = (640, 480);
const FRAME: (usize, usize) = (320, 240);

/// What else happens to a moved photo.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Perturbation {
    Nothing,
    Turned,
    Covered,
    /// The canvas is set anywhere in a grey frame.
    Padded,
}

/// Each photo and its mask, scaled, mirrored half of the time, and pasted anywhere on a background.
pub(super) fn moved(examples: &[Example], backgrounds: &[Example], perturbation: Perturbation) -> Result<Vec<Example>> {
    let one = |(index, example)| {
        moved_one(example, backgrounds, perturbation, &mut Context::default().random(&format!("moved {index}")))
    };
    try_par_map(examples.iter().enumerate(), one)
}

fn moved_one(
    example: &Example,
    backgrounds: &[Example],
    perturbation: Perturbation,
    random: &mut ChaCha8Rng,
) -> Result<Example> {
    let photo = &example.image;
    let (width, height) = CANVAS;
    let object = example.objects.first().with_context(|| format!("{} has no object", example.name))?;
    let mask = object.mask.as_ref().with_context(|| format!("{} has no mask", example.name))?;
    let mask = mask.resized(photo.width(), photo.height());
    let pose = placing(photo.bounds(), perturbation, random);
    let source = |x: usize, y: usize| pixel_in(photo, &pose, x, y);
    let whole = Mask::from_fn(width, height, |x, y| source(x, y).is_some_and(|(x, y)| mask.get(x, y)));
    let cover = whole.bounds().filter(|_| perturbation == Perturbation::Covered).map(|bounds| piece_of(bounds, random));
    let cover = cover.map_or(Mask::empty(width, height), |cover| Mask::from_box(width, height, cover));

    let mut background = || {
        let image = &backgrounds.choose(random).context("there is no background")?.image;
        anyhow::Ok(Pyramid::new(image).picture(&centred(image, CANVAS, f32::min), width, height))
    };
    let behind = background()?;
    let before = background()?;
    let pasted = Pyramid::new(photo).picture(&pose, width, height);
    let image = Image::from_fn(width, height, |x, y| match source(x, y) {
        _ if cover.get(x, y) => before.pixel(x, y),
        Some(_) => pasted.pixel(x, y),
        None => behind.pixel(x, y),
    });
    let seen = Mask::from_fn(width, height, |x, y| whole.get(x, y) && !cover.get(x, y));
    let (image, seen) =
        if perturbation == Perturbation::Padded { padded(&image, &seen, random) } else { (image, seen) };
    Ok(Example::new(&example.name, image, vec![Annotation::from_mask(&object.label, seen)?]))
}

fn padded(canvas: &Image, mask: &Mask, random: &mut ChaCha8Rng) -> (Image, Mask) {
    /// Two and a half times the canvas.
    const PADDED: (usize, usize) = (1600, 1200);
    let corner = [PADDED.0 - CANVAS.0, PADDED.1 - CANVAS.1].map(|room| random.random_range(0..=room) as f32);
    let pose = Pose::scaled(1.0).shifted(Point::new(-corner[0], -corner[1]));
    let source = |x, y| pixel_in(canvas, &pose, x, y);
    (
        Image::from_fn(PADDED.0, PADDED.1, |x, y| source(x, y).map_or([128; 3], |(x, y)| canvas.pixel(x, y))),
        Mask::from_fn(PADDED.0, PADDED.1, |x, y| source(x, y).is_some_and(|(x, y)| mask.get(x, y))),
    )
}

pub(super) fn grey(mut example: Example) -> Example {
    example.image = example.image.without_colour();
    example
}

/// The photo and its keypoints, turned by half a circle.
pub(super) fn upside_down(Example { name, image, mut objects, .. }: Example) -> Result<Example> {
    let (width, height) = (image.width(), image.height());
    let turned = |point: Point| Point::new(width as f32, height as f32) - point;
    for object in &mut objects {
        object.bounds = Rect::around(object.bounds.corners().map(turned));
        if let Some(all) = &mut object.keypoints {
            let points = all.points().iter().map(|it| it.map(|it| Keypoint::new(turned(it.position), it.visible)));
            *all = Keypoints::new(all.skeleton().clone(), points.collect())?;
        }
    }
    Ok(Example::new(name, Image::from_fn(width, height, |x, y| image.pixel(width - 1 - x, height - 1 - y)), objects))
}

/// Each photo and its keypoints, turned at random, in a frame that holds all of it.
pub(super) fn at_any_turn(examples: Vec<Example>) -> Result<Vec<Example>> {
    let turned = |Example { name, image, mut objects, .. }: Example| {
        let file = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let angle = Context::default().random(&format!("turned {file}")).random_range(-180.0..180.0);
        let pose = Pose { angle, ..Pose::scaled(1.0) };
        let frame = Rect::around(image.bounds().corners().map(|corner| pose.to_model(corner)));
        let pose = pose.shifted(Point::new(frame.x, frame.y));
        for object in &mut objects {
            let all = object.keypoints.as_mut().with_context(|| format!("{name} has no keypoints"))?;
            let points =
                all.points().iter().map(|it| it.map(|it| Keypoint::new(pose.to_model(it.position), it.visible)));
            *all = Keypoints::new(all.skeleton().clone(), points.collect())?;
            object.bounds = Rect::around(all.points().iter().flatten().map(|point| point.position));
        }
        let image = Pyramid::new(&image).picture(&pose, frame.width as usize, frame.height as usize);
        Ok(Example::new(name, image, objects))
    };
    try_par_map(examples, turned)
}

/// The canvas as a frame in the photo, such that the whole photo is on it.
fn placing(photo: Rect, perturbation: Perturbation, random: &mut ChaCha8Rng) -> Pose {
    const LONGER_SIDE: std::ops::Range<f32> = 200.0..320.0;
    const MOST_DEGREES: f32 = 30.0;
    let scale = photo.width.max(photo.height) / random.random_range(LONGER_SIDE);
    let angle = random.random_range(-MOST_DEGREES..MOST_DEGREES) * f32::from(perturbation == Perturbation::Turned);
    let pose = Pose { angle, mirrored: random.random(), ..Pose::scaled(scale) };
    let taken = Rect::around(photo.corners().map(|corner| pose.to_model(corner)));
    let room = Point::new(CANVAS.0 as f32 - taken.width, CANVAS.1 as f32 - taken.height);
    pose.shifted(Point::new(taken.x - room.x * random.random::<f32>(), taken.y - room.y * random.random::<f32>()))
}

fn piece_of(bounds: Rect, random: &mut ChaCha8Rng) -> Rect {
    const COVERED_SHARE: f32 = 0.15;
    let side = COVERED_SHARE.sqrt();
    let [x, y] = [bounds.width, bounds.height].map(|length| (1.0 - side) * length * random.random::<f32>());
    Rect::new(bounds.x + x, bounds.y + y, side * bounds.width, side * bounds.height)
}

/// The whole image, as large as it fits in a grey frame.
pub(super) fn reframed(Example { name, image, .. }: &Example) -> Example {
    let pose = centred(image, FRAME, f32::max);
    let (width, height) = FRAME;
    let fitted = Pyramid::new(image).picture(&pose, width, height);
    let colour = |x, y| pixel_in(image, &pose, x, y).map_or([128; 3], |_| fitted.pixel(x, y));
    Example::new(name, Image::from_fn(width, height, colour), Vec::new())
}

/// A frame on the image's middle, at the one of the two scales, across and down, that `pick` takes.
fn centred(image: &Image, (width, height): (usize, usize), pick: fn(f32, f32) -> f32) -> Pose {
    let bounds = image.bounds();
    let size = Point::new(width as f32, height as f32);
    let scale = pick(bounds.width / size.x, bounds.height / size.y);
    Pose { origin: bounds.centre(), ..Pose::scaled(scale) }.shifted(size * -0.5)
}

/// The pixel of the image under a pixel of a frame.
fn pixel_in(image: &Image, frame: &Pose, x: usize, y: usize) -> Option<(usize, usize)> {
    let at = frame.to_image(Point::new(x as f32 + 0.5, y as f32 + 0.5));
    let is_inside = (0.0..image.width() as f32).contains(&at.x) && (0.0..image.height() as f32).contains(&at.y);
    is_inside.then_some((at.x as usize, at.y as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_white(image: &Image) -> Mask {
        Mask::from_fn(image.width(), image.height(), |x, y| image.pixel(x, y)[0] > 200)
    }

    #[test]
    fn the_mask_follows_the_object_and_all_of_the_photo_stays_in_sight() {
        let mask = Mask::from_fn(500, 300, |x, y| 3 * x < 5 * y);
        let image = Image::from_fn(500, 300, |x, y| [255 * u8::from(mask.get(x, y)); 3]);
        let examples = vec![Example::new("a", image, vec![Annotation::from_mask("a", mask).unwrap()]); 4];
        let backgrounds = [Example::new("b", Image::from_fn(50, 90, |_, _| [100; 3]), Vec::new())];
        let areas = [Perturbation::Nothing, Perturbation::Turned, Perturbation::Covered].map(|perturbation| {
            let area = |moved: &Example| {
                let mask = moved.objects[0].mask.as_ref().unwrap();
                assert!(mask.iou(&is_white(&moved.image)) > 0.97, "{perturbation:?}");
                mask.area() as f32
            };
            moved(&examples, &backgrounds, perturbation).unwrap().iter().map(area).sum::<f32>()
        });
        assert!((areas[1] / areas[0] - 1.0).abs() < 0.01 && (0.7..0.99).contains(&(areas[2] / areas[0])), "{areas:?}");
    }

    #[test]
    fn a_reframed_image_keeps_its_shape() {
        let framed = reframed(&Example::new("a", Image::from_fn(50, 100, |_, _| [255; 3]), Vec::new()));
        assert_eq!(is_white(&framed.image).bounds(), Some(Rect::new(100.0, 0.0, 120.0, 240.0)));
    }
}
