//! A hierarchy of triplets over one outline, with edgelets for leaves: the kind of model that compositional inference
//! was published with. The object model of `aog` searches in another way, so it could not show that algorithm.

mod inference;
mod photo;

use anyhow::{Context as _, Result};
use aog::Mask;
use aog::graph::{Graph, GraphBuilder, NodeId};
use aog::rcm::Parse;
use aog::rcm::grid::Cell;
use aog::vision::{Point, outline};
use ndarray::Array2;

pub(crate) use self::inference::Search;
pub(crate) use self::photo::{ORIENTATIONS, Photo, photos};

/// Three children at each of four levels above the leaves.
const POINTS: usize = 81;

/// How the model differs from the paper's.
pub(crate) const DIFFERENCE: &str = "The model is made from one outline of 81 points, grouped in threes, and its \
    weights are not learned. A state is only a position: each photo is first brought to the model's size and facing by \
    its mask. The object model of aog is another, and far more accurate.";

pub(crate) struct Contour {
    /// Its first nodes are the edgelets, by orientation. All triplets share them.
    pub(crate) graph: Graph,
    /// For each node, where each of its children rests.
    offsets: Vec<Vec<Point>>,
}

impl Contour {
    pub(crate) fn new(photo: &Photo) -> Result<Self> {
        let figure = Array2::from_shape_fn((photo.mask.height(), photo.mask.width()), |(y, x)| photo.mask.get(x, y));
        let points = outline(figure.view(), POINTS);
        let mut builder = GraphBuilder::new();
        let edgelets: Vec<_> = (0..ORIENTATIONS).map(|index| builder.leaf(format!("edgelet {index}"))).collect();
        let leaf = |index: usize| {
            let along = points[(index + 1) % POINTS] - points[(index + POINTS - 1) % POINTS];
            let steps = along.y.atan2(along.x) / std::f32::consts::PI * ORIENTATIONS as f32;
            (edgelets[steps.round().rem_euclid(ORIENTATIONS as f32) as usize], points[index])
        };
        let mut level: Vec<_> = (0..points.len()).map(leaf).collect();
        let mut offsets = vec![vec![]; ORIENTATIONS];
        while level.len() > 1 {
            let join = |children: &[(NodeId, Point)]| {
                let centre = Point::mean(children.iter().map(|child| child.1));
                offsets.push(children.iter().map(|child| child.1 - centre).collect());
                (builder.and("triplet", children.iter().map(|child| child.0)), centre)
            };
            level = level.chunks(3).map(join).collect();
        }
        Ok(Self { graph: builder.build([level.first().context("the mask has no outline")?.0])?, offsets })
    }

    /// The points of the outline below a node. A missing part is put where it rests.
    pub(crate) fn trace(&self, parse: &Parse<Cell>) -> Vec<Point> {
        self.trace_from(parse.node, centre(parse.state), Some(parse))
    }

    fn trace_from(&self, node: NodeId, place: Point, parse: Option<&Parse<Cell>>) -> Vec<Point> {
        let below = |(slot, &child): (usize, &NodeId)| {
            let found = parse.and_then(|parse| parse.children[slot].as_ref());
            let rest = place + self.offsets[node.index()][slot];
            self.trace_from(child, found.map_or(rest, |found| centre(found.state)), found)
        };
        match self.graph.children(node) {
            [] => vec![place],
            children => children.iter().enumerate().flat_map(below).collect(),
        }
    }

    /// The intersection over union of the pixels inside a parse's outline and the photo's mask.
    pub(crate) fn iou(&self, parse: &Parse<Cell>, photo: &Photo) -> f64 {
        let corners = self.trace(parse);
        let is_inside = |x: usize, y: usize| {
            let place = Point::new(x as f32 + 0.5, y as f32 + 0.5);
            let crosses = |(from, to): &(&Point, &Point)| {
                (from.y > place.y) != (to.y > place.y)
                    && place.x < from.x + (place.y - from.y) / (to.y - from.y) * (to.x - from.x)
            };
            corners.iter().zip(corners.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
        };
        photo.mask.iou(&Mask::from_fn(photo.mask.width(), photo.mask.height(), is_inside))
    }
}

pub(crate) fn centre(cell: Cell) -> Point {
    Point::new(cell.x as f32 + 0.5, cell.y as f32 + 0.5)
}
