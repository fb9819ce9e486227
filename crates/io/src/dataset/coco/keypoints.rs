//! The keypoints of COCO: names and bones in a category, and (x, y, v) triples in an annotation.

use std::sync::Arc;

use aog_vision::{Keypoint, Keypoints, Point, Rect, Skeleton};
use serde_json::Value;

use crate::dataset::json::{key, number};

/// What a category says of its keypoints.
#[derive(Default)]
pub(super) struct Scheme {
    bones: Vec<Value>,
    /// Settled by the category's names, or else by its first annotation with keypoints.
    skeleton: Option<Arc<Skeleton>>,
    /// Bones that were left out, and have yet to be reported.
    pub(super) fault: Option<String>,
}

impl Scheme {
    pub(super) fn new(names: &Value, bones: &Value) -> Self {
        let mut scheme = Self { bones: bones.as_array().cloned().unwrap_or_default(), ..Self::default() };
        scheme.settle(names.as_array().map_or(&[], Vec::as_slice));
        scheme
    }

    /// The keypoints of an annotation; none if it labels none.
    pub(super) fn read(&mut self, values: &Value) -> Result<Option<Keypoints>, String> {
        let values = match values {
            Value::Array(values) => values.as_slice(),
            Value::Null => &[],
            _ => return Err("its `keypoints` are not a list".to_owned()),
        };
        // Some tools write a list for each point.
        let values: Vec<_> =
            values.iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice)).collect();
        let (triples, rest) = values.as_chunks::<3>();
        let count = values.len();
        if self.skeleton.is_none() && rest.is_empty() {
            self.settle(&vec![Value::Null; triples.len()]);
        }
        let skeleton = match &self.skeleton {
            _ if count == 0 => return Ok(None),
            None => return Err(format!("its `keypoints` are {count} numbers, and each point needs three: x, y and v")),
            Some(skeleton) => skeleton,
        };
        let names = skeleton.names();
        if count != 3 * names.len() {
            let points = names.len();
            let needed = 3 * names.len();
            return Err(format!(
                "its `keypoints` are {count} numbers, and its category's {points} points need {needed}"
            ));
        }
        let read = |(triple, name)| point(triple).map_err(|fault| format!("its keypoint {name:?} {fault}"));
        let points = triples.iter().zip(names).map(read).collect::<Result<Vec<_>, _>>()?;
        let is_labelled = points.iter().any(Option::is_some);
        Keypoints::new(skeleton.clone(), points).map(|it| is_labelled.then_some(it)).map_err(|error| error.to_string())
    }

    fn settle(&mut self, given: &[Value]) {
        if given.is_empty() {
            return;
        }
        let (bones, fault) = bones(&self.bones, given.len());
        self.skeleton = Skeleton::new(names(given), bones).ok().map(Arc::new);
        self.fault = fault;
    }
}

/// A name for each point, no two alike, since graphs and parses call points by name.
pub(super) fn names(given: &[Value]) -> Vec<String> {
    let mut taken = std::collections::HashSet::new();
    let name = |(name, number): (&Value, usize)| {
        let mut name = key(name, "name").unwrap_or_else(|_| format!("point{number}"));
        while !taken.insert(name.clone()) {
            name = format!("{name}-{number}");
        }
        name
    };
    given.iter().zip(1..).map(name).collect()
}

/// The bones that join two of the points, each once, and what is wrong with the first that does not.
fn bones(given: &[Value], points: usize) -> (Vec<[usize; 2]>, Option<String>) {
    let end = |value| number(value).filter(|end| *end >= 0.0 && end.fract() == 0.0).map(|end| end as usize);
    let ends = |bone| match Value::as_array(bone)?.as_slice() {
        [from, to] => Some([end(from)?, end(to)?]),
        _ => None,
    };
    // COCO counts from 1, so a 0 gives away a tool that counts from 0.
    let first = usize::from(!given.iter().filter_map(ends).any(|ends| ends.contains(&0)));
    let mut bones = Vec::new();
    let mut seen = std::collections::HashSet::new();
    let mut fault = None;
    for bone in given {
        match ends(bone).map(|ends| ends.map(|end| end - first)).filter(|ends| ends.iter().all(|&end| end < points)) {
            Some([from, to]) if from != to && seen.insert([from.min(to), from.max(to)]) => bones.push([from, to]),
            Some(_) => {}
            None => {
                let last = points - 1 + first;
                fault.get_or_insert_with(|| {
                    format!("the bone {bone} of its `skeleton` does not join two of the points {first} to {last}")
                });
            }
        }
    }
    (bones, fault)
}

fn point([x, y, flag]: &[&Value; 3]) -> Result<Option<Keypoint>, String> {
    let visible = match number(flag) {
        Some(0.0) => return Ok(None),
        Some(1.0) => false,
        Some(2.0) => true,
        _ => return Err(format!("has v = {flag}, and not 0 (unlabelled), 1 (hidden) or 2 (visible)")),
    };
    let (x, y) = number(x).zip(number(y)).ok_or_else(|| format!("is at {x}, {y}, which are not finite numbers"))?;
    Ok(Some(Keypoint::new(Point::new(x, y), visible)))
}

/// Some tools give fractions of the photo's sides, which would all be taken to lie in its first pixel.
pub(super) fn check_in_pixels(keypoints: &Keypoints, bounds: Rect) -> Result<(), &'static str> {
    let span = Rect::around(keypoints.points().iter().flatten().map(|point| point.position));
    let is_in_first_pixel = span.corners().iter().all(|corner| corner.x.abs().max(corner.y.abs()) <= 1.0);
    if is_in_first_pixel && span.area() > 0.0 && bounds.area() > 1.0 {
        return Err("its `keypoints` are all between 0 and 1; they must be in pixels, as its `bbox` is");
    }
    Ok(())
}
