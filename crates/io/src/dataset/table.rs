//! A table with a row for each box, or for each point.

mod columns;
mod numbers;
mod row;

use std::collections::HashMap;
use std::path::Path;

use self::columns::Columns;
use self::numbers::Style;
use self::row::Row;
use super::labelling::Labelling;
use super::mark::{Mark, Marks};
use super::named_points;
use super::photos::PhotoFinder;
use crate::paths::is_image;
use crate::sheet;
use crate::text;
use crate::{Cause, Note, foreign};

const FORMAT: &str = "a table of boxes or points";
/// Titles and remarks may stand above the headings.
const MOST_TITLE_ROWS: usize = 30;

/// What tells the points of one object from those of others: its photo, its class and its id.
type ObjectKey = (usize, String, String);

struct Headings {
    separator: u8,
    line: usize,
    cells: Vec<String>,
    columns: Columns,
}

pub(super) fn has_headings(start: &str) -> bool {
    headings(start).is_ok()
}

/// The first row that names a photo and a box or a point, or what the nearest miss lacks.
fn headings(text: &str) -> Result<Headings, String> {
    let mut lack = None;
    for separator in sheet::separators(text) {
        let mut rows = sheet::rows(text, separator).take(MOST_TITLE_ROWS).peekable();
        while let Some((line, cells)) = rows.next() {
            let photos = rows.peek().and_then(|(_, below)| below.iter().position(|cell| is_image(Path::new(cell))));
            match Columns::named(&cells, photos) {
                Ok(columns) => return Ok(Headings { separator, line, cells, columns }),
                Err(fault) => lack = lack.or(fault.map(|fault| format!("the headings in line {line} {fault}"))),
            }
        }
    }
    Err(lack.unwrap_or_else(|| {
        "it has no headings, without which four numbers could be two corners or a corner and a size; add a first row \
         such as `image,label,xmin,ymin,xmax,ymax` or `image,label,x,y,width,height`"
            .to_owned()
    }))
}

pub(super) fn read(file: &Path) -> Result<Labelling, Cause> {
    let text = text::read(file)?;
    let Headings { separator, line, cells: names, columns } = headings(&text).map_err(|it| Cause::not(FORMAT, it))?;
    // Tables that were joined repeat their headings.
    let is_data = |(at, cells): &(usize, Vec<String>)| *at > line && *cells != names && !is_remark(cells);
    let rows = || sheet::rows(&text, separator).filter(is_data);
    let style = style(&rows, &names, &columns, separator);
    let in_fractions = style.is_fractions || columns.in_percent;
    let mut labelling = Labelling::new("table");
    let finder = PhotoFinder::of_file(file);
    let mut photos = HashMap::new();
    let mut objects = HashMap::<ObjectKey, usize>::new();
    let mut order = Vec::new();
    for (index, (line, cells)) in rows().enumerate() {
        let place = format!("line {line}");
        let row = Row { cells: &cells, names: &names, columns: &columns, style };
        let swallows_rows =
            |cell: &String| cell.lines().skip(1).any(|it| it.split(char::from(separator)).count() == names.len());
        if cells.iter().any(swallows_rows) {
            return Err(Cause::at(place, "a quote is not closed, which hides the rows below it"));
        }
        // Units stand right below the headings, and a footnote has one cell.
        let is_aside = !row.has_numbers() && (index == 0 || cells[1..].iter().all(String::is_empty));
        let is_photo = |(name, _)| mentions_picture(name) || finder.find(name).is_ok();
        if is_aside && !row.photo().is_ok_and(is_photo) {
            labelling.notes.push(Note::new(file, format!("{place} has no photo and no numbers, and is passed over")));
            continue;
        }
        let photo = row.photo().map(|(name, page)| {
            *photos.entry((name.to_owned(), page)).or_insert_with(|| {
                let marks = Marks { page, in_fractions, ..Marks::new(file, row.size()) };
                labelling.photos.push((finder.find(name), marks));
                labelling.photos.len() - 1
            })
        });
        match (photo, row.mark(&place)) {
            (Err(fault), _) => labelling.report(file, Err(Cause::at(place, fault))),
            (Ok(_), Ok(None)) => {}
            (Ok(photo), Ok(Some(mark))) if columns.has_row_per_point() && !style.are_dots => {
                let at = *objects.entry((photo, mark.label.clone(), row.object().to_owned())).or_insert(order.len());
                match order.get_mut(at) {
                    Some((_, _, Ok(Mark { named_points, .. }))) => named_points.extend(mark.named_points),
                    _ => order.push((photo, place, Ok(mark))),
                }
            }
            (Ok(photo), Ok(Some(mark))) => order.push((photo, place, Ok(mark))),
            (Ok(photo), Err(fault)) => order.push((photo, place, Err(fault))),
        }
    }
    for (photo, place, mark) in order {
        let added = labelling.photos[photo].1.add(mark.and_then(|mark| completed(mark, &columns)), || place);
        labelling.report(file, added);
    }
    if labelling.photos.is_empty() && labelling.problems.is_empty() {
        return Err(Cause::not(FORMAT, "it has no rows below its headings"));
    }
    let fractions =
        || Note::new(file, "no coordinate is much above 1, so they are taken for fractions of the photo's sides");
    let dots = || Note::new(file, "no names tell its points apart, so each is taken for an object");
    labelling.notes.extend(style.are_dots.then(dots));
    labelling
        .notes
        .extend((style.is_fractions && !columns.in_percent).then(fractions).into_iter().chain(finder.notes()));
    Ok(labelling)
}

/// What only all rows together tell.
fn style<Rows>(rows: &dyn Fn() -> Rows, names: &[String], columns: &Columns, separator: u8) -> Style
where
    Rows: Iterator<Item = (usize, Vec<String>)>,
{
    let coordinates = |(_, mut cells): (usize, Vec<String>)| {
        columns.coordinates().filter_map(move |column| cells.get_mut(column).map(std::mem::take))
    };
    let mut style = Style::of(rows().flat_map(coordinates), separator);
    let flags: Vec<_> = columns.points.iter().filter_map(|point| point.visible).collect();
    let has_two = |(_, cells): (usize, Vec<String>)| {
        flags.iter().any(|&at| cells.get(at).and_then(|it| text::number(it)) == Some(2.0))
    };
    style.has_three_states = !flags.is_empty() && rows().any(has_two);
    // A dot's size is in pixels.
    if columns.has_row_per_point() && columns.bounds.is_none() && !style.is_fractions && !columns.in_percent {
        let mut points = rows().filter_map(|(_, cells)| {
            let row = Row { cells: &cells, names, columns, style };
            row.has_numbers().then(|| row.point_name().to_owned())
        });
        // Where points have no names, an id may be that of a landmark.
        let first = points.next().filter(|name| !name.is_empty() || columns.object.is_none());
        style.are_dots = first.is_some_and(|first| points.all(|name| name == first));
    }
    style
}

/// Whether it has the name of one, as a row with another separator does.
fn mentions_picture(cell: &str) -> bool {
    let mut words = cell.split([',', ';', '\t', '|', ' ']).map(Path::new);
    words.any(|word| is_image(word) || foreign::refusal(word).is_some())
}

fn is_remark(cells: &[String]) -> bool {
    sheet::is_total(&cells[0]) || cells[0].starts_with('#') && cells[1..].iter().all(String::is_empty)
}

fn completed(mut mark: Mark, columns: &Columns) -> Result<Mark, String> {
    named_points::check_distinct(&mark.named_points)?;
    if !mark.named_points.is_empty() && (columns.bounds.is_none() || mark.bounds.area() == 0.0) {
        mark.bounds = named_points::bounds(&mark.named_points)?;
    }
    Ok(mark)
}
