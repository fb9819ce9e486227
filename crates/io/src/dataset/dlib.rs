//! The XML of dlib's imglab: images with boxes, which may have a label and named parts.

use std::path::Path;

use aog_vision::{Keypoint, Point, Rect};
use roxmltree::Node;

use super::labelling::Labelling;
use super::mark::{Mark, Marks, declared_size};
use super::named_points;
use super::photos::PhotoFinder;
use super::xml::{self, Xml, children, field, flag, number};
use crate::Cause;

const FORMAT: &str = "a dlib annotation file";
/// dlib marks a part that is not present with the greatest 32-bit integer.
const NOT_PRESENT: f32 = i32::MAX as f32;

pub(super) fn read(file: &Path) -> Result<Labelling, Cause> {
    let text = xml::read(file)?;
    let document = Xml::parse(&text, "dataset", FORMAT)?;
    let mut labelling = Labelling::new("dlib");
    let finder = PhotoFinder::of_file(file);
    for image in children(document.root(), "images").flat_map(|images| children(images, "image")) {
        let Some(name) = field(image, "file") else {
            labelling.report(file, Err(Cause::at(document.place(image), "it has no `file`")));
            continue;
        };
        let mut marks = Marks::new(file, declared_size(number(image, "width").ok(), number(image, "height").ok()));
        for node in children(image, "box") {
            labelling.report(file, marks.add(mark(node, document.place(node)), || document.place(node)));
        }
        labelling.photos.push((finder.find(name), marks));
    }
    if labelling.photos.is_empty() && labelling.problems.is_empty() {
        return Err(Cause::not(FORMAT, "it lists no images"));
    }
    labelling.notes.extend(finder.notes());
    Ok(labelling)
}

fn mark(node: Node<'_, '_>, place: String) -> Result<Mark, String> {
    let corner = Point::new(number(node, "left")?, number(node, "top")?);
    let bounds = Rect::around([corner, corner + Point::new(number(node, "width")?, number(node, "height")?)]);
    let mut mark = Mark::new(place, field(node, "label").unwrap_or_default(), bounds);
    for part in children(node, "part") {
        let name = field(part, "name").ok_or("one of its parts has no `name`")?;
        let coordinate = |axis| number(part, axis).map_err(|fault| format!("in its part {name:?}, {fault}"));
        let position = Point::new(coordinate("x")?, coordinate("y")?);
        mark.named_points.extend((position.x < NOT_PRESENT).then(|| (name.to_owned(), Keypoint::new(position, true))));
    }
    named_points::check_distinct(&mark.named_points)?;
    Ok(Mark { is_ignored: flag(node, "ignore"), ..mark })
}
