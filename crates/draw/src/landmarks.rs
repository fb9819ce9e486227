//! Numbered landmarks, in marks so thin that the image shows through them.

use aog_numeric::median;
use aog_vision::{Keypoints, Point, Skeleton};

use crate::canvas::{Drawing, Style, place, text_width};

/// What each point is called in a picture: its place from 1, unless the names are numbers themselves.
pub(crate) fn numbers(skeleton: &Skeleton) -> Vec<String> {
    let names = skeleton.names();
    match names.iter().all(|name| name.parse::<u16>().is_ok()) {
        true => names.to_vec(),
        false => (1..=names.len()).map(|number| number.to_string()).collect(),
    }
}

fn positions(keypoints: &Keypoints) -> impl Iterator<Item = Point> + Clone {
    keypoints.points().iter().flatten().map(|point| point.position)
}

/// The direction from a point to its number: that in which the number is farthest from the other points and the bones.
pub(crate) fn free_side(keypoints: &Keypoints, at: Point) -> Point {
    const SIDES: u8 = 12;
    let near = positions(keypoints).map(|other| other - at).filter(|way| way.length() > 0.0);
    let closest = near.clone().map(Point::length).fold(f32::MAX, f32::min);
    let ends = |bone: &[usize; 2]| Some([keypoints.points()[bone[0]]?, keypoints.points()[bone[1]]?]);
    let bones = keypoints.skeleton().bones().iter().filter_map(ends).map(|ends| ends.map(|end| end.position - at));
    let own = bones.filter(|ends| ends.iter().filter(|end| end.length() == 0.0).count() == 1);
    let along = own.map(|[one, other]| (one + other) * (closest / (one + other).length()));
    let obstacles: Vec<_> = near.chain(along).collect();
    let crowding = |side: Point| obstacles.iter().map(|&way| (way - side * (0.6 * closest)).length().powi(-3)).sum();
    let side = |step| (f32::from(step) / f32::from(SIDES) * std::f32::consts::TAU).sin_cos();
    let sides = (0..SIDES).map(side).map(|(sine, cosine)| Point::new(sine, -cosine));
    sides.map(|side| (crowding(side), side)).min_by(|a, b| f32::total_cmp(&a.0, &b.0)).unwrap_or_default().1
}

/// The median distance from a point to the nearest other.
pub(crate) fn spacing(keypoints: &Keypoints) -> f32 {
    let nearest = |at: Point| {
        positions(keypoints).map(|other| (other - at).length()).filter(|&way| way > 0.0).fold(f32::MAX, f32::min)
    };
    median(positions(keypoints).map(nearest))
}

/// Draws the bones, and a numbered ring on each point, or a square if it is hidden. Numbers are at most `size` high.
pub(crate) fn draw(drawing: &mut Drawing, keypoints: &Keypoints, colour: [u8; 3], halo: [u8; 3], size: f32) {
    /// In pixels. Smaller digits cannot be read.
    const LEAST_SIZE: f32 = 8.0;
    let size = size.min(0.8 * spacing(keypoints)).max(LEAST_SIZE);
    let radius = 0.3 * size;
    let half = Point::new(radius, radius) * 1.2;
    let width = f64::from(size / 10.0).max(1.0);
    let pens = [Style::stroke(halo, 1.8 * width), Style::stroke(colour, width)];
    for bone in keypoints.skeleton().bones() {
        let [Some(from), Some(to)] = bone.map(|end| keypoints.points()[end].map(|it| it.position)) else { continue };
        let gap = (to - from) * (radius / (to - from).length().max(2.0 * radius));
        pens.into_iter().for_each(|pen| drawing.line([from + gap, to - gap].map(place), pen));
    }
    for (point, number) in keypoints.points().iter().zip(numbers(keypoints.skeleton())) {
        let Some(point) = point else { continue };
        let at = point.position;
        for pen in pens {
            match point.visible {
                true => drawing.circle(place(at), radius.into(), pen),
                false => drawing.rectangle(place(at - half), place(half * 2.0), pen),
            }
        }
        let side = free_side(keypoints, at);
        let half_width = 0.5 * text_width(&number, size.into()) as f32;
        let way = Point::new(side.x * (half_width + 1.8 * radius), side.y * (0.4 * size + 1.8 * radius));
        drawing.haloed_text(&number, place(at + way), size.into(), colour, halo);
    }
}
