//! Cutting a shape into pieces that can move against each other.

use std::collections::{BTreeMap, BTreeSet};

use aog_numeric::kmeans;
use aog_vision::{Point, Rect};
use ndarray::Array2;

use crate::features::cells::{Cell, Element, cell, minus, plus, point};
use crate::model::node::{Branch, Child, Node};

/// How far a piece may move, in cells.
pub(super) const SLACK: i32 = 3;

/// A node of one branch, anchored in the middle of its elements.
pub(super) fn piece(name: String, elements: &[Element], examples: usize) -> Child {
    let at = cell(Point::mean(elements.iter().map(|element| point(element.at))));
    let elements = elements.iter().map(|element| Element { at: minus(element.at, at), ..*element }).collect();
    Child { node: Node::new(name, vec![Branch::of_elements(elements).learned_from(examples)]), at, slack: SLACK }
}

/// A branch of nameless pieces, to measure with; `None` if the elements make no piece.
pub(super) fn draft(elements: &[Element], bounds: Rect) -> Option<Branch> {
    let children: Vec<_> =
        cut(elements, cells_a_piece(elements)).iter().map(|part| piece(String::new(), part, 1)).collect();
    (!children.is_empty()).then(|| Branch::of_children(children, bounds))
}

/// An object has about so many pieces.
const PIECES: f32 = 7.0;
/// A piece covers at least about so many cells, or it would be found anywhere.
const LEAST_CELLS: f32 = 14.0;

pub(super) fn cells_a_piece(elements: &[Element]) -> f32 {
    let cells: BTreeSet<Cell> = elements.iter().map(|element| element.at).collect();
    (cells.len() as f32 / PIECES).max(LEAST_CELLS)
}

/// A blot apart from all else is a piece from so many elements on, and a speck below.
const LEAST_ELEMENTS: usize = 8;

/// Strokes that do not touch go into different pieces, since it is they that slip against each other.
pub(super) fn cut(elements: &[Element], cells_a_piece: f32) -> Vec<Vec<Element>> {
    let (strokes, crumbs): (Vec<_>, Vec<_>) = connected(elements.iter().map(|element| element.at).collect())
        .into_iter()
        .partition(|cells| cells.len() as f32 >= 0.4 * cells_a_piece);
    let mut owners = BTreeMap::new();
    let mut count = 0;
    for cells in strokes {
        let places = Array2::from_shape_fn((cells.len(), 2), |(at, axis)| [cells[at].0, cells[at].1][axis] as f32);
        let clusters = kmeans(places.view(), (cells.len() as f32 / cells_a_piece).round().max(1.0) as usize, 2, 0);
        owners.extend(cells.into_iter().zip(clusters.iter().map(|cluster| count + cluster)));
        count += clusters.iter().max().map_or(0, |last| last + 1);
    }
    for cells in crumbs {
        let around = cells.iter().flat_map(|&at| (0..25).map(move |step| plus(at, (step % 5 - 2, step / 5 - 2))));
        let neighbour = around.filter_map(|at| owners.get(&at).copied()).next();
        owners.extend(cells.iter().map(|&at| (at, neighbour.unwrap_or(count))));
        count += usize::from(neighbour.is_none());
    }
    let mut pieces = vec![Vec::new(); count];
    elements.iter().for_each(|element| pieces[owners[&element.at]].push(*element));
    pieces.retain(|piece| piece.len() >= LEAST_ELEMENTS);
    pieces
}

/// The groups of cells that touch, at a side or a corner.
fn connected(mut left: BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let mut groups = Vec::new();
    while let Some(first) = left.pop_first() {
        let mut group = vec![first];
        let mut next = 0;
        while let Some(&at) = group.get(next) {
            group.extend((0..9).filter_map(|step| left.take(&plus(at, (step % 3 - 1, step / 3 - 1)))));
            next += 1;
        }
        groups.push(group);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strokes_apart_are_pieces_apart_and_specks_are_dropped() {
        let line = |y: i32, length: i32| (0..length).map(move |x| Element { at: (x, y), channel: 0 });
        let elements: Vec<_> = line(0, 40).chain(line(4, 20)).chain(line(12, 2)).collect();
        let pieces = cut(&elements, 20.0);
        assert_eq!(pieces.iter().map(Vec::len).sum::<usize>(), 60);
        assert!(pieces.len() == 3 && pieces.contains(&line(4, 20).collect()));
    }
}
