//! The lines of a TPS file: `KEY=value`, or a pair of coordinates for the last `LM=` or `POINTS=`.

use aog_vision::Point;

use crate::text::{self, quoted};
use crate::{Cause, Scale};

const FORMAT: &str = "a TPS file";
/// TPS has no key for the page of a TIFF, so a comment ends with this and its number.
pub(super) const PAGE: &str = ", page ";

#[derive(Default)]
pub(super) struct Record {
    line: usize,
    /// `None` is missing.
    pub(super) landmarks: Vec<Option<Point>>,
    pub(super) curves: Vec<Vec<Option<Point>>>,
    pub(super) image: Option<String>,
    pub(super) page: usize,
    pub(super) id: Option<String>,
    pub(super) scale: Option<Scale>,
    /// The first thing that is wrong with its points.
    pub(super) fault: Option<String>,
}

impl Record {
    pub(super) fn place(&self) -> String {
        format!("the specimen in line {}", self.line)
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Point> {
        self.landmarks.iter().chain(self.curves.iter().flatten()).flatten()
    }

    pub(super) fn curve_lengths(&self) -> Vec<usize> {
        self.curves.iter().map(Vec::len).collect()
    }

    /// The points of a block that declares their `count`.
    fn block(&mut self, count: &str, lines: &[&str]) -> Vec<Option<Point>> {
        let read = pairs(lines).and_then(|points| match count.parse() == Ok(points.len()) {
            true => Ok(points),
            false => Err(format!("it announces {} points, and has {}", quoted(count), points.len())),
        });
        read.map_err(|fault| self.fault.get_or_insert(fault)).unwrap_or_default()
    }
}

pub(super) fn records(text: &str) -> Result<Vec<Record>, Cause> {
    let mut records = Vec::<Record>::new();
    let mut is_in_curves = false;
    let mut lines = text::lines(text).filter(|(_, line)| !line.is_empty()).peekable();
    while let Some((line, words)) = lines.next() {
        let Some((key, value)) = words.split_once('=') else { continue };
        let value = value.trim();
        let below: Vec<_> = std::iter::from_fn(|| lines.next_if(|it| !it.1.contains('='))).map(|it| it.1).collect();
        let key = key.trim().to_ascii_uppercase();
        match key.as_str() {
            "LM3" => return Err(Cause::not(FORMAT, format!("line {line} has landmarks in 3D, and photos have 2D"))),
            "LM" => records.push(Record { line, page: 1, ..Record::default() }),
            _ => {}
        }
        let Some(record) = records.last_mut() else { continue };
        let named = || Some(value.trim_matches('"').to_owned()).filter(|name| !name.is_empty());
        match key.as_str() {
            "LM" => record.landmarks = record.block(value, &below),
            // The points of an outline are wherever its tracing put them, and so are no landmarks.
            "CURVES" | "OUTLINES" => is_in_curves = key == "CURVES",
            "POINTS" if is_in_curves => {
                let curve = record.block(value, &below);
                record.curves.push(curve);
            }
            "IMAGE" => record.image = named(),
            "ID" => record.id = named(),
            "SCALE" => record.scale = value.replace(',', ".").parse().ok().and_then(Scale::without_unit),
            "COMMENT" => record.page = value.rsplit_once(PAGE).and_then(|it| it.1.parse().ok()).unwrap_or(1),
            _ => {}
        }
    }
    if records.is_empty() { Err(Cause::not(FORMAT, "no line starts with `LM=`")) } else { Ok(records) }
}

fn pairs(lines: &[&str]) -> Result<Vec<Option<Point>>, String> {
    let coordinate = |word: &str| match word.to_ascii_lowercase().as_str() {
        "na" | "nan" | "?" => Ok(None),
        // tpsDig marks a missing landmark with −1.
        _ => text::number(word.trim_end_matches(','))
            .map(|number| (number >= 0.0).then_some(number))
            .ok_or_else(|| format!("it has {}, where a coordinate is needed", quoted(word))),
    };
    let numbers = lines.iter().flat_map(|line| line.split_whitespace()).map(coordinate);
    let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
    match numbers.as_chunks() {
        (pairs, []) => Ok(pairs.iter().map(|&[x, y]| Some(Point::new(x?, y?))).collect()),
        _ => Err("one of its points lacks a coordinate".to_owned()),
    }
}
