//! The XML file of one photo.

use std::path::Path;

use aog_vision::{Point, Rect};
use roxmltree::Node;

use crate::Cause;
use crate::dataset::labelling::Labelling;
use crate::dataset::mark::{Mark, Marks, declared_size, turned};
use crate::dataset::shape::Shape;
use crate::dataset::xml::{self, Xml, children, field, flag, number};
use crate::text;

/// The photo's name, if the file gives one, and its marks.
pub(super) fn read(file: &Path, labelling: &mut Labelling) -> Result<(Option<String>, Marks), Cause> {
    let text = xml::read(file)?;
    let document = Xml::parse(&text, "annotation", "a Pascal VOC or dlib annotation file")?;
    let root = document.root();
    let side = |name| number(children(root, "size").next()?, name).ok();
    let mut marks = Marks::new(file, declared_size(side("width"), side("height")));
    // The challenge counts pixels from 1 and includes the last. The tools that borrow its format write edges from 0.
    let source = children(root, "source").next().and_then(|source| field(source, "annotation"));
    let first = if source.is_some_and(|source| source.starts_with("PASCAL VOC")) { 1.0 } else { 0.0 };
    for object in children(root, "object").filter(|&object| !flag(object, "deleted")) {
        let class = field(object, "name").unwrap_or_default();
        let is_ignored = flag(object, "difficult");
        for node in std::iter::once(object).chain(children(object, "part").filter(|_| !is_ignored)) {
            let place = document.place(node);
            let mark = field(node, "name").ok_or("it has no `name`".to_owned()).and_then(|name| {
                let label = if node == object { name.to_owned() } else { format!("{class}/{name}") };
                let (bounds, outline) = extent(node, first)?;
                Ok(Mark { is_ignored, ..Mark::new(&place, label, bounds) }.outlined(outline))
            });
            labelling.report(file, marks.add(mark, || place));
        }
    }
    Ok((field(root, "filename").or_else(|| field(root, "path")).map(str::to_owned), marks))
}

fn extent(object: Node<'_, '_>, first: f32) -> Result<(Rect, Option<Shape>), String> {
    if let Some(outline) = children(object, "polygon").next().map(polygon).transpose()?.flatten() {
        return Ok((outline.bounds(None), Some(outline)));
    }
    let node = children(object, "bndbox").next().ok_or("it has no `bndbox`")?;
    let corner = |x, y| Ok::<_, String>(Point::new(number(node, x)?, number(node, y)?));
    let Rect { x, y, width, height } = Rect::around([corner("xmin", "ymin")?, corner("xmax", "ymax")?]);
    let mut attributes = children(object, "attributes").flat_map(|all| children(all, "attribute"));
    let rotation = attributes.find(|&it| field(it, "name") == Some("rotation")).and_then(|it| number(it, "value").ok());
    Ok((turned(Rect::new(x - first, y - first, width + first, height + first), rotation), None))
}

/// Exporters write `<x1>`, `<y1>` and so on, or an `<x>` and a `<y>` in each `<pt>`.
fn polygon(node: Node<'_, '_>) -> Result<Option<Shape>, String> {
    let axis = |letter: char| {
        let is_coordinate = |node: &Node<'_, '_>| {
            node.tag_name().name().strip_prefix(letter).is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()))
        };
        let values = node.descendants().filter(is_coordinate).map(|node| text::number(node.text()?));
        values.collect::<Option<Vec<_>>>()
    };
    let (xs, ys) = axis('x')
        .zip(axis('y'))
        .filter(|(xs, ys)| xs.len() == ys.len())
        .ok_or("its `polygon` is not pairs of numbers")?;
    Ok((xs.len() >= 3).then(|| Shape::Polygon(xs.into_iter().zip(ys).map(|(x, y)| Point::new(x, y)).collect())))
}
