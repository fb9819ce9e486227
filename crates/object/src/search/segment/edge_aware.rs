//! Edge-aware smoothing by recursive filters, as in the domain transform (Gastal and Oliveira), and geodesic distances.

use aog_vision::figure::maths::exp;
use fearless_simd::{Level, dispatch, f32x4, prelude::*};
use ndarray::Array2;

/// Sweeps down, up, right and left, twice. `update` gets a pixel's value, that of the pixel before it in the sweep,
/// and the `links` entry between them. Sideways sweeps run on the transpose, so that all of them vectorise.
#[inline(always)]
fn sweep(
    mut values: Array2<f32>,
    links: &[Array2<f32>; 2],
    update: impl Fn(f32, f32, f32) -> f32 + Copy,
) -> Array2<f32> {
    let mut other = Array2::zeros((values.ncols(), values.nrows()));
    for _ in 0..2 {
        for links in links {
            let width = values.ncols();
            if let (Some(values), Some(links)) = (values.as_slice_mut(), links.as_slice()) {
                dispatch!(Level::new(), _simd => down_and_up(values, links, width, update));
            }
            transpose(&values, &mut other);
            std::mem::swap(&mut values, &mut other);
        }
    }
    values
}

#[inline(always)]
fn down_and_up(values: &mut [f32], links: &[f32], width: usize, update: impl Fn(f32, f32, f32) -> f32) {
    let gaps = values.len() / width - 1;
    for (gap, downwards) in (0..gaps).map(|gap| (gap, true)).chain((0..gaps).rev().map(|gap| (gap, false))) {
        let (upper, lower) = values[gap * width..][..2 * width].split_at_mut(width);
        let (from, to) = if downwards { (upper, lower) } else { (lower, upper) };
        for ((to, from), link) in to.iter_mut().zip(from).zip(&links[gap * width..]) {
            *to = update(*to, *from, *link);
        }
    }
}

fn transposed(values: &Array2<f32>) -> Array2<f32> {
    let mut result = Array2::zeros((values.ncols(), values.nrows()));
    transpose(values, &mut result);
    result
}

fn transpose(values: &Array2<f32>, result: &mut Array2<f32>) {
    let (rows, columns) = values.dim();
    let (Some(source), Some(out)) = (values.as_slice(), result.as_slice_mut().filter(|_| rows.min(columns) >= 4))
    else {
        return result.assign(&values.t());
    };
    // The last block overlaps the one before it instead of running short.
    let starts = |side: usize| (0..side).step_by(4).map(move |start| start.min(side - 4));
    dispatch!(Level::new(), simd => for top in starts(rows) {
        let lines: [&[f32]; 4] = std::array::from_fn(|line| &source[(top + line) * columns..][..columns]);
        for left in starts(columns) {
            let load = |line: usize| f32x4::from_slice(simd, &lines[line][left..left + 4]);
            let ((first, second), (third, fourth)) = (load(0).interleave(load(2)), load(1).interleave(load(3)));
            let ((first, second), (third, fourth)) = (first.interleave(third), second.interleave(fourth));
            let out = &mut out[left * rows + top..][..3 * rows + 4];
            for (line, values) in [first, second, third, fourth].into_iter().enumerate() {
                values.store_slice(&mut out[line * rows..line * rows + 4]);
            }
        }
    });
}

/// A blur over about so many pixels down and across, whatever the edges.
pub(super) fn smooth_along(mut values: Array2<f32>, reaches: [f32; 2]) -> Array2<f32> {
    for reach in reaches {
        let width = values.ncols();
        let links = vec![exp(-1.4 / reach); values.len()];
        if let Some(values) = values.as_slice_mut() {
            dispatch!(Level::new(), _simd => down_and_up(values, &links, width, |own, before, link| own + (before - own) * link));
        }
        values = transposed(&values);
    }
    values
}

/// The contrasts between neighbours, laid out for the sweeps.
pub(super) struct Edges([Array2<f32>; 2]);

impl Edges {
    pub(super) fn new([right, below]: &[Array2<f32>; 2]) -> Self {
        Self([below.clone(), transposed(right)])
    }

    /// A blur over about `reach` pixels, in which a contrast of `barrier` counts as far as that reach.
    pub(super) fn smooth(&self, values: &Array2<f32>, reach: f32, barrier: f32) -> Array2<f32> {
        let (start, slope) = (-2.0 / reach, -2.0 / barrier);
        let mut links = self.0.clone();
        for links in links.iter_mut().filter_map(Array2::as_slice_mut) {
            dispatch!(Level::new(), _simd => for link in links { *link = exp(start + slope * *link); });
        }
        sweep(values.clone(), &links, |own, before, link| own + (before - own) * link)
    }

    /// At each pixel, the least over all pixels of their `starts` plus the contrast summed along the way from them.
    pub(super) fn distance(&self, starts: Array2<f32>) -> Array2<f32> {
        sweep(starts, &self.0, |own, before, contrast| own.min(before + contrast))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposes_at_every_height() {
        for rows in 1..20 {
            let values = Array2::from_shape_fn((rows, 1 + rows * 5 % 13), |(y, x)| (20 * y + x) as f32);
            assert_eq!(transposed(&values), values.t());
        }
    }

    #[test]
    fn an_edge_stops_smoothing_and_adds_to_the_distance() {
        let wall = Array2::from_shape_fn((9, 20), |(_, x)| if x == 9 { 50.0 } else { 0.0 });
        let edges = Edges::new(&[wall, Array2::zeros((9, 20))]);
        let point = Array2::from_shape_fn((9, 20), |at| f32::from(at == (4, 8)));
        let smooth = edges.smooth(&point, 10.0, 5.0);
        assert!(smooth[[4, 6]] > 1e-3 && smooth[[4, 10]] < 1e-8);
        let distance = edges.distance(point.mapv(|on| 1000.0 * (1.0 - on)));
        assert!(distance.indexed_iter().all(|((_, x), &distance)| distance == if x > 9 { 50.0 } else { 0.0 }));
    }
}
