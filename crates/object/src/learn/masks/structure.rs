//! The tree of parts, from one outline or many. A plain or small outline gets fewer points, and fewer levels above them.

use aog_numeric::mean;

use super::alignment::Aligned;
use crate::learn::node::{Node, group};
use crate::level::Level;

/// Leaves out every second point for as long as the others still trace the outlines.
pub(super) fn simplify(objects: &mut [Aligned]) {
    /// Four triplets: a part for each side.
    const LEAST_POINTS: usize = 12;
    /// How far the points that go may lie from the line between their neighbours, as a root mean square: in model
    /// pixels, or in those of the image if that is more.
    const TOLERANCES: (f32, f32) = (1.0, 0.6);

    let loss = |Aligned { instance, points }: &Aligned| {
        let squared = |at: usize| {
            let from = points[at - 1];
            let chord = points[(at + 1) % points.len()] - from;
            chord.cross(points[at] - from).powi(2) / chord.dot(chord).max(1e-6)
        };
        mean((1..points.len()).step_by(2).map(squared)).sqrt() / TOLERANCES.0.max(TOLERANCES.1 / instance.pose.scale)
    };
    while objects[0].points.len() > LEAST_POINTS && mean(objects.iter().map(loss)) < 1.0 {
        objects.iter_mut().for_each(|object| object.points = object.points.iter().copied().step_by(2).collect());
    }
}

/// Points, triplets of neighbouring points, groups of triplets that move together if there are enough of those, and the
/// whole, in that order.
pub(super) fn structure(objects: &[Aligned]) -> Vec<Node> {
    /// The usual number of triplets in a group.
    const GROUP_SIZE: f32 = 3.0;

    let count = objects[0].points.len();
    let mut nodes: Vec<_> = (0..count).map(Node::point).collect();
    for first in (0..count).step_by(3) {
        nodes.push(Node::over(Level::Triplet, (first..first + 3).collect(), &nodes));
    }
    let mut top = count..nodes.len();
    let groups = (top.len() as f32 / GROUP_SIZE).round() as usize;
    if groups > 1 {
        let shapes = objects.iter().map(|object| &object.points[..]).collect::<Vec<_>>();
        for triplets in group(&nodes, top.clone(), &shapes, groups) {
            nodes.push(Node::over(Level::Group, triplets, &nodes));
        }
        top = top.end..nodes.len();
    }
    nodes.push(Node::over(Level::Whole, top.collect(), &nodes));
    nodes
}

#[cfg(test)]
mod tests {
    use aog_vision::{Image, Mask};

    use super::super::alignment::align;
    use super::*;
    use crate::learn::instance::Instance;

    /// The parts at each level, for a disc with seven lobes.
    fn parts(radius: f32, lobes: f32) -> [usize; 4] {
        let image = Image::from_fn(160, 160, |_, _| [0; 3]);
        let mask = Mask::from_fn(160, 160, |x, y| {
            let [x, y] = [x, y].map(|at| at as f32 - 80.0);
            x.hypot(y) < radius * (1.0 + lobes * (7.0 * y.atan2(x)).sin())
        });
        let mut objects = align(&[Instance::new(&image, 0, &mask).unwrap()]);
        simplify(&mut objects);
        let nodes = structure(&objects);
        Level::ALL.map(|level| nodes.iter().filter(|node| node.level == level).count())
    }

    #[test]
    fn plain_and_small_outlines_get_fewer_parts_and_levels() {
        assert_eq!(parts(50.0, 0.4), [48, 16, 5, 1]);
        assert_eq!(parts(50.0, 0.0), [24, 8, 3, 1]);
        assert_eq!(parts(13.0, 0.0), [12, 4, 0, 1]);
    }
}
