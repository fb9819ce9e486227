//! A candidate as a parse tree in the image.

use aog_rcm::grid::Cell;
use aog_rcm::{Parse, grid};
use aog_vision::conventions::wrapped;
use aog_vision::{Part, Pose, Rect};

use super::candidates::{Candidate, Searcher};
use super::constellation::State;
use super::template::Fit;
use crate::error::Error;
use crate::features::edgelet_map::{EdgeletMap, Facing, SIDE};
use crate::features::edgelets::CELL;
use crate::features::frame::Frame;
use crate::model::aspect::{EDGELETS, MASK, POINTS, Shape, tile_name};
use crate::model::constellation::{Constellation, point_name, triplet_name};
use crate::model::silhouette::placed;
use crate::model::template::Template;

/// A part with this box in the frame of a pose.
fn part(name: impl Into<String>, pose: &Pose, bounds: Rect, score: f32) -> Part {
    let mut part = Part::new(name, placed(bounds, pose), score);
    part.angle = wrapped(pose.angle);
    part.scale = pose.scale;
    part
}

/// A part whose box is that of its children.
fn group(name: impl Into<String>, pose: &Pose, score: f32, children: Vec<Part>) -> Part {
    let mut group = part(name, pose, Rect::default(), score);
    group.bounds = Rect::around(children.iter().flat_map(|child| child.bounds.corners()));
    group.position = group.bounds.centre();
    group.visible = children.iter().any(|child| child.visible);
    group.children = children;
    group
}

/// With `thorough`, the hierarchy's concept is looked for too; it has no say in the score.
pub(super) fn tree(searcher: &Searcher, candidate: &Candidate, thorough: bool) -> Result<Part, Error> {
    let aspect = &searcher.model.aspects[candidate.class];
    let pose = &candidate.pose;
    let mut root = part(&aspect.label, pose, aspect.bounds, 0.0);
    root.children.extend(aspect.points.as_ref().map(|model| points(model, pose, candidate.parse.points.as_ref())));
    if let Some(shape) = aspect.shape.as_ref().filter(|_| thorough) {
        root.children.extend(concept(searcher, shape, pose)?);
    }
    root.children.extend(aspect.silhouette.as_ref().map(|_| part(MASK, pose, aspect.bounds, candidate.parse.cues[1])));
    root.children.extend(candidate.parse.fit.as_ref().map(|fit| edgelets(fit, &searcher.pyramid.image().bounds())));
    Ok(root)
}

fn edgelets(fit: &Fit, image: &Rect) -> Part {
    let tile = |(index, &(cell, score)): (usize, &(Cell, f32))| {
        let mut tile = part(tile_name(index), &fit.pose, Template::tile_bounds(cell), score);
        tile.visible = tile.bounds.intersection(image).area() > 0.5 * tile.bounds.area();
        tile
    };
    group(EDGELETS, &fit.pose, fit.score, fit.tiles.iter().enumerate().map(tile).collect())
}

/// A missing point is placed where its triplet expects it, and a missing triplet where the aspect does.
fn points(model: &Constellation, pose: &Pose, parse: Option<&Parse<State>>) -> Part {
    fn child(parse: Option<&Parse<State>>, slot: usize) -> Option<&Parse<State>> {
        parse?.children[slot].as_ref()
    }
    let score = |parse: Option<&Parse<State>>| parse.map_or(0.0, |parse| -parse.energy as f32);
    let triplets = model.triplets.iter().enumerate().map(|(index, (words, place))| {
        let found = child(parse, index);
        let frame = found.map_or(Frame::of(pose).then(*place), |found| found.state.frame);
        let point = |slot: usize| {
            let found = child(found, slot);
            let own = found.map_or(frame.then(words[slot].place), |found| found.state.frame).pose(pose.mirrored);
            let mut point = part(point_name(index, slot), &own, Rect::default(), score(found));
            point.bounds = point.bounds.grown(2.0 * own.scale);
            point.visible = found.is_some();
            point.scale /= place.then(words[slot].place).size();
            point
        };
        group(triplet_name(index), pose, score(found), (0..3).map(point).collect())
    });
    group(POINTS, pose, score(parse), triplets.collect())
}

/// The best instance of the concept within two cells of its usual place.
fn concept(searcher: &Searcher, shape: &Shape, pose: &Pose) -> Result<Option<Part>, Error> {
    const REACH: i32 = SIDE as i32 * 2 / 3;
    let edgelet_map = EdgeletMap::around(
        searcher.pyramid,
        &pose.compose(&shape.place),
        [REACH as usize; 2],
        &searcher.model.whitening,
    );
    let laid = shape.detector.over(edgelet_map.facing(false));
    let graph = &shape.detector.graph;
    let loose = grid::solve(&laid)?.parse(graph.roots()[0], Cell::new(REACH, REACH));
    fn convert(parse: &Parse<Cell>, graph: &aog_graph::Graph, facing: Facing) -> Part {
        let name = graph.name(parse.node);
        let pose = facing.pose_at(parse.state);
        let score = -parse.energy as f32;
        let children: Vec<Part> = parse.selected().map(|(_, child)| convert(child, graph, facing)).collect();
        if children.is_empty() {
            part(name, &pose, Rect::default().grown(CELL / 2.0), score)
        } else {
            group(name, &pose, score, children)
        }
    }
    Ok(loose.and_then(|loose| Some(convert(loose.children[0].as_ref()?, graph, edgelet_map.facing(false)))))
}
