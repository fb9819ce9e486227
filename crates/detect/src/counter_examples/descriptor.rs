//! A histogram of oriented gradients over a box, whatever its size, contrast, right angle and facing.

use aog_vision::{Image, Rect, luma};

const CELLS: usize = 8;
const ORIENTATIONS: usize = 4;
const SIDE: usize = 4 * CELLS;
pub(super) const LENGTH: usize = CELLS * CELLS * ORIENTATIONS;
/// No element of a unit vector of so many comes near a half, so they are stored in 512ths.
const STEPS: f32 = 512.0;

pub(super) type Descriptor = [u8; LENGTH];

/// The descriptor of a box, and then those of its other right angles and of its mirror images.
pub(super) fn describe(image: &Image, bounds: Rect) -> [Descriptor; 8] {
    let upright = histogram(&patch(image, bounds));
    std::array::from_fn(|turn| std::array::from_fn(|index| upright[turned(index, turn)]))
}

/// From 0 for the same look to √2, at the turn that fits best.
pub(super) fn distance(known: &[u8], turns: &[Descriptor; 8]) -> f32 {
    let squares = |other: &Descriptor| known.iter().zip(other).map(|(&a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum();
    let least: Option<u32> = turns.iter().map(squares).min();
    (least.unwrap_or(0) as f32).sqrt() / STEPS
}

/// Where an element lies once the box is flipped along x, along y and along its diagonal, by the bits of `turn`.
fn turned(index: usize, turn: usize) -> usize {
    let mut orientation = index % ORIENTATIONS;
    let mut cell = [index / ORIENTATIONS % CELLS, index / ORIENTATIONS / CELLS];
    for axis in (0..2).filter(|axis| turn >> axis & 1 == 1) {
        cell[axis] = CELLS - 1 - cell[axis];
        orientation = (ORIENTATIONS - orientation) % ORIENTATIONS;
    }
    if turn >= 4 {
        cell.reverse();
        orientation = (ORIENTATIONS + ORIENTATIONS / 2 - orientation) % ORIENTATIONS;
    }
    (cell[1] * CELLS + cell[0]) * ORIENTATIONS + orientation
}

/// Mean grey levels, with one more on every side for the gradients.
fn patch(image: &Image, bounds: Rect) -> Vec<f32> {
    /// Each level is the mean of so many samples each way.
    const SAMPLES: usize = 6;
    /// A stroke may lie right on a tight box, so this share of each side is added around it.
    const MARGIN: f32 = 0.08;

    let pixels = |start: f32, length: f32, size: usize| -> Vec<usize> {
        let step = (1.0 + 2.0 * MARGIN) * length / (SIDE * SAMPLES) as f32;
        let at = |sample: usize| start - MARGIN * length + (sample as f32 + 0.5 - SAMPLES as f32) * step;
        (0..(SIDE + 2) * SAMPLES).map(|sample| (at(sample) as usize).min(size - 1)).collect()
    };
    let columns = pixels(bounds.x, bounds.width, image.width());
    let rows = pixels(bounds.y, bounds.height, image.height());
    let mean = |xs: &[usize], ys: &[usize]| {
        aog_numeric::mean(ys.iter().flat_map(|&y| xs.iter().map(move |&x| f32::from(luma(image.pixel(x, y))))))
    };
    rows.chunks(SAMPLES).flat_map(|ys| columns.chunks(SAMPLES).map(move |xs| mean(xs, ys))).collect()
}

/// Votes are shared between the nearest cells and orientations, so that a box that is a little off reads alike.
fn histogram(patch: &[f32]) -> Descriptor {
    let shares = |place: f32| {
        [(place.floor() as isize, 1.0 - place.rem_euclid(1.0)), (place.floor() as isize + 1, place.rem_euclid(1.0))]
    };
    let cells = |pixel: usize| {
        let near = shares((pixel as f32 + 0.5) * CELLS as f32 / SIDE as f32 - 0.5).into_iter();
        near.filter_map(|(cell, share)| Some((usize::try_from(cell).ok().filter(|&cell| cell < CELLS)?, share)))
    };
    let at = |x: usize, y: usize| patch[y * (SIDE + 2) + x];
    let mut sums = [0.0; LENGTH];
    for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))) {
        let across = at(x + 2, y + 1) - at(x, y + 1);
        let down = at(x + 1, y + 2) - at(x + 1, y);
        for (orientation, share) in shares(down.atan2(across) / std::f32::consts::PI * ORIENTATIONS as f32) {
            let orientation = orientation.rem_euclid(ORIENTATIONS as isize) as usize;
            for ((column, wide), (row, tall)) in cells(y).flat_map(|row| cells(x).map(move |column| (column, row))) {
                sums[(row * CELLS + column) * ORIENTATIONS + orientation] += across.hypot(down) * share * wide * tall;
            }
        }
    }
    // Roots of shares (Hellinger's distance), so that a stroke that is there or not outweighs one that is bolder.
    let total = sums.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    sums.map(|sum| ((sum / total).sqrt() * STEPS).round() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_turn_is_the_descriptor_of_the_turned_image() {
        let level = |x: usize, y: usize| [((x * x + 3 * x * y + 7 * y) / 40 % 2 * 200) as u8; 3];
        let bounds = Rect::new(10.0, 10.0, 60.0, 60.0);
        let turns = describe(&Image::from_fn(80, 80, level), bounds);
        for (turn, expected) in turns.iter().enumerate() {
            let flipped = |at: usize, axis: usize| if turn >> axis & 1 == 1 { 79 - at } else { at };
            let image = Image::from_fn(80, 80, |x, y| {
                let [x, y] = [flipped(x, 0), flipped(y, 1)];
                if turn >= 4 { level(y, x) } else { level(x, y) }
            });
            let own = describe(&image, bounds)[0];
            assert!(distance(&own, &[*expected; 8]) < 0.02, "{turn}");
            assert!(turn == 0 || distance(&own, &[turns[0]; 8]) > 0.2, "{turn}");
        }
    }
}
