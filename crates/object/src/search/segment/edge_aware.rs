//! Edge-aware smoothing by recursive filters, as in the domain transform (Gastal and Oliveira), and geodesic distances.

use aog_vision::figure::maths::exp;
use fearless_simd::{Level, dispatch};
use ndarray::{Array2, s};

/// Sweeps down, up, right and left, twice. `update` gets a pixel's value, that of the pixel before it in the sweep,
/// and the `links` entry between them. Sideways sweeps run on the transpose, so that all of them vectorise.
#[inline(always)]
fn sweep(values: Array2<f32>, links: &[Array2<f32>; 2], update: impl Fn(f32, f32, f32) -> f32 + Copy) -> Array2<f32> {
    let mut values = values;
    for _ in 0..2 {
        for links in links {
            let width = values.ncols();
            if let (Some(values), Some(links)) = (values.as_slice_mut(), links.as_slice()) {
                dispatch!(Level::new(), _simd => down_and_up(values, links, width, update));
            }
            values = transposed(&values);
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
    const BLOCK: usize = 8;
    let (rows, columns) = values.dim();
    let whole = rows - rows % BLOCK;
    let mut result = Array2::zeros((columns, rows));
    if let (Some(source), Some(out)) = (values.as_slice(), result.as_slice_mut()) {
        for top in (0..whole).step_by(BLOCK) {
            let lines: [&[f32]; BLOCK] = std::array::from_fn(|line| &source[(top + line) * columns..][..columns]);
            for (x, out) in (0..columns).zip(out.chunks_exact_mut(rows)) {
                out[top..][..BLOCK].copy_from_slice(&lines.map(|line| line[x]));
            }
        }
    }

    result.slice_mut(s![.., whole..]).assign(&values.slice(s![whole.., ..]).t());
    result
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
        let links =
            self.0.each_ref().map(|contrast| contrast.mapv(|contrast| exp(-2.0 * (1.0 / reach + contrast / barrier))));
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
            let values = Array2::from_shape_fn((rows, 5), |(y, x)| (5 * y + x) as f32);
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
