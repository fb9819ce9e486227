//! COCO's panoptic annotations: a picture of ids for each image, and a list of its segments.

use std::collections::HashMap;

use super::Reader;
use super::item::Item;
use crate::dataset::json::key;
use crate::dataset::photos::portable;
use crate::dataset::picture::Picture;
use crate::dataset::shape::Shape;
use crate::{Cause, Error};

impl Reader<'_> {
    pub(super) fn add_segments(
        &mut self,
        photo: usize,
        item: &Item,
        segments: &[Item],
        place: &str,
    ) -> Result<(), String> {
        // The pictures of `NAME.json` are in `NAME/`.
        let file = self.file.with_extension("").join(portable(&key(&item.file_name, "file_name")?));
        let picture = match Picture::read(&file, self.max_pixels) {
            // No fault of the annotation, and one that ends a run.
            Err(cause @ Cause::OutOfMemory(_)) => {
                self.labelling.problems.push(Error::new(file, cause));
                self.labelling.photos[photo].1.holds_more = true;
                return Ok(());
            }
            read => read.map_err(|cause| format!("{}: {cause}", file.display()))?,
        };
        let size = picture.size();
        let mut regions = HashMap::new();
        for (value, region) in picture.regions() {
            let [red, green, blue] = value.colour.unwrap_or_default();
            regions.insert(u32::from_le_bytes([red, green, blue, 0]).to_string(), region);
        }
        self.labelling.sources.push(file.clone());
        self.labelling.covers_all = true;
        self.labelling.photos[photo].1.size.get_or_insert(size);
        for (index, segment) in segments.iter().enumerate() {
            let region = key(&segment.id, "id").and_then(|id| {
                regions.remove(&id).ok_or_else(|| format!("no pixel of {} has the id {id}", file.display()))
            });
            let shapes = region.map(|region| vec![Shape::Rows(size, region)]);
            self.add_mark(photo, segment, shapes, &format!("{place}, segments_info[{index}]"));
        }
        Ok(())
    }
}
