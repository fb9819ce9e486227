//! COCO's JSON: lists of images, categories and annotations, joined by ids.

mod crowds;
mod index;
mod item;
mod keypoints;
mod loose_points;
mod panoptic;
mod segmentation;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use aog_vision::{Keypoints, Rect};
use serde::Deserialize;

use serde_json::value::RawValue;

use self::crowds::Crowds;
pub use self::index::{CocoIndex, CocoPhoto};
use self::item::{Item, bounds, declared_size};
use self::keypoints::Scheme;
use self::loose_points::LoosePoints;
use super::json::{self, key, number};
use super::labelling::Labelling;
use super::mark::{self, Mark, Marks};
use super::photos::PhotoFinder;
use super::shape::Shape;
use crate::turn::Size;
use crate::{Cause, Error, ReadSettings};

const FORMAT: &str = "a COCO annotation file";

/// Items are left as text, so that a bad one spoils only itself and only one is built in memory at a time.
#[derive(Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    images: Vec<&'a RawValue>,
    #[serde(borrow)]
    annotations: Vec<&'a RawValue>,
    #[serde(borrow)]
    categories: Vec<&'a RawValue>,
}

struct Category {
    name: String,
    scheme: Scheme,
}

struct Reader<'a> {
    file: &'a Path,
    max_pixels: u64,
    finder: PhotoFinder,
    labelling: Labelling,
    categories: HashMap<String, Category>,
    /// Each image's name, and its place among the photos; none for one that is left out, and has been reported.
    images: HashMap<String, Option<(String, usize)>>,
    crowds: Crowds,
    loose_points: Vec<LoosePoints>,
}

/// A folder's annotation file, under the name that custom or Roboflow gives it.
pub(super) fn annotation_file(folder: &Path) -> Option<PathBuf> {
    ["annotations.json", "_annotations.coco.json"].iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

pub(super) fn read(file: &Path, settings: &ReadSettings) -> Result<Labelling, Cause> {
    let text = json::read(file)?;
    let document: Document = json::parse(&text, FORMAT)?;
    if document.images.is_empty() {
        return Err(Cause::not(FORMAT, "it lists no images"));
    }
    let mut reader = Reader {
        file,
        max_pixels: settings.max_pixels,
        finder: PhotoFinder::of_file(file),
        labelling: Labelling::new("COCO"),
        categories: HashMap::new(),
        images: HashMap::new(),
        crowds: Crowds::default(),
        loose_points: Vec::new(),
    };
    reader.add_each("categories", &document.categories, Reader::add_category);
    reader.add_each("images", &document.images, Reader::add_image);
    reader.add_each("annotations", &document.annotations, Reader::add_annotation);
    let mut labelling = reader.labelling;
    reader.crowds.settle(file, &mut labelling);
    loose_points::settle(reader.loose_points, file, &mut labelling);
    labelling.labels = reader.categories.into_values().map(|category| category.name).collect();
    labelling.notes.extend(reader.finder.notes());
    labelling.reveal_if_all_hidden();
    Ok(labelling)
}

type Add<'a> = fn(&mut Reader<'a>, &Item, &str) -> Result<(), String>;

impl<'a> Reader<'a> {
    fn add_each(&mut self, list: &str, items: &[&RawValue], add: Add<'a>) {
        for (index, text) in items.iter().map(|item| item.get()).enumerate() {
            let item = match text.starts_with('{') {
                true => serde_json::from_str::<Item>(text).map_err(|error| error.to_string()),
                false => Err("it is not a JSON object".to_owned()),
            };
            let id = item.as_ref().ok().and_then(|item| key(&item.id, "id").ok()).map(|id| format!(" (id {id})"));
            let place = format!("{list}[{index}]{}", id.unwrap_or_default());
            let added = item.and_then(|item| add(self, &item, &place));
            self.labelling.report(self.file, added.map_err(|fault| Cause::at(place, fault)));
        }
    }

    fn add_category(&mut self, item: &Item, _: &str) -> Result<(), String> {
        let name = key(&item.name, "name")?;
        let new = || Category { name: name.clone(), scheme: Scheme::new(&item.keypoints, &item.skeleton) };
        let known = self.categories.entry(key(&item.id, "id")?).or_insert_with(new);
        if known.name != name {
            return Err(format!("{:?} has the same id, and is given its objects", known.name));
        }
        known.scheme.fault.take().map_or(Ok(()), Err)
    }

    fn add_image(&mut self, item: &Item, _: &str) -> Result<(), String> {
        let photos = &mut self.labelling.photos;
        match (self.images.entry(key(&item.id, "id")?), key(&item.file_name, "file_name")) {
            (Entry::Vacant(place), name) => {
                place.insert(name.clone().ok().map(|name| (name, photos.len())));
                photos.push((self.finder.find(&name?), Marks::new(self.file, declared_size(item))));
                Ok(())
            }
            (Entry::Occupied(mut place), name) => {
                let differs = |(other, _): &mut (String, usize)| name.as_ref() != Ok(other);
                let Some((other, index)) = place.get_mut().take_if(differs) else { return Ok(()) };
                photos[index].1.holds_more = true;
                Err(format!("{other} has the same id, so the labels of both are left out"))
            }
        }
    }

    fn add_annotation(&mut self, item: &Item, place: &str) -> Result<(), String> {
        let id = key(&item.image_id, "image_id")?;
        let image = self.images.get(&id).ok_or_else(|| format!("no image has the id {id}"))?;
        let Some(&(_, photo)) = image.as_ref() else { return Ok(()) };
        if let Some(segments) = &item.segments_info {
            let added = self.add_segments(photo, item, segments, place);
            self.labelling.photos[photo].1.holds_more |= added.is_err();
            return added;
        }
        let size = &mut self.labelling.photos[photo].1.size;
        let shapes = segmentation::read(&item.segmentation, size, self.max_pixels);
        self.add_mark(photo, item, shapes, place);
        Ok(())
    }

    fn add_mark(&mut self, photo: usize, item: &Item, shapes: Result<Vec<Shape>, String>, place: &str) {
        let mark = shapes.and_then(|shapes| self.mark(item, shapes, self.labelling.photos[photo].1.size, place));
        if let Some(keypoints) = self.loose_keypoints(item) {
            return self.loose_points.push(LoosePoints { photo, place: place.to_owned(), keypoints, alone: mark });
        }
        self.crowds.see(&item.iscrowd, &item.segmentation, &item.attributes);
        let marks = &mut self.labelling.photos[photo].1;
        let added = marks.add(mark, || place.to_owned());
        if added.is_ok() && json::flag(&item.iscrowd) && !item.is_ignored_by_name() {
            self.crowds.add(photo, marks.marks.len() - 1);
        }
        self.labelling.report(self.file, added);
    }

    fn loose_keypoints(&mut self, item: &Item) -> Option<Keypoints> {
        let category = self.categories.get_mut(&key(&item.category_id, "").ok()?)?;
        let is_loose = category.name == loose_points::CATEGORY && item.segmentation.is_null();
        is_loose.then(|| category.scheme.read(&item.keypoints).ok())??
    }

    fn mark(&mut self, item: &Item, shapes: Vec<Shape>, size: Option<Size>, place: &str) -> Result<Mark, String> {
        let id = key(&item.category_id, "category_id")?;
        let category = self.categories.get_mut(&id).ok_or_else(|| format!("no category has the id {id}"))?;
        let keypoints = category.scheme.read(&item.keypoints);
        if let Some(fault) = category.scheme.fault.take() {
            self.labelling.problems.push(Error::new(self.file, Cause::at(format!("category {id}"), fault)));
        }
        let keypoints = keypoints?;
        let bounds = match shapes.is_empty() {
            true => mark::turned(bounds(&item.bbox, keypoints.as_ref())?, number(&item.attributes["rotation"])),
            false => Rect::around(shapes.iter().flat_map(|shape| shape.bounds(size).corners())),
        };
        let is_in_first_pixel = bounds.corners().iter().all(|corner| corner.x.abs().max(corner.y.abs()) <= 1.0);
        if is_in_first_pixel && bounds.area() > 0.0 && bounds.area() < 1.0 {
            return Err("its coordinates are all between 0 and 1; they must be in pixels".to_owned());
        }
        keypoints.iter().try_for_each(|keypoints| keypoints::check_in_pixels(keypoints, bounds))?;
        let is_ignored = json::flag(&item.iscrowd) || item.is_ignored_by_name();
        Ok(Mark { keypoints, is_ignored, ..Mark::new(place, &category.name, bounds) }.outlined(shapes))
    }
}
