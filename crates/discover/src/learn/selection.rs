//! Which images discovery uses, and at what size.

use std::collections::HashSet;

use aog_numeric::par_map;
use aog_vision::Image;

use crate::error::Error;
use crate::features::margins::Trimmed;
use crate::features::scales::scales;
use crate::settings::DiscoverSettings;

/// An image with a shorter side, or a longer one by this factor, holds no shape that can be seen.
const LEAST_SIDE: usize = 32;
const GREATEST_ASPECT: usize = 20;
const TOO_SMALL: &str = "for being too small or too narrow to hold a shape";

/// Shrinks an image as [`discover`](crate::discover) would, so that a folder of camera photos fits in memory.
pub fn compact_image(image: Image) -> Image {
    shrunk(&image).unwrap_or(image)
}

/// The mean side, in pixels, beyond which an image shows nothing more to discovery.
const USEFUL_SIDE: f32 = 420.0;

fn shrunk(image: &Image) -> Option<Image> {
    let factor = Trimmed::new(image).image.bounds().area().sqrt() / USEFUL_SIDE;
    // Resampling blurs a little, which is worth it only for a real saving.
    (factor >= 1.3).then(|| image.shrunk(factor))
}

/// The photo as learning sees it. Margins are cut here alone, since a second cut could go deeper than that of a parse.
pub(crate) fn compacted(image: &Image, trims: bool) -> Image {
    Trimmed::when(trims, shrunk(image).as_ref().unwrap_or(image)).image.into_owned()
}

fn can_hold_a_shape(image: &Image) -> bool {
    let short = image.width().min(image.height());
    let long = image.width().max(image.height());
    short >= LEAST_SIDE && !scales(image).is_empty() && long <= GREATEST_ASPECT * short
}

/// With fewer images, repetition cannot be told from chance.
const LEAST_IMAGES: usize = 6;

/// The images to learn from, by their places.
pub(crate) fn usable(
    images: &[Image],
    settings: &DiscoverSettings,
    warnings: &mut Vec<String>,
) -> Result<Vec<usize>, Error> {
    let mut chosen = settings.choose(images.len());
    let mut seen = HashSet::new();
    let mut leave_out = |why: &str, keep: &mut dyn FnMut(&usize) -> bool| {
        let before = chosen.len();
        chosen.retain(keep);
        warnings.extend(
            (chosen.len() < before).then(|| format!("left out {} of {before} images {why}", before - chosen.len())),
        );
    };
    leave_out(TOO_SMALL, &mut |&index| can_hold_a_shape(&Trimmed::new(&images[index]).image));
    leave_out("for being copies of others", &mut |&index| seen.insert((images[index].width(), images[index].rgb())));
    if chosen.len() < LEAST_IMAGES {
        return Err(Error::TooFewImages { images: chosen.len(), least: LEAST_IMAGES });
    }
    Ok(chosen)
}

/// The backgrounds to learn from, as learning sees them.
pub(crate) fn usable_backgrounds(
    backgrounds: &[Image],
    settings: &DiscoverSettings,
    warnings: &mut Vec<String>,
) -> Vec<Image> {
    let empty = par_map(settings.choose_backgrounds(backgrounds.len()), |index| compacted(&backgrounds[index], true));
    let (backgrounds, tiny): (Vec<Image>, Vec<Image>) = empty.into_iter().partition(can_hold_a_shape);

    if !tiny.is_empty() {
        warnings.push(format!("left out {} of the backgrounds {TOO_SMALL}", tiny.len()));
    }
    backgrounds
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compacting_first_changes_nothing() {
        // Each band of this sky looks like a margin, so every further cut would take more of it.
        let sky = |x: usize, y: usize| if y < 96 { [(y / 8 * 20) as u8; 3] } else { [(x * 7) as u8, (y * 5) as u8, 0] };
        for (zoom, is_shrunk) in [(1, false), (4, true)] {
            let image = Image::from_fn(240 * zoom, 240 * zoom, |x, y| sky(x / zoom, y / zoom));
            let compact = compact_image(image.clone());
            let seen = compacted(&image, true);
            assert_eq!(compact != image, is_shrunk);
            assert!(seen.height() < compact.height());
            assert_eq!(compacted(&compact, true), seen);
        }
    }
}
