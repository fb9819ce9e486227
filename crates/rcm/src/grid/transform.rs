//! The distance transform: the cheapest place for a child, for every place of its parent.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::{Spring, Window};

const LANES: usize = 8;

/// A map of energies over a window.
#[derive(Clone, Copy)]
pub(super) struct Map<'a> {
    pub(super) window: Window,
    pub(super) energies: &'a [f32],
}

/// Buffers that one solve reuses for all its transforms.
#[derive(Default)]
pub(super) struct Scratch {
    padded: Vec<f32>,
    across: Vec<f32>,
    costs: [Vec<f32>; 2],
}

/// Adds `min(ceiling, min over c of child[c] + spring(p, c))` to `sums[p]` for each cell `p` of `parent`.
#[inline(always)]
pub(super) fn add<S: Simd>(
    simd: S,
    child: Map,
    spring: &Spring,
    ceiling: f32,
    parent: Window,
    sums: &mut [f32],
    scratch: &mut Scratch,
) {
    match spring.reach.or_else(|| useful_reach(child, spring, parent)) {
        Some(reach) => add_bounded(simd, child, spring, reach, ceiling, parent, sums, scratch),
        None => add_unbounded(child, spring, ceiling, parent, sums),
    }
}

/// The reach beyond which a stretch costs more than the child's best cell could gain over its worst, if that is short.
#[inline(always)]
fn useful_reach(child: Map, spring: &Spring, parent: Window) -> Option<[u16; 2]> {
    /// Up to here, trying every stretch is faster than the lower envelope.
    const LONGEST: f32 = 96.0;

    let [mut least, mut greatest] = [[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]];
    for block in child.energies.chunks(LANES) {
        for ((least, greatest), &energy) in least.iter_mut().zip(&mut greatest).zip(block) {
            (*least, *greatest) = (least.min(energy), greatest.max(energy));
        }
    }
    let gain = greatest.into_iter().fold(f32::NEG_INFINITY, f32::max) - least.into_iter().fold(f32::INFINITY, f32::min);
    let spans =
        |window: Window| [(window.corner().x, window.width() as i32), (window.corner().y, window.height() as i32)];
    let reach = |axis: usize| {
        let ((from, count), (first, length)) = (spans(parent)[axis], spans(child.window)[axis]);
        let rest = from + spring.rest(axis);
        // The farthest that a parent's rest lies from any cell of the child, rounding included.
        let gap = (first - rest).max(rest + count - first - length).max(0) as f32 + 0.5;
        let reach = (gain / spring.stiffness[axis] + gap * gap).sqrt() + 0.5;
        (reach <= LONGEST).then_some(reach as u16)
    };
    Some([reach(0)?, reach(1)?])
}

/// Tries every stretch along x and then along y, eight parents at a time.
#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "the arguments of `add`, and the reach that it unpacked")]
fn add_bounded<S: Simd>(
    simd: S,
    child: Map,
    spring: &Spring,
    reach: [u16; 2],
    ceiling: f32,
    parent: Window,
    sums: &mut [f32],
    scratch: &mut Scratch,
) {
    let Scratch { padded, across, costs } = scratch;
    let first = [0, 1].map(|axis| spring.rest(axis) - i32::from(reach[axis]));
    for (axis, costs) in costs.iter_mut().enumerate() {
        costs.clear();
        costs.extend((0..=2 * i32::from(reach[axis])).map(|step| spring.stretch(axis, first[axis] + step)));
    }
    let stride = parent.width().next_multiple_of(LANES);
    let (left, top) = (parent.corner().x + first[0], parent.corner().y + first[1]);
    let wanted = Window::new(left, top, stride + costs[0].len(), parent.height() + costs[1].len() - 1);
    let held = wanted.intersection(&child.window);
    let rows = if held.area() == 0 { 0 } else { held.height() };

    padded.clear();
    padded.resize(rows * wanted.width(), f32::INFINITY);
    let start = child.window.index(held.corner()).unwrap_or(0);
    for (row, line) in padded.chunks_exact_mut(wanted.width()).enumerate() {
        let source = &child.energies[start + row * child.window.width()..][..held.width()];
        line[(held.corner().x - wanted.corner().x) as usize..][..source.len()].copy_from_slice(source);
    }

    across.resize(rows * stride, 0.0);
    for (line, out) in padded.chunks_exact(wanted.width()).zip(across.chunks_exact_mut(stride)) {
        for (block, out) in out.chunks_exact_mut(LANES).enumerate() {
            let mut least = f32x8::splat(simd, f32::INFINITY);
            for (values, &cost) in line[block * LANES..].windows(LANES).zip(&costs[0]) {
                least = least.min(f32x8::from_slice(simd, values) + cost);
            }
            least.store_slice(out);
        }
    }

    let skipped = (held.corner().y - wanted.corner().y) as usize;
    for (y, sums) in sums.chunks_exact_mut(parent.width()).enumerate() {
        let costs = costs[1].get(skipped.saturating_sub(y)..).unwrap_or_default();
        let lines = across.get(y.saturating_sub(skipped) * stride..).unwrap_or_default();
        let costs = &costs[..costs.len().min(rows.saturating_sub(y.saturating_sub(skipped)))];
        for (block, sums) in sums.chunks_mut(LANES).enumerate() {
            let mut least = f32x8::splat(simd, ceiling);
            for (line, &cost) in costs.iter().enumerate() {
                least = least.min(f32x8::from_slice(simd, &lines[line * stride + block * LANES..][..LANES]) + cost);
            }
            if sums.len() == LANES {
                (f32x8::from_slice(simd, sums) + least).store_slice(sums);
            } else {
                sums.iter_mut().zip(least.as_slice()).for_each(|(sum, least)| *sum += least);
            }
        }
    }
}

fn add_unbounded(child: Map, spring: &Spring, ceiling: f32, parent: Window, sums: &mut [f32]) {
    let (from, to) = (child.window.corner(), parent.corner());
    let shifts = [f64::from(to.x - from.x), f64::from(to.y - from.y)];
    let along = |axis: usize, values: &[f32], count: usize| {
        lower_envelope(values, spring.stiffness[axis].into(), shifts[axis] + f64::from(spring.offset[axis]), count)
    };
    let rows = child.energies.chunks_exact(child.window.width().max(1));
    let across: Vec<Vec<f32>> = rows.map(|row| along(0, row, parent.width())).collect();
    for x in 0..parent.width() {
        let column: Vec<f32> = across.iter().map(|row| row[x]).collect();
        for (y, least) in along(1, &column, parent.height()).into_iter().enumerate() {
            sums[y * parent.width() + x] += least.min(ceiling);
        }
    }
}

/// `min over i of values[i] + stiffness · (i − shift − p)²` for `p` in `0..count`, in linear time: the parabolas
/// that are ever lowest are found in one sweep, with the place from which each is (Felzenszwalb and Huttenlocher).
fn lower_envelope(values: &[f32], stiffness: f64, shift: f64, count: usize) -> Vec<f32> {
    struct Parabola {
        vertex: f64,
        height: f64,
        from: f64,
    }
    if stiffness == 0.0 {
        return vec![values.iter().copied().fold(f32::INFINITY, f32::min); count];
    }
    let mut lowest: Vec<Parabola> = Vec::new();
    for (index, &value) in values.iter().enumerate().filter(|(_, value)| value.is_finite()) {
        let mut next = Parabola { vertex: index as f64 - shift, height: value.into(), from: f64::NEG_INFINITY };
        while let Some(last) = lowest.last() {
            let apart = next.vertex - last.vertex;
            let crossing = (next.height - last.height) / (2.0 * stiffness * apart) + (next.vertex + last.vertex) / 2.0;
            if crossing > last.from {
                next.from = crossing;
                break;
            }
            lowest.pop();
        }
        lowest.push(next);
    }
    let mut current = 0;
    let at = |place: usize| {
        while lowest.get(current + 1).is_some_and(|next| next.from <= place as f64) {
            current += 1;
        }
        lowest.get(current).map_or(f64::INFINITY, |it| it.height + stiffness * (it.vertex - place as f64).powi(2))
            as f32
    };
    (0..count).map(at).collect()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn every_back_end_equals_the_plain_minimum_at_every_width() {
        for (width, level) in (1..40).flat_map(|width| [(width, Level::new()), (width, Level::baseline())]) {
            for case in 0..24 {
                let n = case as i32;
                let parent = Window::new(n % 5 - 2, n % 3, width, 1 + case % 4);
                let window = Window::new(n % 7 - 3, n - 12, (width + case * 5) % 31, 1 + case % 9);
                let energy = |i: usize| {
                    if i % 13 == 5 && case % 3 != 1 { f32::INFINITY } else { ((i * i * 7 + case) % 19) as f32 }
                };
                let energies: Vec<f32> = (0..window.area()).map(energy).collect();
                let loose = Spring::new([0.3 * n as f32 - 3.0, 0.7 * n as f32 - 9.0], [0.4, 0.3 * (case % 3) as f32]);
                let spring = if case % 2 == 0 { loose } else { loose.within([case as u16 % 5, case as u16 % 7]) };
                let ceiling = if case % 4 < 2 { f32::INFINITY } else { 9.0 };

                let mut sums = vec![1.0; parent.area()];
                let child = Map { window, energies: &energies };
                dispatch!(level, simd => add(simd, child, &spring, ceiling, parent, &mut sums, &mut Scratch::default()));
                for (at, got) in parent.cells().zip(sums) {
                    let places = window.cells().zip(&energies);
                    let wanted = 1.0 + places.map(|(cell, own)| own + spring.energy(at, cell)).fold(ceiling, f32::min);
                    assert!(
                        got == wanted || (got - wanted).abs() < 1e-3,
                        "width {width}, case {case}: {got} ≠ {wanted}"
                    );
                }
            }
        }
    }
}
