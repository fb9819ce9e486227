//! Parsing an image. [`aog_detect`] cuts it into tiles, finds its magnification and accepts the objects.
//!
//! | Module | Its step in one tile |
//! |---|---|
//! | [`field`] | The leaf potentials of every pixel |
//! | [`peaks`] | A ring around each likely centre, and non-maximum suppression |
//! | [`regions`] | The pixels are shared out among the accepted rings |
//! | [`detector`] | Rings become candidates, and then detections |

mod detector;
mod field;
mod peaks;
mod regions;

use aog_detect::{Error, Medium, Observer};
use aog_vision::{Findings, Image, ParseSettings, Pyramid};

pub(crate) use self::detector::CellDetector;
use self::detector::search_class;
use crate::CellModel;

/// Finds the objects of these classes in an image, on the current rayon pool. The observer may cancel.
///
/// Every turn and facing is found, whatever the settings say. Without a size, the image may be magnified from a third to
/// three times as much as those of training.
///
/// # Errors
///
/// If a setting is out of range, or the least size asked for would enlarge the image beyond the limit.
pub fn parse(
    models: &[CellModel],
    image: &Image,
    settings: &ParseSettings,
    observer: Observer,
) -> Result<Findings, Error> {
    let pyramid = Pyramid::new(image);
    aog_detect::detect(&CellDetector::new(models, &pyramid, settings), settings, observer)
}

/// What [`parse`] searches with these settings, in words.
pub fn describe_search(models: &[CellModel], settings: &ParseSettings) -> String {
    aog_detect::describe(&models.iter().map(search_class).collect::<Vec<_>>(), Medium::Slide, settings)
}
