//! From a mask file to its objects.

mod band;
mod crowd;
mod grid;
mod ids;
mod pieces;
mod polarity;
mod tally;
mod values;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use aog_vision::Mask;
use image::DynamicImage;

pub(crate) use self::pieces::objects as separate;
use self::polarity::Polarity;
use self::values::Values;
use crate::Cause;
use crate::decode::Labels;
use crate::region::Region;

/// The masks of one class. A sample of them settles what one alone leaves in doubt.
#[derive(Debug)]
pub(crate) struct MaskSet {
    polarity: Polarity,
    /// The number of objects in each mask of the sample.
    counts: OnceLock<Vec<usize>>,
}

impl MaskSet {
    /// Each mask is a file and its plane.
    pub(crate) fn new(masks: &[(PathBuf, usize)]) -> Self {
        Self { polarity: Polarity::among(masks), counts: OnceLock::new() }
    }

    /// One mask for each object that the plane marks, none if it is blank; and whether they are dark on light.
    pub(crate) fn read(&self, path: &Path, plane: usize, max_pixels: u64) -> Result<(Vec<Mask>, bool), Cause> {
        let values = Values::read(path, plane, max_pixels)?;
        Ok(objects(&values, &|figure| self.polarity.is_ground(figure, (values.width, values.height), max_pixels)))
    }

    /// Whether a blank mask is an empty field, as it is where objects are counted. Among portraits it is a slip.
    pub(crate) fn has_empty_fields(&self, is_in_stack: bool, max_pixels: u64) -> bool {
        let count = |(file, plane): &(PathBuf, usize)| Some(self.read(file, *plane, max_pixels).ok()?.0.len());
        let counts = self.counts.get_or_init(|| self.polarity.voters.iter().filter_map(count).collect());
        let having = |least: usize| counts.iter().filter(|&&count| count >= least).count();
        // A stack has a page for every frame, even if only a few were labelled.
        2 * having(2) > if is_in_stack { counts.len() } else { having(1) }
    }
}

/// The objects in an array: by its numbers if those are ids, and else by the picture that it shows.
pub(crate) fn of_array(
    labels: Option<Labels>,
    picture: impl FnOnce() -> Result<DynamicImage, Cause>,
) -> Result<Vec<Mask>, Cause> {
    let values = Values::of_either(labels.as_ref(), || Ok(Values::of_picture(picture()?, None)))?;
    let size = (values.width, values.height);
    Ok(objects(&values, &|figure| labels.is_none() && Polarity::among(&[]).is_ground(figure, size, 0)).0)
}

/// With whether they are dark on light.
fn objects(values: &Values, is_ground: &dyn Fn(&Region) -> bool) -> (Vec<Mask>, bool) {
    let mut regions = values.regions();
    let size = (values.width, values.height);
    let mut is_inverted = false;
    // Ids tell objects apart by themselves; a single figure may hold several.
    if let [figure] = regions.as_slice() {
        is_inverted = is_ground(figure);
        regions = if is_inverted { separate(&polarity::complement(figure, size)) } else { separate(figure) };
    }
    (regions.iter().map(|region| region.to_mask(size.0, size.1)).collect(), is_inverted)
}
