//! COCO's `segmentation`: polygons, or run lengths as a list or as a string.

use aog_vision::Point;
use serde_json::Value;

use crate::dataset::frame::have_one_shape;
use crate::dataset::json::number;
use crate::dataset::mark::declared_size;
use crate::dataset::shape::Shape;
use crate::run_lengths::{ColumnRuns, read_counts};
use crate::turn::Size;

/// The shapes that have an area. Run lengths give their size to an image that declares none.
pub(super) fn read(value: &Value, image: &mut Option<Size>, max_pixels: u64) -> Result<Vec<Shape>, String> {
    let shapes = match value {
        Value::Null => Vec::new(),
        Value::Object(fields) if fields.is_empty() => Vec::new(),
        Value::Object(_) => vec![run_lengths(value, image, max_pixels)?],
        // Some tools leave out the list of polygons when there is one.
        Value::Array(items) if items.iter().all(is_pair) || !items.iter().any(|it| it.is_array() || it.is_object()) => {
            vec![polygon(items)?]
        }
        Value::Array(items) => {
            let shape = |item: &Value| match item {
                Value::Array(values) => polygon(values),
                _ => run_lengths(item, image, max_pixels),
            };
            items.iter().map(shape).collect::<Result<_, _>>()?
        }
        _ => return Err("its `segmentation` is neither polygons nor run lengths".to_owned()),
    };
    let has_area =
        |shape: &Shape| !matches!(shape, Shape::Polygon(it) if it.len() < 3) && shape.bounds(None).area() > 0.0;
    Ok(shapes.into_iter().filter(has_area).collect())
}

fn is_pair(value: &Value) -> bool {
    value.as_array().is_some_and(|pair| pair.len() == 2 && !pair[0].is_array())
}

/// From x, y, x, y and so on, or from pairs.
fn polygon(values: &[Value]) -> Result<Shape, String> {
    let flat = values.iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    let numbers: Vec<f32> =
        flat.map(number).collect::<Option<_>>().ok_or("a polygon of its `segmentation` is not finite numbers")?;
    match numbers.as_chunks() {
        (corners, []) => Ok(Shape::Polygon(corners.iter().map(|&[x, y]| Point::new(x, y)).collect())),
        _ => Err(format!("a polygon of its `segmentation` has {} numbers, and each corner needs two", numbers.len())),
    }
}

fn run_lengths(value: &Value, image: &mut Option<Size>, max_pixels: u64) -> Result<Shape, String> {
    let own = declared_size(number(&value["size"][1]), number(&value["size"][0]));
    let size @ (width, height) = own.or(*image).ok_or("its `segmentation` has no `size`")?;
    if width as u64 * height as u64 > max_pixels {
        return Err(format!(
            "its `segmentation` of {width}×{height} is above the limit of {max_pixels} pixels an image"
        ));
    }
    let declared @ (across, down) = *image.get_or_insert(size);
    if !have_one_shape(size, declared) {
        return Err(format!(
            "its `segmentation` is {width}×{height} pixels, and its image {across}×{down}; `size` is height, width"
        ));
    }
    let length = |value: &Value| value.as_f64().filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as usize);
    let lengths = match &value["counts"] {
        Value::Array(lengths) => lengths.iter().map(length).collect(),
        // Python's `str` puts the bytes in quotes, which the encoding itself never uses.
        Value::String(text) => match text.strip_prefix("b'").and_then(|text| text.strip_suffix('\'')) {
            Some(quoted) => read_counts(&quoted.replace(r"\\", r"\")),
            None => read_counts(text),
        },
        _ => None,
    };
    let lengths = lengths.ok_or("the `counts` of its `segmentation` are not run lengths")?;
    let misfit = || format!("the `counts` of its `segmentation` do not add up to {width}×{height} pixels");
    ColumnRuns::new(size, &lengths).map(Shape::Columns).ok_or_else(misfit)
}
