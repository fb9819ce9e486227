//! Boxes that can be read, but are more likely slips of the mouse than objects.

use aog::io::Note;
use aog::vision::Rect;
use aog::{Example, Page};

/// Objects of one class seldom differ from their median by this factor, in size or in proportions.
const FACTOR: f32 = 12.0;
/// Fewer boxes have no median to speak of.
const LEAST_BOXES: usize = 3;

pub(super) struct Measured {
    page: Page,
    label: String,
    bounds: Rect,
    /// Its mean side as a share of its photo's, and its longer side over its shorter.
    size_and_length: [f32; 2],
}

pub(super) fn measure(page: &Page, example: &Example) -> Vec<Measured> {
    let measured = example.objects.iter().map(|object| {
        let bounds @ Rect { width, height, .. } = object.bounds;
        let size_and_length =
            [(bounds.area() / example.image.bounds().area()).sqrt(), (width / height).max(height / width)];
        Measured { page: page.clone(), label: object.label.clone(), bounds, size_and_length }
    });
    measured.collect()
}

pub(super) fn find(mut boxes: Vec<Measured>) -> Vec<Note> {
    boxes.sort_by(|one, other| one.label.cmp(&other.label));
    let mut notes = Vec::new();
    for class in boxes.chunk_by(|one, other| one.label == other.label).filter(|class| class.len() >= LEAST_BOXES) {
        let [usual_size, usual_length] = [0, 1].map(|which| {
            let mut values: Vec<_> = class.iter().map(|it| it.size_and_length[which]).collect();
            *values.select_nth_unstable_by(class.len() / 2, f32::total_cmp).1
        });
        for Measured { page, label, bounds: Rect { x, y, width, height }, size_and_length: [size, length] } in class {
            let oddity = match () {
                () if *length > FACTOR * usual_length => "thinner",
                () if FACTOR * size < usual_size => "smaller",
                () => continue,
            };
            let place = if page.number > 1 { format!(" on page {}", page.number) } else { String::new() };
            let text = format!(
                "the `{label}` at x = {x:.0}, y = {y:.0}{place} is {width:.0}×{height:.0} pixels, far {oddity} than the others"
            );
            notes.push(Note::new(&page.file, text));
        }
    }
    notes
}
