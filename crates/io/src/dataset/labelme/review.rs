//! What it means that a person has gone over a parse: all that is left is true, and all that is gone is false.

use std::collections::{BTreeSet, HashMap};

use aog_vision::Rect;
use serde_json::Value;

use super::document::{Parse, SCORE};
use crate::dataset::labelling::denies;
use crate::dataset::mark::{Mark, Marks};
use crate::dataset::photos::composed;
use crate::dataset::spelling::plain;
use crate::text::quoted;

/// LabelMe gives a copy the group of its original, which would make one object of both. It copies the score too.
pub(super) fn set_copies_apart(shapes: &mut [Value]) {
    let mut finds = HashMap::<String, usize>::new();
    for shape in shapes.iter_mut().filter(|shape| !shape["group_id"].is_null()) {
        let group = shape["group_id"].to_string();
        let count = finds.entry(group.clone()).or_default();
        *count += usize::from(shape["description"].as_str().is_some_and(|words| words.starts_with(SCORE)));
        if *count > 1 {
            shape["group_id"] = format!("{group}, copy {count}").into();
        }
    }
}

/// Points without a box are of the parse's only class, unless they are what is left of a find.
pub(super) fn complete(mut mark: Mark, parse: &Parse, shapes: &[Value]) -> Result<Mark, String> {
    if mark.label.is_empty() && !mark.is_ignored {
        let index = mark.place.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<usize>().ok();
        let group = index.and_then(|index| shapes.get(index)?["group_id"].as_u64()).unwrap_or(0);
        if (1..=parse.finds.len() as u64).contains(&group) {
            return Err(format!(
                "the box of group {group} is gone, but not its points; delete them too, or draw it again"
            ));
        }
        match &parse.classes[..] {
            [] => {}
            [only] => only.clone_into(&mut mark.label),
            _ => return Err("these points lie in no box that would tell their class; draw one around them".to_owned()),
        }
    }
    Ok(mark)
}

/// Words for each name that the model does not have, which is a slip more often than not.
pub(super) fn novelties(parse: &Parse, marks: &Marks) -> BTreeSet<String> {
    let objects = marks.marks.iter().filter(|mark| mark.is_object() && !denies(&mark.label));
    let (known, new): (Vec<_>, Vec<_>) =
        objects.partition(|mark| parse.classes.is_empty() || parse.classes.contains(&mark.label));
    let usual: BTreeSet<_> = parse.points.iter().map(|name| plain(name)).collect();
    let points = known.into_iter().flat_map(|mark| &mark.named_points).map(|(name, _)| name);
    let points = points.filter(|name| !usual.is_empty() && !usual.contains(&plain(name))).map(|name| ("point", name));
    let names = new.into_iter().map(|mark| ("class", &mark.label)).chain(points);
    names
        .map(|(kind, name)| {
            format!("the parse has no {kind} {}, so that is a new one; check its spelling", quoted(name))
        })
        .collect()
}

pub(super) fn apply(Parse { classes, finds, .. }: &Parse, marks: &mut Marks) {
    /// A box that shares this much of their union with a find is that find, corrected; or even as it was.
    const SAME: f32 = 0.3;
    const UNTOUCHED: f32 = 0.9;

    let finds: Vec<_> =
        finds.iter().map(|(label, [x, y, width, height])| (label, Rect::new(*x, *y, *width, *height))).collect();
    let denials: Vec<_> = marks.marks.iter().filter(|mark| denies(&mark.label)).map(|mark| mark.bounds).collect();
    marks.marks.retain(|mark| {
        let is_denied =
            denials.iter().any(|denial| denial.intersection(&mark.bounds).area() > 0.5 * mark.bounds.area());
        !(is_denied
            && finds.iter().any(|&(label, bounds)| mark.label == *label && mark.bounds.iou(&bounds) >= UNTOUCHED))
    });
    // The shape that could not be read may be any of them.
    if marks.holds_more {
        return;
    }
    for (label, bounds) in finds {
        let answers = |mark: &Mark| (mark.label == *label || mark.is_ignored) && mark.bounds.iou(&bounds) >= SAME;
        if !marks.marks.iter().any(answers) {
            marks.counter_examples.push(Mark::new("aogParse", composed(label), bounds));
        }
    }
    let drawn = marks.marks.iter().filter(|mark| mark.is_object() && !denies(&mark.label)).map(|mark| &mark.label);
    marks.reviewed = Some(classes.iter().chain(drawn).map(composed).collect::<BTreeSet<_>>().into_iter().collect());
}
