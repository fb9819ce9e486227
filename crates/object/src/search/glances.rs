//! The search of the classes that have terminals, in one glance of their network or two.

use aog_detect::{Observer, Range, detect};
use aog_vision::{Detection, FeatureMap, Findings, Image, ParseSettings, Pyramid};

use super::ObjectDetector;
use crate::Error;
use crate::features::Sight;
use crate::model::{Class, Sizes};

/// The first glance suits objects that fill as much of the frame as in training. If it shows none, or only small ones,
/// the search is done again with a finer one.
pub(super) fn find(
    classes: &[Class],
    map: &dyn FeatureMap,
    pyramid: &Pyramid,
    settings: &ParseSettings,
    observer: Observer,
) -> Result<Findings, Error> {
    settings.check()?;
    let search = |sight: &Sight| {
        detect(&ObjectDetector::new(classes, pyramid, settings.exact).with(Some(sight)), settings, observer)
    };
    let length = settings.size.map_or_else(|| usual_length(classes, Some(pyramid.image())), |(least, _)| least);
    let sight = Sight::new(map, pyramid, length);
    let findings = search(&sight)?;
    let is_small = |object: &Detection| sight.is_blurred(&object.bounds);
    if settings.size.is_some() || !findings.objects.is_empty() && !findings.objects.iter().any(is_small) {
        return Ok(findings);
    }
    sight.finer(pyramid, usual_length(classes, None)).map_or(Ok(findings), |sight| search(&sight))
}

/// The least of the usual lengths of the classes with terminals: at their share of an image, or else in pixels.
fn usual_length(classes: &[Class], image: Option<&Image>) -> f32 {
    let middle = |(least, greatest): (f32, f32)| (least * greatest).sqrt();
    let usual = |Sizes { shares, pixels, length, .. }: Sizes| {
        let by_share = shares.zip(image).map(|(shares, image)| middle(shares) * image.bounds().area().sqrt());
        by_share.or(pixels.map(middle)).unwrap_or(length)
    };
    classes
        .iter()
        .filter(|class| class.terminals.is_some())
        .map(|class| usual(class.sizes))
        .fold(f32::INFINITY, f32::min)
}

/// For training: the best evidence of a class in an image, at its usual sizes and larger.
pub(crate) fn best_in(class: &Class, map: &dyn FeatureMap, image: &Image) -> Result<f32, Error> {
    let (pyramid, classes) = (Pyramid::new(image), std::slice::from_ref(class));
    let length = usual_length(classes, Some(image));
    let sight = Sight::new(map, &pyramid, length);
    let mut detector = ObjectDetector::new(classes, &pyramid, false).with(Some(&sight));
    let lengths = (0.5 * length, f32::INFINITY);
    let range = Range::new(&detector.classes[0], lengths, &image.bounds(), &ParseSettings::default());
    Ok(detector.best_within(&Range { turn: 0.0, ..range }, 2)?.first().map_or(0.0, |best| best.evidence))
}
