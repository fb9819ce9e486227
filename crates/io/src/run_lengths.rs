//! COCO's run-length encoding.

use aog_vision::Mask;

/// A mask as the `counts` string of COCO's compressed run-length encoding.
///
/// ```
/// // Column by column: three pixels of ground, two of the object, one of ground.
/// let mask = aog_vision::Mask::from_fn(2, 3, |x, y| x == 1 && y < 2);
/// assert_eq!(aog_io::run_lengths(&mask), "321");
/// ```
pub fn run_lengths(mask: &Mask) -> String {
    let (runs, mut text) = (column_runs(mask), String::new());
    for (index, &run) in runs.iter().enumerate() {
        // From the fourth on, a run is stored as its difference from the last of the same colour.
        push_number(&mut text, run as i64 - if index > 2 { runs[index - 2] as i64 } else { 0 });
    }
    text
}

/// The lengths of alternating runs of ground and object, down each column in turn.
fn column_runs(mask: &Mask) -> Vec<usize> {
    let bounds = mask.bounds().unwrap_or_default();
    let span = |start: f32, length: f32| start as usize..start as usize + length as usize;
    let mut edges = vec![0];
    for x in span(bounds.x, bounds.width) {
        for y in span(bounds.y, bounds.height).filter(|&y| mask.get(x, y)) {
            let at = x * mask.height() + y;
            match edges.as_mut_slice() {
                [_, .., end] if *end == at => *end += 1,
                _ => edges.extend([at, at + 1]),
            }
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
    }

    proptest! {
        #[test]
        fn runs_spell_out_the_mask(width in 1..6usize, height in 1..6usize, bits: u32) {
            let mask = Mask::from_fn(width, height, |x, y| bits >> (x * height + y) & 1 == 1);
            let runs = column_runs(&mask);
            prop_assert!(!runs[1..].contains(&0));
            let spelled = runs.iter().enumerate().flat_map(|(index, &run)| vec![index as u32 % 2; run]);
            prop_assert!(spelled.eq((0..width * height).map(|at| bits >> at & 1)));
        }
    }
}
