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
/// three times as much as those of training. An image whose negative has a ground far more like theirs, as under an inverted
/// look-up table, is searched both ways, and the more convincing finds are kept.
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
    /// A difference in the brightness of two grounds that exposure seldom makes.
    const FAR: f32 = 0.25;

    let pyramid = Pyramid::new(image);
    let detector = CellDetector::new(models, &pyramid, settings);
    let findings = aog_detect::detect(&detector, settings, observer)?;
    let gap = detector.ground_gap();
    if gap < FAR {
        return Ok(findings);
    }
    let negative = Image::from_fn(image.width(), image.height(), |x, y| image.pixel(x, y).map(|level| !level));
    let pyramid = Pyramid::new(&negative);
    let detector = CellDetector::new(models, &pyramid, settings);
    if gap - detector.ground_gap() < FAR {
        return Ok(findings);
    }
    let others = aog_detect::detect(&detector, settings, observer)?;
    Ok(if conviction(&others) > conviction(&findings) { others } else { findings })
}

/// Stouffer's combination of the scores. The ground between a negative's cells gives many weak finds, or a few strong ones.
fn conviction(findings: &Findings) -> f32 {
    let scores = findings.objects.iter().map(|object| object.score).filter(|&score| score > 0.0);
    scores.clone().sum::<f32>() / (scores.count().max(1) as f32).sqrt()
}

/// What [`parse`] searches with these settings, in words.
pub fn describe_search(models: &[CellModel], settings: &ParseSettings) -> String {
    aog_detect::describe(&models.iter().map(search_class).collect::<Vec<_>>(), Medium::Slide, settings)
}
