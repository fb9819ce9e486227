//! Maxima of the gradient along its direction, and the contours that they link into, as Canny finds them.

use aog_vision::{ByPlace, Point, Rect};

use crate::features::gradients::Gradients;
use crate::model::edge::Mark;

/// A point of a contour, in the example's image.
#[derive(Clone, Copy)]
pub(super) struct Edgel {
    pub(super) mark: Mark,
    /// The length of its gradient.
    pub(super) contrast: f32,
}

/// Of a cell of a window, by its place in the rows.
pub(super) fn middle(index: usize, width: usize) -> Point {
    Point::new((index % width) as f32 + 0.5, (index / width) as f32 + 0.5)
}

/// Each placed between the cells by a parabola.
pub(super) fn maxima(gradients: &Gradients) -> Vec<Edgel> {
    /// In grey levels a cell: a step of two or three levels.
    const LEAST: f32 = 0.8;

    let maximum = |(index, &gradient): (usize, &Point)| {
        let contrast = Some(gradient.length()).filter(|&length| length >= LEAST)?;
        let normal = gradient * contrast.recip();
        let at = middle(index, gradients.width);
        let [before, after] = [at - normal, at + normal].map(|beside| gradients.at(beside).dot(normal).max(0.0));
        let shift = 0.5 * (after - before) / (2.0 * contrast - before - after);
        let mark = Mark { at: gradients.grid.to_image(at + normal * shift), normal };
        (contrast > before && contrast >= after).then_some(Edgel { mark, contrast })
    };
    gradients.values.iter().enumerate().filter_map(maximum).collect()
}

/// The edgels that follow each other without a corner.
pub(super) fn linked(edgels: &[Edgel], cell: f32) -> Vec<Vec<Edgel>> {
    /// In cells, and as the cosine of the bend.
    const GAP: f32 = 1.8;
    const SMOOTH: f32 = 0.75;

    let around = |edgel: &Edgel| Rect::around([edgel.mark.at]).grown(0.5 * GAP * cell);
    let mut by_place = ByPlace::new(edgels.iter().map(around));
    edgels.iter().enumerate().for_each(|(index, edgel)| by_place.insert(&around(edgel), index));
    let mut is_taken = vec![false; edgels.len()];
    let mut contours = Vec::new();
    for (seed, &edgel) in edgels.iter().enumerate() {
        if std::mem::replace(&mut is_taken[seed], true) {
            continue;
        }
        let mut contour = vec![edgel];
        let mut done = 0;
        while let Some(&own) = contour.get(done) {
            for index in by_place.near(&around(&own)) {
                let next = edgels[index].mark;
                let follows =
                    (next.at - own.mark.at).length() <= GAP * cell && next.normal.dot(own.mark.normal) >= SMOOTH;
                if follows && !std::mem::replace(&mut is_taken[index], true) {
                    contour.push(edgels[index]);
                }
            }
            done += 1;
        }
        contours.push(contour);
    }
    contours
}

/// At most so many of these items, spread evenly, and at least `spacing` apart. The first ones have precedence.
pub(super) fn thinned<T: Copy>(items: &[T], mark: impl Fn(&T) -> Mark, mut spacing: f32, most: usize) -> Vec<T> {
    loop {
        let around = |item: &T| Rect::around([mark(item).at]).grown(0.5 * spacing);
        let mut by_place = ByPlace::new(items.first().map(around).into_iter());
        let mut kept = Vec::<T>::new();
        for item in items {
            let own = mark(item);
            // The two sides of a line are two edges.
            let is_same = |other: Mark| (other.at - own.at).length() < spacing && other.normal.dot(own.normal) > 0.0;
            if !by_place.near(&around(item)).any(|other| is_same(mark(&kept[other]))) {
                by_place.insert(&around(item), kept.len());
                kept.push(*item);
            }
        }
        if kept.len() <= most {
            return kept;
        }
        spacing *= (kept.len() as f32 / most as f32).sqrt().max(1.04);
    }
}
