//! Pictures of what an aspect has learned.

use aog_vision::{Image, PartSketch, Point, Pose, Rect};
use ndarray::{Array2, s};

use super::aspect::{Aspect, EDGELETS, MASK, POINTS, tile_name};
use super::constellation::{Triplet, point_name, triplet_name};
use super::dictionary::{ANGLES, Child, Dictionary};
use super::silhouette::Silhouette;
use super::template::{Template, cell_centre};
use crate::features::edgelet_map::SIDE;
use crate::features::edgelets::CELL;
use crate::features::frame::Frame;

/// A square picture of a piece of the model's frame.
struct Canvas {
    /// The picture's frame in the model's.
    pose: Pose,
    pixels: Array2<[f32; 3]>,
}

const PICTURE: usize = 96;
const INK: [f32; 3] = [25.0, 30.0, 40.0];
const POINT_INK: [f32; 3] = [205.0, 70.0, 40.0];

impl Canvas {
    fn new(bounds: Rect) -> Self {
        const PAPER: [f32; 3] = [255.0; 3];

        let side = 1.15 * bounds.width.max(bounds.height);
        let origin = bounds.centre() - Point::new(side, side) * 0.5;
        Self {
            pose: Pose { origin, ..Pose::scaled(side / PICTURE as f32) },
            pixels: Array2::from_elem((PICTURE, PICTURE), PAPER),
        }
    }

    fn paint(&mut self, colour: [f32; 3], cover: impl Fn((usize, usize), Point) -> f32) {
        for ((y, x), pixel) in self.pixels.indexed_iter_mut() {
            let share = cover((y, x), Point::new(x as f32 + 0.5, y as f32 + 0.5)).clamp(0.0, 1.0);
            *pixel = [0, 1, 2].map(|channel| pixel[channel] + (colour[channel] - pixel[channel]) * share);
        }
    }

    fn line(&mut self, from: Point, to: Point, colour: [f32; 3], opacity: f32) {
        let along = (to - from) * self.pose.scale.recip();
        let from = self.pose.to_model(from);
        let half_width = (0.08 * along.length()).clamp(0.6, 2.0).min(if colour == INK { 2.0 } else { 0.6 });
        self.paint(colour, |_, at| {
            let share = ((at - from).dot(along) / along.dot(along).max(1e-6)).clamp(0.0, 1.0);
            opacity * (half_width + 0.5 - (at - from - along * share).length()).min(1.0)
        });
    }

    fn edgelet(&mut self, at: Point, degrees: f32, opacity: f32) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let arm = Point::new(cos, sin) * (0.45 * CELL);
        self.line(at - arm, at + arm, INK, opacity);
    }

    fn silhouette(&mut self, silhouette: &Silhouette) {
        const FIGURE: [f32; 3] = [176.0, 200.0, 228.0];

        let shares = silhouette.view(&self.pose, PICTURE, PICTURE);
        self.paint(FIGURE, |at, _| shares[at]);
    }

    /// The strongest direction of each cell within `area`.
    fn template(&mut self, template: &Template, area: Rect) {
        let strongest = |index: usize| {
            let (x, y) = (index % SIDE, index / SIDE);
            let gradients = template.weights.slice(s![..9, y, x]);
            let best = gradients.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
            (cell_centre(x, y), 20.0 * best.0 as f32 + 90.0, best.1)
        };
        let is_inside = |at: Point| Rect::around([at]).grown(1.0).intersection(&area).area() > 0.0;
        let cells: Vec<_> = (0..SIDE * SIDE).map(strongest).filter(|cell| is_inside(cell.0)).collect();
        let full = 0.7 * cells.iter().fold(1e-6, |most, cell| cell.2.max(most));
        for (at, degrees, weight) in cells.into_iter().filter(|cell| cell.2 > 0.25 * full) {
            self.edgelet(at, degrees, (weight / full).min(1.0).powi(2));
        }
    }

    /// A circle, and a radius in the point's direction.
    fn point(&mut self, Frame { at, axis }: Frame) {
        let middle = self.pose.to_model(at);
        let radius = 1.5 * axis.length() / self.pose.scale;
        self.paint(POINT_INK, |_, pixel| 1.1 - ((pixel - middle).length() - radius).abs());
        self.line(at, at + axis * 1.5, POINT_INK, 1.0);
    }

    fn triplet(&mut self, (words, place): &(Triplet, Frame)) {
        let points = words.each_ref().map(|word| place.then(word.place));
        for (slot, point) in points.into_iter().enumerate() {
            self.line(point.at, points[(slot + 1) % 3].at, POINT_INK, 0.35);
            self.point(point);
        }
    }

    fn finish(self) -> Image {
        Image::from_fn(PICTURE, PICTURE, |x, y| self.pixels[[y, x]].map(|channel| channel.round() as u8))
    }
}

/// The mean shape that some edgelets make.
pub(crate) fn concept_picture(edgelets: &[Child]) -> Image {
    let middle = |Child { offset: [x, y], .. }: &Child| Point::new(*x as f32, *y as f32) * CELL;
    let mut canvas = Canvas::new(Rect::around(edgelets.iter().map(middle)).grown(CELL / 2.0));
    edgelets.iter().for_each(|edgelet| canvas.edgelet(middle(edgelet), ANGLES[edgelet.entry].into(), 1.0));
    canvas.finish()
}

/// A picture of the aspect's frame: its silhouette, and what `draw` adds.
fn picture(aspect: &Aspect, draw: impl FnOnce(&mut Canvas)) -> Image {
    let mut canvas = Canvas::new(aspect.bounds);
    aspect.silhouette.iter().for_each(|silhouette| canvas.silhouette(silhouette));
    draw(&mut canvas);
    canvas.finish()
}

pub(crate) fn portrait(aspect: &Aspect) -> Image {
    picture(aspect, |canvas| match &aspect.template {
        Some(template) => canvas.template(template, aspect.bounds.grown(2.0 * CELL)),
        None => aspect.points.iter().flat_map(|points| &points.triplets).for_each(|triplet| canvas.triplet(triplet)),
    })
}

fn concept(dictionary: &Dictionary, level: usize, entry: usize) -> PartSketch {
    // The first level's picture shows its three edgelets well enough.
    let children = (level > 1).then(|| dictionary.levels[level - 1][entry]).into_iter().flatten();
    let children = children.map(|child| concept(dictionary, level - 1, child.entry)).collect();
    PartSketch::new(Dictionary::name(level, entry), vec![concept_picture(&dictionary.shape(level, entry))], children)
}

pub(super) fn sketch(aspect: &Aspect) -> PartSketch {
    let part = |name: String, draw: &dyn Fn(&mut Canvas), children| {
        PartSketch::new(name, vec![picture(aspect, draw)], children)
    };
    let points = aspect.points.iter().map(|points| {
        let triplet = |(index, triplet): (usize, &(Triplet, Frame))| {
            let point = |slot: usize| {
                let frame = triplet.1.then(triplet.0[slot].place);
                part(point_name(index, slot), &|canvas| canvas.point(frame), Vec::new())
            };
            part(triplet_name(index), &|canvas| canvas.triplet(triplet), (0..3).map(point).collect())
        };
        let all = |canvas: &mut Canvas| points.triplets.iter().for_each(|triplet| canvas.triplet(triplet));
        part(POINTS.into(), &all, points.triplets.iter().enumerate().map(triplet).collect())
    });
    let shape = aspect.shape.iter().map(|shape| concept(&shape.dictionary, shape.dictionary.levels.len(), 0));
    let mask = aspect.silhouette.iter().map(|_| part(MASK.into(), &|_| (), Vec::new()));
    let edgelets = aspect.template.iter().map(|template| {
        let tile = |(index, cell)| {
            part(tile_name(index), &|canvas| canvas.template(template, Template::tile_bounds(cell)), Vec::new())
        };
        PartSketch::new(EDGELETS, vec![portrait(aspect)], template.tiles().enumerate().map(tile).collect())
    });
    PartSketch::new(&aspect.label, vec![portrait(aspect)], points.chain(shape).chain(mask).chain(edgelets).collect())
}
