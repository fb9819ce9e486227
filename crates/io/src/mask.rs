//! From a mask file to its objects.

mod band;
mod grid;
mod pieces;
mod polarity;
mod tally;
mod values;

use std::path::Path;

use aog_vision::Mask;

pub(crate) use self::pieces::objects as separate;
pub(crate) use self::polarity::Polarity;
use self::values::Values;
use crate::Cause;
use crate::decode::ImageFile;

/// One mask for each object that the file marks, none if it is blank; and whether they are dark on light.
pub(crate) fn read_objects(path: &Path, polarity: &Polarity, max_pixels: u64) -> Result<(Vec<Mask>, bool), Cause> {
    let values = Values::decode(&ImageFile::read(path, max_pixels)?, max_pixels)?;
    let mut regions = values.regions();
    let size = (values.width, values.height);
    let mut is_inverted = false;
    // Ids tell objects apart by themselves; a single figure may hold several.
    if let [figure] = regions.as_slice() {
        is_inverted = polarity.is_ground(figure, size, max_pixels);
        regions = if is_inverted { separate(&polarity::complement(figure, size)) } else { separate(figure) };
    }
    Ok((regions.iter().map(|region| region.to_mask(size.0, size.1)).collect(), is_inverted))
}
