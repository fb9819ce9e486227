//! Tells coordinates in real lengths from pixels. tpsDig writes pixels, but R's tools write a TPS file back in
//! millimetres, and nothing in it says so.

use aog_vision::Rect;

use super::mark::Marks;
use crate::Cause;
use crate::turn::Size;

/// No one digitises a specimen that lies within this share of the photo's length from the origin.
const CORNER_SHARE: f32 = 0.05;
/// Nor one that is shorter than so many pixels.
const LEAST_LENGTH: f32 = 4.0;
/// If pixels still fit the photo when divided by a scale up to this, they lay in a corner. Above it they may by chance.
const TELLING_SCALE: f32 = 0.25;

/// The scale that the marks must be divided by to be pixels of their photo, if any.
pub(super) fn divisor(marks: &Marks, (width, height): Size) -> Result<Option<f32>, Cause> {
    let Some(first) = marks.marks.first().filter(|_| marks.may_be_real) else { return Ok(None) };
    let bounds = Rect::around(marks.marks.iter().flat_map(|mark| mark.bounds.corners()));
    let length = bounds.width.max(bounds.height);
    // As a share of the photo.
    let reach = ((bounds.x + bounds.width) / width as f32).max((bounds.y + bounds.height) / height as f32);
    let are_pixels = |scale: f32| (CORNER_SHARE..=1.0).contains(&(reach / scale)) && length / scale >= LEAST_LENGTH;
    // A landmark may lie a little off the photo.
    let is_plausible = are_pixels(1.0) || (1.0..1.0 + CORNER_SHARE).contains(&reach);
    match marks.scale.filter(|&scale| are_pixels(scale) && (scale <= TELLING_SCALE || !is_plausible)) {
        None if reach < CORNER_SHARE || length < LEAST_LENGTH => {
            let lack =
                if marks.scale.is_some() { "its `SCALE` does not fit them to the photo" } else { "it has no `SCALE`" };
            let fault = format!(
                "it is {length:.1} long in a photo of {width}×{height} pixels, so its coordinates seem to be real \
                 lengths, and {lack}; give pixels, or the length of one as `SCALE=`"
            );
            Err(Cause::at(&first.place, fault))
        }
        scale => Ok(scale),
    }
}
