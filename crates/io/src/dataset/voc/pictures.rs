//! Objects from a photo's pictures of classes and of objects.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::names::{Meaning, Names};
use crate::dataset::mark::{Mark, Marks};
use crate::dataset::picture::Picture;
use crate::dataset::shape::Shape;
use crate::mask::separate;
use crate::region::Region;
use crate::{Cause, Error};

/// An outline belongs to a box of the XML file if they share this much of their union.
const SAME_OBJECT: f32 = 0.5;

/// Gives the boxes their outlines, and adds the objects that have no box.
pub(super) fn add(
    marks: &mut Marks,
    files: &[Option<PathBuf>; 2],
    names: &Names,
    max_pixels: u64,
) -> Result<(), Error> {
    let read = |file: &PathBuf| Picture::read(file, max_pixels).map_err(|cause| Error::new(file, cause));
    let [classes, objects] = files.each_ref().map(|file| file.as_ref().map(read).transpose());
    let classes = classes?;
    let objects = objects?;
    let Some(size) = objects.as_ref().or(classes.as_ref()).map(Picture::size) else { return Ok(()) };
    if let (Some(file), Some(mask)) = (&files[0], classes.as_ref().map(Picture::size).filter(|&it| it != size)) {
        return Err(Error::new(file, Cause::MaskShape { mask, photo: size }));
    }
    let frame = *marks.size.get_or_insert(size);
    let boxes = marks.marks.len();
    for (meaning, region) in regions(classes.as_ref(), objects.as_ref(), names) {
        let shape = Shape::Rows(size, region);
        let bounds = shape.bounds(Some(frame));
        let is_ignored = meaning == Meaning::Void;
        let label = if let Meaning::Class(name) = meaning { name } else { String::new() };
        // A picture without names for its values gives no class, or only a number.
        let fits = |mark: &Mark| mark.label == label || label.is_empty() || label.parse::<u32>().is_ok();
        let free = marks.marks[..boxes].iter_mut().filter(|it| it.outline.is_empty() && !is_ignored && fits(it));
        let overlaps = free.filter(|mark| !mark.label.contains('/')).map(|mark| (mark.bounds.iou(&bounds), mark));
        match overlaps.filter(|(iou, _)| *iou >= SAME_OBJECT).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, mark)) => mark.outline.push((shape, true)),
            None => marks.marks.push(Mark { is_ignored, ..Mark::new("its picture", label, bounds) }.outlined([shape])),
        }
    }
    Ok(())
}

/// Each object and the void. Without a picture of objects, the separate pieces of a class are its objects.
fn regions(classes: Option<&Picture>, objects: Option<&Picture>, names: &Names) -> Vec<(Meaning, Region)> {
    let mut found = Vec::new();
    for (value, region) in objects.or(classes).into_iter().flat_map(Picture::regions) {
        match (if objects.is_some() { Names::default().meaning(value) } else { names.meaning(value) }, classes) {
            (Meaning::Ground, _) => {}
            (Meaning::Void, _) => found.push((Meaning::Void, region)),
            (Meaning::Class(name), _) if objects.is_none() => {
                found.extend(separate(&region).into_iter().map(|piece| (Meaning::Class(name.clone()), piece)));
            }
            (_, Some(classes)) => found.push((commonest(classes, &region, names), region)),
            (_, None) => found.push((Meaning::Class(String::new()), region)),
        }
    }
    found
}

fn commonest(classes: &Picture, region: &Region, names: &Names) -> Meaning {
    let mut counts = BTreeMap::<u16, usize>::new();
    let rows = region.runs.iter().map(|run| &classes.pixels[run.row * classes.width..][run.columns.clone()]);
    rows.flatten().for_each(|&place| *counts.entry(place).or_default() += 1);
    let value = counts.into_iter().max_by_key(|&(_, count)| count).and_then(|(it, _)| classes.values[usize::from(it)]);
    value.map_or(Meaning::Void, |value| names.meaning(value))
}
