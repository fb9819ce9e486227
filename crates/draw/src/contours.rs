//! The contours of a mask, by crack following: they run between pixels, and so enclose exactly the mask's.

use std::collections::HashSet;

use aog_vision::Mask;

/// The corners of each closed contour, those around holes included. Its sides are level and upright in turn.
pub(crate) fn contours(mask: &Mask) -> Vec<Vec<[isize; 2]>> {
    let is_inside = |x: isize, y: isize| mask.get(x as usize, y as usize);
    // Every contour runs along the top of some pixel.
    let mut walked = HashSet::new();
    let mut all = Vec::new();
    for start in mask.pixels().map(|(x, y)| [x as isize, y as isize]) {
        if is_inside(start[0], start[1] - 1) || walked.contains(&start) {
            continue;
        }
        let mut corners = Vec::new();
        let [mut x, mut y] = start;
        let mut step = [1, 0];
        while corners.is_empty() || ([x, y], step) != (start, [1, 0]) {
            let [across, down] = step;
            walked.extend((across == 1).then_some([x, y]));
            [x, y] = [x + across, y + down];
            let ahead = |side: isize| is_inside(x + (across - side * down - 1) / 2, y + (down + side * across - 1) / 2);
            // The mask stays on the right.
            step = match [ahead(-1), ahead(1)] {
                [true, _] => [down, -across],
                [false, true] => continue,
                [false, false] => [-down, across],
            };
            corners.push([x, y]);
        }
        all.push(corners);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contours_enclose_the_area_of_any_mask() {
        for seed in 1..40 {
            let mask = Mask::from_fn(9, 7, |x, y| (x * x * seed + y * 7 + x * y * y) % 5 < 3);
            let twice_enclosed = |corners: &Vec<[isize; 2]>| {
                let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                sides.map(|(from, to)| from[0] * to[1] - from[1] * to[0]).sum::<isize>()
            };
            assert_eq!(contours(&mask).iter().map(twice_enclosed).sum::<isize>(), 2 * mask.area() as isize);
        }
    }
}
