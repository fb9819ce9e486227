//! Pictures of what was learned.

use std::collections::HashSet;

use aog_vision::terminals::TerminalKind;
use aog_vision::{Image, PartSketch, Point, Rect};

use super::class::Class;
use super::group::{Finder, Group};
use super::node::{Branch, Node};
use super::tracing::{SURE, Tracing};
use crate::features::cells::point;

const PAPER: [f32; 3] = [244.0, 241.0, 234.0];
const INK: [f32; 3] = [52.0, 64.0, 86.0];
/// Pixels a cell.
const ZOOM: f32 = 4.0;

pub(super) fn sketch(node: &Node, kind: TerminalKind) -> PartSketch {
    let mut seen = HashSet::new();
    let children = node.branches.iter().flat_map(|branch| &branch.children);
    let children = children.filter(|child| seen.insert(child.node.identity())).map(|child| sketch(&child.node, kind));
    PartSketch::new(&node.name, node.branches.iter().map(|branch| picture(branch, kind)).collect(), children.collect())
}

pub(super) fn edges(group: &Group, class: &Class) -> Vec<Vec<(Point, Option<Point>)>> {
    let traced = |tracing: &Tracing| {
        let sure = tracing.points.iter().filter(|point| point.weight >= SURE);
        sure.map(|point| (point.edge.at, Some(point.edge.normal))).collect()
    };
    match &group.finder {
        Finder::Graphs(_) => class.tracings.iter().filter_map(|aspect| aspect.first()).map(traced).collect(),
        Finder::Rigid { model, .. } => {
            let own = model.templates().iter().filter(|template| template.label() == class.label());
            own.map(|template| template.points().map(|at| (at, None)).collect()).collect()
        }
        Finder::Handwriting(_) => Vec::new(),
    }
}

/// A square with a dash along the stroke of each element, or a dot for ink.
fn picture(branch: &Branch, kind: TerminalKind) -> Image {
    let elements = branch.resting_elements();
    let bounds = Rect::around(elements.iter().map(|element| point(element.at))).grown(2.0);
    let side = (bounds.width.max(bounds.height) * ZOOM) as usize;
    let mut cover = vec![0f32; side * side];
    for element in elements {
        let middle = (point(element.at) - bounds.centre()) * ZOOM + Point::new(0.5, 0.5) * side as f32;
        let normal = kind.normal(element.channel.into());
        let around = |middle: f32| (middle - ZOOM).max(0.0) as usize..((middle + ZOOM) as usize).min(side);
        for (x, y) in around(middle.y).flat_map(|y| around(middle.x).map(move |x| (x, y))) {
            let offset = Point::new(x as f32 + 0.5, y as f32 + 0.5) - middle;
            let depth = normal.map_or(0.7 * ZOOM - offset.length(), |normal| {
                (1.2 - offset.dot(normal).abs()).min(0.8 * ZOOM - offset.cross(normal).abs())
            });
            cover[y * side + x] = cover[y * side + x].max(depth.min(1.0));
        }
    }
    Image::from_fn(side, side, |x, y| {
        [0, 1, 2].map(|tone| (PAPER[tone] + (INK[tone] - PAPER[tone]) * cover[y * side + x]) as u8)
    })
}
