//! Near-duplicate detection by thumbnails: knows a photo again after it has been converted, compressed or resized.

use aog_vision::{Rect, Scene, luma};

use crate::{Example, Image, Mask};

const CELLS: usize = 16;
/// and resizing by up to this share of the contrast.
const BLUR: f32 = 0.1;
const WHOLE: Rect = Rect { x: 0.0, y: 0.0, width: 1.0, height: 1.0 };

/// The mean grey levels of a grid of cells.
type Thumbnail = [f32; CELLS * CELLS];

pub(super) struct Fingerprint {
    pub(super) name: String,
    whole: Thumbnail,
    /// The box of an object, in shares of the sides, and how it looks. The same view without the object is a good
    /// background.
    object: Option<(Rect, Thumbnail)>,
}

impl Fingerprint {
    pub(super) fn of_image(name: String, image: &Image) -> Self {
        Self { name, whole: thumbnail(image, WHOLE), object: None }
    }

    /// Of a photo in which something is labelled.
    pub(super) fn of_example(Example { name, image, objects, scene, .. }: &Example) -> Option<Self> {
        let largest = objects.iter().map(|object| object.bounds).max_by(|a, b| a.area().total_cmp(&b.area()));
        let place = match scene {
            Some(scene) => foreground(scene)?,
            None => largest?.stretched(1.0 / image.width() as f32, 1.0 / image.height() as f32).intersection(&WHOLE),
        };
        Some(Self { object: Some((place, thumbnail(image, place))), ..Self::of_image(name.clone(), image) })
    }

    /// The first of the photos that an image is a copy of.
    pub(super) fn find<'a>(photos: &'a [Self], image: &Image) -> Option<&'a Self> {
        let whole = thumbnail(image, WHOLE);
        let has_object =
            |photo: &&Self| photo.object.iter().all(|(place, look)| are_alike(look, &thumbnail(image, *place)));
        photos.iter().filter(|photo| are_alike(&photo.whole, &whole)).find(has_object)
    }
}

/// The box around all that has another class than `background`, in shares of the sides.
fn foreground(Scene { classes, labels, .. }: &Scene) -> Option<Rect> {
    let ground = classes.iter().position(|class| class.name.eq_ignore_ascii_case("background"));
    let (width, height) = (labels.width(), labels.height());
    let things = Mask::from_fn(width, height, |x, y| labels.get(x, y).is_some_and(|class| Some(class) != ground));
    Some(things.bounds()?.stretched(1.0 / width as f32, 1.0 / height as f32))
}

fn are_alike(known: &Thumbnail, other: &Thumbnail) -> bool {
    /// Compression moves the mean of a cell by up to this many grey levels,
    const NOISE: f32 = 2.0;

    let contrast = known.iter().copied().fold(0.0, f32::max) - known.iter().copied().fold(255.0, f32::min);
    known.iter().zip(other).all(|(one, other)| (one - other).abs() <= NOISE + BLUR * contrast)
}

fn thumbnail(image: &Image, place: Rect) -> Thumbnail {
    let Rect { x, y, width, height } = place.stretched(image.width() as f32, image.height() as f32);
    let (columns, rows) = (spans(x, width, image.width()), spans(y, height, image.height()));
    std::array::from_fn(|cell| {
        let mut sum = 0.0;
        let mut area = 0.0;
        for &(y, down) in &rows[cell / CELLS] {
            for &(x, across) in &columns[cell % CELLS] {
                sum += across * down * f32::from(luma(image.pixel(x, y)));
                area += across * down;
            }
        }
        sum / area.max(f32::MIN_POSITIVE)
    })
}

/// The pixels of each cell along one side, and how much of each it covers: cells must not move with the image's size.
fn spans(start: f32, length: f32, pixels: usize) -> [Vec<(usize, f32)>; CELLS] {
    std::array::from_fn(|cell| {
        let [from, to] = [cell, cell + 1].map(|edge| start + length * edge as f32 / CELLS as f32);
        let covered = |pixel: usize| (pixel, to.min(pixel as f32 + 1.0) - from.max(pixel as f32));
        (from as usize..pixels.min(to.ceil() as usize)).map(covered).collect()
    })
}

#[cfg(test)]
mod tests {
    use crate::synthetic::{self, Animal};
    use aog_vision::Annotation;

    use super::*;

    #[test]
    fn a_resized_copy_is_known_and_another_photo_is_not() {
        let [example, other] = [1, 2].map(|seed| synthetic::example(seed, &[Animal::Deer]));
        let photos = [Fingerprint::of_example(&example).unwrap()];
        assert!(Fingerprint::find(&photos, &example.image.shrunk(1.7)).is_some());
        assert!(Fingerprint::find(&photos, &other.image).is_none());
    }

    #[test]
    fn the_same_view_without_a_small_object_is_no_copy() {
        let view = |x: usize, _| [(x / 2) as u8; 3];
        let speck = Mask::from_box(480, 480, Rect::new(200.0, 200.0, 6.0, 6.0));
        let image =
            Image::from_fn(480, 480, |x, y| if x.max(y) < 206 && x.min(y) >= 200 { [0; 3] } else { view(x, y) });
        let example = Example::new("a", image, Annotation::from_mask("speck", speck).into_iter().collect());
        let photos = [Fingerprint::of_example(&example).unwrap()];
        assert!(Fingerprint::find(&photos, &example.image).is_some());
        assert!(Fingerprint::find(&photos, &Image::from_fn(480, 480, view)).is_none());
    }
}
