//! The sizes, facings and turns that are searched.

use aog_detect::{Class, Sampling, Seen};
use aog_vision::{Image, ParseSettings, Rotation};

use crate::features::scales::{LEAST_SCALE, SCALES_PER_OCTAVE};
use crate::model::Aspects;
use crate::model::aspect::Aspect;

/// The least length of the first pass as a share of the mean side, and the greatest that is worth it as one of the
/// longer side.
pub(super) const USUAL_LENGTHS: (f32, f32) = (0.22, 1.2);
/// Templates and springs bear half of this many degrees.
pub(super) const ANGLE_STEP: f32 = 15.0;
/// The settings, with the sizes that learning looked at unless they have their own.
pub(crate) fn with_usual_sizes(image: &Image, settings: &ParseSettings) -> ParseSettings {
    let frame = image.bounds();
    let mut settings = settings.clone();
    let least = (USUAL_LENGTHS.0 * frame.area().sqrt()).max(1.0);
    settings.size.get_or_insert((least, USUAL_LENGTHS.1 * frame.width.max(frame.height)));
    settings
}

/// The sizes and poses of [`with_usual_sizes`], in words.
pub(crate) fn describe_usual(settings: &ParseSettings) -> String {
    let sizes = match settings.size {
        Some((least, greatest)) => format!("{least} to {greatest} pixels long"),
        None => format!("from {:.0}% of the image's mean side up to the whole image", 100.0 * USUAL_LENGTHS.0),
    };
    let facing = if settings.mirror { "facing either way" } else { "not mirrored" };
    match settings.rotation {
        aog_vision::Rotation::Within(degrees) => format!("{sizes}; {facing}; turned up to {degrees}° either way"),
        aog_vision::Rotation::Quarters => format!("{sizes}; {facing}; at the four right angles"),
        _ => format!("{sizes}; {facing}; upright"),
    }
}

/// Learning looks at objects from a quarter of the image's mean side up to all of it, and keeps no sizes. The first
/// pass of a search reaches a little below that from these shares.
const SHARES: (f32, f32) = (0.33, 1.0);
/// Model pixels along a side of a tile. Each is read with a margin of half a template, so small ones would waste time.
const TILE: usize = 1024;
/// Rejected objects that are examined in a row: of all aspects together, enough to fill the near misses, and at least
/// this many of each.
const PATIENCE: (usize, usize) = (10, 3);

/// What the search must know of each aspect.
pub(crate) fn classes(model: &Aspects) -> Vec<Class> {
    let class = |aspect: &Aspect| Class {
        label: aspect.label.clone(),
        length: aspect.bounds.width.max(aspect.bounds.height),
        seen: Seen { shares: Some(SHARES), ..Seen::UPRIGHT },
        symmetric: false,
        other_turns: Rotation::None,
        sampling: Sampling {
            scale_step: SCALES_PER_OCTAVE.recip().exp2(),
            anchor: None,
            least_scale: LEAST_SCALE,
            angle_step: ANGLE_STEP,
            turns_itself: false,
            tile: (TILE, TILE),
            patience: Some(PATIENCE.0.div_ceil(model.aspects.len()).max(PATIENCE.1)),
        },
        calibration: model.calibration,
    };
    model.aspects.iter().map(class).collect()
}
