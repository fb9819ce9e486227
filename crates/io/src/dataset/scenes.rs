//! Label images, and which class each of their colours or numbers stands for.

mod table;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use aog_vision::{LabelMap, Scene, SceneClass};

use table::Row;

use super::classes::check_known;
use super::picture::{Picture, Value};
use crate::text;
use crate::{Cause, Error, ReadSettings};

const TABLE: &str = "classes.csv";
/// The greatest values of 8 and 16 bits are void, unless a class has them.
const VOID_NUMBERS: [u32; 2] = [255, 65_535];

#[derive(Debug)]
pub(super) struct Legend {
    pub(super) classes: Arc<[SceneClass]>,
    /// `None` is void.
    of_colour: HashMap<[u8; 3], Option<usize>>,
    of_number: HashMap<u32, Option<usize>>,
    /// All label images, and whether they hold numbers. That is asked only of an image that makes sense both ways.
    files: Vec<PathBuf>,
    hold_numbers: OnceLock<bool>,
}

impl Legend {
    /// From the table in the folder or above it, or else from the values that the label images hold.
    pub(super) fn find(folder: &Path, labels: &[&PathBuf], settings: &ReadSettings) -> Result<Self, Error> {
        let table = [folder.join(TABLE), folder.join("..").join(TABLE)].into_iter().find(|file| file.is_file());
        let rows = match &table {
            Some(file) => text::read(file).and_then(|text| table::read(&text)),
            None => Ok(unnamed(labels, settings)?),
        };
        let legend = rows.and_then(|rows| Self::new(&rows, &settings.classes, labels));
        legend.map_err(|cause| Error::new(table.as_deref().unwrap_or(folder), cause))
    }

    /// Rows of one name are one class. If some are `wanted`, the others are void.
    fn new(rows: &[Row], wanted: &[String], files: &[&PathBuf]) -> Result<Self, Cause> {
        check_known(wanted, rows.iter().filter(|row| !row.is_void).map(|row| row.name.clone()).collect())?;
        let mut classes = Vec::<SceneClass>::new();
        let mut of_colour = HashMap::new();
        let mut of_number = HashMap::from(VOID_NUMBERS.map(|void| (void, None)));
        for Row { name, number, colour, is_void } in rows {
            let class = (!is_void && (wanted.is_empty() || wanted.contains(name))).then(|| {
                classes.iter().position(|class| class.name == *name).unwrap_or_else(|| {
                    classes.push(SceneClass::new(name, colour.unwrap_or_else(|| spare_colour(*number))));
                    classes.len() - 1
                })
            });
            of_colour.extend(colour.map(|colour| (colour, class)));
            of_number.insert(*number, class);
        }
        let files = files.iter().copied().cloned().collect();
        let hold_numbers = OnceLock::new();
        match classes.len() {
            0 => Err(Cause::NoClasses),
            1..=LabelMap::MAX_CLASSES => {
                Ok(Self { classes: classes.into(), of_colour, of_number, files, hold_numbers })
            }
            _ => Err(Cause::TooManyClasses),
        }
    }

    fn by_number(&self, value: Value) -> Option<Option<usize>> {
        self.of_number.get(&value.as_number()?).copied()
    }

    fn by_colour(&self, value: Value) -> Option<Option<usize>> {
        self.of_colour.get(&value.colour?).copied()
    }

    /// Whether an image's values are numbers and not colours; `None` for greys that make sense both ways.
    fn are_numbers(&self, values: &[Option<Value>]) -> Option<bool> {
        let all = |holds: &dyn Fn(Value) -> bool| values.iter().flatten().all(|&value| holds(value));
        match (all(&Value::is_plain), all(&|it| self.by_colour(it).is_some()), all(&|it| self.by_number(it).is_some()))
        {
            (false, ..) => Some(self.of_colour.is_empty()),
            (true, true, true) => None,
            (true, fit_colours, _) => Some(!fit_colours),
        }
    }

    pub(super) fn read(&self, file: &Path, max_pixels: u64) -> Result<Scene, Cause> {
        let Picture { width, values, pixels } = Picture::read(file, max_pixels)?;
        let are_numbers = self.are_numbers(&values).unwrap_or_else(|| {
            let decide = |file: &PathBuf| self.are_numbers(&Picture::read(file, max_pixels).ok()?.values);
            *self.hold_numbers.get_or_init(|| self.files.iter().find_map(decide).unwrap_or(false))
        });
        let class = |(place, value): (usize, &Option<Value>)| {
            let Some(value) = *value else { return Ok(None) };
            if are_numbers { self.by_number(value) } else { self.by_colour(value) }.ok_or_else(|| {
                let first = pixels.iter().position(|&pixel| usize::from(pixel) == place).unwrap_or(0);
                let value = match (value.as_number().filter(|_| are_numbers), value.colour.unwrap_or_default()) {
                    (Some(number), _) => format!("value {number}"),
                    (None, colour @ [red, green, blue]) => format!("colour {red},{green},{blue} ({})", hex(colour)),
                };
                Cause::UnknownLabel { value, x: first % width, y: first / width }
            })
        };
        let classes = values.iter().enumerate().map(class).collect::<Result<Vec<_>, Cause>>()?;
        let labels = LabelMap::from_fn(width, pixels.len() / width.max(1), |x, y| {
            classes[usize::from(*pixels.get(y * width + x)?)]
        });
        Ok(Scene::new(self.classes.clone(), labels))
    }
}

/// A row for each colour of the images, or for each number if they hold only those. Black is void beside two or more
/// other colours. A file that cannot be read is named when it is loaded.
fn unnamed(labels: &[&PathBuf], settings: &ReadSettings) -> Result<Vec<Row>, Error> {
    let mut numbers = BTreeSet::new();
    let mut colours = BTreeSet::new();
    let mut are_plain = true;
    for file in labels {
        let values = match Picture::read(file, settings.max_pixels) {
            Err(cause @ Cause::ShadedLabels) => return Err(Error::new(file, cause)),
            read => read.map(|picture| picture.values).unwrap_or_default(),
        };
        for value in values.into_iter().flatten() {
            are_plain &= value.is_plain();
            numbers.extend(value.number);
            colours.extend(value.colour);
        }
        if colours.len() > LabelMap::MAX_CLASSES + 1 {
            return Err(Error::new(file, Cause::ShadedLabels));
        }
    }
    let of_number = |&number: &u32| {
        let is_void = VOID_NUMBERS.contains(&number) && numbers.len() > 2;
        Row { name: number.to_string(), number, colour: None, is_void }
    };
    // No grey level is so high, so greys among colours are read as colours.
    let of_colour = |(number, &colour): (u32, &[u8; 3])| Row {
        name: hex(colour),
        number,
        colour: Some(colour),
        is_void: colour == [0; 3] && colours.len() > 2,
    };
    Ok(if are_plain {
        numbers.iter().map(of_number).collect()
    } else {
        (1 << 16..).zip(&colours).map(of_colour).collect()
    })
}

pub(super) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The colour of a class that has only a number: its bits dealt to the three channels, the highest first. Neighbours
/// differ much, and none is black.
pub fn spare_colour(number: u32) -> [u8; 3] {
    let bits = number.saturating_add(1);
    [0, 1, 2].map(|channel| (0..8).map(|place| ((bits >> (3 * place + channel) & 1) as u8) << (7 - place)).sum())
}
