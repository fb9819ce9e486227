//! The lines of a YOLO text file: a class, and then a box, a polygon, or a box with keypoints.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use aog_vision::{Keypoint, Keypoints, Point, Rect, Skeleton};

use super::config::Config;
use crate::Note;
use crate::dataset::labelling::Labelling;
use crate::dataset::mark::{Mark, Marks};
use crate::dataset::shape::Shape;
use crate::text::{self, quoted};

/// An object may leave its photo, but a fraction above this is a number of pixels.
const MOST_FRACTION: f32 = 3.0;

pub(super) struct Reader<'a> {
    config: &'a Config,
    skeletons: HashMap<u64, Arc<Skeleton>>,
    /// The counts of numbers in polygons, or nothing once one of them cannot be a box with keypoints.
    doubtful_lengths: Option<BTreeSet<usize>>,
}

pub(crate) fn is_lines(start: &str) -> bool {
    let is_object = |line: &str| numbers(line).is_ok_and(|numbers| numbers.len() >= 5);
    // The start of a file may end inside a number.
    let first = text::lines(start).map(|(_, line)| line).find(|line| !line.is_empty() && !line.starts_with('#'));
    first.is_some_and(|line| is_object(line) || line.rsplit_once(' ').is_some_and(|(most, _)| is_object(most)))
}

/// Commas are decimal marks, unless nothing else parts the numbers.
fn numbers(line: &str) -> Result<Vec<f32>, String> {
    let commas_part = !line.contains(char::is_whitespace) || line.contains(", ");
    let words = line.split(|it: char| it.is_whitespace() || it == ';' || commas_part && it == ',');
    let number = |word| text::number(word).ok_or_else(|| format!("{} is not a finite number", quoted(word)));
    words.filter(|word| !word.is_empty()).map(number).collect()
}

impl<'a> Reader<'a> {
    pub(super) fn new(config: &'a Config) -> Self {
        Self { config, skeletons: HashMap::new(), doubtful_lengths: Some(BTreeSet::new()) }
    }

    pub(super) fn add(&mut self, text: &str, marks: &mut Marks, labelling: &mut Labelling) {
        let mut seen = BTreeSet::new();
        // As in YOLO, a repeated line counts once.
        for (number, line) in
            text::lines(text).filter(|(_, it)| !it.is_empty() && !it.starts_with('#') && seen.insert(*it))
        {
            let place = format!("line {number}");
            let mark = numbers(line).and_then(|numbers| self.mark(&numbers, &place));
            let added = marks.add(mark, || place);
            labelling.report(&marks.file, added);
        }
    }

    pub(super) fn finish(self, data: &Path, labelling: &mut Labelling) {
        labelling.reveal_if_all_hidden();
        labelling.labels.extend(self.config.names.values().cloned());
        if self.config.names.is_empty() && labelling.marks().all(|mark| mark.label == "0") {
            labelling.marks_mut().for_each(|mark| mark.label.clear());
        } else if self.config.names.is_empty() {
            labelling
                .notes
                .push(Note::new(data, "no YAML file or classes.txt names the classes, so they keep their numbers"));
        }
        if self.doubtful_lengths.is_some_and(|lengths| lengths.len() == 1) {
            let words = "its lines are read as polygons, but would do for boxes with keypoints too; if they are those, \
                         give `kpt_shape` in a YAML file";
            labelling.notes.push(Note::new(data, words));
        }
    }

    fn mark(&mut self, numbers: &[f32], place: &str) -> Result<Mark, String> {
        let (&class, values) = numbers.split_first().ok_or("it has no numbers")?;
        if class < 0.0 || class.fract() != 0.0 {
            return Err(format!("it starts with {class}, which is not the number of a class"));
        }
        let class = class as u64;
        let names = &self.config.names;
        let label = names.get(&class).cloned().or_else(|| names.is_empty().then(|| class.to_string()));
        let label = label.ok_or_else(|| format!("the class {class} is not among the `names`"))?;
        let Some((&[x, y, width, height], rest)) = values.split_first_chunk() else {
            return Err(format!("it has {} numbers after the class, and a box needs four", values.len()));
        };
        if [x, y, width, height].iter().any(|value| value.abs() > MOST_FRACTION) {
            return Err("its numbers must be fractions of the photo's sides, and not pixels".to_owned());
        }
        let centre = Point::new(x, y);
        let half = Point::new(width, height) * 0.5;
        let mut mark = Mark::new(place, label, Rect::around([centre - half, centre + half]));
        let has_flags = rest.len() % 3 == 0 && rest.chunks(3).all(|point| [0.0, 1.0, 2.0].contains(&point[2]));
        let has_flags =
            has_flags && (rest.len() % 2 == 1 || rest.chunks(3).any(|point| point[2] == 2.0) || rest.len() >= 12);
        match self.config.point_shape {
            // A detector adds its confidence.
            _ if rest.len() <= 1 => {}
            Some((points, each)) if rest.len() == points * each => {
                mark.keypoints = self.keypoints(class, rest, each)?
            }
            Some((points, each)) => {
                return Err(format!(
                    "it has {} numbers after the box, and `kpt_shape` asks for {}",
                    rest.len(),
                    points * each
                ));
            }
            None if has_flags => mark.keypoints = self.keypoints(class, rest, 3)?,
            None if rest.len() % 2 == 0 => mark = self.outlined(mark, values),
            None => return Err(format!("its {} numbers after the class are no box, polygon or pose", values.len())),
        }
        Ok(mark)
    }

    fn outlined(&mut self, mark: Mark, values: &[f32]) -> Mark {
        let corners: Vec<_> = values.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)).collect();
        let span = Rect::around(corners[2..].iter().copied());
        let roomy = mark.bounds.grown(0.01);
        let might_be_pose = corners.len() > 4 && span.intersection(&roomy).area() >= 0.999 * span.area();
        self.doubtful_lengths.take_if(|_| !might_be_pose);
        self.doubtful_lengths.iter_mut().for_each(|lengths| _ = lengths.insert(values.len()));
        let shape = Shape::Polygon(corners);
        Mark { bounds: shape.bounds(None), ..mark }.outlined([shape])
    }

    fn keypoints(&mut self, class: u64, values: &[f32], each: usize) -> Result<Option<Keypoints>, String> {
        let point = |values: &[f32]| {
            let position = Point::new(values[0], values[1]);
            match values.get(2) {
                Some(0.0) => Ok(None),
                None if position.x.min(position.y) < 0.0 || position == Point::new(0.0, 0.0) => Ok(None),
                None | Some(2.0) => Ok(Some(Keypoint::new(position, true))),
                Some(1.0) => Ok(Some(Keypoint::new(position, false))),
                Some(other) => {
                    Err(format!("a keypoint has v = {other}, and not 0 (unlabelled), 1 (hidden) or 2 (visible)"))
                }
            }
        };
        let points = values.chunks(each).map(point).collect::<Result<Vec<_>, _>>()?;
        if !self.skeletons.contains_key(&class) {
            let given = self.config.point_names.get(&class);
            let given =
                given.filter(|names| names.len() == points.len() && BTreeSet::from_iter(*names).len() == names.len());
            let names = given.cloned().unwrap_or_else(|| (1..=points.len()).map(|it| format!("point{it}")).collect());
            self.skeletons.insert(class, Skeleton::new(names, Vec::new()).map_err(|error| error.to_string())?.into());
        }
        let is_labelled = points.iter().any(Option::is_some);
        let keypoints = Keypoints::new(self.skeletons[&class].clone(), points).map_err(|error| error.to_string())?;
        Ok(is_labelled.then_some(keypoints))
    }
}
