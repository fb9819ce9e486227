//! COCO's run-length encoding.

use std::ops::Range;

use aog_vision::{Mask, Rect};

use crate::turn::Size;

/// A mask as the `counts` string of COCO's compressed run-length encoding.
///
/// ```
/// // Column by column: three pixels of ground, two of the object, one of ground.
/// let mask = aog_vision::Mask::from_fn(2, 3, |x, y| x == 1 && y < 2);
/// assert_eq!(aog_io::run_lengths(&mask), "321");
/// ```
pub fn run_lengths(mask: &Mask) -> String {
    let runs = column_runs(mask);
    let mut text = String::new();
    for (index, &run) in runs.iter().enumerate() {
        // From the fourth on, a run is stored as its difference from the last of the same colour.
        push_number(&mut text, run as i64 - if index > 2 { runs[index - 2] as i64 } else { 0 });
    }
    text
}

/// The mask of a width and height that [`run_lengths`] wrote as `counts`; nothing if they do not fill it exactly.
///
/// ```
/// let mask = aog_io::mask_from_run_lengths("321", 2, 3).unwrap();
/// assert_eq!(mask.pixels().collect::<Vec<_>>(), [(1, 0), (1, 1)]);
/// ```
pub fn mask_from_run_lengths(counts: &str, width: usize, height: usize) -> Option<Mask> {
    Some(ColumnRuns::new((width, height), &read_counts(counts)?)?.to_mask())
}

/// A mask as the stretches of it in each column.
#[derive(Debug, Clone)]
pub(crate) struct ColumnRuns {
    pub(crate) size: Size,
    /// Counted down each column in turn.
    stretches: Vec<Range<usize>>,
}

impl ColumnRuns {
    /// From the lengths of alternating runs of ground and object, if they fill the size.
    pub(crate) fn new(size: Size, lengths: &[usize]) -> Option<Self> {
        let mut at = 0usize;
        let mut stretches = Vec::new();
        for (index, &length) in lengths.iter().enumerate() {
            let end = at.checked_add(length)?;
            stretches.extend((index % 2 == 1 && length > 0).then_some(at..end));
            at = end;
        }
        (size.0.checked_mul(size.1)? == at).then_some(Self { size, stretches })
    }

    pub(crate) fn bounds(&self) -> Rect {
        let (columns, rows) = self.window();
        Rect::new(columns.start as f32, rows.start as f32, columns.len() as f32, rows.len() as f32)
    }

    pub(crate) fn to_mask(&self) -> Mask {
        let (width, height) = self.size;
        let (columns, rows) = self.window();
        let place = |x: usize, y: usize| (x - columns.start) * rows.len() + y - rows.start;
        let mut inside = vec![false; columns.len() * rows.len()];
        for stretch in &self.stretches {
            // One that goes on into the next column makes the window as high as the mask.
            inside[place(stretch.start / height, stretch.start % height)..][..stretch.len()].fill(true);
        }
        Mask::from_window(width, height, columns.clone(), rows.clone(), |x, y| inside[place(x, y)])
    }

    fn window(&self) -> (Range<usize>, Range<usize>) {
        let (Some(first), Some(last), height) = (self.stretches.first(), self.stretches.last(), self.size.1) else {
            return (0..0, 0..0);
        };
        let rows = |stretch: &Range<usize>| match (stretch.start % height, stretch.len()) {
            (top, length) if length <= height - top => top..top + length,
            _ => 0..height,
        };
        let rows = self.stretches.iter().map(rows).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        (first.start / height..last.end.div_ceil(height), rows.unwrap_or_default())
    }
}

/// The lengths in a `counts` string.
pub(crate) fn read_counts(text: &str) -> Option<Vec<usize>> {
    let mut lengths = Vec::<usize>::new();
    let mut number = 0i64;
    let mut shift = 0;
    for character in text.bytes() {
        let bits = character.checked_sub(b'0').filter(|&bits| bits < 0x40 && shift < 60)?;
        number |= i64::from(bits & 0x1f) << shift;
        shift += 5;
        if bits & 0x20 == 0 {
            number -= i64::from(bits >> 4) << shift;
            let earlier = if lengths.len() > 2 { lengths[lengths.len() - 2] } else { 0 };
            lengths.push(earlier.checked_add_signed(number.try_into().ok()?)?);
            number = 0;
            shift = 0;
        }
    }
    (shift == 0).then_some(lengths)
}

/// The lengths of alternating runs of ground and object, down each column in turn.
fn column_runs(mask: &Mask) -> Vec<usize> {
    let mut edges = vec![0];
    for (x, rows) in mask.column_runs() {
        let (start, end) = (x * mask.height() + rows.start, x * mask.height() + rows.end);
        match edges.as_mut_slice() {
            [_, .., last] if *last == start => *last = end,
            _ => edges.extend([start, end]),
        }
    }
    let pixels = mask.width() * mask.height();
    if edges.last() != Some(&pixels) {
        edges.push(pixels);
    }
    edges.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// Five bits a character, lowest first, in two's complement; a sixth bit says that more follow.
fn push_number(text: &mut String, mut number: i64) {
    loop {
        let bits = (number & 0x1f) as u8;
        number >>= 5;
        let more = number != if bits & 0x10 == 0 { 0 } else { -1 };
        text.push(char::from(b'0' + bits + if more { 0x20 } else { 0 }));
        if !more {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn long_and_shrinking_runs_match_pycocotools() {
        let mask = Mask::from_fn(40, 50, |x, y| (3..7).contains(&x) && (x * x..45).contains(&y) || (x, y) == (39, 49));
        assert_eq!(run_lengths(&mask), "o4T1e0I9G;E]b1H");
        assert_eq!(mask_from_run_lengths("o4T1e0I9G;E]b1H", 40, 50), Some(mask));
        assert_eq!(mask_from_run_lengths("o4T1e0I9G;E]b1", 40, 50), None);
    }

    proptest! {
        #[test]
        fn runs_spell_out_the_mask(width in 1..6usize, height in 1..6usize, bits: u32) {
            let mask = Mask::from_fn(width, height, |x, y| bits >> (x * height + y) & 1 == 1);
            let decoded = mask_from_run_lengths(&run_lengths(&mask), width, height);
            prop_assert_eq!(decoded.as_ref(), Some(&mask));
            let runs = column_runs(&mask);
            prop_assert!(!runs[1..].contains(&0));
            let spelled = runs.iter().enumerate().flat_map(|(index, &run)| vec![index as u32 % 2; run]);
            prop_assert!(spelled.eq((0..width * height).map(|at| bits >> at & 1)));
        }
    }
}
