//! Hard negatives: the best parses in images that hold no object of the class.
//!
//! Users rarely bring such images, so most are made here. None shows an unlabelled object as the class would find it.

use aog_detect::Range;
use aog_numeric::{mean, try_par_map};
use aog_vision::{Image, ParseSettings, Point, Pose, Pyramid, Rect};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::Error;
use crate::learn::clutter::dead_leaves;
use crate::learn::instance::Instance;
use crate::learn::random::{Stream, generator};
use crate::learn::selection::OtherObject;
use crate::model::Class;
use crate::search::Hypothesis;
use crate::search::ObjectDetector;

/// Searches of each generated kind, and the most of those that the user gives.
const GENERATED: usize = 32;
const GREY: usize = 12;
const MOST_OTHER_OBJECTS: usize = 40;
const MOST_BACKGROUNDS: usize = 200;

/// Where a negative comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// Dead leaves, or a collage of small pieces of the training photos.
    Generated,
    /// The first of those again, without their colours.
    Grey,
    /// An object of another class.
    OtherObject,
    /// A background of the user's.
    Background,
}

/// The best evidence of each search.
pub(super) fn mine(
    class: &Class,
    instances: &[Instance],
    other_objects: &[OtherObject],
    backgrounds: &[&Image],
    seed: u64,
) -> Result<Vec<(Source, f32)>, Error> {
    /// The model pixels by which a generated image is wider and higher than the objects, and its most pixels for each.
    const ROOM: [f32; 2] = [125.0, 90.0];
    const GREATEST_ZOOM: f32 = 1.6;
    /// The sizes that are searched in it, over that of the objects.
    const SIZES: (f32, f32) = (0.6, 1.5);

    let kind = |source: Source, count: usize| (0..count).map(move |index| (source, index));
    let searches: Vec<_> = kind(Source::Generated, GENERATED)
        .chain(kind(Source::Grey, GREY))
        .chain(kind(Source::OtherObject, other_objects.len().min(MOST_OTHER_OBJECTS)))
        .chain(kind(Source::Background, backgrounds.len().min(MOST_BACKGROUNDS)))
        .collect();
    // Coarse pixels lower the evidence, so negatives must not be finer than the objects.
    let zoom = mean(instances.iter().map(|one| one.pose.scale.ln())).exp().min(GREATEST_ZOOM);
    let scales = (SIZES.0 * zoom, SIZES.1 * zoom);
    let extents: Vec<Rect> = instances.iter().map(|one| Rect::around(one.outline.iter().copied())).collect();
    let usual = [mean(extents.iter().map(|it| it.width)), mean(extents.iter().map(|it| it.height))];
    let [width, height] = [0, 1].map(|axis| ((usual[axis] + ROOM[axis]) * zoom) as usize + 1);
    // Even numbers are clutter, and odd ones collages.
    let image = |index: usize| {
        let mut random = generator(seed, Stream::Negatives, index);
        match index % 2 {
            0 => dead_leaves(width, height, instances[index / 2 % instances.len()].image, &mut random),
            _ => collage((width, height, zoom), instances, &mut random),
        }
    };
    let search = |&(source, index): &(Source, usize)| {
        let found = match source {
            Source::Generated => best(class, &image(index), scales, None),
            Source::Grey => best(class, &image(index).without_colour(), scales, None),
            Source::OtherObject => {
                let OtherObject { image, bounds } =
                    other_objects[index * other_objects.len() / other_objects.len().min(MOST_OTHER_OBJECTS)];
                let scale = bounds.width.max(bounds.height) / class.sizes.length;
                best(class, image, (0.7 * scale, 1.3 * scale), Some(bounds))
            }
            Source::Background => {
                let least = class.sizes.seen().least_usual(&backgrounds[index].bounds()).unwrap_or(class.sizes.length);
                best(class, backgrounds[index], (least / class.sizes.length, f32::INFINITY), None)
            }
        };
        Ok((source, found?.first().map_or(f32::NEG_INFINITY, |best| best.evidence)))
    };
    try_par_map(&searches, search)
}

/// The best parses at these scales: anywhere, or on a box.
fn best(class: &Class, image: &Image, scales: (f32, f32), on: Option<Rect>) -> Result<Vec<Hypothesis>, Error> {
    /// Parses that are refined in one search.
    const REFINED: usize = 6;

    let pyramid = Pyramid::new(image);
    let mut detector = ObjectDetector::new(std::slice::from_ref(class), &pyramid, false);
    let lengths = (scales.0 * class.sizes.length, scales.1 * class.sizes.length);
    let mut range = Range::new(&detector.classes[0], lengths, &image.bounds(), &ParseSettings::default());
    // Clutter looks alike at every turn.
    range.turn = 0.0;
    range.area = on.map(|bounds| bounds.grown(-0.25 * bounds.width.min(bounds.height)));
    let found = detector.best_within(&range, REFINED)?.into_iter();
    Ok(found.filter(|it| on.is_none_or(|bounds| it.placement.bounds.iou(&bounds) > 0.3)).collect())
}

/// Discs cut from around the objects, turned at random and heaped on each other.
fn collage((width, height, zoom): (usize, usize, f32), instances: &[Instance], random: &mut ChaCha8Rng) -> Image {
    /// The pieces of a collage, and their radii in model pixels: too small to hold an object.
    const PIECES: usize = 90;
    const RADII: std::ops::Range<f32> = 10.0..30.0;

    let mut pixels = vec![instances[0].image.pixel(0, 0); width * height];
    for _ in 0..PIECES {
        let one = &instances[random.random_range(0..instances.len())];
        let around = one.bounds().grown(RADII.end * one.pose.scale).intersection(&one.image.bounds());
        let mut within =
            |width: f32, height: f32| Point::new(random.random::<f32>() * width, random.random::<f32>() * height);
        let origin = Point::new(around.x, around.y) + within(around.width, around.height);
        let middle = within(width as f32, height as f32);
        let radius = zoom * random.random_range(RADII);
        let pose = Pose { angle: random.random_range(-180.0..180.0), ..Pose::scaled(one.pose.scale / zoom) };
        let [along_x, along_y] = pose.axes();
        let span = |at: f32, side: usize| (at - radius) as usize..((at + radius) as usize).min(side);
        for (x, y) in span(middle.y, height).flat_map(|y| span(middle.x, width).map(move |x| (x, y))) {
            let offset = Point::new(x as f32, y as f32) - middle;
            if offset.dot(offset) < radius * radius {
                let from = origin + along_x * offset.x + along_y * offset.y;
                pixels[y * width + x] = one.image.pixel(from.x as usize, from.y as usize);
            }
        }
    }
    Image::from_fn(width, height, |x, y| pixels[y * width + x])
}
