//! SLIC superpixels (Achanta et al.): k-means on colour and place, from a grid. The code calls a superpixel a
//! *segment*.
//!
//! We stop after four rounds, and do not force a superpixel to be connected.

use aog_vision::plane::blur;
use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView3};

use super::parameters::Parameters;

const ROUNDS: usize = 4;

/// Each pixel's segment, and their number. None is empty.
pub(crate) fn slic(lab: ArrayView3<f32>, parameters: &Parameters) -> (Array2<u16>, usize) {
    let Parameters { segments, least_step, compactness, .. } = *parameters;
    let (_, height, width) = lab.dim();
    let step = ((width * height) as f32 / segments).sqrt().max(least_step);
    let gains = [1.0, 1.5, 1.5].map(|gain| gain / compactness);
    let planes: Vec<_> = lab.outer_iter().zip(gains).map(|(plane, gain)| blur(plane, 1.0) * gain).collect();
    let colours = [0, 1, 2].map(|channel| planes[channel].as_slice().unwrap_or_default());
    let [columns, rows] = [width, height].map(|side| (side as f32 / step).round().max(1.0) as usize);
    let first_row: Vec<usize> = (0..width).map(|x| x * columns / width).collect();
    let mut owners =
        Array2::from_shape_fn((height, width), |(y, x)| (y * rows / height * columns + first_row[x]) as u32);
    let Some(places) = owners.as_slice_mut() else { return (Array2::zeros((height, width)), 0) };
    for _ in 0..ROUNDS {
        let mut least = vec![f32::INFINITY; width * height];
        for (segment, centre) in (0..).zip(centres(colours, places, width, rows * columns)) {
            let Some([x, y, centre @ ..]) = centre else { continue };
            let near = |at: f32, side: usize| (at - 1.2 * step) as usize..((at + 1.2 * step) as usize + 1).min(side);
            let [across, down] = [(x, width), (y, height)].map(|(middle, side)| {
                near(middle, side).map(|at| ((at as f32 - middle) / step).powi(2)).collect::<Vec<_>>()
            });
            dispatch!(Level::new(), _simd => for (row, down) in near(y, height).zip(down) {
                let start = row * width + near(x, width).start;
                let (least, places) = (&mut least[start..][..across.len()], &mut places[start..][..across.len()]);
                let [light, red, yellow] = [&colours[0][start..], &colours[1][start..], &colours[2][start..]];
                claim((segment, centre), [light, red, yellow], (&across, down), least, places);
            });
        }
    }
    renumbered(owners, rows * columns)
}

/// Gives a segment those pixels of a row that are nearer to it than their `least` square distance so far.
#[inline(always)]
fn claim(
    (segment, centre): (u32, [f32; 3]),
    [light, red, yellow]: [&[f32]; 3],
    (across, down): (&[f32], f32),
    least: &mut [f32],
    owners: &mut [u32],
) {
    let pixels = across.iter().zip(light).zip(red.iter().zip(yellow));
    for (((across, light), (red, yellow)), (least, owner)) in pixels.zip(least.iter_mut().zip(owners)) {
        let square =
            across + down + (light - centre[0]).powi(2) + (red - centre[1]).powi(2) + (yellow - centre[2]).powi(2);
        // Bits and not a choice, which would become a masked store.
        let is_nearer = ((square - *least).to_bits() as i32 >> 31) as u32;
        *owner ^= (*owner ^ segment) & is_nearer;
        *least = least.min(square);
    }
}

/// The mean column, row and colour of each segment.
fn centres(colours: [&[f32]; 3], owners: &[u32], width: usize, count: usize) -> Vec<Option<[f32; 5]>> {
    let mut sums = vec![([0.0; 5], 0.0); count];
    let mut start = 0;
    for run in owners.chunks_exact(width).flat_map(|row| row.chunk_by(|a, b| a == b)) {
        let (sum, area) = &mut sums[run[0] as usize];
        let length = run.len() as f32;
        sum[0] += length * ((start % width) as f32 + (length - 1.0) / 2.0);
        sum[1] += length * (start / width) as f32;
        sum[2..]
            .iter_mut()
            .zip(colours)
            .for_each(|(sum, plane)| *sum += plane[start..][..run.len()].iter().sum::<f32>());
        *area += length;
        start += run.len();
    }
    sums.into_iter().map(|(sum, area)| (area > 0.0).then(|| sum.map(|sum| sum / area))).collect()
}

fn renumbered(owners: Array2<u32>, most: usize) -> (Array2<u16>, usize) {
    let mut numbers = vec![None; most];
    let mut count = 0u16;
    let owners = owners.mapv(|owner| {
        *numbers[owner as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        })
    });
    (owners, usize::from(count))
}

#[cfg(test)]
mod tests {
    use ndarray::Array3;

    use super::*;

    #[test]
    fn no_segment_reaches_far_over_an_edge() {
        let distance = |y: usize, x: usize| (x as f32 - 43.0).hypot(y as f32 - 30.0) - 21.0;
        let lab = Array3::from_shape_fn((3, 64, 90), |(_, y, x)| if distance(y, x) < 0.0 { 70.0 } else { 20.0 });
        let (owners, count) = slic(lab.view(), &Parameters::default());
        let mut sides = vec![[false; 2]; count];
        for ((y, x), &owner) in owners.indexed_iter().filter(|((y, x), _)| distance(*y, *x).abs() > 1.5) {
            sides[owner as usize][usize::from(distance(y, x) < 0.0)] = true;
        }
        assert!(count > 60 && !sides.contains(&[true, true]));
    }
}
