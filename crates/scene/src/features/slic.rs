//! SLIC superpixels (Achanta et al.): k-means on colour and place, from a grid. The code calls a superpixel a
//! *segment*.
//!
//! We stop after four rounds, and do not force a superpixel to be connected.

use aog_vision::plane::blur;
use ndarray::{Array2, ArrayView3, Zip};

use super::parameters::Parameters;

const ROUNDS: usize = 4;

/// Each pixel's segment, and their number. None is empty.
pub(crate) fn slic(lab: ArrayView3<f32>, parameters: &Parameters) -> (Array2<u32>, usize) {
    let Parameters { segments, least_step, compactness, .. } = *parameters;
    let (_, height, width) = lab.dim();
    let step = ((width * height) as f32 / segments).sqrt().max(least_step);
    let planes: Vec<_> = lab.outer_iter().map(|plane| blur(plane, 1.0)).collect();
    let points = Zip::indexed(&planes[0]).and(&planes[1]).and(&planes[2]).map_collect(|(y, x), &l, &a, &b| {
        [x as f32 / step, y as f32 / step, l / compactness, 1.5 * a / compactness, 1.5 * b / compactness]
    });
    let [columns, rows] = [width, height].map(|side| (side as f32 / step).round().max(1.0) as usize);
    let mut owners =
        Array2::from_shape_fn((height, width), |(y, x)| (y * rows / height * columns + x * columns / width) as u32);
    for _ in 0..ROUNDS {
        let mut least = Array2::from_elem((height, width), f32::INFINITY);
        for (segment, centre) in (0..).zip(centres(&points, &owners, rows * columns)) {
            let Some(centre) = centre else { continue };
            let near =
                |at: f32, side: usize| ((at - 1.2) * step) as usize..(((at + 1.2) * step) as usize + 1).min(side);
            let window = ndarray::s![near(centre[1], height), near(centre[0], width)];
            Zip::from(points.slice(window)).and(least.slice_mut(window)).and(owners.slice_mut(window)).for_each(
                |point, least, owner| {
                    let square: f32 =
                        point.iter().zip(centre).map(|(value, mean)| (value - mean) * (value - mean)).sum();
                    (*owner, *least) = if square < *least { (segment, square) } else { (*owner, *least) };
                },
            );
        }
    }
    renumbered(owners, rows * columns)
}

fn centres(points: &Array2<[f32; 5]>, owners: &Array2<u32>, count: usize) -> Vec<Option<[f32; 5]>> {
    let mut sums = vec![([0.0; 5], 0.0); count];
    for (point, &owner) in points.iter().zip(owners) {
        let (sum, area) = &mut sums[owner as usize];
        *sum = std::array::from_fn(|axis| sum[axis] + point[axis]);
        *area += 1.0;
    }
    sums.into_iter().map(|(sum, area)| (area > 0.0).then(|| sum.map(|sum| sum / area))).collect()
}

fn renumbered(mut owners: Array2<u32>, most: usize) -> (Array2<u32>, usize) {
    let mut numbers = vec![None; most];
    let mut count = 0;
    for owner in &mut owners {
        *owner = *numbers[*owner as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    (owners, count as usize)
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
