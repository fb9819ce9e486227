//! What the edges in one example's box are: the symbol, text in it, wires across it, or pieces of its neighbours.

use aog_numeric::{argmax, argsort, mean};
use aog_vision::{Point, Rect, pieces};
use ndarray::Array2;

use crate::features::affine::Affine;
use crate::features::cells::{plus, point};
use crate::features::edges::{Edge, Patch};
use crate::features::hull::Hull;

use crate::learn::objects::Object;
use crate::model::node::Branch;
use crate::model::tracing::{SURE, TracedEdge, Tracing};

/// The edges of an example, before other examples have had their say.
pub(super) struct Draft {
    /// Those on foreign lines are not sure.
    points: Vec<TracedEdge>,
    bounds: Rect,
    /// For each stroke, whether it looks like a word or a letter.
    is_text: Vec<bool>,
}

impl Draft {
    /// `affine` takes the cells of the aspect to the image.
    pub(super) fn new(
        object: &Object,
        patch: &Patch,
        is_foreign: impl Fn(Edge) -> bool,
        affine: &Affine,
        aspect: &Branch,
    ) -> Self {
        /// The outer edge of a stroke lies up to so many pixels beyond a tight box.
        const RIM: f32 = 1.5;
        /// Ink with less than this share of its edges in the box is a neighbour's.
        const LEAST_INSIDE: f32 = 0.7;
        /// Ink with fewer edges is a speck.
        const LEAST_EDGES: usize = 8;
        /// What a wire within the symbol is worth. It may be a stroke that lies in line with one.
        const WIRE: f32 = 0.3;
        /// A word is at least so many times as long as it is high.
        const WORD: f32 = 1.6;

        let in_image = |edge: &Edge| Edge { at: patch.pose.to_image(edge.at), ..*edge };
        let blots = pieces(own_ink(patch, patch.edges.iter().filter(|edge| !is_foreign(in_image(edge)))).view());
        let count = blots.iter().copied().max().unwrap_or(0);
        let frame = object.bounds.grown(RIM * patch.pose.scale);
        let to_cells = affine.inverse();
        let mut strokes = vec![Vec::new(); count + 1];
        let mut outside = vec![0; count + 1];
        let mut wires = Vec::new();
        for edge in &patch.edges {
            let ink = edge.at + edge.normal;
            let blot = blots.get((ink.y as usize, ink.x as usize)).copied().unwrap_or(0);
            let edge = in_image(edge);
            match (frame.holds(edge.at), is_foreign(edge)) {
                (true, false) => strokes[blot].push(to_cells.edge(edge)),
                (true, true) => wires.push(to_cells.edge(edge)),
                (false, is_foreign) => outside[blot] += usize::from(!is_foreign),
            }
        }
        let order = argsort(&strokes.iter().map(|edges| -(edges.len() as f32)).collect::<Vec<_>>());
        let most = strokes[order[0]].len();
        let is_own = |&blot: &usize| {
            let inside = strokes[blot].len();
            // Edges without ink are scattered specks, unless a whole stroke is that faint.
            inside >= if blot == 0 { LEAST_EDGES.max(most / 4) } else { LEAST_EDGES }
                && (3 * inside >= most || inside as f32 >= LEAST_INSIDE * (inside + outside[blot]) as f32)
        };
        let strokes: Vec<_> =
            order.into_iter().filter(is_own).take(u8::MAX.into()).map(|blot| &strokes[blot]).collect();
        let hull = Hull::around(strokes.iter().copied().flatten().map(|edge| edge.at));
        let piece = nearest_child(aspect);
        let traced = |&edge: &Edge, weight, stroke| TracedEdge { edge, weight, piece: piece(edge.at), stroke };
        let own = strokes.iter().zip(0..).flat_map(|(edges, stroke)| edges.iter().map(move |edge| (edge, stroke)));
        let mut points: Vec<_> = own.map(|(edge, stroke)| traced(edge, 1.0, stroke)).collect();
        points.extend(wires.iter().filter(|edge| hull.depth(edge.at) > -1.0).map(|edge| traced(edge, WIRE, 0)));
        let extent = Rect::around(points.iter().map(|point| point.edge.at));
        let mut is_text: Vec<_> = strokes.iter().map(|edges| is_text(edges, &hull, extent)).collect();
        // One mark by itself is a detail of the symbol, unless it is as long as a word.
        let texts: Vec<_> = strokes.iter().zip(&is_text).filter(|it| *it.1).collect();
        if let [(only, _)] = texts[..]
            && let Rect { width, height, .. } = Rect::around(only.iter().map(|edge| edge.at))
            && (width / height).max(height / width) < WORD
        {
            is_text.fill(false);
        }
        Self { points, bounds: to_cells.bounds(object.bounds), is_text }
    }

    /// With the share of the other examples that have each point, if there are any.
    pub(super) fn tracing(&self, shares: Option<&[f32]>) -> Option<Tracing> {
        /// Other letters supply up to the first share of a letter's edges, and the same letter at least the second.
        const SAME_TEXT: [f32; 2] = [0.65, 0.85];
        /// What text is worth while nothing says whether it changes: enough to tell twins apart that differ in nothing else.
        const LONE_TEXT: f32 = 0.3;
        /// Where text is worth less than this, any other may stand.
        const FIXED_TEXT: f32 = 0.8;
        /// What an edge of the symbol keeps though no other example has it.
        const LEAST: f32 = 0.25;
        /// Other text is a few cells longer or shorter.
        const ROOM: f32 = 2.0;

        let mut points = self.points.clone();
        if let Some(shares) = shares {
            for (point, share) in points.iter_mut().zip(shares) {
                point.weight = if point.weight < SURE { share * share } else { LEAST + (1.0 - LEAST) * share };
            }
        }
        let mut text = Vec::new();
        for stroke in (0..self.is_text.len()).filter(|&stroke| self.is_text[stroke]) {
            let own: Vec<_> = (0..points.len()).filter(|&at| usize::from(points[at].stroke) == stroke).collect();
            let worth = shares.map_or(LONE_TEXT, |shares| {
                ((mean(own.iter().map(|&at| shares[at])) - SAME_TEXT[0]) / (SAME_TEXT[1] - SAME_TEXT[0]))
                    .clamp(0.0, 1.0)
            });
            own.iter().for_each(|&at| points[at].weight *= worth);
            text.extend(own.iter().filter(|_| worth < FIXED_TEXT).map(|&at| points[at].edge.at));
        }
        let text = if text.is_empty() { Rect::default() } else { Rect::around(text).grown(ROOM) };
        Tracing::new(points, self.bounds, text)
    }
}

/// Text is low beside its symbol, and lies within it.
fn is_text(edges: &[Edge], hull: &Hull, symbol: Rect) -> bool {
    /// Of the symbol's shorter side.
    const HIGHEST: f32 = 0.36;
    /// In cells.
    const LEAST_DEPTH: f32 = 1.0;

    let own = Rect::around(edges.iter().map(|edge| edge.at));
    own.width.min(own.height) < HIGHEST * symbol.width.min(symbol.height)
        && edges.iter().all(|edge| hull.depth(edge.at) > LEAST_DEPTH)
}

fn nearest_child(aspect: &Branch) -> impl Fn(Point) -> u8 {
    let children = aspect.children.iter().zip(0..=u8::MAX);
    let mut cells: Vec<_> = children
        .flat_map(|(child, index)| {
            let elements = child.node.branches[0].resting_elements();
            elements.into_iter().map(move |element| (plus(element.at, child.at), index))
        })
        .collect();
    cells.dedup();
    move |at| {
        let nearest = argmax(cells.iter().map(|&(cell, _)| -(point(cell) - at).dot(point(cell) - at)));
        cells.get(nearest).map_or(0, |nearest| nearest.1)
    }
}

/// The ink beside these edges, so that a wire joins nothing.
fn own_ink<'a>(patch: &Patch, edges: impl Iterator<Item = &'a Edge>) -> Array2<bool> {
    /// A blurred stroke of one pixel reaches this, and the gap between two letters does not.
    const INKED: f32 = 0.33;

    let mut own = Array2::from_elem(patch.ink.dim(), false);
    for Edge { at, .. } in edges {
        for pixel in (0..25)
            .map(|step| (at.y as usize + step / 5, at.x as usize + step % 5))
            .map(|(y, x)| (y.wrapping_sub(2), x.wrapping_sub(2)))
        {
            own.get_mut(pixel).into_iter().for_each(|own| *own = patch.ink[pixel] > INKED);
        }
    }
    own
}
