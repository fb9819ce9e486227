//! Ruled lines, such as staves and the squares of a pad, which a cut-out symbol must leave behind.

use aog_numeric::median;
use ndarray::{Array2, ArrayView2, ArrayViewMut2};

/// Fainter pixels are paper. A ruling is often thinner than a pixel.
const FAINT: f32 = 0.2;
/// A ruling has ink along this share of its length.
const DENSE: f32 = 0.9;
/// Where a ruling is thicker than so many times its usual, and so many pixels more, a stroke lies on it.
const THICKEST: (f32, f32) = (1.4, 0.5);

/// The ink without the level and upright lines of at least this length, but with the strokes that cross them.
pub(super) fn without_rulings(ink: ArrayView2<f32>, length: usize) -> Array2<f32> {
    let mut rest = ink.to_owned();
    erase_level(rest.view_mut(), length);
    let mut turned = rest.t().as_standard_layout().into_owned();
    erase_level(turned.view_mut(), length);
    turned.t().as_standard_layout().into_owned()
}

/// Staff removal by run lengths: an upright run of ink on a ruling goes if it is no thicker than those usually are.
fn erase_level(mut ink: ArrayViewMut2<f32>, length: usize) {
    let ruled = ruled(ink.view(), length);
    let (height, width) = ink.dim();
    let mut runs = Vec::new();
    let mut starts = vec![0; width];
    for y in 0..=height {
        for (x, start) in starts.iter_mut().enumerate().filter(|&(x, _)| y == height || ink[[y, x]] < FAINT) {
            let run = std::mem::replace(start, y + 1)..y;
            if run.clone().any(|y| ruled[[y, x]]) {
                runs.push((run.clone().map(|y| ink[[y, x]]).sum::<f32>(), x, run));
            }
        }
    }
    let usual = median(runs.iter().map(|run| run.0));
    for (_, x, run) in runs.into_iter().filter(|run| run.0 <= THICKEST.0 * usual + THICKEST.1) {
        (run.start.saturating_sub(1)..height.min(run.end + 1)).for_each(|y| ink[[y, x]] = 0.0);
    }
}

/// The pixels in a level stretch of this length that has ink nearly all along it, give or take two rows.
fn ruled(ink: ArrayView2<f32>, length: usize) -> Array2<bool> {
    let (height, width) = ink.dim();
    let mut ruled = Array2::from_elem((height, width), false);
    let mut inked = vec![false; width];
    for y in 0..height {
        inked.fill(false);
        for near in y.saturating_sub(2)..height.min(y + 3) {
            inked.iter_mut().zip(ink.row(near)).for_each(|(any, &it)| *any |= it >= FAINT);
        }
        let mut count = 0;
        let mut marked = 0;
        for x in 0..width {
            count += usize::from(inked[x]);
            count -= usize::from(x >= length && inked[x - length]);
            if count as f32 >= DENSE * length as f32 {
                (marked.max(x.saturating_sub(length))..=x).for_each(|x| ruled[[y, x]] = true);
                marked = x;
            }
        }
    }
    ruled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_goes_and_a_stroke_across_it_stays_whole() {
        let is_stroke = |y: usize, x: usize| (20..60).contains(&y) && (y / 4 + 30..y / 4 + 34).contains(&x);
        let is_grid = |y: usize, x: usize| y % 25 == 10 + x / 60 || x % 40 == 15;
        let ink = Array2::from_shape_fn(
            (120, 120),
            |(y, x)| if is_stroke(y, x) { 1.0 } else { 0.7 * f32::from(is_grid(y, x)) },
        );
        let rest = without_rulings(ink.view(), 80);
        assert!(rest.indexed_iter().all(|((y, x), &tone)| !is_stroke(y, x) || tone == 1.0));
        assert!(rest.iter().filter(|&&tone| tone == 0.7).count() < 10);
    }
}
