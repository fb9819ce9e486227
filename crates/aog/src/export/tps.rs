//! The records of one photo in a TPS file.

use std::path::Path;

use aog_io::{Scale, Specimen};

use crate::Detection;

pub(crate) struct TpsPhoto<'a> {
    pub(crate) file: &'a Path,
    pub(crate) page: usize,
    pub(crate) size: (usize, usize),
    /// Of its first object. The others add their numbers.
    pub(crate) id: &'a str,
    pub(crate) scale: Option<Scale>,
}

impl TpsPhoto<'_> {
    pub(crate) fn records(&self, tps_file: &Path, objects: &[Detection], is_found: bool) -> String {
        let Self { file: photo, page, size, id, scale } = *self;
        let record = |(object, number): (&Detection, usize)| {
            let id = &if number == 1 { id.to_owned() } else { format!("{id}_{number}") };
            let keypoints = object.keypoints.as_ref()?;
            Some(Specimen { keypoints, photo, page, size, id, scale, is_found }.record(tps_file))
        };
        objects.iter().zip(1..).filter_map(record).collect()
    }
}
