//! Slips in labelling keypoints: two that are swapped, one that is astray, or y from the wrong edge.

mod names;
mod outliers;
mod procrustes;
mod upside_down;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use aog_io::Note;
use aog_vision::{Annotation, Keypoints, Rect, Skeleton};

pub(crate) use self::names::respell;
use self::outliers::{Fault, faults};
use self::procrustes::Shape;
pub use self::upside_down::settle_y_axis;
use crate::{Detection, Example};

/// The keypoints of labelled photos, without their pixels, to be compared within each class.
#[derive(Debug, Clone, Default)]
pub struct Landmarks {
    specimens: Vec<Specimen>,
    photos: usize,
}

#[derive(Debug, Clone)]
struct Specimen {
    /// The place of its example, and its own in that.
    place: (usize, usize),
    photo: String,
    label: String,
    /// Whether its photo has other objects.
    has_company: bool,
    skeleton: Arc<Skeleton>,
    shape: Shape,
}

impl Landmarks {
    /// Those of one photo.
    pub fn of(example: &Example) -> Self {
        Self::new(&example.name, example.objects.iter().map(|object| (&object.label, object.keypoints.as_ref())))
    }

    pub(crate) fn of_finds(photo: &str, objects: &[Detection]) -> Self {
        Self::new(photo, objects.iter().map(|object| (&object.label, object.keypoints.as_ref())))
    }

    fn new<'a>(photo: &str, objects: impl ExactSizeIterator<Item = (&'a String, Option<&'a Keypoints>)>) -> Self {
        let has_company = objects.len() > 1;
        let specimen = |(place, (label, keypoints)): (usize, (&String, Option<&Keypoints>))| {
            Some(Specimen {
                place: (0, place),
                photo: photo.to_owned(),
                label: label.clone(),
                has_company,
                skeleton: keypoints?.skeleton().clone(),
                shape: keypoints?.points().iter().map(|point| point.map(|point| point.position)).collect(),
            })
        };
        Self { specimens: objects.enumerate().filter_map(specimen).collect(), photos: 1 }
    }

    /// Adds those of further photos.
    pub fn merge(&mut self, mut other: Self) {
        other.specimens.iter_mut().for_each(|specimen| specimen.place.0 += self.photos);
        self.specimens.extend(other.specimens);
        self.photos += other.photos;
    }

    /// Names each photo in which two points are swapped, or one is far from its place or seems misspelt.
    pub fn slips(&self) -> Vec<Note> {
        self.faults().into_iter().map(|(specimen, fault)| specimen.note(fault)).chain(self.misspellings()).collect()
    }

    fn misspellings(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for ((_, names), class) in self.classes() {
            let presence = |it: &&Specimen| (it.place.0, it.shape.iter().map(Option::is_some).collect());
            for (object, rare, usual) in names::misspelt(names, &class.iter().map(presence).collect::<Vec<_>>()) {
                let [rare, usual] = [&names[rare], &names[usual]];
                let words = format!(
                    "only this photo has the point `{rare}`, and it lacks `{usual}`; if they are one, spell them alike"
                );
                notes.push(Note::new(&class[object].photo, words));
            }
        }
        notes
    }

    fn classes(&self) -> BTreeMap<(&String, &[String]), Vec<&Specimen>> {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        self.specimens.iter().for_each(|it| classes.entry((&it.label, it.skeleton.names())).or_default().push(it));
        classes
    }

    fn faults(&self) -> Vec<(&Specimen, Fault)> {
        let mut found = Vec::new();
        for class in self.classes().values() {
            let shapes: Vec<_> = class.iter().map(|specimen| &specimen.shape).collect();
            found.extend(faults(&shapes).into_iter().map(|(shape, fault)| (class[shape], fault)));
        }
        found
    }
}

impl Specimen {
    fn note(&self, fault: Fault) -> Note {
        let names = self.skeleton.names();
        let owner = if self.has_company { format!(" of object {}", self.place.1 + 1) } else { String::new() };
        let words = match fault {
            Fault::Swapped(one, other) => {
                format!(
                    "the points `{}` and `{}`{owner} are swapped; training swaps them back",
                    names[one], names[other]
                )
            }
            Fault::Astray(point) => {
                format!("the point `{}`{owner} is far from its usual place; training leaves it out", names[point])
            }
        };
        Note::new(&self.photo, words)
    }
}

/// The examples without their slips, and what those were.
pub(crate) fn mended(examples: &[Example]) -> (Cow<'_, [Example]>, Vec<Note>) {
    let mut landmarks = Landmarks::default();
    examples.iter().for_each(|example| landmarks.merge(Landmarks::of(example)));
    let mut examples = Cow::Borrowed(examples);
    let mut notes = landmarks.misspellings();
    for (specimen, fault) in landmarks.faults() {
        mend(&mut examples.to_mut()[specimen.place.0].objects[specimen.place.1], fault);
        notes.push(specimen.note(fault));
    }
    (examples, notes)
}

fn mend(object: &mut Annotation, fault: Fault) {
    /// A box that is so like the one around the points was made from them.
    const SAME_BOX: f32 = 0.98;
    let Some(keypoints) = &object.keypoints else { return };
    let around = |all: &Keypoints| Rect::around(all.points().iter().flatten().map(|point| point.position));
    let mut points = keypoints.points().to_vec();
    match fault {
        Fault::Swapped(one, other) => points.swap(one, other),
        Fault::Astray(point) => points[point] = None,
    }
    let Ok(mended) = Keypoints::new(keypoints.skeleton().clone(), points) else { return };
    if matches!(fault, Fault::Astray(_))
        && object.bounds.iou(&around(keypoints)) > SAME_BOX
        && around(&mended).area() > 0.0
    {
        object.bounds = around(&mended);
    }
    object.keypoints = Some(mended);
}

#[cfg(test)]
mod tests {
    use aog_vision::{Image, Keypoint, Point};

    use super::*;

    #[test]
    fn a_stray_point_is_unlabelled_and_leaves_the_box() {
        let skeleton =
            Arc::new(Skeleton::new(["a", "b", "c", "d", "e", "f"].map(String::from).into(), vec![]).unwrap());
        let photo = |last: f32| {
            let places =
                [[0., 0.], [40., 5.], [90., 0.], [70., 50.], [10., 30.], [50., last]].map(|[x, y]| Point::new(x, y));
            let mut object = Annotation::from_box("wing", Rect::around(places)).unwrap();
            object.keypoints =
                Keypoints::new(skeleton.clone(), places.map(|at| Some(Keypoint::new(at, true))).into()).ok();
            Example::new(last.to_string(), Image::from_fn(1, 1, |_, _| [0; 3]), vec![object])
        };
        let examples = [20.0, 21.0, 210.0, 22.0, 19.0].map(photo);
        let (mended, notes) = mended(&examples);
        assert!(matches!(&notes[..], [only] if only.to_string().starts_with("210: the point `f` is far")));
        let object = &mended[2].objects[0];
        assert_eq!(
            (object.keypoints.as_ref().unwrap().points()[5], object.bounds),
            (None, examples[0].objects[0].bounds)
        );
        assert_eq!(mended[..2], examples[..2]);
    }
}
