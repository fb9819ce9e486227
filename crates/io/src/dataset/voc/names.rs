//! What the values of a picture of classes are called.

use std::collections::HashMap;
use std::path::Path;

use crate::Error;
use crate::dataset::picture::Value;
use crate::dataset::scenes::{hex, spare_colour};
use crate::text;

/// LabelMe's and others' have a name on each line, from 0. CVAT's has `name:r,g,b::`.
const FILES: [&str; 4] = ["class_names.txt", "labelmap.txt", "labels.txt", "classes.txt"];
const CHALLENGE: &str = "background aeroplane bicycle bird boat bottle bus car cat chair cow diningtable dog horse \
                         motorbike person pottedplant sheep sofa train tvmonitor";
const GROUNDS: [&str; 2] = ["background", "_background_"];
const VOID: u32 = 255;

#[derive(PartialEq)]
pub(super) enum Meaning {
    Ground,
    Void,
    Class(String),
}

#[derive(Default)]
pub(super) struct Names {
    in_order: Vec<String>,
    by_colour: HashMap<[u8; 3], String>,
}

impl Names {
    pub(super) fn find(folder: &Path) -> Result<Self, Error> {
        let name = folder.canonicalize().ok().and_then(|it| Some(it.file_name()?.to_string_lossy().into_owned()));
        let challenge = || name.filter(|name| name.starts_with("VOC20")).map(|_| CHALLENGE.replace(' ', "\n"));
        let text = text::read_first(folder, &FILES)?.or_else(challenge).unwrap_or_default();
        let mut names = Self::default();
        let lines = text::lines(&text).map(|(_, line)| line);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#') && *line != "__ignore__") {
            let mut fields = line.split(':');
            let name = fields.next().unwrap_or_default().to_owned();
            let levels = fields.next().unwrap_or_default().split(',').map(|level| level.trim().parse::<u8>().ok());
            let colour = levels.collect::<Option<Vec<_>>>().and_then(|levels| <[u8; 3]>::try_from(levels).ok());
            names.by_colour.extend(colour.map(|colour| (colour, name.clone())));
            names.in_order.push(name);
        }
        // A list of the classes alone leaves out the ground's 0.
        if names.by_colour.is_empty() && names.in_order.first().is_some_and(|first| !is_ground(first)) {
            names.in_order.insert(0, GROUNDS[0].to_owned());
        }
        Ok(names)
    }

    pub(super) fn meaning(&self, value: Value) -> Meaning {
        let by_colour = value.colour.filter(|_| !value.is_plain()).and_then(|colour| self.by_colour.get(&colour));
        let number = number(value);
        match (by_colour.or_else(|| self.in_order.get(number? as usize)), number) {
            (Some(name), _) if is_ground(name) => Meaning::Ground,
            (Some(name), _) => Meaning::Class(name.clone()),
            (None, Some(0)) => Meaning::Ground,
            (None, Some(VOID)) => Meaning::Void,
            (None, Some(number)) => Meaning::Class(number.to_string()),
            (None, None) => Meaning::Class(hex(value.colour.unwrap_or_default())),
        }
    }
}

fn is_ground(name: &str) -> bool {
    GROUNDS.contains(&name.to_lowercase().as_str())
}

/// A picture that has lost its palette still has the challenge's colour for each number.
fn number(value: Value) -> Option<u32> {
    let by_colour = || (1..=VOID).find(|number| value.colour == Some(spare_colour(number - 1)));
    value.number.or_else(by_colour).or_else(|| value.as_number())
}
