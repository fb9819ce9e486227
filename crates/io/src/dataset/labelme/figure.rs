//! One of LabelMe's shapes.

use aog_vision::{Keypoint, Point, Rect};
use serde_json::Value;

use super::document::embedded;
use crate::dataset::json::{flag, key, number};
use crate::dataset::shape::{HALF_LINE, Shape};
use crate::region::{self, Region, Run};
use crate::text::quoted;
use crate::turn::Size;

pub(super) struct Figure {
    pub(super) index: usize,
    pub(super) label: String,
    pub(super) group: Option<String>,
    pub(super) bounds: Rect,
    pub(super) kind: Kind,
    pub(super) is_ignored: bool,
    /// Not LabelMe's, but it keeps them.
    pub(super) bones: Vec<[String; 2]>,
}

pub(super) enum Kind {
    Box,
    Area(Shape),
    Line(Vec<Shape>),
    Points(Vec<(String, Keypoint)>),
}

impl Figure {
    pub(super) fn read(shape: &Value, index: usize, size: Option<Size>, max_pixels: u64) -> Result<Self, String> {
        let label = key(&shape["label"], "label")?;
        let point = |pair: &Value| Some(Point::new(number(&pair[0])?, number(&pair[1])?));
        let points: Option<Vec<_>> = shape["points"].as_array().and_then(|pairs| pairs.iter().map(point).collect());
        let points = points.ok_or("its `points` are not pairs of finite numbers")?;
        let has_flag = |names: &[&str]| names.iter().any(|&name| flag(&shape["flags"][name]) || flag(&shape[name]));
        let is_visible = !has_flag(&["hidden", "occluded"]);
        let keypoint = |name: String, point: Point| (name, Keypoint::new(point, is_visible));
        // The first versions had only polygons.
        let kind = match (shape["shape_type"].as_str().unwrap_or("polygon"), &points[..]) {
            ("rectangle", [_, _] | [_, _, _, _]) => Kind::Box,
            ("polygon" | "oriented_rectangle" | "rotation", [_, _, _, ..]) => {
                Kind::Area(Shape::Polygon(points.clone()))
            }
            ("circle", &[centre, rim]) => Kind::Area(Shape::oval(centre, [(rim - centre).length(); 2])),
            ("line" | "linestrip", [_, _, ..]) => Kind::Line(points.windows(2).filter_map(stroke).collect()),
            ("point", &[only]) => Kind::Points(vec![keypoint(label.clone(), only)]),
            ("points", [_, ..]) => Kind::Points(
                points.iter().zip(1..).map(|(&it, number)| keypoint(format!("{label}{number}"), it)).collect(),
            ),
            ("mask", &[corner, _]) => Kind::Area(bitmap(&shape["mask"], corner, size, max_pixels)?),
            (kind, _) => return Err(format!("LabelMe has no shape {} of {} points", quoted(kind), points.len())),
        };
        let bounds = match &kind {
            Kind::Area(shape) => shape.bounds(None),
            Kind::Line(strokes) => Rect::around(strokes.iter().flat_map(|it| it.bounds(None).corners())),
            Kind::Box | Kind::Points(_) => Rect::around(points),
        };
        let bone = |bone: &Value| Some([key(&bone[0], "").ok()?, key(&bone[1], "").ok()?]);
        let bones = shape["bones"].as_array().into_iter().flatten().filter_map(bone).collect();
        let group = key(&shape["group_id"], "").ok();
        let is_ignored = has_flag(&["ignore", "iscrowd", "difficult"]);
        Ok(Self { index, label, group, bounds, kind, is_ignored, bones })
    }
}

fn stroke(ends: &[Point]) -> Option<Shape> {
    let (from, to) = (ends[0], ends[1]);
    let side = Point::new(from.y - to.y, to.x - from.x) * (HALF_LINE / (to - from).length());
    (from != to).then(|| Shape::Polygon(vec![from + side, to + side, to - side, from - side]))
}

/// A small PNG, whose first pixel lies at `corner`.
fn bitmap(data: &Value, corner: Point, size: Option<Size>, max_pixels: u64) -> Result<Shape, String> {
    let size @ (width, height) = size.ok_or("a mask needs the file's `imageWidth` and `imageHeight`")?;
    if width as u64 * height as u64 > max_pixels {
        return Err(format!("its image of {width}×{height} is above the limit of {max_pixels} pixels an image"));
    }
    let decoded = embedded(data).and_then(|file| file.decode(max_pixels));
    let patch = decoded.map_err(|cause| format!("its `mask`: {cause}"))?.into_luma8();
    let moved = |at: usize, by: f32, side: usize| (at as f64 + f64::from(by.trunc())).clamp(-1.0, side as f64);
    let on = region::runs(patch.as_raw(), patch.width() as usize, |level| level > 0).filter(|(is_on, _)| *is_on);
    let runs = on.filter_map(|(_, Run { row, columns })| {
        let [start, end] = [columns.start, columns.end].map(|x| moved(x, corner.x, width) as usize);
        let row = Some(moved(row, corner.y, height)).filter(|row| (0.0..height as f64).contains(row))?;
        (start < end).then_some(Run { row: row as usize, columns: start..end })
    });
    let region = Region { runs: runs.collect() };
    if region.runs.is_empty() { Err("its `mask` covers no pixel".to_owned()) } else { Ok(Shape::Rows(size, region)) }
}
