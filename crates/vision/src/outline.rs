//! Connected components, and contour tracing.

use ndarray::{Array2, ArrayView2};

use crate::Point;

/// Labels the eight-connected pieces of the true pixels from 1, largest first; the rest are 0.
pub fn pieces(figure: ArrayView2<bool>) -> Array2<usize> {
    let mut labels = Array2::zeros(figure.dim());
    let mut sizes = vec![usize::MAX];
    let mut stack = Vec::new();
    for (seed, _) in figure.indexed_iter().filter(|(_, on)| **on) {
        if labels[seed] != 0 {
            continue;
        }
        let label = sizes.len();
        let mut size = 0;
        labels[seed] = label;
        stack.push(seed);
        while let Some((y, x)) = stack.pop() {
            size += 1;
            for y in y.saturating_sub(1)..(y + 2).min(figure.nrows()) {
                for x in x.saturating_sub(1)..(x + 2).min(figure.ncols()) {
                    if figure[[y, x]] && labels[[y, x]] == 0 {
                        labels[[y, x]] = label;
                        stack.push((y, x));
                    }
                }
            }
        }
        sizes.push(size);
    }
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&label| std::cmp::Reverse(sizes[label]));
    let mut rank = vec![0; sizes.len()];
    order.into_iter().enumerate().for_each(|(place, label)| rank[label] = place);
    labels.mapv_into(|label| rank[label])
}

/// `count` evenly spaced points around the largest piece of the true pixels, clockwise on screen; none if there is
/// no such pixel.
pub fn outline(figure: ArrayView2<bool>, count: usize) -> Vec<Point> {
    let labels = pieces(figure);
    let Some(((top, left), _)) = labels.indexed_iter().find(|&(_, &label)| label == 1) else { return Vec::new() };
    let inside = |x: isize, y: isize| labels.get((y as usize, x as usize)) == Some(&1);
    // Walk the cracks between pixels with the piece on the right, noting the middle of each.
    let start = ((left as isize, top as isize), (1isize, 0isize));
    let ((mut x, mut y), (mut step_x, mut step_y)) = start;
    let mut path = Vec::new();
    loop {
        path.push(Point::new(x as f32 + step_x as f32 / 2.0, y as f32 + step_y as f32 / 2.0));
        (x, y) = (x + step_x, y + step_y);
        let ahead = |side: isize| inside(x + (step_x - side * step_y - 1) / 2, y + (step_y + side * step_x - 1) / 2);
        if ahead(-1) {
            (step_x, step_y) = (step_y, -step_x);
        } else if !ahead(1) {
            (step_x, step_y) = (-step_y, step_x);
        }
        if ((x, y), (step_x, step_y)) == start {
            return evenly_spaced(&path, count);
        }
    }
}

fn evenly_spaced(path: &[Point], count: usize) -> Vec<Point> {
    let sides = || path.iter().zip(path.iter().cycle().skip(1)).map(|(&from, &to)| (from, to - from));
    let spacing = sides().map(|(_, side)| f64::from(side.length())).sum::<f64>() / count as f64;
    let mut points = Vec::with_capacity(count);
    let mut walked = 0.0;
    for (from, side) in sides() {
        let length = f64::from(side.length());
        while points.len() < count && points.len() as f64 * spacing < walked + length {
            points.push(from + side * ((points.len() as f64 * spacing - walked) / length) as f32);
        }
        walked += length;
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_a_disc_clockwise_and_ignores_a_speck() {
        let centre = Point::new(30.0, 25.0);
        let from_centre = |y: usize, x: usize| (Point::new(x as f32 + 0.5, y as f32 + 0.5) - centre).length();
        let figure = Array2::from_shape_fn((50, 60), |(y, x)| from_centre(y, x) < 20.0 || (y, x) == (0, 0));
        let points = outline(figure.view(), 40);
        assert_eq!(points.len(), 40);
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            assert!(((from - centre).length() - 20.0).abs() < 0.6);
            assert!(((from - centre).cross(to - from) / 20.0 - std::f32::consts::PI).abs() < 0.4);
        }
        assert_eq!(pieces(figure.view())[[0, 0]], 2);
    }

    #[test]
    fn one_pixel_has_an_outline_and_none_has_not() {
        assert_eq!(outline(Array2::from_elem((1, 1), true).view(), 7).len(), 7);
        assert!(outline(Array2::from_elem((3, 3), false).view(), 7).is_empty());
    }
}
