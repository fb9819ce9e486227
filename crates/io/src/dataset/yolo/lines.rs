//! The lines of a YOLO text file: a class, and then a box, a polygon, or a box with keypoints.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use aog_vision::{Keypoint, Keypoints, Point, Rect, Skeleton};

use super::config::Config;
use super::form::{self, Form, LEAST_CONFIDENCE};
use crate::Note;
use crate::dataset::labelling::Labelling;
use crate::dataset::mark::{Mark, Marks};
use crate::dataset::shape::Shape;
use crate::text::{self, quoted};

/// An object may leave its photo, but a fraction above this is a number of pixels.
const MOST_FRACTION: f32 = 3.0;

pub(super) struct Reader<'a> {
    config: &'a Config,
    form: Form,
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
    /// For a data set whose files have these texts.
    pub(super) fn new<'b>(config: &'a Config, texts: impl Iterator<Item = &'b String>) -> Self {
        let lines = texts.flat_map(|text| text::lines(text)).filter_map(|(_, line)| numbers(line).ok());
        let long: Vec<_> = lines.filter(|numbers| numbers.len() > 6).map(|numbers| numbers[1..].to_vec()).collect();
        Self {
            config,
            form: Form::of(&long, config.point_shape),
            skeletons: HashMap::new(),
            doubtful_lengths: Some(BTreeSet::new()),
        }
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
        let guess = match self.form {
            Form::Outlines { has_ids: true, .. } => {
                Some("its lines end in a confidence and a track's id, which are passed over")
            }
            Form::Poses { has_scores: true } => Some("its keypoints have confidences; those below 0.5 are unlabelled"),
            _ => None,
        };
        labelling.notes.extend(guess.map(|words| Note::new(data, words)));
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
        let mut mark = Mark::new(place, label, form::bounds(values));
        // A detector adds its confidence, and a tracker its id.
        let is_tail = |count: usize| count < 2 || count == 2 && form::ends_in_id(values);
        match (self.form, self.config.point_shape) {
            _ if rest.len() <= 1 => {}
            (_, Some((points, each))) => match rest.split_at_checked(points * each) {
                Some((own, tail)) if is_tail(tail.len()) => mark.keypoints = self.keypoints(class, own, each)?,
                None if is_tail(rest.len()) => {}
                _ => {
                    let needed = points * each;
                    return Err(format!(
                        "it has {} numbers after the box, and `kpt_shape` asks for {needed}",
                        rest.len()
                    ));
                }
            },
            (Form::Poses { has_scores }, None) if has_scores || rest.len() % 3 == 0 => {
                mark.keypoints = self.keypoints(class, &rest[..rest.len() / 3 * 3], 3)?;
            }
            (Form::Poses { .. }, None) => {
                return Err(format!("its {} numbers after the box are not x, y and v, as in other lines", rest.len()));
            }
            _ if form::is_surely_pose(values) => mark.keypoints = self.keypoints(class, rest, 3)?,
            (Form::Outlines { has_scores, has_ids }, None) => {
                let tail = if has_ids && rest.len() % 2 == 0 && is_tail(2) { 2 } else { rest.len() % 2 };
                if tail > 0 && !has_scores {
                    return Err(format!("its {} numbers after the class are no box, polygon or pose", values.len()));
                }
                if rest.len() > tail {
                    mark = self.outlined(mark, &values[..values.len() - tail]);
                }
            }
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
        let has_scores = self.form == Form::Poses { has_scores: true };
        let point = |values: &[f32]| {
            let position = Point::new(values[0], values[1]);
            match values.get(2) {
                Some(&score) if has_scores => Ok((score >= LEAST_CONFIDENCE).then(|| Keypoint::new(position, true))),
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
