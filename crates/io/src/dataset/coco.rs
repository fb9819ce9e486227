//! COCO's JSON: lists of images, categories and annotations, joined by ids.

mod index;
mod keypoints;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use aog_vision::{Keypoints, Point, Rect};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub use self::index::{CocoIndex, CocoPhoto};
use self::keypoints::Scheme;
use super::labelling::{LabelledPhoto, Labelling};
use crate::Cause;

/// Items are left as text, so that a bad one spoils only itself and outlines are never built in memory.
#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    images: Vec<&'a RawValue>,
    #[serde(borrow)]
    annotations: Vec<&'a RawValue>,
    #[serde(borrow)]
    categories: Vec<&'a RawValue>,
}

/// The fields of all three kinds of item. Tools differ on their types, so each is judged where it is used.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    id: Value,
    name: Value,
    file_name: Value,
    width: Value,
    height: Value,
    image_id: Value,
    category_id: Value,
    bbox: Value,
    iscrowd: Value,
    keypoints: Value,
    skeleton: Value,
}

struct Category {
    name: String,
    scheme: Scheme,
}

#[derive(Default)]
struct Reader {
    labelling: Labelling,
    categories: HashMap<String, Category>,
    /// Each image's place among the photos; none for one that is left out, and has been reported.
    images: HashMap<String, Option<usize>>,
}

fn parse<'a, Lists: Deserialize<'a>>(text: &'a str) -> Result<Lists, Cause> {
    if text.trim_start().starts_with('[') {
        return Err(Cause::NotCoco("it is a list, as a detector's results are".to_owned()));
    }
    serde_json::from_str(text).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => Cause::CutShort,
        _ => Cause::NotCoco(error.to_string()),
    })
}

pub(super) fn read(text: &str) -> Result<Labelling, Cause> {
    let document: Document = parse(text)?;
    if document.images.is_empty() {
        return Err(Cause::NotCoco("it lists no images".to_owned()));
    }
    let mut reader = Reader::default();
    reader.add_each("categories", &document.categories, Reader::add_category);
    reader.add_each("images", &document.images, Reader::add_image);
    reader.add_each("annotations", &document.annotations, Reader::add_annotation);
    let mut labelling = reader.labelling;
    labelling.labels = reader.categories.into_values().map(|category| category.name).collect();
    let objects = labelling.photos.iter_mut().flat_map(|photo| &mut photo.objects);
    keypoints::reveal_if_all_hidden(objects.filter_map(|object| object.keypoints.as_mut()).collect());
    Ok(labelling)
}

impl Reader {
    fn add_each(&mut self, list: &str, items: &[&RawValue], add: fn(&mut Self, &Item) -> Result<(), String>) {
        for (index, text) in items.iter().map(|item| item.get()).enumerate() {
            let item = match text.starts_with('{') {
                true => serde_json::from_str::<Item>(text).map_err(|error| error.to_string()),
                false => Err("it is not a JSON object".to_owned()),
            };
            if let Err(fault) = item.as_ref().map_err(String::clone).and_then(|item| add(self, item)) {
                let id = item.ok().and_then(|item| key(&item.id, "id").ok()).map(|id| format!(" (id {id})"));
                let place = format!("{list}[{index}]{}", id.unwrap_or_default());
                self.labelling.problems.push(Cause::BadAnnotation { place, fault });
            }
        }
    }

    fn add_category(&mut self, item: &Item) -> Result<(), String> {
        let name = key(&item.name, "name")?;
        let new = || Category { name: name.clone(), scheme: Scheme::new(&item.keypoints, &item.skeleton) };
        let known = self.categories.entry(key(&item.id, "id")?).or_insert_with(new);
        if known.name != name {
            return Err(format!("{:?} has the same id, and is given its objects", known.name));
        }
        known.scheme.fault.take().map_or(Ok(()), Err)
    }

    fn add_image(&mut self, item: &Item) -> Result<(), String> {
        let photos = &mut self.labelling.photos;
        match (self.images.entry(key(&item.id, "id")?), key(&item.file_name, "file_name")) {
            (Entry::Vacant(place), name) => {
                place.insert(name.is_ok().then_some(photos.len()));
                photos.push(LabelledPhoto { name: name?, size: declared_size(item), ..LabelledPhoto::default() });
                Ok(())
            }
            (Entry::Occupied(mut place), name) => {
                let Some(other) = place.get().map(|index| &mut photos[index]) else { return Ok(()) };
                if name.is_ok_and(|name| name == other.name) {
                    return Ok(());
                }
                other.holds_more = true;
                place.insert(None);
                Err(format!("{} has the same id, so the labels of both are left out", other.name))
            }
        }
    }

    fn add_annotation(&mut self, item: &Item) -> Result<(), String> {
        let id = key(&item.image_id, "image_id")?;
        let place = self.images.get(&id).ok_or_else(|| format!("no image has the id {id}"))?;
        let Some(photo) = place.map(|index| &mut self.labelling.photos[index]) else { return Ok(()) };
        let held_more = std::mem::replace(&mut photo.holds_more, true);
        if item.iscrowd == true || number(&item.iscrowd).is_some_and(|flag| flag != 0.0) {
            return Ok(());
        }
        let id = key(&item.category_id, "category_id")?;
        let category = self.categories.get_mut(&id).ok_or_else(|| format!("no category has the id {id}"))?;
        let keypoints = category.scheme.read(&item.keypoints);
        if let Some(fault) = category.scheme.fault.take() {
            self.labelling.problems.push(Cause::BadAnnotation { place: format!("category {id}"), fault });
        }
        let keypoints = keypoints?;
        let bounds = bounds(&item.bbox, keypoints.as_ref())?;
        keypoints.iter().try_for_each(|keypoints| keypoints::check_in_pixels(keypoints, bounds))?;
        photo.add_object(&category.name, bounds, keypoints)?;
        photo.holds_more = held_more;
        Ok(())
    }
}

fn declared_size(image: &Item) -> Option<(usize, usize)> {
    // Some tools write 0 for a size that they do not know.
    let side = |value| number(value).filter(|&side| side >= 1.0).map(|side| side.round() as usize);
    side(&image.width).zip(side(&image.height))
}

/// An id or a name as text, so that 7, 7.0 and "7" are the same.
fn key(value: &Value, field: &str) -> Result<String, String> {
    match value {
        Value::String(text) if !text.is_empty() => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string().trim_end_matches(".0").to_owned()),
        _ => Err(format!("it has no `{field}`")),
    }
}

fn number(value: &Value) -> Option<f32> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())? as f32;
    number.is_finite().then_some(number)
}

/// An object's box. Tools for keypoints may leave it out, or write zeros.
fn bounds(bbox: &Value, keypoints: Option<&Keypoints>) -> Result<Rect, &'static str> {
    let values: Vec<_> = bbox.as_array().into_iter().flatten().map(number).collect();
    match (&values[..], keypoints) {
        ([] | [Some(_), Some(_), Some(0.0), Some(0.0)], Some(keypoints)) => {
            let around = Rect::around(keypoints.points().iter().flatten().map(|point| point.position));
            (around.area() > 0.0).then_some(around).ok_or("it has no `bbox`, and its keypoints span no area")
        }
        ([], None) => Err("it has no `bbox` and no labelled keypoints; outlines are not read"),
        (&[Some(x), Some(y), Some(width), Some(height)], _) => {
            Ok(Rect::around([Point::new(x, y), Point::new(x + width, y + height)]))
        }
        _ => Err("its `bbox` is not four finite numbers"),
    }
}
