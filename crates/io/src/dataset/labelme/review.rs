//! What it means that a person has gone over a parse: all that is left is true, and all that is gone is false.

use aog_vision::Rect;

use super::document::Parse;
use crate::dataset::mark::{Mark, Marks};
use crate::dataset::photos::composed;

pub(super) fn apply(Parse { classes, finds, .. }: &Parse, marks: &mut Marks) {
    /// A box that shares this much of their union with a find is that find, corrected.
    const SAME: f32 = 0.3;

    // The shape that could not be read may be any of them.
    if marks.holds_more {
        return;
    }
    for (label, [x, y, width, height]) in finds {
        let bounds = Rect::new(*x, *y, *width, *height);
        let answers = |mark: &Mark| (mark.label == *label || mark.is_ignored) && mark.bounds.iou(&bounds) >= SAME;
        if !marks.marks.iter().any(answers) {
            marks.counter_examples.push(Mark::new("aogParse", composed(label), bounds));
        }
    }
    let drawn = marks.marks.iter().filter(|mark| mark.is_object()).map(|mark| &mark.label);
    let mut reviewed: Vec<_> = classes.iter().chain(drawn).map(composed).collect();
    reviewed.sort();
    reviewed.dedup();
    marks.reviewed = Some(reviewed);
}
