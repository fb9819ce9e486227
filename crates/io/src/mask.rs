//! From a mask file to its objects.

mod pieces;
mod region;
mod values;

use std::path::Path;

use aog_vision::Mask;

use crate::Cause;
use crate::decode::ImageFile;

/// One mask for each object that the file marks; none if it is blank.
pub(crate) fn read_objects(path: &Path, max_pixels: u64) -> Result<Vec<Mask>, Cause> {
    let values = values::Values::decode(&ImageFile::read(path)?, max_pixels)?;
    let mut regions = values.regions();
    // Ids tell objects apart by themselves; a single figure may hold several.
    if let [figure] = regions.as_slice() {
        regions = pieces::objects(figure);
    }
    Ok(regions.iter().map(|region| region.to_mask(values.width, values.height)).collect())
}
